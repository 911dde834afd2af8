//! Sorts tuples of three numbers across tasks. Ranges cut between any two, so no one number can swamp a task.

use dumpmill_hdt_file::bits_of;
use dumpmill_task::{Code, Error, Result, Task};
use rayon::slice::ParallelSliceMut;

use crate::ranges::{SortedRun, Written, merge_range};

const MAX_RUN_BYTES: usize = 128 << 20;

/// How a tuple becomes a key that sorts as it does: its numbers side by side, from the top bit down.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// The bits of each number.
    pub widths: [u32; 3],
    shifts: [u32; 3],
}

impl Packing {
    pub fn new(highest: [u64; 3]) -> Result<Self> {
        let widths = highest.map(bits_of);
        let [a, b, c] = widths.map(|width| width.max(1));
        if a + b + c > u128::BITS {
            return Err(Error::new(Code::RecordTooLarge, "the ids of one triple take more than 128 bits"));
        }
        Ok(Self { widths, shifts: [a, a + b, a + b + c].map(|used| u128::BITS - used) })
    }

    /// The merge compares eight bytes at once.
    fn key_bytes(&self) -> usize {
        (size_of::<u128>() - self.shifts[2] as usize / 8).max(8)
    }

    #[inline]
    fn pack(&self, tuple: [u64; 3]) -> u128 {
        (0..3).fold(0, |packed, place| packed | u128::from(tuple[place]) << self.shifts[place])
    }

    #[inline]
    fn unpack(&self, key: &[u8]) -> [u64; 3] {
        // The two halves overlap in a key of less than 16 bytes, and agree where they do.
        let half = |bytes: Option<&[u8; 8]>| u128::from(bytes.map_or(0, |bytes| u64::from_be_bytes(*bytes)));
        let packed = half(key.first_chunk()) << 64 | half(key.last_chunk()) << (128 - 8 * key.len());
        std::array::from_fn(|place| (packed >> self.shifts[place] & ((1 << self.widths[place]) - 1)) as u64)
    }
}

/// Writes a task's tuples as sorted runs.
pub(crate) struct TupleRuns<'a> {
    task: &'a Task,
    packing: Packing,
    held: Vec<u128>,
    capacity: usize,
    runs: usize,
}

impl<'a> TupleRuns<'a> {
    pub fn new(task: &'a Task, packing: Packing) -> Self {
        let capacity = (task.memory() / 3).min(MAX_RUN_BYTES) / size_of::<u128>();
        Self { task, packing, held: Vec::new(), capacity, runs: 0 }
    }

    #[inline]
    pub fn push(&mut self, tuple: [u64; 3]) -> Result<()> {
        self.held.push(self.packing.pack(tuple));
        if self.held.len() < self.capacity { Ok(()) } else { self.write() }
    }

    pub fn finish(mut self) -> Result<Written> {
        if !self.held.is_empty() {
            self.write()?;
        }
        Ok(Written { runs: self.runs })
    }

    fn write(&mut self) -> Result<()> {
        self.task.check()?;
        self.held.par_sort_unstable();
        self.held.dedup();
        let key_bytes = self.packing.key_bytes();
        let mut run = SortedRun::create(self.task, self.runs, self.held.len() * key_bytes)?;
        self.runs += 1;
        self.held.drain(..).try_for_each(|packed| run.push(&packed.to_be_bytes()[..key_bytes], &[]))?;
        run.finish()
    }
}

/// Gives `visit` each distinct tuple of this task's range, in order, after the one before it in any range.
#[inline]
pub(crate) fn merge_tuples(
    task: &Task,
    from: &str,
    own_stage: &str,
    packing: Packing,
    mut visit: impl FnMut(Option<[u64; 3]>, [u64; 3]) -> Result<()>,
) -> Result<()> {
    let mut last = None;
    merge_range(task, from, own_stage, |key, _, is_own| {
        let tuple = packing.unpack(key);
        let before = last.replace(tuple);
        if is_own && before != last { visit(before, tuple) } else { Ok(()) }
    })
}
