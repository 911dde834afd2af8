//! An open HDT file, for look-ups that are too small to be worth a task.

use std::path::Path;
use std::sync::{Arc, Weak};

use dumpmill_hdt::{Hdt, Matches, find, next_terms};
use dumpmill_task::{Code, Error};
use napi_derive::napi;

use crate::error::to_js;

fn closed() -> napi::Error {
    to_js(Error::new(Code::Usage, "the HDT file is closed"))
}

/// A mapped file, with its index if it has one.
#[napi]
pub struct HdtReader(Option<Arc<Hdt>>);

#[napi]
impl HdtReader {
    /// Opens a file.
    #[napi(constructor, catch_unwind)]
    pub fn new(path: String) -> napi::Result<Self> {
        let mut hdt = Hdt::open(Path::new(&path)).map_err(to_js)?;
        hdt.open_index().map_err(to_js)?;
        Ok(Self(Some(Arc::new(hdt))))
    }

    /// What the file holds, as JSON.
    #[napi(catch_unwind)]
    pub fn info(&self) -> napi::Result<String> {
        serde_json::to_string(&self.0.as_ref().ok_or_else(closed)?.info()).map_err(to_js)
    }

    /// Begins a search by stored terms.
    #[napi(catch_unwind)]
    pub fn search(
        &self,
        subject: Option<String>,
        predicate: Option<String>,
        object: Option<String>,
    ) -> napi::Result<HdtCursor> {
        let hdt = self.0.as_ref().ok_or_else(closed)?;
        let matches = find(hdt, &[subject, predicate, object]).map_err(to_js)?;
        Ok(HdtCursor { hdt: Arc::downgrade(hdt), matches })
    }

    /// Unmaps the file.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }
}

/// A search under way. It does not keep its file open.
#[napi]
pub struct HdtCursor {
    hdt: Weak<Hdt>,
    matches: Matches,
}

#[napi]
impl HdtCursor {
    /// Passes over up to `count` triples, and says how many there were.
    #[napi(catch_unwind)]
    pub fn skip(&mut self, count: f64) -> napi::Result<f64> {
        Ok(self.matches.skip(&*self.hdt.upgrade().ok_or_else(closed)?, count as u64) as f64)
    }

    /// The stored terms of up to `most` more triples, each followed by a NUL.
    #[napi(catch_unwind)]
    pub fn take(&mut self, most: u32) -> napi::Result<String> {
        next_terms(&*self.hdt.upgrade().ok_or_else(closed)?, &mut self.matches, most as usize).map_err(to_js)
    }
}

/// The stored form of a term in N-Triples syntax.
#[napi(catch_unwind)]
pub fn parse_rdf_term(text: String) -> napi::Result<String> {
    dumpmill_hdt::parse_term(&text).map_err(|reason| {
        let error =
            Error::new(Code::Usage, format_args!("{text} is not a term in N-Triples syntax ({reason})"));
        to_js(
            error.remedy(
                r#"Write <http://example.org/a>, _:b1, "text", "text"@en or "1"^^<...>, or ? for any."#,
            ),
        )
    })
}
