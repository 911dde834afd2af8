//! The control characters by which the first pass tells the second what it removed.
//!
//! XML cannot hold them, and [`without_controls`] removes them from any other source.

use std::borrow::Cow;
use std::ops::Range;

/// A template that shows nothing, or nothing that we know.
pub const TEMPLATE: u8 = 1;
/// A footnote or another inline thing that is left out.
pub const INLINE: u8 = 2;
/// A gallery or another block that is left out. It ends the line.
pub const BLOCK: u8 = 3;
/// A parser function's error message.
pub const ERROR: u8 = 4;
/// Text that is not wikitext. Its number in [`Literals`] follows, in control characters.
pub const LITERAL: u8 = 5;
const DIGITS: Range<u8> = 0x10..0x20;

/// How a literal is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Code,
    CodeBlock,
    Formula,
    FormulaBlock,
}

/// The contents of `nowiki`, `pre`, `math` and their kin on one page.
#[derive(Debug, Default)]
pub struct Literals {
    text: String,
    items: Vec<(Style, Range<usize>)>,
}

impl Literals {
    pub fn clear(&mut self) {
        self.text.clear();
        self.items.clear();
    }

    /// Keeps what `write` writes, and appends its mark to `out`.
    pub fn add(&mut self, style: Style, out: &mut String, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(&mut self.text);
        out.push(LITERAL.into());
        let mut number = self.items.len();
        while number > 0 {
            out.push((DIGITS.start + (number % 16) as u8).into());
            number /= 16;
        }
        self.items.push((style, start..self.text.len()));
    }

    /// The literal whose mark begins `text`, and the mark's length.
    pub fn at(&self, text: &[u8]) -> (Style, &str, usize) {
        let digits = &text[1..][..text[1..].iter().take(7).take_while(|byte| DIGITS.contains(byte)).count()];
        let number = digits.iter().rfold(0, |number, digit| number * 16 + usize::from(digit - DIGITS.start));
        let (style, range) = self.items.get(number).cloned().unwrap_or((Style::Plain, 0..0));
        (style, &self.text[range], 1 + digits.len())
    }
}

/// Whether the text shows nothing.
pub fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_whitespace() || byte < LITERAL)
}

/// Whether the character is a mark or part of one.
pub fn is_mark(character: char) -> bool {
    character < ' ' && character != '\n' && character != '\t'
}

/// The text without carriage returns and without characters that could pass for marks.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    // A fold has no early exit, so it is vectorised.
    if text.bytes().fold(false, |found, byte| found | ((byte < b' ') & (byte != b'\n') & (byte != b'\t'))) {
        Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n").replace(is_mark, ""))
    } else {
        Cow::Borrowed(text)
    }
}
