use std::cell::RefCell;
use std::collections::HashMap;

use dumpmill_site::Site;
use dumpmill_wikitext::{Options, PageInfo, Parser, Templates};
use serde::Serialize;

use crate::{Link, Section, Unit, links, sections};

thread_local! {
    /// A language's settings take far longer to build than a short page takes to parse.
    static LANGUAGES: RefCell<HashMap<String, (Site, Templates)>> = RefCell::default();
}

#[derive(Serialize)]
struct Parsed<'a> {
    text: &'a str,
    links: Vec<Link<'a>>,
    sections: Vec<Section<'a>>,
    categories: Vec<&'a str>,
    redirect: Option<&'a str>,
}

/// What the API's `parseWikitext` returns, as JSON. There is nothing for a language that is not known.
pub fn parse_to_json(source: &str, language: &str, title: &str, options: Options) -> Option<String> {
    LANGUAGES.with_borrow_mut(|languages| {
        if !languages.contains_key(language) && Site::knows_language(language) {
            let site = Site::for_language(language);
            let templates = Templates::for_site(&site);
            languages.insert(language.to_owned(), (site, templates));
        }
        let (site, templates) = languages.get(language)?;
        let mut parser = Parser::new(site, templates, options);
        let document = parser.parse(source, PageInfo { title, timestamp: "" });
        let parsed = Parsed {
            text: document.text(),
            links: links(document, Unit::Utf16),
            sections: sections(document, Unit::Utf16),
            categories: document.categories().collect(),
            redirect: document.redirect(),
        };
        serde_json::to_string(&parsed).ok()
    })
}
