use dumpmill_task::{Result, Task};
use rayon::slice::ParallelSliceMut;

use crate::merge::merge_scratch;
use crate::scratch::Scratch;
use crate::{Merged, key_prefix, varint};

/// Records in memory, and each one's key prefix and offset.
#[derive(Default)]
struct Held {
    bytes: Vec<u8>,
    index: Vec<(u64, usize)>,
}

fn record_at(bytes: &[u8], offset: usize) -> (&[u8], &[u8]) {
    let mut rest = &bytes[offset..];
    (varint::take_bytes(&mut rest), varint::take_bytes(&mut rest))
}

impl Held {
    fn sort(&mut self) {
        let key = |offset| (varint::take_bytes(&mut &self.bytes[offset..]), offset);
        self.index.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| key(a.1).cmp(&key(b.1))));
    }
}

/// Sorts records by key. Those with equal keys keep their order.
pub struct Sorter<'a> {
    task: &'a Task,
    budget: usize,
    held: Held,
    runs: Vec<Scratch>,
}

impl<'a> Sorter<'a> {
    /// A sorter that holds about `budget` bytes.
    pub fn new(task: &'a Task, budget: usize) -> Self {
        Self { task, budget, held: Held::default(), runs: Vec::new() }
    }

    /// Adds a record.
    #[inline]
    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let Held { bytes, index } = &mut self.held;
        index.push((key_prefix(key), bytes.len()));
        varint::push_bytes(bytes, key);
        varint::push_bytes(bytes, value);
        // A buffer that grows stands in memory twice for a moment.
        if bytes.len() + size_of_val(&index[..]) > self.budget * 2 / 3 { self.spill() } else { Ok(()) }
    }

    /// The records in order.
    pub fn finish(mut self) -> Result<Sorted> {
        if self.runs.is_empty() {
            self.held.sort();
            return Ok(Sorted(Source::Held(self.held.bytes, self.held.index.into_iter())));
        }
        self.spill()?;
        drop(self.held);
        merge_scratch(self.task, self.runs).map(|merged| Sorted(Source::Merged(merged)))
    }

    fn spill(&mut self) -> Result<()> {
        self.held.sort();
        let Held { bytes, index } = &mut self.held;
        let mut records = index.drain(..).map(|(_, offset)| record_at(bytes, offset));
        self.runs.push(Scratch::write(self.task, |writer| {
            records.try_for_each(|(key, value)| writer.push(0, key, value))
        })?);
        drop(records);
        bytes.clear();
        Ok(())
    }
}

enum Source {
    Held(Vec<u8>, std::vec::IntoIter<(u64, usize)>),
    Merged(Merged),
}

/// What a [`Sorter`] was given, in order.
pub struct Sorted(Source);

impl Sorted {
    /// The next record's key and value.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        match &mut self.0 {
            Source::Held(bytes, index) => Ok(index.next().map(|(_, offset)| record_at(bytes, offset))),
            Source::Merged(merged) => merged.next_record(),
        }
    }
}
