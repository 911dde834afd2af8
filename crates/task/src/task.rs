use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::control::lock;
use crate::{Code, Control, Error, IoContext, Output, Result};

/// The file in which the executor keeps a committed task's [`Outcome`].
pub(crate) const RECORD_FILE: &str = "task.json";
/// Skipped input is always counted, but a task describes only this much of it.
const MAX_SKIPPED_LISTED: usize = 1000;

/// A task as the executor describes it. `ts/engine/plan.ts` has the other side.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    /// Which function runs, as `crate.function`.
    pub kind: String,
    /// The stage's name.
    pub stage: String,
    /// The task's number in its stage, from 0.
    pub index: usize,
    /// How many tasks each stage of the plan has.
    pub stage_sizes: BTreeMap<String, usize>,
    /// What all tasks of the stage are told.
    pub params: Value,
    /// The parts of the input that this task reads, in order: one range of a large file, or small files.
    pub splits: Vec<Value>,
    /// The work folder, with a folder for each stage.
    pub work: PathBuf,
    /// The folder of this attempt. A streaming task has none.
    pub folder: Option<PathBuf>,
    /// This task's share of `stage_memory`.
    pub memory: usize,
    /// What the stage's tasks in this process may hold together.
    pub stage_memory: usize,
    /// Whether `--on-error skip` is on.
    pub skip_errors: bool,
}

/// What a finished task tells the executor and later stages.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    result: Value,
    counts: BTreeMap<String, u64>,
    skipped: Vec<Error>,
    skipped_count: u64,
    seams: Vec<Value>,
}

/// One running task.
pub struct Task {
    spec: Spec,
    control: Arc<Control>,
    outcome: Mutex<Outcome>,
}

impl Task {
    /// Begins a task of the run that `control` stands for.
    pub fn new(spec: Spec, control: Arc<Control>) -> Self {
        control.running_tasks.fetch_add(1, Relaxed);
        Self { spec, control, outcome: Mutex::default() }
    }

    /// Which function should run.
    pub fn kind(&self) -> &str {
        &self.spec.kind
    }

    /// The task's number in its stage, from 0.
    pub fn index(&self) -> usize {
        self.spec.index
    }

    /// How many tasks `stage` has.
    pub fn stage_size(&self, stage: &str) -> usize {
        self.spec.stage_sizes.get(stage).copied().unwrap_or(0)
    }

    /// The stage's parameters.
    pub fn params<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.spec.params)?)
    }

    /// The parts of the input that this task reads, in order.
    pub fn splits<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.spec.splits.iter().map(|split| Ok(T::deserialize(split)?)).collect()
    }

    /// Bytes that this task may hold, beyond the buffers of reading and decoding.
    pub fn memory(&self) -> usize {
        self.spec.memory
    }

    /// [`Task::memory`], less this task's part of `bytes` that the stage's tasks share.
    pub fn memory_beside(&self, bytes: usize) -> usize {
        let tasks = (self.spec.stage_memory / self.spec.memory.max(1)).max(1);
        self.spec.memory.saturating_sub(bytes / tasks)
    }

    /// Fails, naming the budget needed, unless `bytes` of state that the stage needs whole will fit.
    pub fn require_memory(&self, bytes: usize, what: &str) -> Result<()> {
        if bytes <= self.spec.stage_memory {
            return Ok(());
        }
        // Workers' buffers take up to half of a budget.
        let needed = (bytes * 2).div_ceil(1 << 20);
        Err(Error::new(Code::MemoryBudget, format_args!("{what} will not fit the memory budget"))
            .remedy(format_args!("Run again with --memory {needed}MB or more.")))
    }

    /// State that the stage's tasks in this process build once and share.
    ///
    /// `build` must not use the pool: while it waited there, it could pick up a task that waits for it.
    pub fn shared<T: Send + Sync + 'static>(
        &self,
        key: &'static str,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let slot = self.control.shared_slot(&self.spec.stage, key);
        let mut slot = lock(&slot);
        let state = match &*slot {
            Some(state) => state.clone(),
            None => slot.insert(Arc::new(build()?)).clone(),
        };
        state.downcast().map_err(|_| Error::internal(format_args!("two kinds of state are named {key}")))
    }

    /// How many jobs this task should keep in flight for the pool to stay busy.
    pub fn window(&self) -> usize {
        match rayon::current_num_threads() {
            1 => 1,
            threads => (3 * threads).div_ceil(self.control.running_tasks.load(Relaxed).max(1)),
        }
    }

    /// [`Task::window`], or as many jobs of `item_bytes` as the task's memory holds if that is fewer.
    pub fn window_for(&self, item_bytes: usize) -> usize {
        self.memory().checked_div(item_bytes).unwrap_or(usize::MAX).clamp(1, self.window())
    }

    /// Fails once the run is cancelled. Long loops call it several times a second.
    pub fn check(&self) -> Result<()> {
        if self.control.cancelled.load(Relaxed) {
            Err(Error::new(Code::Aborted, "interrupted"))
        } else {
            Ok(())
        }
    }

    /// Moves the progress bar on by `bytes` of the split.
    pub fn advance(&self, bytes: u64) {
        self.control.bytes_read.fetch_add(bytes, Relaxed);
    }

    /// Adds to a counter of the report. Dots in `name` nest it, as in `links.dropped.missingPage`.
    pub fn count(&self, name: &str, amount: u64) {
        *lock(&self.outcome).counts.entry(name.to_owned()).or_default() += amount;
    }

    /// Whether `--on-error skip` is on.
    pub fn skips_errors(&self) -> bool {
        self.spec.skip_errors
    }

    /// Lists a fault in the input under `--on-error skip`, and otherwise fails with it.
    pub fn tolerate(&self, fault: Error) -> Result<()> {
        if !self.skips_errors() {
            return Err(fault);
        }
        let mut outcome = lock(&self.outcome);
        outcome.skipped_count += 1;
        if outcome.skipped.len() < MAX_SKIPPED_LISTED {
            outcome.skipped.push(fault);
        }
        Ok(())
    }

    /// Leaves a partial check of the input, which the executor completes with those of the other splits.
    pub fn leave_seam(&self, seam: impl Serialize) -> Result<()> {
        lock(&self.outcome).seams.push(serde_json::to_value(seam)?);
        Ok(())
    }

    /// Whether output goes to [`Task::send`], for want of a work folder.
    pub fn is_streaming(&self) -> bool {
        self.spec.folder.is_none()
    }

    /// Hands bytes to the consumer of a streaming task, waiting while it is behind.
    pub fn send(&self, batch: Vec<u8>) -> Result<()> {
        self.control.stream.send(batch)
    }

    /// A path in this task's folder. What stands below `out/` becomes the job's output.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let folder = self.spec.folder.as_ref().ok_or_else(|| Error::internal("the task has no folder"))?;
        Ok(folder.join(name))
    }

    /// Creates a file at [`Task::path`].
    pub fn create(&self, name: &str) -> Result<Output> {
        Output::create(self.path(name)?)
    }

    /// One task of an earlier stage.
    pub fn earlier(&self, stage: &str, index: usize) -> Committed {
        Committed { folder: self.spec.work.join(stage).join(index.to_string()) }
    }

    /// All tasks of an earlier stage, in order.
    pub fn all_earlier(&self, stage: &str) -> Vec<Committed> {
        (0..self.stage_size(stage)).map(|index| self.earlier(stage, index)).collect()
    }

    /// Ends the task with `result`, which should be small: files carry the data.
    pub fn finish(&self, result: impl Serialize) -> Result<Outcome> {
        let result = serde_json::to_value(result)?;
        Ok(Outcome { result, ..std::mem::take(&mut *lock(&self.outcome)) })
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.control.running_tasks.fetch_sub(1, Relaxed);
    }
}

/// A task of an earlier stage.
#[derive(Clone, Debug)]
pub struct Committed {
    folder: PathBuf,
}

impl Committed {
    /// The file that the task wrote under `name`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// What the task gave to [`Task::finish`].
    pub fn result<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Record<T> {
            result: T,
        }
        let path = self.path(RECORD_FILE);
        let record: Record<T> = serde_json::from_slice(&fs::read(&path).in_file(&path)?).in_file(&path)?;
        Ok(record.result)
    }
}
