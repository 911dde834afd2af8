//! Encoded tables for the HDF5 writer, and saved dictionaries for look-ups.

use std::path::Path;
use std::sync::Arc;

use dumpmill_encode::{Dictionary, TableReader};
use dumpmill_task::{Code, Error, Task};
use napi::bindgen_prelude::Uint8ArraySlice;
use napi_derive::napi;

use crate::error::to_js;

fn closed() -> napi::Error {
    to_js(Error::new(Code::Usage, "it has been closed"))
}

/// One finished table. Its calls block, and belong in a worker thread.
#[napi]
pub struct EncodedTable(Option<TableReader>);

#[napi]
impl EncodedTable {
    /// Opens a table for the task that `spec` describes.
    #[napi(constructor, catch_unwind)]
    pub fn new(spec: String, table: u32) -> napi::Result<Self> {
        let task = Task::new(serde_json::from_str(&spec).map_err(to_js)?, Arc::default());
        Ok(Self(Some(TableReader::open(&task, table as usize).map_err(to_js)?)))
    }

    /// How many rows there are.
    #[napi(getter)]
    pub fn rows(&self) -> f64 {
        self.0.as_ref().map_or(0, TableReader::rows) as f64
    }

    /// The bytes of one of a column's values, with its padding.
    #[napi(catch_unwind)]
    pub fn width(&self, column: u32) -> napi::Result<f64> {
        Ok(self.0.as_ref().ok_or_else(closed)?.width(column as usize) as f64)
    }

    /// The bytes of all of a column's values, without padding.
    #[napi(catch_unwind)]
    pub fn unpadded_bytes(&self, column: u32) -> napi::Result<f64> {
        Ok(self.0.as_ref().ok_or_else(closed)?.unpadded_bytes(column as usize) as f64)
    }

    /// Fills `into` with a column's next values.
    #[napi(catch_unwind)]
    pub fn fill(&mut self, column: u32, mut into: Uint8ArraySlice<'_>) -> napi::Result<()> {
        // SAFETY: no JavaScript runs on this thread meanwhile, and the buffer is shared with no other.
        let into = unsafe { into.as_mut() };
        self.0.as_mut().ok_or_else(closed)?.fill(column as usize, into).map_err(to_js)
    }

    /// Frees the table without waiting for the collector.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }
}

/// What a dictionary knows of one id.
#[napi(object)]
pub struct EncodedEntry {
    /// The key.
    pub key: String,
    /// How many cells hold it.
    pub count: f64,
    /// The least id of its group.
    pub group: Option<u32>,
}

/// A saved dictionary.
#[napi]
pub struct EncodedDictionary(Option<Dictionary>);

#[napi]
impl EncodedDictionary {
    /// Maps the file.
    #[napi(constructor, catch_unwind)]
    pub fn new(path: String) -> napi::Result<Self> {
        Ok(Self(Some(Dictionary::open(Path::new(&path)).map_err(to_js)?)))
    }

    /// How many keys there are.
    #[napi(getter)]
    pub fn size(&self) -> u32 {
        self.0.as_ref().map_or(0, Dictionary::len) as u32
    }

    /// A key's id.
    #[napi(catch_unwind)]
    pub fn id_of(&self, key: String) -> napi::Result<Option<u32>> {
        self.0.as_ref().ok_or_else(closed)?.id_of(key.as_bytes()).map_err(to_js)
    }

    /// An id's entry.
    #[napi(catch_unwind)]
    pub fn entry(&self, id: u32) -> napi::Result<Option<EncodedEntry>> {
        let entry = self.0.as_ref().ok_or_else(closed)?.entry(id as usize).map_err(to_js)?;
        Ok(entry.map(|entry| EncodedEntry { key: entry.key, count: entry.count as f64, group: entry.group }))
    }

    /// Unmaps the file.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }
}
