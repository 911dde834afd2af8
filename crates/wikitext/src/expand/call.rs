//! `{{...}}`: tells templates from parser functions, and expands or drops them.

use dumpmill_site::{Destination, ns};

use super::tags::has_link;
use super::{Arguments, Expander, Parts, Span};
use crate::marks;
use crate::templates::Definition;

impl Expander<'_> {
    pub(super) fn call(&mut self, inside: Span<'_>, frame: &Arguments, out: &mut String) {
        let (head, rest) = inside.split_once(b'|');
        let is_test = !head.nodes.is_empty() && is_condition(head.text().trim_ascii_start());
        let outer = (self.is_testing, self.met_empty_parameter);
        self.is_testing |= is_test;
        self.with_expanded(head, frame, |expander, head| {
            if is_test {
                (expander.is_testing, expander.met_empty_parameter) = outer;
            }
            let name = head.trim_ascii();
            if expander.named_call(name, Parts(rest), inside, frame, out).is_some() {
                return;
            }
            if name.contains(marks::is_mark) {
                return expander.drop_call(Parts(rest), frame, out);
            }
            out.extend(["{{", head]);
            if let Some(rest) = rest {
                out.push('|');
                expander.expand(rest, frame, out);
            }
            out.push_str("}}");
        });
    }

    /// `None` if the name is invalid, which makes the call plain text.
    fn named_call(
        &mut self,
        mut name: &str,
        parts: Parts<'_>,
        inside: Span<'_>,
        frame: &Arguments,
        out: &mut String,
    ) -> Option<()> {
        if !matches!(name.as_bytes(), [b'#', ..])
            && let Some((prefix, rest)) = split_at_colon(name)
            && matches!(self.site.words().find(prefix), Some("subst" | "safesubst"))
        {
            name = rest;
        }
        if let Some((function, first)) = split_at_colon(name) {
            if self.function(function, first, parts, frame, out) {
                return Some(());
            }
            if function.starts_with(['#', '＃']) {
                self.drop_call(parts, frame, out);
                return Some(());
            }
        } else if parts.0.is_none() && self.variable(name, out) {
            return Some(());
        }

        let mut title = self.take_buffer();
        let target =
            self.site.write_title(name, &mut title).filter(|target| target.name_start < target.name_end);
        if let Some(target) = target {
            let is_template =
                target.namespace == ns::TEMPLATE || (target.namespace == ns::MAIN && !target.is_forced);
            if is_template && target.destination == Destination::Local {
                self.template(&title[target.name_start..target.name_end], parts, inside, frame, out);
            } else {
                self.drop_call(parts, frame, out);
            }
        }
        self.return_buffer(title);
        target.map(drop)
    }

    fn template(
        &mut self,
        name: &str,
        parts: Parts<'_>,
        inside: Span<'_>,
        frame: &Arguments,
        out: &mut String,
    ) {
        let mut key = self.take_buffer();
        let definition = self.templates.find(name, &mut key);
        if self.depth == 1 {
            self.found.template_names.push(name);
            if self.options.infobox && self.found.infobox.len() == 0 {
                self.note_infobox(name, definition.is_some(), parts, frame);
            }
            if definition.is_none() && is_in_prose(out, &inside.source[inside.end + 2..]) {
                self.found.unknown_templates.push(name);
            }
        }
        match definition {
            Some(definition) if definition.body.start < definition.body.end => {
                self.apply(definition, parts, frame, out);
            }
            _ => self.drop_call(parts, frame, out),
        }
        self.return_buffer(key);
    }

    fn apply(&mut self, definition: Definition<'_>, parts: Parts<'_>, frame: &Arguments, out: &mut String) {
        let met_empty_parameter = self.met_empty_parameter;
        let mut arguments = self.spare_arguments.pop().unwrap_or_default();
        arguments.text.push_str(definition.wildcard);
        arguments.add_positional(0, 0);
        let mut position = 0;
        for part in parts {
            let start = arguments.text.len();
            let (name, value) = part.split_once(b'=');
            self.expand(name, frame, &mut arguments.text);
            if let Some(value) = value {
                let value_start = arguments.text.len();
                self.expand(value, frame, &mut arguments.text);
                arguments.add_named(start, value_start);
            } else {
                position += 1;
                arguments.add_positional(position, start);
            }
        }

        let start = out.len();
        self.spend(definition.body.end + arguments.len());
        self.expand(definition.body, &arguments, out);
        if out.len() == start {
            out.push(marks::TEMPLATE.into());
        } else if definition.is_from_dump {
            Self::begin_line_for_block(start, out);
        }
        if self.collects_links {
            for value in arguments.unshown().filter(|value| has_link(value)) {
                self.set_aside(|_, aside| aside.push_str(value));
            }
        }
        arguments.clear();
        self.spare_arguments.push(arguments);
        self.met_empty_parameter = met_empty_parameter;
    }

    /// MediaWiki moves a result that begins like a list or a table to a new line.
    pub(crate) fn begin_line_for_block(start: usize, out: &mut String) {
        let (before, result) = out.split_at(start);
        let is_block = result.starts_with(['*', '#', ':', ';']) || result.starts_with("{|");
        if is_block && !before.is_empty() && !before.ends_with('\n') {
            out.insert(start, '\n');
        }
    }

    fn drop_call(&mut self, parts: Parts<'_>, frame: &Arguments, out: &mut String) {
        out.push(marks::TEMPLATE.into());
        if self.collects_links && parts.0.is_some_and(|all| !all.nodes.is_empty()) {
            for part in parts.filter(|part| !part.nodes.is_empty()) {
                self.set_aside(|expander, aside| expander.expand(part, frame, aside));
            }
        }
    }
}

/// Whether the text before a call's first pipe is only tested, and never shown.
fn is_condition(head: &str) -> bool {
    ["#if:", "#ifeq:", "#switch:", "#ifexist:"].iter().any(|name| head.starts_with(name))
}

fn split_at_colon(name: &str) -> Option<(&str, &str)> {
    let (before, after) = match name.bytes().position(|byte| byte == b':' || byte == 0xef)? {
        at if name.as_bytes()[at] == b':' => (&name[..at], &name[at + 1..]),
        _ => name.split_once([':', '：'])?,
    };
    Some((before, after.trim_ascii_start()))
}

/// Whether a call stands among words, on a line that is no table row or heading.
fn is_in_prose(before: &str, after: &str) -> bool {
    const LOOK_BACK: usize = 2048;
    let before = &before.as_bytes()[before.len().saturating_sub(LOOK_BACK)..];
    let line = &before[memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..];
    if matches!(line.trim_ascii_start().first(), Some(b'|' | b'!' | b'{' | b'='))
        || line.starts_with(b"[[File:")
    {
        return false;
    }
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let next_word = after.bytes().take(4).take_while(|byte| !matches!(byte, b'\n' | b'{' | b'<' | b'['));
    line.iter().rev().take(64).any(is_letter) || next_word.into_iter().any(|byte| is_letter(&byte))
}
