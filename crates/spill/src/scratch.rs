use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dumpmill_task::{Output, Result, Task};

use crate::{RunWriter, Span};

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

    pub fn run(&self) -> Span {
        Span { path: self.0.clone(), partitions: 0..1 }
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
    mut runs: Vec<Span>,
    mut scratch: Vec<Scratch>,
    merge_into: impl Fn(&[Span], &mut RunWriter) -> Result<()>,
) -> Result<(Vec<Span>, Vec<Scratch>)> {
    while runs.len() > FAN_IN {
        // A few runs too many cost a pass over those few, not over all.
        let (mut merged, mut rest) = (Vec::new(), &runs[..]);
        while merged.len() + rest.len() > FAN_IN && rest.len() > 1 {
            let excess = merged.len() + rest.len() - FAN_IN;
            let group;
            (group, rest) = rest.split_at(FAN_IN.min(excess + 1).min(rest.len()));
            merged.push(Scratch::write(task, |writer| merge_into(group, writer))?);
        }
        scratch.retain(|kept| rest.iter().any(|run| run.path == kept.0));
        runs = merged.iter().map(Scratch::run).chain(rest.iter().cloned()).collect();
        scratch.append(&mut merged);
    }
    Ok((runs, scratch))
}
