use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use bytemuck::Pod;
use dumpmill_task::{Result, Task};
use rayon::slice::ParallelSliceMut;

use crate::run::BLOCK_BYTES;
use crate::scratch::{Scratch, narrow};
use crate::{RunReader, RunWriter, Span};

/// Sorts plain values, such as tuples of ids packed in a `u64`, a `u128` or an array.
pub struct FixedSorter<'a, T> {
    task: &'a Task,
    capacity: usize,
    held: Vec<T>,
    runs: Vec<Scratch>,
}

impl<'a, T: Pod + Ord + Send> FixedSorter<'a, T> {
    /// A sorter that holds about `budget` bytes.
    pub fn new(task: &'a Task, budget: usize) -> Self {
        // A buffer that grows stands in memory twice for a moment.
        Self { task, capacity: budget * 2 / 3 / size_of::<T>(), held: Vec::new(), runs: Vec::new() }
    }

    /// Adds a value.
    #[inline]
    pub fn push(&mut self, value: T) -> Result<()> {
        self.held.push(value);
        if self.held.len() < self.capacity {
            return Ok(());
        }
        self.held.par_sort_unstable();
        self.runs.push(Scratch::write(self.task, |writer| write_values(&self.held, writer))?);
        self.held.clear();
        Ok(())
    }

    /// The values in order.
    pub fn finish(mut self) -> Result<FixedMerge<T>> {
        self.held.par_sort_unstable();
        let runs = self.runs.iter().map(Scratch::run).collect();
        let (runs, scratch) = narrow(self.task, runs, self.runs, |group, writer| {
            let mut merged = FixedMerge::<T>::open(group, Vec::new(), Vec::new())?.peekable();
            while merged.peek().is_some() {
                write_values(&merged.by_ref().take(BLOCK_BYTES).collect::<Result<Vec<T>>>()?, writer)?;
            }
            Ok(())
        })?;
        FixedMerge::open(&runs, self.held, scratch)
    }
}

fn write_values<T: Pod>(values: &[T], writer: &mut RunWriter) -> Result<()> {
    values
        .chunks(BLOCK_BYTES / size_of::<T>())
        .try_for_each(|block| writer.push_block(0, bytemuck::cast_slice(block)))
}

struct Source<T> {
    values: std::vec::IntoIter<T>,
    reader: Option<RunReader>,
}

impl<T: Pod> Source<T> {
    #[inline]
    fn next(&mut self) -> Result<Option<T>> {
        if self.values.len() == 0
            && let Some(block) = self.reader.as_mut().map(RunReader::next_block).transpose()?.flatten()
        {
            self.values = block
                .chunks_exact(size_of::<T>())
                .map(bytemuck::pod_read_unaligned)
                .collect::<Vec<T>>()
                .into_iter();
        }
        Ok(self.values.next())
    }
}

/// What a [`FixedSorter`] was given, in order.
pub struct FixedMerge<T> {
    sources: Vec<Source<T>>,
    heap: BinaryHeap<Reverse<(T, usize)>>,
    _scratch: Vec<Scratch>,
}

impl<T: Pod + Ord> FixedMerge<T> {
    fn open(runs: &[Span], held: Vec<T>, scratch: Vec<Scratch>) -> Result<Self> {
        let mut sources = vec![Source { values: held.into_iter(), reader: None }];
        for run in runs {
            sources.push(Source { values: Vec::new().into_iter(), reader: Some(run.open()?) });
        }
        let mut heap = BinaryHeap::new();
        for (number, source) in sources.iter_mut().enumerate() {
            heap.extend(source.next()?.map(|value| Reverse((value, number))));
        }
        Ok(Self { sources, heap, _scratch: scratch })
    }
}

impl<T: Pod + Ord> Iterator for FixedMerge<T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        let mut least = self.heap.peek_mut()?;
        let Reverse((value, number)) = *least;
        match self.sources[number].next() {
            Ok(Some(next)) => *least = Reverse((next, number)),
            Ok(None) => drop(PeekMut::pop(least)),
            Err(error) => return Some(Err(error)),
        }
        Some(Ok(value))
    }
}
