//! Fingerprints of words, and of phrases as they grow a word at a time.

use dumpmill_linker::{Word, for_each_word};
use xxhash_rust::xxh3::xxh3_64;

use crate::links::bare_form;

/// Words of up to this many bytes are padded to it, so that hashing them does not branch on their length.
const SHORT: usize = 16;
/// The bit of a word's fingerprint that says that no separator comes before it.
const JOINED: u64 = 1;

/// The fingerprints of a word or a phrase: as it is written, and without its accents.
#[derive(Clone, Copy, Default)]
pub struct Print {
    pub exact: u64,
    pub bare: u64,
}

impl Print {
    /// The phrase that is just this word.
    #[inline]
    pub fn alone(self) -> Self {
        Self { exact: self.exact & !JOINED, bare: self.bare & !JOINED }
    }

    /// This phrase with one more word.
    #[inline]
    pub fn then(self, word: Self) -> Self {
        let join =
            |phrase: u64, word: u64| xxh3_64(&(u128::from(word) << 64 | u128::from(phrase)).to_le_bytes());
        let bare = join(self.bare, word.bare);
        let is_bare = (self.exact == self.bare) & (word.exact == word.bare);
        Self { exact: if is_bare { bare } else { join(self.exact, word.exact) }, bare }
    }
}

/// Makes fingerprints, reusing its buffers.
#[derive(Default)]
pub struct Printer {
    lower: String,
    bare: String,
}

impl Printer {
    #[inline(always)]
    pub fn word(&mut self, text: &str, word: Word) -> Print {
        let (length, joined) = (word.end - word.start, u64::from(word.is_joined));
        let mark = |hash: u64| hash & !JOINED | joined;
        if word.is_ascii && length <= SHORT {
            // The bit that makes a letter lower case is set in every digit already.
            let lower = load(&text.as_bytes()[word.start..]) | u128::from_ne_bytes([0x20; SHORT]);
            let hash = mark(hash_short(lower, length));
            return Print { exact: hash, bare: hash };
        }
        let (exact, bare) = self.hash_any(text, word);
        Print { exact: mark(exact), bare: mark(bare) }
    }

    #[inline(never)]
    fn hash_any(&mut self, text: &str, word: Word) -> (u64, u64) {
        self.lower.clear();
        word.write_lower(text, &mut self.lower);
        let exact = hash(&self.lower);
        if bare_form(&self.lower).eq(self.lower.chars()) {
            return (exact, exact);
        }
        self.bare.clear();
        self.bare.extend(bare_form(&self.lower));
        (exact, hash(&self.bare))
    }

    /// The fingerprints of a whole phrase. `visit` gets those of its beginnings, shortest first.
    #[inline]
    pub fn phrase(&mut self, text: &str, mut visit: impl FnMut(Print)) -> Print {
        let mut phrase: Option<Print> = None;
        for_each_word(text, |word| {
            let word = self.word(text, word);
            phrase.into_iter().for_each(&mut visit);
            phrase = Some(phrase.map_or(word.alone(), |phrase| phrase.then(word)));
        });
        phrase.unwrap_or_default()
    }
}

#[inline]
fn load(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(first) => u128::from_le_bytes(*first),
        None => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)),
    }
}

#[inline]
fn hash_short(bytes: u128, length: usize) -> u64 {
    xxh3_64(&(bytes & u128::MAX >> (8 * (SHORT - length))).to_le_bytes())
}

fn hash(word: &str) -> u64 {
    if word.len() <= SHORT { hash_short(load(word.as_bytes()), word.len()) } else { xxh3_64(word.as_bytes()) }
}
