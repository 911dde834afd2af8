//! The format of template tables: `name, alias = what it shows`, one template to a line.

use std::fmt;

use hashbrown::HashMap;

use crate::expand::{Kind, Node, Scanner, Span};
use crate::marks::without_controls;

/// A mistake in a template table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableError {
    /// The line's number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for TableError {}

/// A template's wikitext, scanned once.
#[derive(Clone, Debug)]
pub struct Body {
    text: Box<str>,
    nodes: Box<[Node]>,
}

impl Body {
    pub fn new(text: &str) -> Self {
        let mut nodes = Vec::new();
        Scanner::default().scan(text, &mut nodes);
        Self { text: text.into(), nodes: nodes.into() }
    }

    pub fn span(&self) -> Span<'_> {
        Span::whole(&self.text, &self.nodes)
    }

    pub fn heap_size(&self) -> usize {
        self.text.len() + size_of_val(&*self.nodes)
    }
}

#[derive(Clone, Copy, Debug)]
enum Wildcard {
    Anything,
    Language,
    Number,
}

/// A name with a wildcard in it.
#[derive(Clone, Debug)]
struct Family {
    prefix: String,
    wildcard: Wildcard,
    suffix: String,
    body: usize,
}

impl Family {
    /// The part of the name that the wildcard stands for.
    fn matched<'n>(&self, name: &'n str, key: &'n str) -> Option<&'n str> {
        let lower = key.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?;
        let written = name.get(self.prefix.len()..self.prefix.len() + lower.len()).unwrap_or(lower);
        let all = |test: fn(u8) -> bool, text: &str| !text.is_empty() && text.bytes().all(test);
        match self.wildcard {
            Wildcard::Anything => Some(written),
            Wildcard::Number => {
                let is_roman = all(|byte| b"IVXL".contains(&byte), written);
                (is_roman || all(|byte| byte.is_ascii_digit(), written)).then_some(written)
            }
            Wildcard::Language => {
                let code = lower.split('-').next()?;
                // German writes `enS`, which only its capital tells from `Ens`.
                let is_suffix_kept =
                    self.suffix != "s" || (name.ends_with('S') && written.get(1..) == lower.get(1..));
                let is_code = matches!(code.len(), 2 | 3) && all(|byte| byte.is_ascii_lowercase(), code);
                (is_code && is_suffix_kept).then_some(lower)
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    bodies: Vec<Body>,
    names: HashMap<Box<str>, usize>,
    families: Vec<Family>,
}

impl Table {
    /// Adds the entries of a table's source. Later entries replace earlier ones.
    pub fn read(&mut self, source: &str) -> Result<(), TableError> {
        for (index, line) in without_controls(source.trim_start_matches('\u{feff}')).lines().enumerate() {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') {
                self.add(line).map_err(|cause| TableError { line: index + 1, cause })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let (names, pattern) =
            line.split_once('=').ok_or("expected `name = what it shows`, but found no `=`")?;
        let body = Body::new(&to_wikitext(pattern.trim())?);
        if body
            .nodes
            .iter()
            .any(|node| node.kind == Kind::Unmatched && body.text[node.start as usize..].starts_with('{'))
        {
            return Err("a `{{`, `{?` or `[[` is never closed".to_owned());
        }
        let index = self.bodies.len();
        self.bodies.push(body);
        for name in names.split(',') {
            let mut lower = String::new();
            write_key(&name.trim().replace('_', " "), &mut lower);
            let written = lower.strip_prefix("template:").unwrap_or(&lower);
            let key = decoded(written);
            let wildcards =
                [("*", Wildcard::Anything), ("<lang>", Wildcard::Language), ("<n>", Wildcard::Number)];
            let family = wildcards.into_iter().find_map(|(sign, wildcard)| {
                let (prefix, suffix) = written.split_once(sign)?;
                Some(Family { prefix: decoded(prefix), wildcard, suffix: decoded(suffix), body: index })
            });
            match family {
                Some(family) => self.families.push(family),
                None if key.is_empty() => return Err("a template's name is empty".to_owned()),
                None if !key.bytes().all(dumpmill_site::is_title_byte) => {
                    return Err(format!(
                        "`{}` is not a template's name; write it without braces or pipes",
                        name.trim()
                    ));
                }
                None => drop(self.names.insert(key.into(), index)),
            }
        }
        Ok(())
    }

    /// The body for a name, and what a wildcard stood for. `key` is the name in lower case.
    pub fn find<'n>(&'n self, name: &'n str, key: &'n str) -> Option<(&'n Body, &'n str)> {
        if let Some(&index) = self.names.get(key) {
            return Some((&self.bodies[index], name));
        }
        let (first, last) = (*key.as_bytes().first()?, *key.as_bytes().last()?);
        let fits = |edge: Option<&u8>, wanted: u8| edge.is_none_or(|edge| *edge == wanted);
        self.families
            .iter()
            .rev()
            .filter(|family| {
                fits(family.prefix.as_bytes().first(), first) && fits(family.suffix.as_bytes().last(), last)
            })
            .find_map(|family| Some((&self.bodies[family.body], family.matched(name, key)?)))
    }
}

/// A name writes `,`, `=` and `*` as character references.
fn decoded(name: &str) -> String {
    let mut text = String::new();
    dumpmill_site::decode_entities(name, |piece| text.push_str(piece));
    text
}

pub fn write_key(name: &str, key: &mut String) {
    if name.is_ascii() || name.chars().all(|letter| letter.is_ascii() || dumpmill_site::is_caseless(letter)) {
        key.push_str(name);
        key.make_ascii_lowercase();
    } else {
        key.extend(name.chars().flat_map(char::to_lowercase));
    }
}

/// Spells out the short forms `$1`, `${a|b}`, `{?a|b?}`, `$$` and `\n`.
fn to_wikitext(pattern: &str) -> Result<String, String> {
    let mut out = String::new();
    let mut rest = pattern;
    let parameter = |name: &str, out: &mut String| out.extend(["{{{", name.trim(), "|}}}"]);
    while let Some(character) = rest.chars().next() {
        let short_forms = [("$$", "$"), ("\\n", "\n"), ("{?", "{{#first:|"), ("?}", "}}")];
        if let Some((sign, meaning)) = short_forms.into_iter().find(|form| rest.starts_with(form.0)) {
            out.push_str(meaning);
            rest = &rest[sign.len()..];
        } else if let Some(list) = rest.strip_prefix("${") {
            let names;
            (names, rest) = list.split_once('}').ok_or("a `${` is never closed")?;
            out.push_str("{{#any:");
            for name in names.split('|') {
                out.push('|');
                parameter(name, &mut out);
            }
            out.push_str("}}");
        } else if let Some(after) = rest.strip_prefix('$') {
            let is_number = after.starts_with(|first: char| first.is_ascii_digit());
            let is_in_name =
                |next: char| if is_number { next.is_ascii_digit() } else { next.is_alphanumeric() };
            rest = after.trim_start_matches(is_in_name);
            if rest.len() == after.len() {
                return Err(
                    "`$` needs an argument's number or name after it; write `$$` for the sign".to_owned()
                );
            }
            parameter(&after[..after.len() - rest.len()], &mut out);
        } else {
            out.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    Ok(out)
}
