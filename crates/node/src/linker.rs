//! A datapack's index, for queries that are answered at once.

use std::path::Path;

use dumpmill_linker::Index;
use dumpmill_task::{Code, Error};
use napi::Env;
use napi::bindgen_prelude::BufferSlice;
use napi_derive::napi;

use crate::error::to_js;

/// An open index.
#[napi]
pub struct Linker(Option<Index>);

#[napi]
impl Linker {
    /// Maps the index in `folder`.
    #[napi(constructor, catch_unwind)]
    pub fn new(folder: String) -> napi::Result<Self> {
        Index::open(Path::new(&folder)).map(Some).map(Self).map_err(to_js)
    }

    /// How many aliases it knows.
    #[napi(getter, catch_unwind)]
    pub fn aliases(&self) -> napi::Result<f64> {
        Ok(self.index()?.aliases().map_err(to_js)? as f64)
    }

    /// The answers, as text.
    #[napi(catch_unwind)]
    pub fn answer(&self, queries: Vec<String>, request: String) -> napi::Result<String> {
        String::from_utf8(self.bytes(&queries, &request)?).map_err(|error| to_js(Error::internal(error)))
    }

    /// The answers, as UTF-8.
    #[napi(catch_unwind)]
    pub fn answer_as_bytes<'env>(
        &self,
        env: &'env Env,
        queries: Vec<String>,
        request: String,
    ) -> napi::Result<BufferSlice<'env>> {
        // A copy is the collector's own, so it knows when to collect.
        BufferSlice::copy_from(env, self.bytes(&queries, &request)?)
    }

    /// Unmaps the index without waiting for the collector.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }

    fn bytes(&self, queries: &[String], request: &str) -> napi::Result<Vec<u8>> {
        self.index()?.answer(queries, &serde_json::from_str(request).map_err(to_js)?).map_err(to_js)
    }

    fn index(&self) -> napi::Result<&Index> {
        self.0.as_ref().ok_or_else(|| to_js(Error::new(Code::Usage, "the datapack is closed")))
    }
}
