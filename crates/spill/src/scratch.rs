use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dumpmill_task::{Output, Result, Task};

use crate::{Run, RunWriter};

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

/// A run file in the task's folder that is removed with this value, and so never committed.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// A file that `fill` has written.
    pub fn write(task: &Task, fill: impl FnOnce(&mut RunWriter) -> Result<()>) -> Result<Self> {
        task.check()?;
        let scratch = Self(task.path(&format!("spill-{}", NEXT_NUMBER.fetch_add(1, Relaxed)))?);
        let mut writer = RunWriter::new(Output::create(scratch.0.clone())?);
        fill(&mut writer)?;
        writer.finish().map(|()| scratch)
    }

    pub fn run(&self) -> Run {
        Run { path: self.0.clone(), partition: 0 }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A file left behind only takes room until the work folder goes.
        fs::remove_file(&self.0).ok();
    }
}

/// Runs that one merge reads at once. Each takes a file handle, and the tasks of 64 threads share a limit.
const FAN_IN: usize = 128;

/// Merges groups of runs, with `merge_into`, until one merge can read all that are left.
pub(crate) fn narrow(
    task: &Task,
    mut runs: Vec<Run>,
    mut scratch: Vec<Scratch>,
    merge_into: impl Fn(&[Run], &mut RunWriter) -> Result<()>,
) -> Result<(Vec<Run>, Vec<Scratch>)> {
    while runs.len() > FAN_IN {
        let merged =
            runs.chunks(FAN_IN).map(|group| Scratch::write(task, |writer| merge_into(group, writer)));
        scratch = merged.collect::<Result<_>>()?;
        runs = scratch.iter().map(Scratch::run).collect();
    }
    Ok((runs, scratch))
}
