//! Words, and the normal form of an alias.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Class, letter};

/// A run of letters and digits, or one letter of a script without spaces.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Whether no separator stands between it and the word before.
    pub is_joined: bool,
    /// Whether it is all ASCII.
    pub is_ascii: bool,
}

impl Word {
    /// Appends the word in lower case.
    #[inline]
    pub fn write_lower(&self, text: &str, out: &mut String) {
        let (word, start) = (&text[self.start..self.end], out.len());
        if self.is_ascii {
            out.push_str(word);
            out[start..].make_ascii_lowercase();
        } else {
            out.extend(word.chars().map(|character| letter(character).lower));
        }
    }

    /// Adds the word to the normal form that begins at `form_start`, and says where it went.
    #[inline]
    pub(crate) fn append_to(&self, text: &str, out: &mut String, form_start: usize) -> Range<usize> {
        if !self.is_joined && out.len() > form_start {
            out.push(' ');
        }
        let start = out.len();
        self.write_lower(text, out);
        start..out.len()
    }
}

/// Appends `text` as FEL looks it up: its words in lower case, with one space for each run of separators.
pub fn normalize(text: &str, out: &mut String) {
    let start = out.len();
    for_each_word(text, |word| {
        word.append_to(text, out, start);
    });
}

/// The text with its accents composed, as a wiki stores all text. A loose accent would part its word.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

const BLOCK: usize = 64;

/// Visits the words in order.
///
/// A branch for each byte would be mispredicted at each word's end. So ASCII separators are found a block
/// at a time, and only the stretches between them that hold other bytes are read character by character.
#[inline]
pub fn for_each_word(text: &str, mut visit: impl FnMut(Word)) {
    let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut is_open, mut ascii_from) = (0, false, 0);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let base = index * BLOCK;
        let (inside, is_ascii) = classify(block);
        if !is_ascii {
            ascii_from = base + BLOCK;
        }
        let after_inside = inside << 1 | u64::from(is_open);
        let (mut starts, mut ends) = (inside & !after_inside, !inside & after_inside);
        while ends != 0 {
            if !std::mem::take(&mut is_open) {
                start = base + take_lowest(&mut starts);
            }
            let end = base + take_lowest(&mut ends);
            if start >= ascii_from || text.as_bytes()[start..end].is_ascii() {
                visit(Word { start, end, is_joined: false, is_ascii: true });
            } else {
                split_stretch(text, start, end, &mut visit);
            }
        }
        if starts != 0 {
            (start, is_open) = (base + take_lowest(&mut starts), true);
        }
    }
}

#[inline]
fn take_lowest(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros() as usize;
    *bits &= bits.wrapping_sub(1);
    place
}

/// A bit for each byte that is not an ASCII separator, and whether the block is all ASCII.
#[inline]
fn classify(block: &[u8; BLOCK]) -> (u64, bool) {
    let mut flags = [0; BLOCK];
    let mut all = 0;
    for (flag, &byte) in flags.iter_mut().zip(block) {
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        *flag = u8::from(is_letter | (byte.wrapping_sub(b'0') < 10) | (byte >= 0x80));
        all |= byte;
    }
    // The product gathers eight flags in its top byte.
    let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | pack(eight)), all < 0x80)
}

#[inline(never)]
fn split_stretch(text: &str, start: usize, end: usize, visit: &mut impl FnMut(Word)) {
    let mut open: Option<Word> = None;
    let mut previous = Class::Separator;
    for (offset, character) in text[start..end].char_indices() {
        let class = letter(character).class;
        let (at, after) = (start + offset, start + offset + character.len_utf8());
        match &mut open {
            Some(word) if matches!(class, Class::Spaced | Class::Digit) && previous != Class::Unspaced => {
                word.end = after;
                word.is_ascii &= character.is_ascii();
            }
            _ => {
                let next =
                    Word { start: at, end: after, is_joined: open.is_some(), is_ascii: character.is_ascii() };
                if let Some(word) = std::mem::replace(&mut open, (class != Class::Separator).then_some(next))
                {
                    visit(word);
                }
            }
        }
        previous = class;
    }
    if let Some(word) = open {
        visit(word);
    }
}
