//! Reads the generated table: blocks headed `[name]`, whose rows are a key and values between tabs.

use std::str::Split;
use std::sync::LazyLock;

use hashbrown::HashMap;

static BLOCKS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let table = include_str!("../data/sites.txt");
    let mut starts = memchr::memmem::find_iter(table.as_bytes(), "\n[").peekable();
    let mut blocks = HashMap::new();
    while let Some(start) = starts.next() {
        let end = starts.peek().copied().unwrap_or(table.len());
        blocks.extend(table[start + 2..end].split_once(']'));
    }
    blocks
});

pub(crate) type Values = Split<'static, char>;

pub(crate) fn has_language(code: &str) -> bool {
    code != "*" && !code.contains("wik") && BLOCKS.contains_key(code)
}

/// A row of one block, whatever its fallbacks say.
pub(crate) fn own_value(block: &str, key: &str) -> Option<&'static str> {
    BLOCKS.get(block)?.lines().find_map(|row| row.strip_prefix(key)?.strip_prefix('\t'))
}

/// The rows that apply to one wiki, the most specific first.
pub(crate) struct Rows {
    rows: Vec<(&'static str, &'static str)>,
    /// The wiki's language, then the languages it borrows from, ending in English.
    pub languages: Vec<String>,
    /// How many of the rows are the language's own rather than borrowed.
    own: usize,
}

impl Rows {
    pub fn of(language: &str, project: &str) -> Self {
        let block = |name: &str| BLOCKS.get(name).into_iter().flat_map(|rows| rows.lines());
        let fallbacks = own_value(language, "fallback");
        let mut languages = vec![language.to_owned()];
        languages.extend(fallbacks.into_iter().flat_map(|codes| codes.split('\t')).map(str::to_owned));
        languages.push("en".to_owned());
        languages.dedup();

        let mut rows = Vec::new();
        let mut add = |name: &str| {
            rows.extend(block(name).filter_map(|row| row.split_once('\t')));
            rows.len()
        };
        add(&format!("{language}.{project}"));
        let mut own = add(language);
        if let Some(code) = own_value(language, "same-as") {
            add(&format!("{code}.{project}"));
            own = add(code);
        }
        for name in languages[1..].iter().map(String::as_str).chain([project, "*"]) {
            add(name);
        }
        Self { rows, languages, own }
    }

    pub fn all(&self, key: &'static str) -> impl Iterator<Item = Values> {
        self.rows.iter().filter(move |row| row.0 == key).map(|row| row.1.split('\t'))
    }

    pub fn values(&self, key: &'static str) -> Vec<&'static str> {
        self.all(key).next().map(Iterator::collect).unwrap_or_default()
    }

    pub fn value(&self, key: &'static str) -> Option<&'static str> {
        self.all(key).next()?.next()
    }

    /// The values of a row that is not borrowed from another language.
    pub fn own_values(&self, key: &'static str) -> impl Iterator<Item = &'static str> {
        self.rows[..self.own].iter().filter(move |row| row.0 == key).flat_map(|row| row.1.split('\t'))
    }
}
