//! The letters around a link that join its anchor.

use crate::table::Rows;

#[derive(Clone, Debug, Default)]
struct CharacterSet {
    ascii: u128,
    ranges: Vec<(char, char)>,
}

impl CharacterSet {
    /// `bounds` holds the first and last character of each range.
    fn new(bounds: &str) -> Self {
        let bounds: Vec<char> = bounds.chars().collect();
        let ranges: Vec<_> = bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
        let ascii = ranges.iter().flat_map(|&(first, last)| (first..=last).take_while(char::is_ascii));
        Self { ascii: ascii.fold(0, |bits, character| bits | 1 << character as u32), ranges }
    }

    #[inline]
    fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            self.ascii >> character as u32 & 1 == 1
        } else {
            self.ranges.iter().any(|&(first, last)| (first..=last).contains(&character))
        }
    }
}

/// A language's link trail (`[[mill]]s`) and link prefix (`و[[مصر]]`).
#[derive(Clone, Debug)]
pub struct LinkAffixes {
    trail: CharacterSet,
    /// Letters written with punctuation, such as Breton `c'h`.
    trail_sequences: Vec<&'static str>,
    /// Punctuation that may begin a trail, such as the colon before a Sami case ending.
    trail_opener: Option<&'static str>,
    prefix: Option<CharacterSet>,
}

impl LinkAffixes {
    pub(crate) fn new(rows: &Rows) -> Self {
        let mut trail = rows.values("trail").into_iter();
        let has_prefix = rows.value("has-prefix") == Some("yes");
        Self {
            trail: trail.next().map(CharacterSet::new).unwrap_or_default(),
            trail_sequences: trail.collect(),
            trail_opener: rows.value("trail-opener"),
            prefix: rows.value("prefix").filter(|_| has_prefix).map(CharacterSet::new),
        }
    }

    /// How many bytes at the start of the text after a link belong to its anchor.
    #[inline]
    pub fn trail_len(&self, after: &str) -> usize {
        // Most links are followed by a space or by punctuation.
        if let None | Some(b' ' | b',' | b'.') = after.as_bytes().first() {
            return 0;
        }
        let letters = self.trail_opener.and_then(|opener| after.strip_prefix(opener)).unwrap_or(after);
        let mut rest = letters;
        while let Some(character) = rest.chars().next() {
            if let Some(shorter) = self.trail_sequences.iter().find_map(|letter| rest.strip_prefix(letter)) {
                rest = shorter;
            } else if self.trail.contains(character) && !rest.starts_with("''") {
                rest = &rest[character.len_utf8()..];
            } else {
                break;
            }
        }
        if rest.len() == letters.len() { 0 } else { after.len() - rest.len() }
    }

    /// How many bytes at the end of the text before a link belong to its anchor.
    #[inline]
    pub fn prefix_len(&self, before: &str) -> usize {
        let Some(prefix) = &self.prefix else { return 0 };
        before.len() - before.trim_end_matches(|character| prefix.contains(character)).len()
    }
}
