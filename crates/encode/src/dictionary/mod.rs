//! From the keys of all segments to ids that depend on the data alone.

mod groups;
mod merge;
mod number;
mod saved;

pub use merge::merge;
pub use number::{FINAL_IDS_FILE, number, saved_name};
pub use saved::{Dictionary, Entry};

/// The same on every machine and in every release: saved dictionaries depend on it.
#[inline]
pub fn stable_hash(key: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(key)
}

/// Spreads hashes evenly over `0..buckets`.
#[inline]
pub fn bucket(hash: u64, buckets: usize) -> usize {
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}
