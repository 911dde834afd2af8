//! The aliases that one anchor counts under.

use std::ops::Range;

use dumpmill_linker::{letter, normalize};

/// In bytes. It bounds the work that each word of the text can cause.
pub const LONGEST_ANCHOR: usize = 1024;
/// In words. An alias has quadratically many parts.
const LONGEST_NGRAM: usize = 20;

/// The characters of an alias, with the accents taken off its Latin letters.
pub fn bare_form(alias: &str) -> impl Iterator<Item = char> {
    alias.chars().map(|character| letter(character).bare)
}

#[derive(Default)]
pub struct Forms {
    exact: String,
    bare: String,
    /// Whether each part is of the bare form, and where.
    parts: Vec<(bool, Range<usize>)>,
}

impl Forms {
    /// Takes an anchor, and gives its normal form, unless it has no word or is too long.
    #[inline]
    pub fn set(&mut self, anchor: &str) -> Option<&str> {
        self.exact.clear();
        if anchor.len() <= LONGEST_ANCHOR {
            normalize(anchor, &mut self.exact);
        }
        Some(&self.exact[..]).filter(|exact| !exact.is_empty())
    }

    /// Visits each distinct alias of the anchor, and tells whether it stands for the whole anchor.
    #[inline]
    pub fn for_each(&mut self, ngram: bool, mut visit: impl FnMut(&str, bool)) {
        let Self { exact, bare, parts } = self;
        visit(exact, true);
        bare.clear();
        if !exact.is_ascii() && !bare_form(exact).eq(exact.chars()) {
            bare.extend(bare_form(exact));
            visit(bare, true);
        }
        if !ngram {
            return;
        }
        parts.clear();
        for (is_bare, whole) in [(false, &*exact), (true, &*bare)] {
            let spaces = whole.match_indices(' ').map(|(at, _)| at);
            for start in [0].into_iter().chain(spaces.map(|at| at + 1)) {
                let ends = whole[start..].match_indices(' ').map(|(at, _)| start + at).chain([whole.len()]);
                let shorter = ends.take(LONGEST_NGRAM).filter(|end| end - start < whole.len());
                parts.extend(shorter.map(|end| (is_bare, start..end)));
            }
        }
        let text = |(is_bare, place): &(bool, Range<usize>)| {
            &(if *is_bare { &*bare } else { &*exact })[place.clone()]
        };
        parts.sort_unstable_by_key(text);
        parts.dedup_by_key(|part| text(part));
        parts.iter().for_each(|part| visit(text(part), false));
    }
}
