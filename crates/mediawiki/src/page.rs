use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A page, with its newest revision.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page<'a> {
    /// The page id.
    pub id: i64,
    /// The title, with its namespace's prefix.
    #[serde(borrow)]
    pub title: Cow<'a, str>,
    /// The namespace's number.
    pub ns: i32,
    /// For a redirect, the target's full title with no fragment. It is empty if the target is not valid.
    pub redirect: Option<Cow<'a, str>>,
    /// How many revisions the dump holds.
    pub revisions: u64,
    /// The newest revision's id.
    pub revision: i64,
    /// When it was saved, as the dump spells it.
    #[serde(borrow)]
    pub timestamp: Cow<'a, str>,
    /// The content model. Schemas before 0.8 have none.
    #[serde(borrow)]
    pub model: Cow<'a, str>,
    /// The content's media type. Schemas before 0.8 have none.
    #[serde(borrow)]
    pub format: Cow<'a, str>,
    /// The content.
    #[serde(borrow)]
    pub text: Cow<'a, str>,
}

impl Page<'_> {
    /// Whether the content is wikitext, rather than JSON, Lua or the like.
    pub fn is_wikitext(&self) -> bool {
        match &*self.format {
            "" => matches!(&*self.model, "" | "wikitext"),
            format => format == "text/x-wiki",
        }
    }

    /// Whether the page is in the main namespace and no redirect.
    pub fn is_article(&self) -> bool {
        self.ns == 0 && self.redirect.is_none()
    }
}
