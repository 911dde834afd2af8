//! Parser functions and variables: MediaWiki's, and those that our template tables add.

mod conditions;
mod convert;
mod coordinates;
mod date;
mod expression;
mod numbers;
mod patterns;
mod pronunciation;
mod strings;
mod variables;

use std::mem;

pub use date::Date;

use crate::expand::{Arguments, Expander, Parts, Span, Tag};
use crate::marks;

/// The functions that are written with `#`.
const HASHED: [&str; 13] = [
    "if",
    "ifeq",
    "ifexpr",
    "iferror",
    "ifexist",
    "switch",
    "expr",
    "time",
    "timel",
    "titleparts",
    "tag",
    "language",
    "formatdate",
];

/// One use of a parser function: `{{name: first | parts }}`.
#[derive(Clone, Copy)]
struct Call<'c> {
    first: &'c str,
    parts: Parts<'c>,
    frame: &'c Arguments,
}

impl<'c> Call<'c> {
    fn part(mut self, index: usize) -> Span<'c> {
        self.parts.nth(index).unwrap_or(Span::EMPTY)
    }
}

impl Expander<'_> {
    /// Evaluates a parser function. False if there is none of that name.
    pub(crate) fn function(
        &mut self,
        name: &str,
        first: &str,
        parts: Parts<'_>,
        frame: &Arguments,
        out: &mut String,
    ) -> bool {
        let call = Call { first, parts, frame };
        let hashed = name.strip_prefix('#').or_else(|| name.strip_prefix('＃'));
        if hashed.is_some_and(|name| self.pattern_function(name, call, out)) {
            return true;
        }
        let id = if hashed == Some("if") { hashed } else { self.site.words().find(hashed.unwrap_or(name)) };
        let Some(id) = id.filter(|id| HASHED.contains(id) == hashed.is_some()) else { return false };
        let start = out.len();
        match id {
            "if" | "ifeq" | "ifexpr" | "iferror" | "ifexist" | "switch" | "plural" => {
                self.condition(id, call, out)
            }
            "grammar" => self.write_trimmed(call.part(0), frame, out),
            "gender" => self.write_trimmed({ parts }.nth(2).unwrap_or(call.part(0)), frame, out),
            "padleft" | "padright" if parts.count() == 2 && call.part(1).text().trim_ascii().is_empty() => {
                out.push_str(first)
            }
            "expr" => match expression::evaluate(first) {
                Ok(value) => value.into_iter().for_each(|value| expression::write_number(value, out)),
                Err(expression::Invalid) => out.push(marks::ERROR.into()),
            },
            "tag" => self.tag_function(call, out),
            "defaultsort" | "displaytitle" => out.push(marks::TEMPLATE.into()),
            _ => {
                let is_known = self
                    .with_values(call, |expander, values| expander.string_function(id, first, values, out));
                if !is_known && !self.title_variable(id, &self.normalized(first), out) {
                    return false;
                }
            }
        }
        // Tables write their own line breaks; pages and their templates follow MediaWiki.
        if frame.len() == 0 {
            Self::begin_line_for_block(start, out);
        }
        true
    }

    /// `{{#tag:name|content|attribute=value}}`.
    fn tag_function(&mut self, call: Call<'_>, out: &mut String) {
        let tag = Tag::named(call.first);
        if matches!(tag, Some(Tag::Footnote | Tag::Gallery)) && !self.options.all_links {
            return self.tag(tag.unwrap_or(Tag::Footnote), "", "", call.frame, out);
        }
        self.with_values(call, |expander, [content, attributes]| match tag {
            Some(tag) => expander.tag(tag, attributes, content, call.frame, out),
            None => out.extend(["<", call.first, " ", attributes, ">", content, "</", call.first, ">"]),
        });
    }

    /// Passes the two arguments after the first to `read`, expanded and trimmed.
    fn with_values<T>(&mut self, call: Call<'_>, read: impl FnOnce(&mut Self, [&str; 2]) -> T) -> T {
        self.with_expanded(call.part(0), call.frame, |expander, second| {
            expander.with_expanded(call.part(1), call.frame, |expander, third| {
                read(expander, [second.trim_ascii(), third.trim_ascii()])
            })
        })
    }

    /// Passes a value that is only compared to `read`, without the marks of what was dropped from it.
    fn with_tested<T>(&mut self, span: Span<'_>, frame: &Arguments, read: impl FnOnce(&str) -> T) -> T {
        let (was_testing, met_empty_parameter) =
            (mem::replace(&mut self.is_testing, true), self.met_empty_parameter);
        let result = self.with_expanded(span, frame, |_, text| read(trim_dropped(text)));
        (self.is_testing, self.met_empty_parameter) = (was_testing, met_empty_parameter);
        result
    }

    fn normalized(&self, title: &str) -> String {
        self.site.parse_title(title).map(|title| self.site.full_title(&title)).unwrap_or_default()
    }

    fn write_trimmed(&mut self, span: Span<'_>, frame: &Arguments, out: &mut String) {
        self.with_expanded(span, frame, |_, text| out.push_str(text.trim_ascii()));
    }
}

fn trim_dropped(text: &str) -> &str {
    text.trim_matches(|character: char| {
        character.is_ascii_whitespace() || character == marks::TEMPLATE.into()
    })
}
