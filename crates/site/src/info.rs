//! A dump's header, and the wiki that it identifies.

use serde::{Deserialize, Serialize};

/// What a dump's header says about its wiki. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SiteInfo {
    /// The language code, such as `en`.
    pub lang: Option<String>,
    /// The project's name, such as `Wikipedia`.
    pub sitename: Option<String>,
    /// The database name, such as `enwiki`.
    pub dbname: Option<String>,
    /// The address of the main page.
    pub base: Option<String>,
    /// Whether a title's first letter keeps its case.
    pub case_sensitive: bool,
    /// The namespaces under their local names.
    pub namespaces: Vec<Namespace>,
}

/// One namespace of a dump's header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Namespace {
    /// The number: 0 for articles.
    pub id: i32,
    /// The local name: empty for articles.
    pub name: String,
    /// Whether a title's first letter keeps its case.
    pub case_sensitive: bool,
}

const PROJECTS: [&str; 8] = [
    "wikipedia",
    "wiktionary",
    "wikisource",
    "wikiquote",
    "wikibooks",
    "wikinews",
    "wikiversity",
    "wikivoyage",
];

impl SiteInfo {
    /// The subdomain and project of a Wikimedia wiki, such as `("en", "wikipedia")`.
    pub(crate) fn wikimedia_host(&self) -> Option<(String, &'static str)> {
        let from_base = || {
            let host = self.base.as_deref()?.split_once("//")?.1.split('/').next()?;
            let (subdomain, domain) = host.strip_suffix(".org")?.split_once('.')?;
            Some((subdomain.to_owned(), PROJECTS.into_iter().find(|project| *project == domain)?))
        };
        let from_dbname = || {
            let dbname = self.dbname.as_deref()?;
            PROJECTS.into_iter().find_map(|project| {
                let suffix = if project == "wikipedia" { "wiki" } else { project };
                Some((dbname.strip_suffix(suffix)?.replace('_', "-"), project))
            })
        };
        from_base().or_else(from_dbname).filter(|(subdomain, _)| crate::Site::knows_language(subdomain))
    }

    /// What precedes a title in a page's address, by the main page's address.
    pub(crate) fn article_path(&self) -> Option<&str> {
        let base = self.base.as_deref()?.trim();
        let host_start = base.find("//")? + 2;
        let after = |mark: &str| base[host_start..].find(mark).map(|at| host_start + at + mark.len());
        // The main page's own title may hold a slash.
        let end = after("title=").or_else(|| after("/wiki/")).or_else(|| after(".php/"));
        Some(&base[..end.or_else(|| Some(host_start + base[host_start..].rfind('/')? + 1))?])
    }
}
