use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::key_prefix;

/// So few strings are sorted by comparing them whole, and so many on the pool.
const FEW_STRINGS: usize = 4;
const PARALLEL_STRINGS: usize = 1 << 19;
/// Bounds the stack, whatever the strings share.
const MAX_SORT_LEVELS: usize = 32;
const RUN_STRINGS: usize = 128;
const STRINGS_AHEAD: usize = 12;

/// Numbers byte strings from 0 in the order of their first appearance, and stores each once.
#[derive(Default)]
pub struct Interner {
    /// An id and half of its string's hash, so that growing never reads a string.
    table: HashTable<(u32, u32)>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    hasher: DefaultHashBuilder,
}

/// The table takes a bucket from a hash's low bits and a tag from its high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline]
fn stored<'a>(bytes: &'a [u8], ends: &[usize], id: u32) -> &'a [u8] {
    let id = id as usize;
    &bytes[if id == 0 { 0 } else { ends[id - 1] }..ends[id]]
}

impl Interner {
    /// An interner whose strings can take `bytes` before they have to move.
    pub fn with_room(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// The string's id. A new string gets [`Interner::len`] as it was before.
    #[inline]
    pub fn intern(&mut self, string: &[u8]) -> u32 {
        self.intern_hashed(string, self.hasher.hash_one(string) as u32)
    }

    /// Appends each string's id to `ids`. It is [`Interner::intern`] for a table that outgrows the caches:
    /// each step is taken for a run of strings at once, so that their cache misses overlap.
    pub fn intern_all<'a>(&mut self, strings: impl IntoIterator<Item = &'a [u8]>, ids: &mut Vec<u32>) {
        let mut strings = strings.into_iter();
        let (mut run, mut guesses) = (Vec::with_capacity(RUN_STRINGS), Vec::with_capacity(RUN_STRINGS));
        loop {
            run.clear();
            run.extend(
                strings
                    .by_ref()
                    .take(RUN_STRINGS)
                    .map(|string| (string, self.hasher.hash_one(string) as u32)),
            );
            if run.is_empty() {
                return;
            }
            let first = ids.len();
            let by_hash = |hash| self.table.find(widen(hash), |&(_, other)| other == hash);
            let guess = |&(_, hash): &(&[u8], u32)| by_hash(hash).map_or(u32::MAX, |&(id, _)| id);
            ids.extend(run.iter().map(guess).inspect(|&id| prefetch_index(&self.ends, id as usize)));
            let end_of = |id: u32| self.ends.get(id as usize).copied().unwrap_or(0);
            guesses.clear();
            guesses.extend(ids[first..].iter().map(|&id| end_of(id.wrapping_sub(1))..end_of(id)));
            guesses.iter().for_each(|guess| prefetch_index(&self.bytes, guess.start));
            for ((id, &(string, hash)), guess) in ids[first..].iter_mut().zip(&run).zip(&guesses) {
                if *id == u32::MAX || self.bytes[guess.clone()] != *string {
                    *id = self.intern_hashed(string, hash);
                }
            }
        }
    }

    #[inline]
    fn intern_hashed(&mut self, string: &[u8], hash: u32) -> u32 {
        let is_same =
            |&(id, other): &(u32, u32)| other == hash && stored(&self.bytes, &self.ends, id) == string;
        match self.table.entry(widen(hash), is_same, |&(_, hash)| widen(hash)) {
            Entry::Occupied(found) => found.get().0,
            Entry::Vacant(place) => {
                let id = self.ends.len() as u32;
                place.insert((id, hash));
                self.bytes.extend_from_slice(string);
                self.ends.push(self.bytes.len());
                id
            }
        }
    }

    /// The string's id, if it has one.
    #[inline]
    pub fn find(&self, string: &[u8]) -> Option<u32> {
        let hash = self.hasher.hash_one(string) as u32;
        self.table
            .find(widen(hash), |&(id, other)| other == hash && self.get(id) == string)
            .map(|&(id, _)| id)
    }

    /// The string of an id.
    #[inline]
    pub fn get(&self, id: u32) -> &[u8] {
        stored(&self.bytes, &self.ends, id)
    }

    /// Asks memory for strings that will soon be wanted. `later` gives the id so many places on, if any.
    #[inline]
    pub fn fetch_ahead(&self, later: impl Fn(usize) -> Option<u32>) {
        // Where a string is has to arrive before the string can be asked for.
        if let Some(id) = later(2 * STRINGS_AHEAD) {
            prefetch_index(&self.ends, (id as usize).saturating_sub(1));
        }
        if let Some(id) = later(STRINGS_AHEAD) {
            let string = self.get(id);
            [0, string.len().min(64)].into_iter().for_each(|place| prefetch_index(string, place));
        }
    }

    /// How many strings there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The strings, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// The memory in use. Capacity that was never written to is not resident, and is left out.
    pub fn heap_size(&self) -> usize {
        self.table.allocation_size() + self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// The ids in the order of their strings. Sorting takes 16 bytes a string, and uses the pool.
    pub fn sorted_ids(&self) -> Vec<u32> {
        let mut keyed: Vec<(u64, u32)> = (0..self.len() as u32).map(|id| (0, id)).collect();
        self.sort_from(&mut keyed, 0, 0);
        keyed.into_iter().map(|(_, id)| id).collect()
    }

    /// Sorts strings that agree up to `depth` by their next eight bytes, and then each group that still
    /// agrees. So long common prefixes, as addresses have, are not read again in every comparison.
    fn sort_from(&self, keyed: &mut [(u64, u32)], depth: usize, level: usize) {
        if keyed.len() <= FEW_STRINGS || level == MAX_SORT_LEVELS {
            return keyed.sort_unstable_by_key(|&(_, id)| self.get(id));
        }
        for place in 0..keyed.len() {
            self.fetch_ahead(|ahead| keyed.get(place + ahead).map(|&(_, id)| id));
            keyed[place].0 = key_prefix(self.get(keyed[place].1).get(depth..).unwrap_or_default());
        }
        let sort_group = |group: &mut [(u64, u32)]| self.sort_from(group, depth + 8, level + 1);
        if keyed.len() < PARALLEL_STRINGS {
            keyed.sort_unstable_by_key(|&(key, _)| key);
            keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|group| group.len() > 1).for_each(sort_group);
        } else {
            keyed.par_sort_unstable_by_key(|&(key, _)| key);
            keyed.par_chunk_by_mut(|a, b| a.0 == b.0).filter(|group| group.len() > 1).for_each(sort_group);
        }
    }

    /// Forgets the strings, and keeps the memory.
    pub fn clear(&mut self) {
        self.table.clear();
        self.bytes.clear();
        self.ends.clear();
    }
}
