//! What passes between the stages.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use dumpmill_task::{Committed, IoContext, Output, Result, Task};
use serde::{Deserialize, Serialize};

pub const PARSE_STAGE: &str = "parse";
pub const MERGE_STAGE: &str = "merge";
pub const NUMBER_STAGE: &str = "number";
/// Each task puts all that it hands on in one file, and says where each part is.
pub const DATA_FILE: &str = "data";
pub const INDEX_FILE: &str = "index.json";

/// A stretch of a task's data file.
pub type Span = Range<u64>;

/// What a parse task wrote.
#[derive(Default, Deserialize, Serialize)]
pub struct Parsed {
    /// For each table.
    pub blocks: Vec<Vec<Block>>,
    /// For each column of each table.
    pub texts: Vec<Vec<TextSize>>,
    /// For each segment, the keys of each dictionary.
    pub segments: Vec<Vec<Keys>>,
}

/// Rows of one table. Its tokens are 32-bit ids that hold for one segment.
#[derive(Deserialize, Serialize)]
pub struct Block {
    pub segment: usize,
    pub rows: usize,
    pub columns: Vec<Span>,
}

/// The keys that one segment has for one dictionary.
#[derive(Deserialize, Serialize)]
pub struct Keys {
    /// Each shard's keys, each with its count and its id in the segment.
    pub shards: Vec<Span>,
    /// How many keys each shard has.
    pub sizes: Vec<usize>,
    /// Those ids again, shard after shard.
    pub ids: Span,
}

/// What a merge task wrote for one dictionary.
#[derive(Deserialize, Serialize)]
pub struct Shard {
    /// For each key of each segment, its number among the shard's distinct keys.
    pub members: Span,
    /// Each distinct key with its count, where it was first seen, and its saved id.
    pub keys: Span,
    pub size: usize,
}

/// How much room a column of strings takes.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct TextSize {
    pub total: u64,
    pub widest: usize,
}

impl TextSize {
    pub fn add(&mut self, text: &[u8]) {
        self.total += text.len() as u64;
        // Readers of HDF5 take a space that ends a full-width string for padding.
        self.widest = self.widest.max(text.len() + usize::from(text.ends_with(b" ")));
    }

    pub fn join(self, other: Self) -> Self {
        Self { total: self.total + other.total, widest: self.widest.max(other.widest) }
    }
}

/// The indexes of all parse tasks, in input order.
pub fn read_parsed(task: &Task) -> Result<Vec<(Committed, Parsed)>> {
    let read = |done: Committed| {
        let path = done.path(INDEX_FILE);
        Ok((done, serde_json::from_slice(&fs::read(&path).in_file(&path)?)?))
    };
    task.all_earlier(PARSE_STAGE).into_iter().map(read).collect()
}

pub fn append(output: &mut Output, bytes: &[u8]) -> Result<Span> {
    let start = output.position();
    output.write_all(bytes)?;
    Ok(start..output.position())
}

/// Appends a span of a file to `into`.
pub fn read_span(path: &Path, span: &Span, into: &mut Vec<u8>) -> Result<()> {
    if span.is_empty() {
        return Ok(());
    }
    let mut file = File::open(path).in_file(path)?;
    file.seek(SeekFrom::Start(span.start)).in_file(path)?;
    let length = span.end - span.start;
    into.reserve(length as usize);
    if (file.take(length).read_to_end(into).in_file(path)? as u64) < length {
        return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof)).in_file(path);
    }
    Ok(())
}

/// The 32-bit numbers in `bytes`.
pub fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word))
}
