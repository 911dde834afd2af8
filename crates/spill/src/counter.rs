use dumpmill_task::{Result, Task};
use prefetch_index::prefetch_index;

use crate::merge::merge_scratch;
use crate::scratch::Scratch;
use crate::{Interner, Merged, varint};

/// What sorting takes for each key.
const SORT_BYTES_PER_KEY: usize = 20;
const SUMS_AHEAD: usize = 12;

/// Sums `N` numbers for each key.
pub struct Counter<'a, const N: usize> {
    task: &'a Task,
    budget: usize,
    keys: Interner,
    sums: Vec<[u64; N]>,
    runs: Vec<Scratch>,
}

impl<'a, const N: usize> Counter<'a, N> {
    /// A counter that holds about `budget` bytes.
    pub fn new(task: &'a Task, budget: usize) -> Self {
        Self { task, budget, keys: Interner::default(), sums: Vec::new(), runs: Vec::new() }
    }

    /// Adds to a key's sums.
    #[inline]
    pub fn add(&mut self, key: &[u8], amounts: [u64; N]) -> Result<()> {
        let id = self.keys.intern(key);
        let is_new = id as usize == self.sums.len();
        self.add_to_id(id, amounts);
        if is_new { self.keep_to_budget() } else { Ok(()) }
    }

    /// [`Counter::add`] for some thousands of keys at once, so that their cache misses overlap.
    pub fn add_all<'k>(&mut self, uses: impl Iterator<Item = (&'k [u8], [u64; N])> + Clone) -> Result<()> {
        let mut ids = Vec::new();
        self.keys.intern_all(uses.clone().map(|(key, _)| key), &mut ids);
        for (place, (&id, (_, amounts))) in ids.iter().zip(uses).enumerate() {
            fetch_sums(&self.sums, &ids[place..]);
            self.add_to_id(id, amounts);
        }
        self.keep_to_budget()
    }

    #[inline]
    fn add_to_id(&mut self, id: u32, amounts: [u64; N]) {
        match self.sums.get_mut(id as usize) {
            Some(sums) => add_to(sums, amounts),
            None => self.sums.push(amounts),
        }
    }

    #[inline]
    fn keep_to_budget(&mut self) -> Result<()> {
        let held = self.keys.heap_size() + self.sums.len() * (size_of::<[u64; N]>() + SORT_BYTES_PER_KEY);
        // A buffer that grows stands in memory twice for a moment.
        if held > self.budget * 2 / 3 { self.spill() } else { Ok(()) }
    }

    /// The keys in order, each with its sums.
    pub fn finish(mut self) -> Result<Totals<N>> {
        if self.runs.is_empty() {
            return Ok(self.take_sorted());
        }
        self.spill()?;
        Ok(Totals::of_runs(merge_scratch(self.task, self.runs)?))
    }

    /// [`Counter::finish`] for a caller that needs no order, which saves the sorting if nothing has spilled.
    pub fn finish_unordered(self) -> Result<Totals<N>> {
        if !self.runs.is_empty() {
            return self.finish();
        }
        let order = Vec::from_iter(0..self.keys.len() as u32).into_iter();
        Ok(Totals(Source::Held { keys: self.keys, sums: self.sums, order }))
    }

    fn take_sorted(&mut self) -> Totals<N> {
        let (keys, sums) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.sums));
        let order = keys.sorted_ids().into_iter();
        Totals(Source::Held { keys, sums, order })
    }

    fn spill(&mut self) -> Result<()> {
        let (mut totals, mut value) = (self.take_sorted(), Vec::new());
        self.runs.push(Scratch::write(self.task, |writer| {
            while let Some((key, sums)) = totals.next_total()? {
                value.clear();
                sums.into_iter().for_each(|sum| varint::push(&mut value, sum));
                writer.push(0, key, &value)?;
            }
            Ok(())
        })?);
        Ok(())
    }
}

#[inline]
fn add_to<const N: usize>(sums: &mut [u64; N], amounts: [u64; N]) {
    sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
}

#[inline]
fn fetch_sums<const N: usize>(sums: &[[u64; N]], coming_ids: &[u32]) {
    if let Some(&id) = coming_ids.get(SUMS_AHEAD) {
        prefetch_index(sums, id as usize);
    }
}

enum Source<const N: usize> {
    Held { keys: Interner, sums: Vec<[u64; N]>, order: std::vec::IntoIter<u32> },
    Merged { merged: Merged, key: Vec<u8>, next_key: Vec<u8>, next_sums: Option<[u64; N]> },
}

/// Distinct keys in order, each with its sums.
pub struct Totals<const N: usize>(Source<N>);

impl<const N: usize> Totals<N> {
    /// Sums sorted records whose values are `N` varints.
    pub fn of_runs(merged: Merged) -> Self {
        Self(Source::Merged { merged, key: Vec::new(), next_key: Vec::new(), next_sums: None })
    }

    /// The next key and its sums.
    pub fn next_total(&mut self) -> Result<Option<(&[u8], [u64; N])>> {
        match &mut self.0 {
            Source::Held { keys, sums, order } => {
                keys.fetch_ahead(|ahead| order.as_slice().get(ahead).copied());
                fetch_sums(sums, order.as_slice());
                Ok(order.next().map(|id| (keys.get(id), sums[id as usize])))
            }
            Source::Merged { merged, key, next_key, next_sums } => {
                std::mem::swap(key, next_key);
                let mut total = next_sums.take();
                while let Some((found, mut value)) = merged.next_record()? {
                    let amounts = [(); N].map(|()| varint::take(&mut value));
                    match &mut total {
                        Some(sums) if found == &key[..] => add_to(sums, amounts),
                        Some(_) => {
                            found.clone_into(next_key);
                            *next_sums = Some(amounts);
                            break;
                        }
                        None => {
                            found.clone_into(key);
                            total = Some(amounts);
                        }
                    }
                }
                Ok(total.map(|sums| (&key[..], sums)))
            }
        }
    }
}
