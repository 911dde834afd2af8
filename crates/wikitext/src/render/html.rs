//! The HTML tags that MediaWiki lets through.

use memchr::{memchr, memchr2};

use super::Renderer;
use super::writer::Gap;
use crate::expand::Tag as ExtensionTag;
use crate::marks;
use crate::search::run_len;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Element {
    Inline,
    Code,
    /// Has no content and shows nothing.
    Void,
    Break,
    /// A block in which MediaWiki still makes paragraphs.
    Division,
    Quotation,
    /// A block in which it makes none.
    Block,
    Table,
    /// A table's row or cell, outside a table.
    Cell,
}

fn element(name: &str) -> Option<Element> {
    let mut buffer = [0; 10];
    let lower = buffer.get_mut(..name.len())?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"sup" | b"sub" | b"small" | b"span" | b"b" | b"i" | b"u" | b"s" | b"big" | b"em" | b"strong"
        | b"font" | b"abbr" | b"bdi" | b"bdo" | b"cite" | b"data" | b"del" | b"dfn" | b"ins" | b"mark"
        | b"q" | b"rb" | b"rp" | b"rt" | b"rtc" | b"ruby" | b"strike" | b"time" | b"var" => Element::Inline,
        b"code" | b"tt" | b"kbd" | b"samp" => Element::Code,
        b"wbr" => Element::Void,
        b"br" => Element::Break,
        b"div" | b"center" | b"hr" => Element::Division,
        b"blockquote" => Element::Quotation,
        b"p" | b"pre" | b"ul" | b"ol" | b"dl" | b"li" | b"dt" | b"dd" | [b'h', b'1'..=b'6'] => Element::Block,
        b"table" => Element::Table,
        b"tr" | b"td" | b"th" | b"caption" => Element::Cell,
        _ => return None,
    })
}

pub struct Tag<'t> {
    pub name: &'t str,
    pub attributes: &'t str,
    pub is_closer: bool,
    pub end: usize,
}

impl<'t> Tag<'t> {
    /// Reads the tag whose `<` is at `at`.
    pub fn at(text: &'t str, at: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        let is_closer = bytes.get(at + 1) == Some(&b'/');
        let name_start = at + 1 + usize::from(is_closer);
        let name_end = name_start + run_len(bytes, name_start, |byte| byte.is_ascii_alphanumeric());
        if name_start == name_end || !matches!(bytes.get(name_end)?, b'>' | b'/' | b' ' | b'\t' | b'\n') {
            return None;
        }
        let close = name_end + memchr2(b'<', b'>', &bytes[name_end..])?;
        let (name, attributes) = (&text[name_start..name_end], &text[name_end..close]);
        (bytes[close] == b'>').then_some(Self { name, attributes, is_closer, end: close + 1 })
    }

    fn is_hidden(&self) -> bool {
        const SHORTEST: usize = " style=display:none".len();
        self.attributes.len() >= SHORTEST && {
            let attributes = self.attributes.to_ascii_lowercase();
            let is_none = |value: &str| {
                value
                    .trim_start()
                    .strip_prefix(':')
                    .is_some_and(|value| value.trim_start().starts_with("none"))
            };
            attributes.split("display").skip(1).any(is_none)
        }
    }
}

impl Renderer<'_> {
    /// Renders the tag at `at`, and returns where the text goes on.
    pub(super) fn html_tag(&mut self, at: usize, end: usize) -> Option<usize> {
        let tag = Tag::at(&self.source[..end], at)?;
        let Some(element) = element(tag.name) else { return self.stray_extension_tag(at, &tag) };
        let step = |count: usize| if tag.is_closer { count.saturating_sub(1) } else { count + 1 };
        let has_content = !tag.is_closer
            && !matches!(element, Element::Void | Element::Break | Element::Cell)
            && !tag.name.eq_ignore_ascii_case("hr");
        let is_inline = matches!(element, Element::Inline | Element::Code);
        if has_content && (element == Element::Table || tag.is_hidden()) {
            let element_end = self.element_end(&tag, is_inline, end);
            if !is_inline {
                self.block_boundary();
            }
            if element == Element::Table && self.out.is_markdown && !self.out.is_one_line && !tag.is_hidden()
            {
                self.html_table_in_markdown(tag.end..element_end);
            } else {
                self.found.skipped.push(tag.end..element_end);
                self.out.hole();
            }
            return Some(element_end);
        }
        let is_unopened = tag.is_closer && self.lines.open_blocks == 0 && !tag.name.eq_ignore_ascii_case("p");
        let is_stray = is_unopened || element == Element::Cell;
        if matches!(element, Element::Division | Element::Quotation | Element::Block) {
            self.lines.open_blocks = step(self.lines.open_blocks);
        }
        match element {
            Element::Inline | Element::Void => {}
            Element::Code => self.lines.open_code = step(self.lines.open_code),
            Element::Break if self.lines.breaks_at_br => self.out.separate(Gap::Line),
            Element::Break => self.out.separate(Gap::Space),
            // A closing tag or a cell outside its element does nothing, unless a template may have opened that.
            _ if is_stray && self.lines.first_template > at => self.lines.has_block = true,
            Element::Cell => self.out.separate(Gap::Space),
            Element::Quotation if !self.out.is_one_line => {
                self.lines.open_quotations = step(self.lines.open_quotations);
                (self.lines.has_block, self.lines.is_in_element) = (true, false);
                self.end_block();
            }
            _ => {
                self.lines.is_in_element =
                    element == Element::Block && !tag.is_closer && !self.out.is_one_line;
                self.block_boundary();
            }
        }
        Some(tag.end)
    }

    /// An extension tag without its partner is broken markup, which only verbatim text shows.
    fn stray_extension_tag(&mut self, at: usize, tag: &Tag<'_>) -> Option<usize> {
        let is_plain = !tag
            .attributes
            .contains(|character| matches!(character, '[' | '\n' | '&') || marks::is_mark(character));
        if !self.out.tidies
            || self.lines.open_code > 0
            || ExtensionTag::named(tag.name).is_none()
            || !is_plain
        {
            return None;
        }
        if self.context.options.all_links {
            self.found.omitted.begin_line();
            self.found.omitted.text.push_str(&self.source[at..tag.end]);
        }
        self.out.keep_apart();
        self.out.hole();
        Some(tag.end)
    }

    /// Where an element that is left out ends. Without its closing tag, an inline one ends with its
    /// paragraph, and a block at a template that may have closed it.
    fn element_end(&mut self, open: &Tag<'_>, is_inline: bool, end: usize) -> usize {
        let text = &self.source[..end];
        let bytes = text.as_bytes();
        let stops_at_lines = is_inline || self.has_unclosed_element;
        let (mut at, mut depth) = (open.end, 1);
        loop {
            let found =
                if stops_at_lines { memchr2(b'<', b'\n', &bytes[at..]) } else { memchr(b'<', &bytes[at..]) };
            let Some(offset) = found else { break };
            at += offset;
            if bytes[at] == b'\n' {
                let ends_paragraph = matches!(bytes.get(at + 1), Some(b'\n' | b'=' | b'*' | b'#'));
                if if is_inline { ends_paragraph } else { super::tables::is_closing_template(text, at + 1) } {
                    return at;
                }
            } else if let Some(tag) = Tag::at(text, at).filter(|tag| tag.name.eq_ignore_ascii_case(open.name))
            {
                depth += if tag.is_closer { -1 } else { 1 };
                if depth == 0 {
                    return tag.end;
                }
            }
            at += 1;
        }
        if stops_at_lines || end < self.source.len() {
            return end;
        }
        self.has_unclosed_element = true;
        self.element_end(open, is_inline, end)
    }
}
