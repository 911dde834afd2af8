//! Finds templates, parameters, comments and extension tags, by the rules of MediaWiki's preprocessor.

use memchr::memmem;

use super::tags::{TAGS, Tag};
use crate::search::{next_byte, next_nesting, next_opener, run_len};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An opener that was never closed.
    Unmatched,
    /// `[[ ]]` or `-{ }-` inside a template, whose pipes do not separate arguments.
    Group,
    Template,
    Parameter,
    /// A comment, or anything else that leaves no trace.
    Ignored,
    Tag(Tag),
}

/// A construct in the source. In a list, each is followed by those that it holds.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub start: u32,
    pub end: u32,
    pub descendants: u32,
    pub kind: Kind,
}

/// A run of openers that still waits for closers.
#[derive(Clone, Copy, Debug)]
struct Open {
    /// `{`, `[`, or `-` for `-{`.
    byte: u8,
    start: u32,
    count: u32,
    /// The place reserved for the next node that this run closes, the innermost first.
    slot: u32,
}

#[derive(Debug, Default)]
pub struct Scanner {
    stack: Vec<Open>,
    has_variants: bool,
    /// Searches that failed once would fail again, and repeating them would take quadratic time.
    unclosed_tags: u64,
    no_more_tag_ends: bool,
}

impl Scanner {
    pub fn new(has_variants: bool) -> Self {
        Self { has_variants, ..Self::default() }
    }

    pub fn scan(&mut self, source: &str, nodes: &mut Vec<Node>) {
        let text = source.as_bytes();
        nodes.clear();
        self.stack.clear();
        (self.unclosed_tags, self.no_more_tag_ends) = (0, false);
        let mut at = 0;
        loop {
            at = if self.stack.is_empty() { next_opener(text, at) } else { next_nesting(text, at) };
            at = match text.get(at) {
                None => return,
                Some(b'<') => self.angle(text, at, nodes).unwrap_or(at + 1),
                Some(b'{' | b'[') => self.open(text, at, nodes),
                Some(_) => self.close(text, at, nodes),
            };
        }
    }

    fn open(&mut self, text: &[u8], at: usize, nodes: &mut Vec<Node>) -> usize {
        let length = run_len(text, at, |byte| byte == text[at]);
        let opens_variant =
            || self.has_variants && !self.stack.is_empty() && text[at - 1..].starts_with(b"-{");
        let (byte, start, count) = match length {
            1 if opens_variant() => (b'-', at as u32 - 1, 2),
            1 => return at + 1,
            _ => (text[at], at as u32, length as u32),
        };
        for _ in 0..count / 2 {
            nodes.push(Node { start, end: start, descendants: 0, kind: Kind::Unmatched });
        }
        self.stack.push(Open { byte, start, count, slot: nodes.len() as u32 - 1 });
        at + length
    }

    fn close(&mut self, text: &[u8], at: usize, nodes: &mut [Node]) -> usize {
        let Some(open) = self.stack.last_mut() else { return at + 1 };
        let (kind, length) = match (open.byte, &text[at..]) {
            (b'{', [b'}', b'}', b'}', ..]) if open.count >= 3 => (Kind::Parameter, 3),
            (b'{', [b'}', b'}', ..]) => (Kind::Template, 2),
            (b'[', [b']', b']', ..]) | (b'-', [b'}', b'-', ..]) => (Kind::Group, 2),
            _ => return at + 1,
        };
        open.count -= length;
        let descendants = nodes.len() as u32 - open.slot - 1;
        let end = at as u32 + length;
        nodes[open.slot as usize] = Node { start: open.start + open.count, end, descendants, kind };
        if open.count >= 2 {
            open.slot -= 1;
        } else {
            self.stack.pop();
        }
        end as usize
    }

    fn angle(&mut self, text: &[u8], at: usize, nodes: &mut Vec<Node>) -> Option<usize> {
        let mut add = |start: usize, end: usize, kind| {
            nodes.push(Node { start: start as u32, end: end as u32, descendants: 0, kind });
            Some(end)
        };
        if let [b'<', b'!', b'-', b'-', ..] = text[at..] {
            let (start, end) = whole_comment_line(text, at).unwrap_or_else(|| (at, comment_end(text, at)));
            return add(start, end, Kind::Ignored);
        }

        let is_closer = text.get(at + 1) == Some(&b'/');
        let name_start = at + 1 + usize::from(is_closer);
        let name_end = name_start + run_len(text, name_start, |byte| byte.is_ascii_alphabetic());
        let name = &text[name_start..name_end];
        let index = TAGS.iter().position(|tag| tag.0.as_bytes().eq_ignore_ascii_case(name))?;
        let tag = TAGS[index].1;
        let ends_name = matches!(text[name_end..], [b'>' | b' ' | b'\t' | b'\n', ..] | [b'/', b'>', ..]);
        if !ends_name || self.no_more_tag_ends || (is_closer && tag != Tag::Transparent) {
            return None;
        }
        let content = next_byte(text, name_end, b'>') + 1;
        if content > text.len() {
            self.no_more_tag_ends = true;
            return None;
        }
        let end = if tag == Tag::Transparent || text[content - 2] == b'/' {
            Some(content)
        } else if self.unclosed_tags >> index & 1 == 0 {
            closing_tag_end(text, content, name)
        } else {
            None
        };
        match (tag, end) {
            (Tag::Transparent | Tag::IncludeOnly, _) => add(at, end.unwrap_or(text.len()), Kind::Ignored),
            (_, Some(end)) => add(at, end, Kind::Tag(tag)),
            (_, None) => {
                self.unclosed_tags |= 1 << index;
                Some(content)
            }
        }
    }
}

fn comment_end(text: &[u8], start: usize) -> usize {
    memmem::find(&text[start + 4..], b"-->").map_or(text.len(), |offset| start + 4 + offset + 3)
}

/// A line that holds only comments vanishes with its line break.
fn whole_comment_line(text: &[u8], at: usize) -> Option<(usize, usize)> {
    let is_space = |byte| byte == b' ' || byte == b'\t';
    let before =
        text[..at].iter().rposition(|&byte| !is_space(byte)).filter(|&before| text[before] == b'\n')?;
    let mut end = at;
    while text[end..].starts_with(b"<!--") {
        end = comment_end(text, end);
        end += run_len(text, end, is_space);
    }
    (text.get(end) == Some(&b'\n')).then_some((before + 1, end + 1))
}

/// Where the first `</name>` after `at` ends.
pub fn closing_tag_end(text: &[u8], mut at: usize, name: &[u8]) -> Option<usize> {
    loop {
        at = next_byte(text, at, b'<') + 1;
        if *text.get(at)? == b'/' && text.get(at + 1..at + 1 + name.len())?.eq_ignore_ascii_case(name) {
            let name_end = at + 1 + name.len();
            let end = name_end + run_len(text, name_end, |byte| byte.is_ascii_whitespace());
            if text.get(end) == Some(&b'>') {
                return Some(end + 1);
            }
        }
    }
}

/// A stretch of scanned source with the nodes in it.
#[derive(Clone, Copy, Debug)]
pub struct Span<'s> {
    pub source: &'s str,
    pub nodes: &'s [Node],
    pub start: usize,
    pub end: usize,
}

impl<'s> Span<'s> {
    pub const EMPTY: Self = Self { source: "", nodes: &[], start: 0, end: 0 };

    pub fn whole(source: &'s str, nodes: &'s [Node]) -> Self {
        Self { source, nodes, start: 0, end: source.len() }
    }

    pub fn text(&self) -> &'s str {
        &self.source[self.start..self.end]
    }

    /// Splits at the first `separator` that lies in no node.
    pub fn split_once(self, separator: u8) -> (Self, Option<Self>) {
        let (mut at, mut index) = (self.start, 0);
        loop {
            let node = self.nodes.get(index);
            let stop = node.map_or(self.end, |node| node.start as usize);
            if let Some(offset) = self.source.as_bytes()[at..stop].iter().position(|&byte| byte == separator)
            {
                let (before, after) = self.nodes.split_at(index);
                let rest = Self { nodes: after, start: at + offset + 1, ..self };
                return (Self { nodes: before, end: at + offset, ..self }, Some(rest));
            }
            let Some(node) = node else { return (self, None) };
            at = node.end as usize;
            index += 1 + node.descendants as usize;
        }
    }
}

/// The parts of a call between its pipes.
#[derive(Clone, Copy, Debug)]
pub struct Parts<'s>(pub Option<Span<'s>>);

impl<'s> Iterator for Parts<'s> {
    type Item = Span<'s>;

    fn next(&mut self) -> Option<Span<'s>> {
        let (part, rest) = self.0?.split_once(b'|');
        self.0 = rest;
        Some(part)
    }
}
