//! Namespaces and interwiki prefixes: all that may stand before a colon in a title.

use hashbrown::HashMap;

use crate::SiteInfo;
use crate::table::Rows;
use crate::words::with_lowercase;

/// The numbers of the namespaces that have a meaning of their own.
pub mod ns {
    /// Direct links to files.
    pub const MEDIA: i32 = -2;
    /// Pages that the software generates.
    pub const SPECIAL: i32 = -1;
    /// Articles.
    pub const MAIN: i32 = 0;
    /// Discussions of articles.
    pub const TALK: i32 = 1;
    /// The project's own pages.
    pub const PROJECT: i32 = 4;
    /// Images and other files.
    pub const FILE: i32 = 6;
    /// Templates.
    pub const TEMPLATE: i32 = 10;
    /// Categories.
    pub const CATEGORY: i32 = 14;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prefix {
    Namespace(i32),
    /// An interwiki prefix that leads back to this wiki.
    Own,
    Language,
    OtherWiki,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Namespaces {
    /// The local name of each namespace, and whether it is case-sensitive.
    by_id: HashMap<i32, (String, bool)>,
    prefixes: HashMap<Vec<u8>, Prefix>,
    pub articles_are_case_sensitive: bool,
}

impl Namespaces {
    pub fn new(info: &SiteInfo, rows: &Rows, own_prefix: Option<&str>) -> Self {
        let mut namespaces = Self::default();
        for namespace in &info.namespaces {
            namespaces.add(namespace.id, &namespace.name, namespace.case_sensitive);
        }
        namespaces.add(ns::MAIN, "", info.case_sensitive);
        namespaces.articles_are_case_sensitive =
            info.case_sensitive || namespaces.is_case_sensitive(ns::MAIN);

        let project = namespaces.name(ns::PROJECT).map(str::to_owned);
        let project = project.or_else(|| Some(numbered(rows, "namespace").find(|row| row.0 == 4)?.1.into()));
        for (id, name) in numbered(rows, "namespace").chain(numbered(rows, "alias")) {
            // Only the standard namespaces are sure to exist when the header lists its own.
            if id < 16 || info.namespaces.is_empty() || namespaces.by_id.contains_key(&id) {
                let name = name.replace("$1", project.as_deref().unwrap_or("Project"));
                namespaces.add(id, &name, info.case_sensitive);
            }
        }

        let own = rows.values("own-prefixes").into_iter().chain(own_prefix).map(|name| (name, Prefix::Own));
        let languages = rows.values("language-prefixes").into_iter().map(|name| (name, Prefix::Language));
        let others = rows.values("other-prefixes").into_iter().map(|name| (name, Prefix::OtherWiki));
        for (name, prefix) in own.chain(languages).chain(others) {
            namespaces.prefixes.entry(name.replace('_', " ").into()).or_insert(prefix);
        }
        namespaces
    }

    /// The first name given for a namespace is its local one; later ones are aliases.
    fn add(&mut self, id: i32, name: &str, case_sensitive: bool) {
        self.by_id.entry(id).or_insert_with(|| (name.to_owned(), case_sensitive));
        if !name.is_empty() {
            let lower: String = name.chars().flat_map(char::to_lowercase).collect();
            self.prefixes.entry(lower.into()).or_insert(Prefix::Namespace(id));
        }
    }

    pub fn name(&self, id: i32) -> Option<&str> {
        self.by_id.get(&id).map(|namespace| namespace.0.as_str())
    }

    pub fn is_case_sensitive(&self, id: i32) -> bool {
        self.by_id.get(&id).is_some_and(|namespace| namespace.1)
    }

    pub fn prefix(&self, name: &str) -> Option<Prefix> {
        with_lowercase(name, |lower| self.prefixes.get(lower).copied())
    }
}

fn numbered(rows: &Rows, key: &'static str) -> impl Iterator<Item = (i32, &'static str)> {
    rows.all(key).flat_map(|mut row| {
        let id: Option<i32> = row.next().and_then(|id| id.parse().ok());
        row.filter_map(move |name| Some((id?, name)))
    })
}
