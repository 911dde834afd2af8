//! Extension tags: those whose content the preprocessor hands over unread.

use dumpmill_site::decode_entities;

use super::{Arguments, Expander};
use crate::marks::{self, Style};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    /// Left out, but its links are recorded.
    Footnote,
    /// Left out and ends the line, but its links are recorded.
    Gallery,
    DroppedInline,
    DroppedBlock,
    Nowiki,
    Pre,
    Code,
    Formula,
    Chemistry,
    Poem,
    /// Shows its content as wikitext.
    Wrapper,
    /// Only the tags themselves vanish.
    Transparent,
    IncludeOnly,
}

/// The commonest first.
pub const TAGS: [(&str, Tag); 32] = [
    ("ref", Tag::Footnote),
    ("math", Tag::Formula),
    ("nowiki", Tag::Nowiki),
    ("references", Tag::Gallery),
    ("gallery", Tag::Gallery),
    ("imagemap", Tag::Gallery),
    ("indicator", Tag::Footnote),
    ("pre", Tag::Pre),
    ("source", Tag::Code),
    ("syntaxhighlight", Tag::Code),
    ("chem", Tag::Chemistry),
    ("ce", Tag::Chemistry),
    ("poem", Tag::Poem),
    ("langconvert", Tag::Wrapper),
    ("noinclude", Tag::Transparent),
    ("onlyinclude", Tag::Transparent),
    ("includeonly", Tag::IncludeOnly),
    ("section", Tag::DroppedInline),
    ("templatestyles", Tag::DroppedInline),
    ("maplink", Tag::DroppedInline),
    ("phonos", Tag::DroppedInline),
    ("charinsert", Tag::DroppedInline),
    ("score", Tag::DroppedBlock),
    ("timeline", Tag::DroppedBlock),
    ("graph", Tag::DroppedBlock),
    ("mapframe", Tag::DroppedBlock),
    ("hiero", Tag::DroppedBlock),
    ("templatedata", Tag::DroppedBlock),
    ("inputbox", Tag::DroppedBlock),
    ("categorytree", Tag::DroppedBlock),
    ("dynamicpagelist", Tag::DroppedBlock),
    ("pages", Tag::DroppedBlock),
];

impl Tag {
    pub fn named(name: &str) -> Option<Self> {
        TAGS.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1)
    }
}

impl Expander<'_> {
    /// Expands a whole element, from its opening tag to its closing one.
    pub(super) fn element(&mut self, tag: Tag, element: &str, frame: &Arguments, out: &mut String) {
        if tag == Tag::Footnote && !self.collects_links {
            return out.push(marks::INLINE.into());
        }
        let (attributes, rest) = element.split_once('>').unwrap_or_default();
        self.tag(tag, attributes, &rest[..rest.rfind('<').unwrap_or_default()], frame, out);
    }

    pub(crate) fn tag(
        &mut self,
        tag: Tag,
        attributes: &str,
        content: &str,
        frame: &Arguments,
        out: &mut String,
    ) {
        let literals = &mut self.found.literals;
        let decode =
            |text: &str, literal: &mut String| decode_entities(text, |piece| literal.push_str(piece));
        let formula = if attributes.contains("block") { Style::FormulaBlock } else { Style::Formula };
        match tag {
            Tag::Footnote | Tag::Gallery => {
                for text in [attributes, content] {
                    if self.collects_links && has_link(text) {
                        self.set_aside(|expander, aside| expander.expand_text(text, frame, aside));
                    }
                }
                out.push(if tag == Tag::Gallery { marks::BLOCK } else { marks::INLINE }.into());
            }
            Tag::DroppedInline => out.push(marks::INLINE.into()),
            Tag::DroppedBlock => out.push(marks::BLOCK.into()),
            Tag::Nowiki => literals.add(Style::Plain, out, |literal| decode(content, literal)),
            Tag::Pre => literals.add(Style::CodeBlock, out, |literal| {
                decode(&content.replace("<nowiki>", "").replace("</nowiki>", ""), literal);
            }),
            Tag::Code => {
                let is_inline = attributes.contains("inline") || attributes.contains("enclose=\"none");
                let style = if is_inline { Style::Code } else { Style::CodeBlock };
                literals.add(style, out, |literal| literal.push_str(content));
            }
            Tag::Chemistry if self.options.markdown => {
                literals.add(formula, out, |literal| literal.extend(["\\ce{", content.trim_ascii(), "}"]));
            }
            Tag::Formula | Tag::Chemistry => {
                literals.add(formula, out, |literal| literal.push_str(content.trim_ascii()));
            }
            Tag::Poem => {
                let mut verses = self.take_buffer();
                self.expand_text(content, frame, &mut verses);
                out.push_str("<div>");
                out.extend(verses.lines().flat_map(|verse| [verse.trim_start_matches([':', ' ']), "<br>"]));
                out.push_str("</div>");
                self.return_buffer(verses);
            }
            Tag::Wrapper | Tag::Transparent => self.expand_text(content, frame, out),
            Tag::IncludeOnly => {}
        }
    }
}

pub fn has_link(text: &str) -> bool {
    crate::search::next_double_bracket(text.as_bytes(), 0) < text.len()
}
