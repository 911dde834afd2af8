//! Lines: paragraphs, headings, lists, rules and preformatted text.

use super::Renderer;
use super::inline::Scope;
use super::markdown::Lists;
use super::writer::Gap;
use crate::marks;
use crate::search::{line_end, next_byte, run_len};

/// Lines of the same kind run together; a change of kind breaks the line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Paragraph,
    Preformatted,
    /// A line with a block element in it, around which MediaWiki makes no paragraph.
    Block,
}

#[derive(Debug, Default)]
pub struct Lines {
    previous: Kind,
    /// Whether the current line has a block element.
    pub has_block: bool,
    /// Whether a `p`, `li` or the like is open, in which an empty line ends nothing.
    pub is_in_element: bool,
    pub open_quotations: usize,
    pub open_blocks: usize,
    pub open_code: usize,
    /// Whether text outside any cell interrupted a table, whose rows may go on.
    pub is_in_table: bool,
    pub breaks_at_br: bool,
    /// Whether the last line that was not empty ended in a template, which may have opened a table.
    pub follows_template: bool,
    /// Where the page's first template stood.
    pub first_template: usize,
    /// The bytes written as paragraphs so far.
    pub paragraph_bytes: usize,
    lists: Lists,
}

impl Renderer<'_> {
    pub(super) fn page(&mut self) {
        self.lines.first_template = next_byte(self.bytes(), 0, marks::TEMPLATE);
        let mut at = 0;
        while at < self.source.len() {
            let end = self.line(at);
            if let Some(&last) = self.source[at..end].trim_ascii_end().as_bytes().last() {
                self.lines.follows_template = last == marks::TEMPLATE;
            }
            at = end + 1;
        }
        self.close_sections(0);
    }

    /// Renders the line that begins at `start`, or the block, and returns where it ends.
    fn line(&mut self, start: usize) -> usize {
        let bytes = self.bytes();
        // Templates that leave nothing do not keep what follows from beginning the line.
        let first = start + run_len(bytes, start, |byte| byte == marks::TEMPLATE);
        let visible = first + run_len(bytes, first, |byte| matches!(byte, b' ' | b'\t' | marks::TEMPLATE));
        if first > start {
            self.out.hole();
        }
        if matches!(bytes.get(visible), None | Some(b'\n')) {
            let is_preformatted = self.lines.previous == Kind::Preformatted && bytes[start] == b' ';
            if !self.lines.is_in_element && !is_preformatted {
                self.end_block();
            }
            return visible;
        }
        if let Some(end) = self.table(visible) {
            return self.running_text(end, Kind::Block);
        }
        match &bytes[first..] {
            [b'=', ..] => self.heading(first).unwrap_or_else(|| self.running_text(first, Kind::Paragraph)),
            [b'*' | b'#' | b':' | b';', ..] => self.list_item(first),
            [b'-', b'-', b'-', b'-', ..] => {
                self.end_block();
                self.running_text(first + run_len(bytes, first, |byte| byte == b'-'), Kind::Block)
            }
            [b' ', ..] if first == start && self.lines.open_quotations == 0 && !self.lines.is_in_element => {
                self.running_text(first, Kind::Preformatted)
            }
            _ => self.running_text(first, Kind::Paragraph),
        }
    }

    pub(super) fn end_block(&mut self) {
        self.out.separate(Gap::Paragraph);
        self.lines.lists.close();
        self.reset_line_prefix();
    }

    pub(super) fn reset_line_prefix(&mut self) {
        self.out.line_prefix.clear();
        if self.out.is_markdown && self.lines.open_quotations > 0 {
            self.out.line_prefix.push_str("> ");
        }
    }

    fn running_text(&mut self, start: usize, kind: Kind) -> usize {
        if self.out.gap == Gap::Line {
            self.end_block();
        }
        self.out.separate(Gap::Space);
        let (join, is_joined, was_in_element) =
            (self.out.len(), self.out.gap == Gap::Space, self.lines.is_in_element);
        self.lines.has_block = false;
        let end = self.inline(start, self.source.len(), Scope::Line);
        let kind = if self.lines.has_block || was_in_element { Kind::Block } else { kind };
        if kind != self.lines.previous && is_joined {
            self.out.split_at(join);
        }
        self.lines.previous = kind;
        if kind == Kind::Paragraph {
            self.lines.paragraph_bytes += self.out.len().saturating_sub(join);
        }
        end
    }

    fn list_item(&mut self, start: usize) -> usize {
        let mut at = start + run_len(self.bytes(), start, |byte| matches!(byte, b'*' | b'#' | b':' | b';'));
        let markers = &self.bytes()[start..at];
        self.reset_line_prefix();
        let is_markdown = self.out.is_markdown;
        let gap = if is_markdown {
            self.lines.lists.begin_item(markers, &mut self.out.line_prefix)
        } else {
            Gap::Line
        };
        let (length, gap_before) = (self.out.len(), self.out.gap);
        self.out.separate(gap);
        if let Some(colon) = (markers.iter().rfind(|marker| b";:".contains(marker)) == Some(&b';'))
            .then(|| self.term_end(at))
            .flatten()
        {
            self.inline(at, colon, Scope::Line);
            self.out.separate(Gap::Paragraph);
            at = colon + 1;
        }
        let end = self.inline(at, self.source.len(), Scope::Line);
        if is_markdown && self.out.len() == length {
            self.lines.lists.retract_item(markers);
            self.out.gap = gap_before;
        }
        self.out.separate(Gap::Line);
        end
    }

    /// The colon of `; term : definition`. One in a link, a tag, an address or emphasis does not count.
    fn term_end(&self, start: usize) -> Option<usize> {
        let line = &self.source[start..line_end(self.source, start)];
        let bytes = line.as_bytes();
        let (mut links, mut elements, mut is_emphasised, mut is_in_address) =
            (0_usize, 0_usize, false, false);
        let mut is_in_tag = false;
        for (at, &byte) in bytes.iter().enumerate() {
            let (previous, next) = (at.checked_sub(1).map(|at| bytes[at]), bytes.get(at + 1).copied());
            match byte {
                b'[' if next == Some(b'[') || self.context.site.protocol_len(&line[at + 1..]).is_some() => {
                    links += 1
                }
                b']' if previous != Some(b']') => links = links.saturating_sub(1),
                b'<' if next == Some(b'/') => elements = elements.saturating_sub(1),
                b'<' if next.is_some_and(|next| next.is_ascii_alphabetic()) => {
                    is_in_tag = true;
                    elements += usize::from(!bytes[at + 1..].starts_with(b"br"));
                }
                b'>' if is_in_tag => is_in_tag = false,
                b'\'' if next == Some(b'\'') && previous != Some(b'\'') => is_emphasised = !is_emphasised,
                b' ' => is_in_address = false,
                b':' if bytes[at..].starts_with(b"://") => is_in_address = true,
                b':' if is_in_address && next.is_some_and(|next| next != b' ') => {}
                b':' if links == 0 && elements == 0 && !is_emphasised && !is_in_tag => {
                    return Some(start + at);
                }
                _ => {}
            }
        }
        None
    }

    fn heading(&mut self, start: usize) -> Option<usize> {
        let end = line_end(self.source, start);
        let (level, title) = heading_in(&self.source[start..end])?;
        let title_start = start + usize::from(level);
        self.begin_section(level, title_start..title_start + title.len());
        Some(end)
    }
}

/// The level and the wikitext of the heading that a line is.
pub fn heading_in(line: &str) -> Option<(u8, &str)> {
    let line = line.trim_end_matches([' ', '\t', marks::TEMPLATE.into()]);
    let signs = |rest: &str| line.len() - rest.len();
    let level = signs(line.trim_start_matches('=')).min(signs(line.trim_end_matches('=')));
    let level = level.min(6).min(line.len().checked_sub(1)? / 2);
    (level > 0).then(|| (level as u8, &line[level..line.len() - level]))
}
