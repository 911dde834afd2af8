//! The config, as `ts/jobs/encode/layout.ts` resolves it: checked, in order, and with numbers for names.

use std::path::PathBuf;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Layout {
    pub sources: Vec<Source>,
    pub dictionaries: Vec<DictionarySpec>,
    pub tables: Vec<Table>,
    pub shards: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub name: String,
    pub format: Format,
    pub delimiter: Option<char>,
    /// The names of a file's fields, unless its header gives them.
    pub names: Option<Vec<String>>,
    pub skip_lines: Option<u64>,
    pub quotes: bool,
    /// Whether the last field runs to the end of the line.
    pub rest: bool,
    pub trim: Trim,
    pub decimal: Option<char>,
    /// The fields that columns use.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Jsonl,
    Csv,
    Tsv,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Trim {
    Both,
    End,
    None,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    /// In JSON, the keys that lead to the value. No key stands for each element of an array.
    pub path: Vec<Option<String>>,
    /// The source's array that the path goes through.
    pub array: Option<usize>,
    /// Whether no column needs a number's own spelling.
    pub is_numeric: bool,
    /// Whether a file may lack it.
    pub is_optional: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DictionarySpec {
    pub name: String,
    pub order: Order,
    pub min_count: u64,
    pub reserve_zero: bool,
    /// The table of the pairs that make its groups.
    pub pairs: Option<usize>,
    /// An earlier run's dictionary.
    pub saved: Option<PathBuf>,
    pub frozen: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    FirstSeen,
    Sorted,
    Frequency,
}

/// Rows that come from a source or, without one, from a dictionary's entries.
#[derive(Deserialize)]
pub struct Table {
    pub name: String,
    pub source: Option<usize>,
    /// The source's array that gives a row for each element.
    pub array: Option<usize>,
    pub dictionary: Option<usize>,
    pub columns: Vec<Column>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub value: Meaning,
    /// Which of the source's fields it reads.
    pub field: Option<usize>,
    pub url: Option<UrlPart>,
    pub parameter: Option<String>,
    pub pick: Vec<Pick>,
    pub split: Option<String>,
    pub skip_pieces: usize,
    pub keep_empty: bool,
    pub default: Option<String>,
    pub drop_missing: bool,
}

impl Column {
    /// Whether one field gives it any number of rows.
    pub fn is_list(&self) -> bool {
        use UrlPart::{ParameterNames, ParameterValues, Segments};
        self.split.is_some() || matches!(self.url, Some(Segments | ParameterNames | ParameterValues))
    }
}

/// How a column is stored.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bool,
    Int32,
    Int64,
    Float32,
    Float64,
    String,
}

impl Kind {
    /// The bytes of one value. A string has its length before it instead.
    pub fn width(self) -> Option<usize> {
        match self {
            Self::Bool => Some(1),
            Self::Int32 | Self::Float32 => Some(4),
            Self::Int64 | Self::Float64 => Some(8),
            Self::String => None,
        }
    }

    /// Appends a whole number that is known to fit.
    #[inline]
    pub fn push_integer(self, bytes: &mut Vec<u8>, value: i64) {
        match self {
            Self::Bool => bytes.push(value as u8),
            Self::Int32 => bytes.extend_from_slice(&(value as i32).to_le_bytes()),
            _ => bytes.extend_from_slice(&value.to_le_bytes()),
        }
    }
}

/// What a column's values stand for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Meaning {
    Plain,
    /// Ids in the dictionary of this number.
    Token(usize),
    Timestamp(Clock),
    /// The row's place among its record's pieces or elements.
    Position,
    Entry(EntryPart),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryPart {
    Id,
    Key,
    Count,
    Group,
    Paired,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    /// What a number may count, coarsest first. With none stated it may be any.
    pub units: Vec<Unit>,
    pub to: Unit,
    pub date_format: Option<String>,
    pub utc_offset_seconds: i32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    S,
    Ms,
    Us,
    Ns,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum UrlPart {
    Scheme,
    Host,
    Port,
    Path,
    Segments,
    Query,
    ParameterNames,
    ParameterValues,
    Fragment,
}

/// One piece of a text that is cut at every `at`.
#[derive(Deserialize)]
pub struct Pick {
    pub at: String,
    pub piece: usize,
}
