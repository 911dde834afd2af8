//! What templates show: built-in tables, a user's table, and definitions from the dump.

mod page;
mod table;

use std::sync::OnceLock;

use dumpmill_site::{Site, ns};
use hashbrown::HashMap;

pub use page::{TemplateFacts, template_facts};
pub use table::TableError;
use table::{Body, Table, write_key};

use crate::expand::Span;

const COMMON: &str = include_str!("../../data/templates/common.txt");
const LANGUAGES: [(&str, &str); 11] = [
    ("de", include_str!("../../data/templates/de.txt")),
    ("en", include_str!("../../data/templates/en.txt")),
    ("es", include_str!("../../data/templates/es.txt")),
    ("fr", include_str!("../../data/templates/fr.txt")),
    ("it", include_str!("../../data/templates/it.txt")),
    ("ja", include_str!("../../data/templates/ja.txt")),
    ("nl", include_str!("../../data/templates/nl.txt")),
    ("pl", include_str!("../../data/templates/pl.txt")),
    ("pt", include_str!("../../data/templates/pt.txt")),
    ("ru", include_str!("../../data/templates/ru.txt")),
    ("zh", include_str!("../../data/templates/zh.txt")),
];
/// MediaWiki follows no more redirects between templates than this.
const LONGEST_REDIRECT_CHAIN: usize = 2;

/// A page of the dump's Template namespace.
#[derive(Clone, Debug)]
enum Page {
    Body(Body),
    Redirect(Box<str>),
}

/// What one call expands to.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub body: Span<'a>,
    /// The body's `$0`: the name, or the part of it that a wildcard matched.
    pub wildcard: &'a str,
    pub is_from_dump: bool,
}

/// The templates whose text is known. All others are dropped.
#[derive(Clone, Debug)]
pub struct Templates {
    site: Site,
    built_in: &'static Table,
    added: Option<Table>,
    pages: HashMap<Box<str>, Page>,
    page_bytes: usize,
    /// Whether templates that write English words, such as `convert`, may do so.
    pub(crate) is_english: bool,
}

impl Templates {
    /// The templates common to all wikis, and those of the site's language.
    pub fn for_site(site: &Site) -> Self {
        static TABLES: [OnceLock<Table>; LANGUAGES.len() + 1] = [const { OnceLock::new() }; _];
        let language = match site.language().split('-').next().unwrap_or_default() {
            "simple" => "en",
            language => language,
        };
        let index = LANGUAGES.iter().position(|table| table.0 == language).unwrap_or(LANGUAGES.len());
        let built_in = TABLES[index].get_or_init(|| {
            let mut table = Table::default();
            for source in [COMMON, LANGUAGES.get(index).map_or("", |table| table.1)] {
                let outcome = table.read(source);
                debug_assert_eq!(outcome, Ok(()));
            }
            table
        });
        let is_english = language == "en";
        Self { site: site.clone(), built_in, added: None, pages: HashMap::new(), page_bytes: 0, is_english }
    }

    /// Adds a user's table, whose entries replace built-in ones. After an error nothing is added.
    pub fn extend(&mut self, source: &str) -> Result<(), TableError> {
        let mut table = self.added.clone().unwrap_or_default();
        table.read(source)?;
        self.added = Some(table);
        Ok(())
    }

    /// Adds a page of the dump if it is a simple template or redirects to a template. Tables win over it.
    pub fn define(&mut self, full_title: &str, wikitext: &str) {
        let is_template = |title: &dumpmill_site::Title| title.namespace == ns::TEMPLATE;
        let Some(title) = self.site.parse_title(full_title).filter(is_template) else { return };
        let page = match self.site.redirect_target(wikitext) {
            Some(target) => is_template(&target).then(|| Page::Redirect(target.name.into())),
            None => {
                let body = page::included_part(wikitext);
                let is_documentation = title.name.ends_with("/doc") || title.name.ends_with("/sandbox");
                (!is_documentation && page::is_simple(&body)).then(|| Page::Body(Body::new(&body)))
            }
        };
        let Some(page) = page else { return };
        self.page_bytes += title.name.len()
            + match &page {
                Page::Body(body) => body.heap_size(),
                Page::Redirect(target) => target.len(),
            };
        self.pages.insert(title.name.into(), page);
    }

    /// The bytes that the pages given to [`Templates::define`] take.
    pub fn heap_size(&self) -> usize {
        self.page_bytes + self.pages.allocation_size()
    }

    /// Looks a normalised name up. `key` is an empty buffer.
    pub(crate) fn find<'n>(&'n self, mut name: &'n str, key: &'n mut String) -> Option<Definition<'n>> {
        // Redirects are followed only as far as the first name that a table has.
        for _ in 0..LONGEST_REDIRECT_CHAIN {
            let Some(Page::Redirect(target)) = self.pages.get(name) else { break };
            write_key(name, key);
            let is_in_table = self.find_in_tables(name, key).is_some();
            key.clear();
            if is_in_table {
                break;
            }
            name = target;
        }
        write_key(name, key);
        if let Some((body, wildcard)) = self.find_in_tables(name, key) {
            return Some(Definition { body: body.span(), wildcard, is_from_dump: false });
        }
        let Page::Body(body) = self.pages.get(name)? else { return None };
        Some(Definition { body: body.span(), wildcard: name, is_from_dump: true })
    }

    fn find_in_tables<'n>(&'n self, name: &'n str, key: &'n str) -> Option<(&'n Body, &'n str)> {
        self.added.as_ref().and_then(|table| table.find(name, key)).or_else(|| self.built_in.find(name, key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_tables_are_valid() {
        for (language, source) in LANGUAGES.into_iter().chain([("common", COMMON)]) {
            assert_eq!(Table::default().read(source), Ok(()), "in {language}");
        }
    }
}
