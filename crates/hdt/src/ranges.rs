//! Sorting across tasks, by ranges of keys.
//!
//! A run is cut into slices, and lists the first key of each. Those keys are a fair sample of all, so they give
//! ranges of equal size whatever is frequent in the data, and they tell which slices a range has to read.

use std::path::PathBuf;

use dumpmill_spill::{Run, RunWriter, Span, merge_spans, varint};
use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use crate::results;

/// The partition of a run file that lists the first keys. The slices follow it.
const FIRST_KEYS: usize = 0;
/// A range reads about one slice too many of each run, so slices are small.
const SLICE_BYTES: (usize, usize) = (256, 16 << 10);
const LEAST_SLICES: usize = 256;
/// A range's bounds are no longer than this, so the rest of a first key cannot matter.
const LISTED_KEY_BYTES: usize = 256;
const SAMPLES_PER_RANGE: usize = 128;
const RANGES_FILE: &str = "ranges";

/// What a task that writes runs reports.
#[derive(Serialize, Deserialize)]
pub(crate) struct Written {
    pub runs: usize,
}

fn run_name(number: usize) -> String {
    format!("run-{number}")
}

/// One run of an earlier stage.
#[derive(Clone, Copy)]
pub(crate) struct RunId {
    pub task: usize,
    pub number: usize,
}

impl RunId {
    /// The runs of all of a stage's tasks.
    pub fn all(task: &Task, stage: &str) -> Result<Vec<Self>> {
        let written = results::<Written>(task, stage)?.into_iter().enumerate();
        Ok(written
            .flat_map(|(task, Written { runs })| (0..runs).map(move |number| Self { task, number }))
            .collect())
    }

    fn path(self, task: &Task, stage: &str) -> PathBuf {
        task.earlier(stage, self.task).path(&run_name(self.number))
    }

    /// All of the run's records.
    pub fn records(self, task: &Task, stage: &str) -> Span {
        Span { path: self.path(task, stage), partitions: FIRST_KEYS + 1..usize::MAX }
    }

    fn first_keys(self, task: &Task, stage: &str, mut visit: impl FnMut(&[u8])) -> Result<()> {
        task.check()?;
        let mut reader = Run { path: self.path(task, stage), partition: FIRST_KEYS }.open()?;
        while let Some((key, _)) = reader.next_record()? {
            visit(key);
        }
        Ok(())
    }
}

/// Writes one run, whose keys must ascend.
pub(crate) struct SortedRun {
    writer: RunWriter,
    slice: usize,
    slice_bytes: usize,
    filled: usize,
}

impl SortedRun {
    /// Begins the task's run of this number, which will have about `bytes` bytes.
    pub fn create(task: &Task, number: usize, bytes: usize) -> Result<Self> {
        let slice_bytes = (bytes / LEAST_SLICES).clamp(SLICE_BYTES.0, SLICE_BYTES.1);
        let writer = RunWriter::new(task.create(&run_name(number))?);
        Ok(Self { writer, slice: FIRST_KEYS, slice_bytes, filled: slice_bytes })
    }

    #[inline]
    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        if self.filled >= self.slice_bytes {
            self.writer.flush(self.slice)?;
            self.writer.push(FIRST_KEYS, &key[..key.len().min(LISTED_KEY_BYTES)], &[])?;
            (self.slice, self.filled) = (self.slice + 1, 0);
        }
        self.filled += key.len() + value.len();
        self.writer.push(self.slice, key, value)
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

#[derive(Deserialize)]
struct Params {
    /// The stage that wrote the runs, and the one that has a task for each range.
    from: String,
    to: String,
}

fn stage_before(merging_stage: &str) -> String {
    format!("{merging_stage}-ranges")
}

/// Writes, for each range, its bounds and then its slices of each run.
pub(crate) fn run(task: &Task) -> Result<()> {
    let Params { from, to } = task.params()?;
    let runs = RunId::all(task, &from)?;
    let bounds = choose_bounds(task, &from, &runs, task.stage_size(&to))?;
    let mut writer = RunWriter::new(task.create(RANGES_FILE)?);
    for (range, pair) in bounds.windows(2).enumerate() {
        writer.push(range, &pair[0], &pair[1])?;
    }
    let mut record = Vec::new();
    for run in runs {
        // How many of the run's slices begin below each bound.
        let (mut below, mut slices) = (Vec::new(), 0);
        run.first_keys(task, &from, |key| {
            below.resize(bounds.partition_point(|bound| &bound[..] <= key), slices);
            slices += 1;
        })?;
        below.resize(bounds.len(), slices);
        for (range, pair) in below.windows(2).enumerate().filter(|(_, pair)| pair[1] > 0) {
            record.clear();
            for number in [run.task, run.number, pair[0].max(1), pair[1] + 1] {
                varint::push(&mut record, number as u64);
            }
            writer.push(range, &[], &record)?;
        }
    }
    writer.finish()
}

/// One more bound than there are ranges: the first below all keys, and the last above.
fn choose_bounds(task: &Task, stage: &str, runs: &[RunId], ranges: usize) -> Result<Vec<Vec<u8>>> {
    let (mut samples, mut stride, mut seen) = (Vec::new(), 1, 0);
    for run in runs {
        run.first_keys(task, stage, |key| {
            if seen % stride == 0 {
                samples.push(key.to_vec());
            }
            seen += 1;
            if samples.len() == 2 * SAMPLES_PER_RANGE * ranges {
                samples = samples.drain(..).step_by(2).collect();
                stride *= 2;
            }
        })?;
    }
    samples.sort_unstable();
    let inner =
        (1..ranges).map(|range| samples.get(range * samples.len() / ranges).cloned().unwrap_or_default());
    let above_all = vec![u8::MAX; LISTED_KEY_BYTES + 1];
    Ok([Vec::new()].into_iter().chain(inner).chain([above_all]).collect())
}

/// Gives `visit` the key and value of each record in this task's range, in order. Some records from below the
/// range come first, with `false`, and the last of those has the greatest key below it.
#[inline]
pub(crate) fn merge_range(
    task: &Task,
    from: &str,
    own_stage: &str,
    mut visit: impl FnMut(&[u8], &[u8], bool) -> Result<()>,
) -> Result<()> {
    let path = task.earlier(&stage_before(own_stage), 0).path(RANGES_FILE);
    let mut listing = Run { path, partition: task.index() }.open()?;
    let (low, high) =
        listing.next_record()?.map(|(low, high)| (low.to_vec(), high.to_vec())).unwrap_or_default();
    let mut spans = Vec::new();
    while let Some((_, mut record)) = listing.next_record()? {
        let [earlier, number, start, end] = [(); 4].map(|()| varint::take(&mut record) as usize);
        spans.push(Span { path: RunId { task: earlier, number }.path(task, from), partitions: start..end });
    }
    let mut merged = merge_spans(task, spans)?;
    let mut is_own = false;
    while let Some((key, value)) = merged.next_record()?.filter(|(key, _)| *key < &high[..]) {
        task.check()?;
        is_own = is_own || key >= &low[..];
        visit(key, value, is_own)?;
    }
    Ok(())
}
