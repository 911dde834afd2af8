//! A sequence with the bitmap that groups it, written in stretches by many tasks and joined by one.
//!
//! Whether an entry ends its group shows only at the next entry, which may be another task's. So each task
//! writes the bit of the entry before each of its own, and the join adds the very last.

use std::fs::File;
use std::io::Read;

use dumpmill_hdt_file::write::{self, BitWriter, Packed};
use dumpmill_task::{IoContext, Output, Result, Task};
use serde::{Deserialize, Serialize};

use crate::results;

const READ_BYTES: u64 = 256 << 10;

/// The size of one task's stretch.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Stretch {
    entries: u64,
    marks: u64,
    /// How many groups begin in it.
    groups: u64,
}

/// Writes one of the two stretches that a task has.
pub(crate) struct StretchWriter {
    numbers: BitWriter<Output>,
    marks: BitWriter<Output>,
    width: u32,
    size: Stretch,
}

fn names(list: usize) -> [String; 2] {
    [format!("numbers-{list}"), format!("marks-{list}")]
}

impl StretchWriter {
    pub fn create(task: &Task, list: usize, width: u32) -> Result<Self> {
        let [numbers, marks] = names(list).map(|name| task.create(&name).map(BitWriter::new));
        Ok(Self { numbers: numbers?, marks: marks?, width, size: Stretch::default() })
    }

    /// Adds an entry. `opens_group` is nothing for the very first of the list.
    #[inline]
    pub fn push(&mut self, number: u64, opens_group: Option<bool>) -> Result<()> {
        if let Some(opens_group) = opens_group {
            self.marks.push(u64::from(opens_group), 1)?;
            self.size.marks += 1;
        }
        self.size.entries += 1;
        self.size.groups += u64::from(opens_group != Some(false));
        Ok(self.numbers.push(number, self.width)?)
    }

    pub fn finish(self) -> Result<Stretch> {
        self.numbers.finish()?.finish()?;
        self.marks.finish()?.finish()?;
        Ok(self.size)
    }
}

/// All stretches of one list.
pub(crate) struct List<'a> {
    task: &'a Task,
    stage: &'a str,
    list: usize,
    stretches: Vec<Stretch>,
}

impl<'a> List<'a> {
    /// The two lists that a stage's tasks wrote.
    pub fn both(task: &'a Task, stage: &'a str) -> Result<[Self; 2]> {
        let all: Vec<[Stretch; 2]> = results(task, stage)?;
        Ok([0, 1].map(|list| Self {
            task,
            stage,
            list,
            stretches: all.iter().map(|two| two[list]).collect(),
        }))
    }

    pub fn entries(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.entries).sum()
    }

    pub fn groups(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.groups).sum()
    }

    /// Writes the bitmap, with at least `least_bits` bits.
    pub fn write_bitmap(&self, output: &mut Output, least_bits: u64) -> Result<()> {
        write::bitmap(output, self.entries().max(least_bits), |packed| {
            self.append(packed, &names(self.list)[1], |stretch| stretch.marks)?;
            Ok(packed.push(1, 1)?)
        })
    }

    pub fn write_sequence(&self, output: &mut Output, width: u32) -> Result<()> {
        write::sequence(output, width, self.entries(), |packed| {
            self.append(packed, &names(self.list)[0], |stretch| stretch.entries * u64::from(width))
        })
    }

    fn append(&self, packed: &mut Packed, name: &str, bits: impl Fn(&Stretch) -> u64) -> Result<()> {
        let mut bytes = Vec::new();
        for (earlier, stretch) in self.task.all_earlier(self.stage).iter().zip(&self.stretches) {
            let (path, mut left) = (earlier.path(name), bits(stretch));
            let file = File::open(&path).in_file(&path)?;
            while (&file).take(READ_BYTES).read_to_end(&mut bytes).in_file(&path)? > 0 {
                self.task.check()?;
                bytes.resize(bytes.len().next_multiple_of(8), 0);
                for &word in bytes.as_chunks().0 {
                    packed.push(u64::from_le_bytes(word), left.min(64) as u32)?;
                    left = left.saturating_sub(64);
                }
                bytes.clear();
            }
        }
        Ok(())
    }
}
