use dumpmill_mediawiki::Page;
use dumpmill_record::{Infobox, Link, Section, links, sections};
use dumpmill_site::Site;
use dumpmill_wikitext::Document;
use serde::Serialize;

use crate::options::{Extra, TextOptions};

/// A page as the structured formats show it. A field that was not asked for is `None`.
#[derive(Serialize)]
pub(super) struct Record<'a> {
    pub id: i64,
    pub title: &'a str,
    pub ns: i32,
    pub revision: i64,
    pub timestamp: &'a str,
    pub url: String,
    pub text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<Link<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<Section<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub infobox: Option<Option<Infobox<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wikitext: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub fn new(
        page: &'a Page<'_>,
        document: Option<&'a Document>,
        site: &Site,
        options: &TextOptions,
    ) -> Self {
        fn list<'d, T>(document: Option<&'d Document>, of: impl FnOnce(&'d Document) -> Vec<T>) -> Vec<T> {
            document.map(of).unwrap_or_default()
        }
        let mut url = String::new();
        site.write_url(&page.title, &mut url);
        let unit = options.offsets;
        Self {
            id: page.id,
            title: &page.title,
            ns: page.ns,
            revision: page.revision,
            timestamp: &page.timestamp,
            url,
            text: document.map_or("", Document::text),
            redirect: options.has(Extra::Redirect).then_some(page.redirect.as_deref()),
            links: options.has(Extra::Links).then(|| list(document, |parsed| links(parsed, unit))),
            sections: options.has(Extra::Sections).then(|| list(document, |parsed| sections(parsed, unit))),
            categories: options
                .has(Extra::Categories)
                .then(|| list(document, |parsed| parsed.categories().collect())),
            infobox: options.has(Extra::Infobox).then(|| document.and_then(Infobox::of)),
            wikitext: options.has(Extra::Wikitext).then_some(&page.text),
        }
    }
}
