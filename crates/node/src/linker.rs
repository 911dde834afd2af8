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

    /// The numbers and the texts of the answers.
    #[napi(catch_unwind)]
    pub fn columns<'env>(
        &self,
        env: &'env Env,
        queries: Vec<String>,
        request: String,
    ) -> napi::Result<(BufferSlice<'env>, String)> {
        let request = serde_json::from_str(&request).map_err(to_js)?;
        let columns = self.index()?.columns(&queries, &request).map_err(to_js)?;
        let numbers: Vec<u8> = columns.numbers.into_iter().flat_map(f64::to_le_bytes).collect();
        Ok((BufferSlice::copy_from(env, numbers)?, columns.texts))
    }

    /// The answers as lines of UTF-8.
    #[napi(catch_unwind)]
    pub fn lines<'env>(
        &self,
        env: &'env Env,
        queries: Vec<String>,
        request: String,
    ) -> napi::Result<BufferSlice<'env>> {
        let request = serde_json::from_str(&request).map_err(to_js)?;
        let mut lines = Vec::with_capacity(queries.len().min(1 << 12) << 10);
        self.index()?.write_lines(&queries, &request, &mut lines).map_err(to_js)?;
        // A copy is the collector's own, so it knows when to collect.
        BufferSlice::copy_from(env, lines)
    }

    /// Unmaps the index without waiting for the collector.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }

    fn index(&self) -> napi::Result<&Index> {
        self.0.as_ref().ok_or_else(|| to_js(Error::new(Code::Usage, "the datapack is closed")))
    }
}
