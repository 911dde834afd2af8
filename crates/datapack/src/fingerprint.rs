//! Titles and phrases as 64-bit hashes.
//!
//! Comparing hashes spares a cache miss for each look-up, and most of the memory. They are the same on every
//! machine, so tasks can exchange them.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use dumpmill_task::Result;
use memmap2::MmapMut;
use prefetch_index::prefetch_index;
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

const SLOTS: usize = 5;
/// What a bucket has in place of its count once a key has had to pass on to the next.
const OVERFLOWED: u32 = SLOTS as u32 + 1;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    keys: [u64; SLOTS],
    values: [u32; SLOTS],
    count: u32,
}

/// A map of fixed capacity that is far larger than the processor's caches.
///
/// A general hash table reads two lines for each key, and branches on what it finds there, so that every
/// miss stalls. Here a key has one line, which can be fetched ahead and is searched without branches.
pub struct FingerprintMap(MmapMut);

impl FingerprintMap {
    /// How many keys to [`FingerprintMap::fetch`] at a time, for their lines to stay in the nearest cache.
    const BATCH: usize = 256;

    pub fn with_capacity(keys: usize) -> Result<Self> {
        let memory = MmapMut::map_anon(Self::bytes_for(keys))?;
        // With small pages, finding a line's address takes longer than fetching it. This is only a hint.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Ok(Self(memory))
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline]
    fn bucket_mut(&mut self, place: usize) -> &mut Bucket {
        &mut bytemuck::cast_slice_mut(&mut self.0)[place]
    }

    /// The memory that so many keys take. Half of the slots stay empty, so that few buckets overflow.
    pub fn bytes_for(keys: usize) -> usize {
        (2 * keys / SLOTS + 2) * size_of::<Bucket>()
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets().len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, place: usize) -> usize {
        if place + 1 == self.buckets().len() { 0 } else { place + 1 }
    }

    /// Asks for the keys' lines, so that their cache misses overlap.
    #[inline]
    pub fn fetch(&self, keys: impl Iterator<Item = u64>) {
        keys.for_each(|key| prefetch_index(self.buckets(), self.home(key)));
    }

    /// The key's value, or `absent`, which no key may have as its value.
    #[inline]
    pub fn get_or(&self, key: u64, absent: u32) -> u32 {
        let mut place = self.home(key);
        loop {
            let bucket = &self.buckets()[place];
            let slots = bucket.keys.iter().zip(bucket.values);
            let value =
                slots.fold(absent, |found, (&own, value)| select_unpredictable(own == key, value, found));
            // One rare branch, not two that cannot be predicted.
            if (value ^ absent) | (bucket.count ^ OVERFLOWED) != 0 {
                return value;
            }
            place = self.after(place);
        }
    }

    /// The key's value, which is `value` unless it had one.
    #[inline]
    pub fn get_or_insert(&mut self, key: u64, value: u32) -> &mut u32 {
        let mut place = self.home(key);
        let slot = loop {
            let bucket = self.bucket_mut(place);
            let count = SLOTS.min(bucket.count as usize);
            if let Some(slot) = bucket.keys.iter().position(|&own| own == key).filter(|&slot| slot < count) {
                break slot;
            }
            bucket.count = count as u32 + 1;
            if count < SLOTS {
                (bucket.keys[count], bucket.values[count]) = (key, value);
                break count;
            }
            place = self.after(place);
        };
        &mut self.bucket_mut(place).values[slot]
    }

    /// Gives each slot's key the value that `merge` makes of its old one, or of 0, and the slot's.
    pub fn merge(&mut self, slots: &[Slot], merge: impl Fn(u32, u32) -> u32) {
        for batch in slots.chunks(Self::BATCH) {
            self.fetch(batch.iter().map(|slot| slot.key));
            for slot in batch {
                let value = self.get_or_insert(slot.key, 0);
                *value = merge(*value, slot.value);
            }
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.buckets().iter().flat_map(|bucket| {
            bucket
                .keys
                .into_iter()
                .zip(bucket.values)
                .take(bucket.count as usize)
                .map(|(key, value)| Slot { key, value })
        })
    }
}
