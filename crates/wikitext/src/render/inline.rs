//! The text within a line: runs of words, and the markup between them.

use dumpmill_site::{Site, entity_at};

use super::Renderer;
use super::quotes::Quotes;
use super::writer::Gap;
use crate::marks::{self, Style};
use crate::search::{next_inline, run_len};

/// What ends a stretch of inline text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// The first line break.
    Line,
    /// Only its end: a table's cell.
    Cell,
    /// Only its end. It holds no links.
    Label,
}

/// What one stretch of inline text remembers.
#[derive(Default)]
struct State {
    line_start: usize,
    quotes: Quotes,
    /// Single brackets that were shown, and make a later `]]` innocent.
    open_brackets: usize,
    open_braces: usize,
    external_link: Option<super::links::OpenExternalLink>,
}

impl State {
    fn open(&self, closer: u8) -> usize {
        if closer == b']' { self.open_brackets } else { self.open_braces }
    }
}

impl Renderer<'_> {
    /// Renders from `start` up to `end` at most, and returns where it stopped.
    pub(super) fn inline(&mut self, start: usize, end: usize, scope: Scope) -> usize {
        let source = self.source;
        // A little more than needed spares the search its slow last step.
        let bytes = &self.bytes()[..source.len().min(end + 32)];
        let mut state = State { line_start: start, ..State::default() };
        let (mut written, mut at) = (start, start);
        loop {
            at = next_inline(bytes, at).min(end);
            if written < at {
                self.out.words(&source[written..at]);
            }
            if at == end || (bytes[at] == b'\n' && scope == Scope::Line) {
                self.finish_external_link(state.external_link);
                return at;
            }
            (written, at) = match self.markup(written, at, end, scope, &mut state) {
                Some(next) => (next, next),
                None => (at, at + 1),
            };
        }
    }

    /// Renders the markup at `at` and returns its end; `None` if its first byte is plain text.
    #[inline]
    fn markup(
        &mut self,
        words_start: usize,
        at: usize,
        end: usize,
        scope: Scope,
        state: &mut State,
    ) -> Option<usize> {
        let bytes = &self.bytes()[..end];
        let is_doubled = bytes.get(at + 1) == Some(&bytes[at]);
        match bytes[at] {
            b'[' if scope == Scope::Label => None,
            b'[' if is_doubled => {
                let link = self.internal_link(words_start, at, end);
                link.or_else(|| self.broken_link(at, end, state))
            }
            b'[' => {
                let is_nested = state.external_link.is_some();
                let link = if is_nested { None } else { self.begin_external_link(at, end) };
                state.open_brackets += usize::from(link.is_none());
                Some(state.external_link.insert(link?).label_start)
            }
            b']' if state.external_link.as_ref().is_some_and(|link| link.close <= at) => {
                self.finish_external_link(state.external_link.take());
                Some(at + 1)
            }
            b']' | b'}' if is_doubled && state.open(bytes[at]) == 0 => self.stray_pair(at),
            // `[word]]` has one bracket too many.
            b']' | b'}' if is_doubled && state.open(bytes[at]) == 1 && self.drops_strays() => Some(at + 1),
            b']' => {
                state.open_brackets = state.open_brackets.saturating_sub(1);
                None
            }
            b'{' if is_doubled && !is_set_notation(&bytes[at..]) => self.stray_pair(at),
            b'{' => {
                state.open_braces += 1;
                None
            }

            b'}' => {
                state.open_braces = state.open_braces.saturating_sub(1);
                None
            }
            b'\'' if is_doubled => {
                let length = run_len(bytes, at, |byte| byte == b'\'');
                let shown = state.quotes.shown(bytes, state.line_start, at, length);
                if shown > 0 {
                    self.out.words(&self.source[at..at + shown]);
                }
                Some(at + length)
            }
            b'<' => self.html_tag(at, end),
            b'&' => {
                let mut buffer = [0; 4];
                let (meaning, length) = entity_at(&self.source[at..end], &mut buffer)?;
                self.out.text(meaning);
                Some(at + length)
            }
            b'_' => {
                let (id, length) = switch_at(self.context.site, &self.source[at..end])?;
                self.found.is_disambiguation |= id == "disambiguation";
                if id == "toc" {
                    self.block_boundary();
                }
                Some(at + length)
            }
            b' ' | b'\t' | b'\n' | 0xc2 => {
                self.out.separate(Gap::Space);
                Some(at + if bytes[at] == 0xc2 { 2 } else { 1 })
            }
            marks::LITERAL => Some(at + self.literal(&bytes[at..])),
            marks::BLOCK => {
                self.block_boundary();
                Some(at + 1)
            }
            ..b' ' => {
                self.out.hole();
                Some(at + 1)
            }
            _ => None,
        }
    }

    fn broken_link(&mut self, at: usize, end: usize, state: &mut State) -> Option<usize> {
        // `[[https://example.org label]]` is an external link in brackets.
        if self.context.site.protocol_len(&self.source[at + 2..end]).is_some() {
            state.open_brackets += 1;
            return None;
        }
        self.stray_pair(at).or_else(|| {
            self.out.words("[[");
            Some(at + 2)
        })
    }

    fn drops_strays(&self) -> bool {
        self.out.tidies && self.lines.open_code == 0
    }

    /// Drops the two brackets of broken markup, unless the text is verbatim or code.
    fn stray_pair(&mut self, at: usize) -> Option<usize> {
        if !self.drops_strays() {
            return None;
        }

        let is_in_word = self.out.prose.text.ends_with(char::is_alphanumeric);
        let is_attached =
            matches!(self.bytes()[at + 2..], [b',' | b'.' | b';' | b':' | b')', ..] | [b'\'', b's', ..]);
        if is_in_word && !is_attached {
            self.out.keep_apart();
        }
        Some(at + 2)
    }

    fn literal(&mut self, mark: &[u8]) -> usize {
        let (style, text, length) = self.context.literals.at(mark);
        if text.is_empty() {
            return length;
        }
        self.out.close_hole();
        if style == Style::CodeBlock {
            self.block_boundary();
        }
        if self.out.is_markdown {
            self.out.markdown_literal(style, text);
        } else {
            self.out.text(text);
        }
        self.out.protect();
        if style == Style::CodeBlock {
            self.block_boundary();
        }
        length
    }

    /// Ends the line where a block begins, ends or was dropped.
    pub(super) fn block_boundary(&mut self) {
        self.lines.has_block = true;
        let continues_item = self.out.gap >= Gap::Line && !self.out.line_prefix.is_empty();
        if self.out.is_one_line {
            self.out.separate(Gap::Space);
        } else if !continues_item {
            self.end_block();
        }
    }
}

/// `{{1}, {2}}` is mathematics, not a broken template.
fn is_set_notation(text: &[u8]) -> bool {
    let mut inside = text.iter().take(60).skip_while(|byte| !matches!(byte, b'}' | b'|' | b'\n'));
    inside.next() == Some(&b'}') && inside.next() == Some(&b',')
}

/// The identifier and length of the behaviour switch, such as `__NOTOC__`, that begins `text`.
pub fn switch_at(site: &Site, text: &str) -> Option<(&'static str, usize)> {
    const LONGEST: usize = 96;
    let name = text.as_bytes().strip_prefix(b"__")?;
    let length =
        name.windows(2).take(LONGEST).position(|pair| pair == b"__").filter(|length| *length > 0)? + 4;
    Some((site.words().find(&text[..length])?, length))
}
