//! Apostrophes: which mark bold and italics, and which are text.

use crate::search::{next_inline, run_len};

/// How the runs of apostrophes in the rest of one line are read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quotes {
    /// The analysis holds up to here.
    end: usize,
    /// Where the bold mark begins that is read as an apostrophe and italics, as in `l'''Aurore''`.
    split: Option<usize>,
}

impl Quotes {
    /// How many of the `length` apostrophes at `at` are text. The line lies within `text`, from `line_start`.
    pub fn shown(&mut self, text: &[u8], line_start: usize, at: usize, length: usize) -> usize {
        match length {
            3 | 4 => {
                if at >= self.end {
                    *self = Self::analyse(text, if self.end == 0 { line_start } else { at }, at);
                }
                length - 3 + usize::from(self.split == Some(at))
            }
            _ => length.saturating_sub(5),
        }
    }

    /// If both bold and italics are left open, one bold mark was meant otherwise: by preference the first
    /// after a one-letter word, then the first after a longer word, then the first after a space.
    fn analyse(text: &[u8], mut at: usize, wanted: usize) -> Self {
        let (mut is_bold, mut is_italic, mut open_links) = (false, false, 0_usize);
        let mut candidates = [None; 3];
        while at < text.len() && (text[at] != b'\n' || at < wanted) {
            let length = run_len(text, at, |byte| byte == text[at]);
            match text[at] {
                b'[' => open_links += length / 2,
                b']' => open_links = open_links.saturating_sub(length / 2),
                // A link's label is read on its own.
                b'\'' if length >= 2 && open_links == 0 => {
                    is_bold ^= length >= 3;
                    is_italic ^= length == 2 || length >= 5;
                    if matches!(length, 3 | 4) {
                        let rank = match text[..at + length - 3] {
                            [.., b' '] => 2,
                            [.., b' ', _] => 0,
                            _ => 1,
                        };
                        candidates[rank].get_or_insert(at);
                    }
                }
                _ => {}
            }
            at = next_inline(text, at + length);
        }
        Self { end: at, split: candidates.into_iter().flatten().next().filter(|_| is_bold && is_italic) }
    }
}
