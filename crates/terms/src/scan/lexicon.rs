//! One table for a word as it is written, as it is folded and as a lemma. They are mostly the same string,
//! so counting a word touches one cache line.

use std::hash::BuildHasher;

use dumpmill_spill::Interner;
use dumpmill_words::Fate;
use hashbrown::hash_table::Entry as Slot;
use hashbrown::{DefaultHashBuilder, HashTable};
use prefetch_index::prefetch_index;

/// How many runs are looked up together. A byte can number them.
pub(super) const GROUP: usize = 256;
const RECENT_WORDS: usize = 1 << 17;
/// Room that is never written to costs no memory, and growing would copy.
const USUAL_ENTRIES: usize = 1 << 18;
const KEY_BYTES: usize = 16;
/// No UTF-8 holds the byte 0xFF.
const LONG: u8 = 0xFF;

/// A string padded with zeros or, if it is too long, its number among the long ones and then [`LONG`].
type Key = [u8; KEY_BYTES];

/// The id of the empty string, which stands in for the lemma of a stop word.
pub(super) const NOTHING: u32 = 0;

/// What is known of a string, as bits.
pub(crate) mod role {
    /// As a run, it is exactly one word.
    pub const WHOLE_RUN: u8 = 1;
    /// It has been seen as a folded word.
    pub const WORD: u8 = 2;
    /// It has been seen as one that is no stop word.
    pub const CONTENT_WORD: u8 = 4;
    /// As a lemma, it passes the filters.
    pub const TERM: u8 = 8;
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Entry {
    key: Key,
    /// As a written word: its count in this document, its other spellings, and its fate once analysed.
    pub count: u32,
    pub folded: u32,
    pub lemma: u32,
    pub fate: Option<Fate>,
    pub roles: u8,
    /// As a folded word.
    pub last_document: u32,
    /// As a lemma.
    pub in_document: u32,
    pub tf: u32,
    pub df: u32,
    /// The documents in which it falls short of `min_tf`.
    pub below_min_tf: u32,
}

pub(super) struct Lexicon {
    pub entries: Vec<Entry>,
    short: HashTable<u32>,
    /// By its hash, the whole-run word that was last found in `short`. One read of it stands for a search.
    recent: Box<[u32; RECENT_WORDS]>,
    hasher: DefaultHashBuilder,
    long: Interner,
    long_ids: Vec<u32>,
}

/// The key of the first `length` bytes, or that of [`NOTHING`] if they are one too many.
#[inline]
fn key_of(bytes: &[u8], length: usize) -> u128 {
    static MASKS: [u128; KEY_BYTES + 2] = {
        let mut masks = [0; KEY_BYTES + 2];
        let mut length = 1;
        while length <= KEY_BYTES {
            masks[length] = masks[length - 1] << 8 | 0xFF;
            length += 1;
        }
        masks
    };
    match bytes.first_chunk() {
        Some(chunk) => u128::from_le_bytes(*chunk) & MASKS[length],
        None => bytes[..length].iter().rev().fold(0, |key, &byte| key << 8 | u128::from(byte)),
    }
}

impl Lexicon {
    pub fn new() -> Self {
        let (short, hasher, long, long_ids) = Default::default();
        let mut lexicon = Self {
            entries: Vec::with_capacity(USUAL_ENTRIES),
            short,
            recent: bytemuck::zeroed_box(),
            hasher,
            long,
            long_ids,
        };
        lexicon.intern(b"", 0);
        lexicon
    }

    /// For up to [`GROUP`] runs of `text`, the id of each that is one known word. The others get [`NOTHING`],
    /// and need [`Lexicon::intern`].
    ///
    /// Each step is taken for all the runs, and asks for the memory that the next will read.
    #[inline]
    pub fn find_words(&mut self, text: &[u8], runs: &[[u32; 2]]) -> [u32; GROUP] {
        let Self { entries, short, recent, hasher, .. } = self;
        let (mut keys, mut hashes, mut ids) = ([0; GROUP], [0; GROUP], [NOTHING; GROUP]);
        for ((key, hash), &[start, end]) in keys.iter_mut().zip(&mut hashes).zip(runs) {
            *key = key_of(&text[start as usize..], ((end - start) as usize).min(KEY_BYTES + 1));
            *hash = hasher.hash_one(*key);
            prefetch_index(&recent[..], *hash as usize % RECENT_WORDS);
        }
        for (id, &hash) in ids.iter_mut().zip(&hashes[..runs.len()]) {
            *id = recent[hash as usize % RECENT_WORDS];
            prefetch_index(&*entries, *id as usize);
        }
        let is_same = |id: u32, run: usize| u128::from_le_bytes(entries[id as usize].key) == keys[run];
        let (mut missed, mut misses) = ([0u8; GROUP], 0);
        for (run, &id) in ids[..runs.len()].iter().enumerate() {
            missed[misses % GROUP] = run as u8;
            misses += usize::from(!is_same(id, run));
        }
        let missed = missed[..misses].iter().map(|&run| usize::from(run));
        for run in missed.clone() {
            ids[run] = short.find(hashes[run], |_| true).copied().unwrap_or(NOTHING);
            prefetch_index(&*entries, ids[run] as usize);
        }
        for run in missed {
            if is_same(ids[run], run) && entries[ids[run] as usize].roles & role::WHOLE_RUN != 0 {
                recent[hashes[run] as usize % RECENT_WORDS] = ids[run];
            } else {
                ids[run] = NOTHING;
            }
        }
        ids
    }

    /// The id of a run that is too long for [`Lexicon::find_words`], if it is one known word.
    pub fn find_long_word(&self, run: &[u8]) -> Option<u32> {
        let number = if run.len() > KEY_BYTES { self.long.find(run)? } else { return None };
        Some(self.long_ids[number as usize])
            .filter(|&id| self.entries[id as usize].roles & role::WHOLE_RUN != 0)
    }

    /// The id of the first `length` bytes. Those that follow only let the key be read in one go.
    pub fn intern(&mut self, bytes: &[u8], length: usize) -> u32 {
        let id = self.entries.len() as u32;
        let key = if length > KEY_BYTES {
            let number = self.long.intern(&bytes[..length]);
            if let Some(&known) = self.long_ids.get(number as usize) {
                return known;
            }
            self.long_ids.push(id);
            u128::from(LONG) << 120 | u128::from(number)
        } else {
            if self.short.len() == self.short.capacity() {
                self.grow();
            }
            let key = key_of(bytes, length);
            let stored = |&id: &u32| u128::from_le_bytes(self.entries[id as usize].key);
            let rehash = |id: &u32| self.hasher.hash_one(stored(id));
            match self.short.entry(self.hasher.hash_one(key), |id| stored(id) == key, rehash) {
                Slot::Occupied(known) => return *known.get(),
                Slot::Vacant(slot) => slot.insert(id),
            };
            key
        };
        self.entries.push(Entry { key: key.to_le_bytes(), ..Entry::default() });
        id
    }

    /// The table's own growth would visit the entries in no order, with a cache miss for each.
    #[cold]
    fn grow(&mut self) {
        let factor = if self.short.len() < 1 << 17 { 4 } else { 2 };
        self.short = HashTable::with_capacity((factor * self.short.len()).max(1024));
        let hash = |&id: &u32| self.hasher.hash_one(u128::from_le_bytes(self.entries[id as usize].key));
        for (id, _) in (0..).zip(&self.entries).filter(|(_, entry)| entry.key[KEY_BYTES - 1] != LONG) {
            self.short.insert_unique(hash(&id), id, hash);
        }
    }

    /// An entry's string, and a hash of it that is the same in every process.
    #[inline]
    pub fn string<'a>(&'a self, entry: &'a Entry) -> (&'a [u8], u32) {
        let key = u128::from_le_bytes(entry.key);
        if entry.key[KEY_BYTES - 1] == LONG {
            let string = self.long.get(key as u32);
            return (string, crc32fast::hash(string));
        }
        let mixed = (key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (&entry.key[..KEY_BYTES - key.leading_zeros() as usize / 8], (mixed >> 32) as u32)
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&self.entries[..])
            + self.short.allocation_size()
            + size_of_val(&*self.recent)
            + self.long.heap_size()
            + size_of_val(&self.long_ids[..])
    }
}
