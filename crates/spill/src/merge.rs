use dumpmill_task::{Result, Task};

use crate::scratch::{Scratch, narrow};
use crate::{Run, RunReader, Span, key_prefix};

/// Merges runs that are each sorted by key. Records with equal keys come in the order of their runs.
pub fn merge(task: &Task, runs: Vec<Run>) -> Result<Merged> {
    merge_spans(task, runs.into_iter().map(Span::from).collect())
}

/// [`merge`] for runs of several partitions each.
pub fn merge_spans(task: &Task, spans: Vec<Span>) -> Result<Merged> {
    merge_owning(task, spans, Vec::new())
}

pub(crate) fn merge_scratch(task: &Task, scratch: Vec<Scratch>) -> Result<Merged> {
    merge_owning(task, scratch.iter().map(Scratch::run).collect(), scratch)
}

fn merge_owning(task: &Task, runs: Vec<Span>, scratch: Vec<Scratch>) -> Result<Merged> {
    let (runs, scratch) = narrow(task, runs, scratch, |group, writer| {
        let mut merged = Merged::open(group, Vec::new())?;
        while let Some((key, value)) = merged.next_record()? {
            writer.push(0, key, value)?;
        }
        Ok(())
    })?;
    Merged::open(&runs, scratch)
}

/// The records of several runs, in the order of their keys.
pub struct Merged {
    readers: Vec<RunReader>,
    /// A binary heap of each unfinished reader's key prefix and number, with the least first.
    heap: Vec<(u64, usize)>,
    started: bool,
    _scratch: Vec<Scratch>,
}

impl Merged {
    fn open(runs: &[Span], scratch: Vec<Scratch>) -> Result<Self> {
        let mut readers = Vec::new();
        for run in runs {
            let mut reader = run.open()?;
            if reader.advance()? {
                readers.push(reader);
            }
        }
        let mut heap: Vec<_> = readers.iter().map(|reader| key_prefix(reader.record().0)).zip(0..).collect();
        heap.sort_by_key(|&(_, number)| readers[number].record().0);
        Ok(Self { readers, heap, started: false, _scratch: scratch })
    }

    /// The next record's key and value.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        if std::mem::replace(&mut self.started, true)
            && let Some(&(_, number)) = self.heap.first()
        {
            if self.readers[number].advance()? {
                self.heap[0].0 = key_prefix(self.readers[number].record().0);
            } else {
                self.heap.swap_remove(0);
            }
            self.sink_top();
        }
        Ok(self.heap.first().map(|&(_, number)| self.readers[number].record()))
    }

    /// The keys live in the readers, where the standard heap's comparisons cannot reach.
    fn sink_top(&mut self) {
        let Self { heap, readers, .. } = self;
        let key = |number: usize| (readers[number].record().0, number);
        let precedes = |a: (u64, usize), b: (u64, usize)| a.0 < b.0 || (a.0 == b.0 && key(a.1) < key(b.1));
        let mut parent = 0;
        while let Some(&left) = heap.get(2 * parent + 1) {
            let child = 2 * parent
                + 1
                + usize::from(heap.get(2 * parent + 2).is_some_and(|&right| precedes(right, left)));
            if !precedes(heap[child], heap[parent]) {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
    }
}
