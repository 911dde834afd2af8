//! One wiki's settings.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::namespaces::{Namespaces, Prefix};
use crate::table::{self, Rows};
use crate::{LinkAffixes, Locale, MagicWords, SiteInfo, ns};

/// What MediaWiki escapes in a page's address.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b';')
    .remove(b'@')
    .remove(b'$')
    .remove(b'!')
    .remove(b'*')
    .remove(b'(')
    .remove(b')')
    .remove(b',')
    .remove(b'/')
    .remove(b'~')
    .remove(b':');

const LONGEST_PROTOCOL: usize = "worldwind://".len();

/// A wiki's settings: its dump's header, completed from the built-in table.
#[derive(Clone, Debug)]
pub struct Site {
    languages: Vec<String>,
    name: String,
    article_path: String,
    pub(crate) namespaces: Namespaces,
    words: MagicWords,
    affixes: LinkAffixes,
    locale: Locale,
    protocols: Vec<&'static str>,
    has_variants: bool,
    pub(crate) has_dotted_i: bool,
}

impl Site {
    /// The wiki of a dump. Its language is `lang`, else that of `base` or `dbname`, else English.
    pub fn new(info: &SiteInfo) -> Self {
        let host = info.wikimedia_host();
        let stated = info.lang.as_deref().map(normalize_code).filter(|code| !code.is_empty());
        let language = stated.or_else(|| Some(host.as_ref()?.0.clone())).unwrap_or_else(|| "en".to_owned());
        let is_elsewhere = host.is_none() && info.base.is_some();
        let (subdomain, project) = host.unwrap_or_else(|| (language.clone(), "wikipedia"));
        let rows = Rows::of(table_code(&language).unwrap_or("en"), project);
        let default_name = || project[..1].to_uppercase() + &project[1..];
        Self {
            name: info.sitename.clone().unwrap_or_else(default_name),
            article_path: info
                .article_path()
                .map_or_else(|| format!("https://{subdomain}.{project}.org/wiki/"), str::to_owned),
            namespaces: Namespaces::new(info, &rows, (!is_elsewhere).then_some(&subdomain)),
            words: MagicWords::new(&rows),
            affixes: LinkAffixes::new(&rows),
            locale: Locale::new(&rows),
            protocols: rows.values("protocols"),
            has_variants: rows.own_values("variants").next().is_some(),
            has_dotted_i: rows.own_values("dotted-i").next().is_some(),
            languages: [language].into_iter().chain(rows.languages.clone()).collect(),
        }
    }

    /// The Wikipedia in a language.
    pub fn for_language(code: &str) -> Self {
        Self::new(&SiteInfo { lang: Some(code.to_owned()), ..SiteInfo::default() })
    }

    /// Whether the table has the language. Others get English settings beside their header's.
    pub fn knows_language(code: &str) -> bool {
        table_code(&normalize_code(code)).is_some()
    }

    /// What a language calls itself.
    pub fn autonym(code: &str) -> Option<&'static str> {
        table::own_value(&normalize_code(code), "autonym")
    }

    /// The language code, in lower case.
    pub fn language(&self) -> &str {
        &self.languages[0]
    }

    /// The language, then those it borrows missing settings from, ending in English.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.languages.iter().map(String::as_str)
    }

    /// The project's name, such as `Wikipedia`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The local name of a namespace: empty for articles.
    pub fn namespace_name(&self, id: i32) -> Option<&str> {
        self.namespaces.name(id)
    }

    /// The namespace with a name or alias, in any case.
    pub fn namespace_named(&self, name: &str) -> Option<i32> {
        match self.namespaces.prefix(name)? {
            Prefix::Namespace(id) => Some(id),
            _ => None,
        }
    }

    /// The namespace of a page's title, for dumps that do not state it.
    pub fn namespace_of(&self, full_title: &str) -> i32 {
        full_title.split_once(':').and_then(|(prefix, _)| self.namespace_named(prefix)).unwrap_or(ns::MAIN)
    }

    /// Appends a page's address.
    pub fn write_url(&self, full_title: &str, out: &mut String) {
        out.push_str(&self.article_path);
        Self::write_url_part(full_title, out);
    }

    /// Appends a title or a fragment as it is written in an address.
    pub fn write_url_part(text: &str, out: &mut String) {
        for (index, word) in text.split(' ').enumerate() {
            if index > 0 {
                out.push('_');
            }
            out.extend(utf8_percent_encode(word, ESCAPED));
        }
    }

    /// The length of the URL protocol, such as `https://`, that begins `text`.
    pub fn protocol_len(&self, text: &str) -> Option<usize> {
        let head = &text.as_bytes()[..text.len().min(LONGEST_PROTOCOL)];
        if !head.iter().fold(false, |found, &byte| found | (byte == b':') | (byte == b'/')) {
            return None;
        }
        let initial = head[0].to_ascii_lowercase();
        let begins = |protocol: &str| {
            protocol.as_bytes()[0] == initial
                && head
                    .get(..protocol.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(protocol.as_bytes()))
        };
        self.protocols.iter().find(|protocol| begins(protocol)).map(|protocol| protocol.len())
    }

    /// The magic words.
    pub fn words(&self) -> &MagicWords {
        &self.words
    }

    /// The link trail and link prefix.
    pub fn affixes(&self) -> &LinkAffixes {
        &self.affixes
    }

    /// The number and date formats.
    pub fn locale(&self) -> &Locale {
        &self.locale
    }

    /// Whether the wiki converts between scripts, which makes `-{ }-` markup.
    pub fn has_variants(&self) -> bool {
        self.has_variants
    }
}

fn normalize_code(code: &str) -> String {
    code.trim().to_lowercase().replace('_', "-")
}

/// The code, or the longest start of it that the table has: `de` for `de-x-formal`.
fn table_code(mut code: &str) -> Option<&str> {
    while !table::has_language(code) {
        code = code.rsplit_once('-')?.0;
    }
    Some(code)
}
