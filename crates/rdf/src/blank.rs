//! Names blank nodes so that those of different documents stay apart, and every run gives the same names.
//!
//! In input number 3, a label `x` that is the document's own becomes `f3_x`, and the seventh node without a
//! label becomes `f3-7`. Beside such names, a label that is kept but looks like them gets `f0_` before it.

use hashbrown::HashMap;
use memchr::memmem;

/// The parsers give a node without a label 128 random bits, in hexadecimal. No shorter label is one of those.
const LEAST_RANDOM_DIGITS: usize = 17;
/// A label with its marker, at the most.
const OVERLAP_BYTES: usize = 64;
/// Stands for a label that the document itself has.
const WRITTEN: u64 = 0;

/// How the labels of one input are stored.
#[derive(Clone, Copy)]
pub(crate) struct Labels {
    /// The input's number, from 1.
    pub input: usize,
    /// Whether its labels are its own.
    pub scoped: bool,
    /// Whether the data set can have generated names.
    pub reserved: bool,
}

impl Labels {
    pub fn push(&self, bytes: &mut Vec<u8>, label: &str) {
        if self.scoped {
            push_prefix(bytes, self.input, b'_');
        } else if self.reserved && looks_generated(label) {
            push_prefix(bytes, 0, b'_');
        }
        bytes.extend_from_slice(label.as_bytes());
    }

    pub fn push_anonymous(&self, bytes: &mut Vec<u8>, number: u64) {
        push_prefix(bytes, self.input, b'-');
        bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}

fn push_prefix(bytes: &mut Vec<u8>, input: usize, separator: u8) {
    bytes.push(b'f');
    bytes.extend_from_slice(itoa::Buffer::new().format(input).as_bytes());
    bytes.push(separator);
}

fn looks_generated(label: &str) -> bool {
    let Some(rest) = label.strip_prefix('f') else { return false };
    let after_digits = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    after_digits.len() < rest.len() && after_digits.starts_with(['_', '-'])
}

fn random_id(label: &[u8]) -> Option<u128> {
    let digits =
        label.iter().map(|&byte| char::from(byte).to_digit(16).filter(|_| !byte.is_ascii_uppercase()));
    let fits = (LEAST_RANDOM_DIGITS..=32).contains(&label.len()) && label[0].is_ascii_lowercase();
    fits.then_some(digits)?.try_fold(0, |id, digit| Some(id << 4 | u128::from(digit?)))
}

/// Numbers a document's nodes without a label, in the order of their first appearance.
///
/// A written label, such as a hash, can look just like a random one, so the text is searched for those first.
#[derive(Default)]
pub(crate) struct Anonymous {
    recent: HashMap<u128, u64>,
    older: HashMap<u128, u64>,
    count: u64,
    /// The end of the text so far, where a label may have begun.
    tail: Vec<u8>,
}

impl Anonymous {
    /// Notes the labels after each `marker` in text that the parser is about to see.
    pub fn scan(&mut self, text: &[u8], marker: &[u8]) {
        let mut seam = std::mem::take(&mut self.tail);
        seam.extend_from_slice(&text[..text.len().min(OVERLAP_BYTES)]);
        for text in [&seam[..], text] {
            for at in memmem::find_iter(text, marker) {
                let after = text[at + marker.len()..].iter().take(OVERLAP_BYTES);
                let label = after.skip_while(|byte| b"='\" \t\r\n".contains(byte));
                let label: Vec<u8> = label.take_while(|byte| byte.is_ascii_hexdigit()).copied().collect();
                self.recent.extend(random_id(&label).map(|id| (id, WRITTEN)));
            }
        }
        let whole = if text.len() < OVERLAP_BYTES { &seam } else { text };
        self.tail = whole[whole.len().saturating_sub(OVERLAP_BYTES)..].to_vec();
    }

    /// The node's number, unless its label is a written one.
    pub fn number(&mut self, label: &str) -> Option<u64> {
        let id = random_id(label.as_bytes())?;
        let number = *self.recent.entry(id).or_insert_with(|| {
            self.older.remove(&id).unwrap_or_else(|| {
                self.count += 1;
                self.count
            })
        });
        (number != WRITTEN).then_some(number)
    }

    /// Forgets the nodes that have not appeared since the last call.
    pub fn age(&mut self) {
        self.older = std::mem::take(&mut self.recent);
    }

    pub fn heap_size(&self) -> usize {
        self.recent.allocation_size() + self.older.allocation_size()
    }
}
