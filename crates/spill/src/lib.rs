//! Counting, interning and sorting under a memory budget.
//!
//! Data passes between tasks in run files. A [`RunWriter`] puts records, each a key and a value, into the
//! numbered partitions of one file, and a later task reads one [`Run`], a file's partition, from each
//! earlier task. [`merge`] joins sorted runs. [`Sorter`], [`Counter`] and [`FixedSorter`] work in memory
//! while they can, and go through run files when they cannot. Keys are ordered as bytes.

mod counter;
mod fixed;
mod interner;
mod merge;
mod run;
mod scratch;
mod sorter;
pub mod varint;

pub use counter::{Counter, Totals};
pub use fixed::{FixedMerge, FixedSorter};
pub use interner::Interner;
pub use merge::{Merged, merge, merge_spans};
pub use run::{Run, RunReader, RunWriter, Span};
pub use sorter::{Sorted, Sorter};

/// A key's first eight bytes as a number, which settles most comparisons without touching the key.
#[inline]
pub fn key_prefix(key: &[u8]) -> u64 {
    match key.first_chunk() {
        Some(bytes) => u64::from_be_bytes(*bytes),
        None => key.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum(),
    }
}
