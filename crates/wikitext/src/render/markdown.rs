//! Markdown's syntax, and the escapes that keep a page's text from being read as such.

use dumpmill_site::Site;
use percent_encoding::percent_encode_byte;

use super::writer::{Gap, Writer};
use crate::marks::Style;
use crate::search::next_markdown_sign;

pub fn escape(words: &str, begins_line: bool, out: &mut String) {
    let bytes = words.as_bytes();
    // `1.` and `-` begin lists, and `=` underlines a heading.
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let list_sign = match &bytes[digits..] {
        [b'-' | b'+' | b'=', ..] if begins_line && digits == 0 => Some(0),
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if begins_line && digits > 0 => Some(digits),
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if ends_with_opening_number(out) => Some(digits),
        _ => None,
    };
    let mut copied = 0;
    let mut at = list_sign.unwrap_or_else(|| next_markdown_sign(bytes, 0));
    while at < bytes.len() {
        let after_name = || bytes[at + 1..].iter().find(|byte| !byte.is_ascii_alphanumeric());
        if bytes[at] != b'&' || matches!(after_name(), None | Some(b';')) {
            out.extend([&words[copied..at], "\\"]);
            copied = at;
        }
        at = next_markdown_sign(bytes, at + 1);
    }
    out.push_str(&words[copied..]);
}

/// Whether the line so far is a number, perhaps after list markers: `''1''.` comes in two pieces.
fn ends_with_opening_number(text: &str) -> bool {
    let tail = &text.as_bytes()[text.len().saturating_sub(32)..];
    let line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    line.len() < 32
        && line.last().is_some_and(u8::is_ascii_digit)
        && line.iter().all(|byte| b"0123456789 -.>".contains(byte))
}

impl Writer<'_> {
    /// Makes the text from `start` on a link, and returns how far that moved it.
    pub(super) fn wrap_link(&mut self, start: usize, write_address: impl FnOnce(&mut String)) -> usize {
        let text = &mut self.prose.text;
        let follows_bang = text[..start].ends_with('!');
        text.insert(start, '[');
        if follows_bang {
            // `![` would begin an image.
            text.insert(start - 1, '\\');
        }
        text.push_str("](");
        let address_start = text.len();
        write_address(text);
        let is_syntax = |byte: u8| matches!(byte, b'(' | b')' | b'\\' | b'|' | b'<' | b'>');
        if let Some(offset) = text[address_start..].bytes().position(is_syntax) {
            for character in text.split_off(address_start + offset).chars() {
                match u8::try_from(character) {
                    Ok(byte) if is_syntax(byte) => text.push_str(percent_encode_byte(byte)),
                    _ => text.push(character),
                }
            }
        }
        text.push(')');
        self.protect();
        1 + usize::from(follows_bang)
    }

    pub(super) fn markdown_literal(&mut self, style: Style, text: &str) {
        let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
        let one_line = || {
            let line = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            // In a table's cell a bare pipe would end the cell.
            if self.is_one_line { line.replace('|', "\\|") } else { line }
        };
        let formula = |sign: &str| [sign, &one_line().replace("\\$", "$").replace('$', "\\$"), sign].concat();
        let syntax = match style {
            _ if text.trim_ascii().is_empty() => return,
            Style::Plain => return self.text(text),
            Style::Formula => formula("$"),
            Style::FormulaBlock => formula("$$"),
            Style::CodeBlock if !self.is_one_line => {
                let fence = "`".repeat(longest_run.max(2) + 1);
                self.separate(Gap::Paragraph);
                self.line_prefix.clear();
                self.syntax(&[&fence, text.trim_matches('\n'), &fence].join("\n"));
                return self.separate(Gap::Paragraph);
            }
            Style::Code | Style::CodeBlock => {
                let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
                [&fence, space, &one_line(), space, &fence].concat()
            }
        };
        self.syntax(&syntax);
    }
}

pub fn write_page_address(site: &Site, title: &str, fragment: &str, out: &mut String) {
    site.write_url(title, out);
    if !fragment.is_empty() {
        out.push('#');
        Site::write_url_part(fragment, out);
    }
}

/// The lists that are open, by the markers of their items.
#[derive(Debug, Default)]
pub struct Lists {
    open: Vec<&'static str>,
}

impl Lists {
    const DEEPEST: usize = 12;

    pub fn close(&mut self) {
        self.open.clear();
    }

    /// Writes the prefix of a line with wikitext's `markers`, and tells what must separate it from the last.
    /// Levels that the source skips are skipped here too, since Markdown would read them as code.
    pub fn begin_item(&mut self, markers: &[u8], prefix: &mut String) -> Gap {
        let gap = if self.open.is_empty() { Gap::Paragraph } else { Gap::Line };
        let depth = markers.iter().filter(|marker| matches!(marker, b'*' | b'#')).count().min(Self::DEEPEST);
        let marker = match markers.last() {
            Some(b'*') => "- ",
            Some(b'#') => "1. ",
            _ => "",
        };
        self.open.truncate(depth - usize::from(!marker.is_empty()));
        prefix.extend(self.open.iter().map(|parent| &"   "[..parent.len()]));
        prefix.push_str(marker);
        if marker.is_empty() {
            return if self.open.is_empty() { Gap::Paragraph } else { gap };
        }
        self.open.push(marker);
        gap
    }

    /// Forgets the last item, which turned out empty.
    pub fn retract_item(&mut self, markers: &[u8]) {
        if matches!(markers.last(), Some(b'*' | b'#')) {
            self.open.pop();
        }
    }
}
