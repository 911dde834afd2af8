use std::sync::{Mutex, MutexGuard, PoisonError};

use dumpmill_mediawiki::Page;
use dumpmill_site::Site;
use dumpmill_task::Result;
use dumpmill_wikitext::{Document, Options};
use serde_json::Value;

/// Something made from a dump's pages.
pub trait Product: Sync {
    /// Turns on what the product needs from the parser.
    fn configure(&self, _options: &mut Options) {}

    /// Whether [`Batch::add`] needs this page parsed.
    fn wants_text(&self, _page: &Page<'_>, _site: &Site) -> bool {
        false
    }

    /// Whether the product needs the default text, even where another asks for verbatim text or Markdown.
    fn wants_default_text(&self) -> bool {
        false
    }

    /// An empty batch for pages of `site`.
    fn batch<'a>(&'a self, site: &'a Site) -> Box<dyn Batch + 'a>;

    /// Whether the product needs no more pages.
    fn is_full(&self) -> bool {
        false
    }

    /// Closes the product's files, and says what later stages need to know.
    fn finish(self: Box<Self>) -> Result<Value>;
}

/// A product's work on a run of pages, about a megabyte of XML.
pub trait Batch: Send {
    /// Takes a page, on the pool. Every page comes here. It has a `document` if any product wanted its
    /// text and it is wikitext.
    fn add(&mut self, page: &Page<'_>, document: Option<&Document>) -> Result<()>;

    /// Follows the last page, still on the pool: the place for sorting and compressing.
    fn seal(&mut self) -> Result<()> {
        Ok(())
    }

    /// Hands the batch to its product. Batches come here one at a time and in order, so it must be quick.
    fn commit(self: Box<Self>) -> Result<()>;
}

/// The part of a product that batches change as they commit. They never contend for it.
#[derive(Default)]
pub struct Serial<T>(Mutex<T>);

impl<T> Serial<T> {
    /// Wraps the state.
    pub fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    /// The state, to change.
    pub fn get(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state, once all batches are in.
    pub fn into_inner(self) -> T {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
