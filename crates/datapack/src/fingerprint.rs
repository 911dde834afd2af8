//! Titles and phrases as 64-bit hashes.
//!
//! Comparing hashes spares a cache miss for each look-up, and most of the memory. They are the same on every
//! machine, so tasks can exchange them.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use xxhash_rust::xxh3::xxh3_64;

#[inline]
pub fn fingerprint(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// A fingerprint and a value, in 12 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Slot {
    pub key: u64,
    pub value: u32,
}

pub struct FingerprintMap(HashTable<Slot>);

impl FingerprintMap {
    pub fn with_capacity(keys: usize) -> Self {
        Self(HashTable::with_capacity(keys))
    }

    /// The memory that so many keys take.
    pub fn bytes_for(keys: usize) -> usize {
        (keys * 8 / 7).next_power_of_two() * (size_of::<Slot>() + 1)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u32> {
        self.0.find(key, |slot| { slot.key } == key).map(|slot| slot.value)
    }

    /// The key's value, which is `value` unless it had one.
    #[inline]
    pub fn get_or_insert(&mut self, key: u64, value: u32) -> &mut u32 {
        let slot = match self.0.entry(key, |slot| { slot.key } == key, |slot| slot.key) {
            Entry::Occupied(found) => found.into_mut(),
            Entry::Vacant(place) => place.insert(Slot { key, value }).into_mut(),
        };
        &mut slot.value
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().copied()
    }
}
