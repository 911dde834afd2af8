//! The Parquet form of a dump, which `dumpmill repack` writes.

use std::borrow::Cow;

use dumpmill_columnar::{Field, Kind, ParquetFile, Rows, Schema, Texts, Writer};
use dumpmill_task::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Header, Page};

const METADATA_KEY: &str = "dumpmill.repack";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Metadata<'a> {
    version: u32,
    #[serde(borrow)]
    header: &'a RawValue,
    /// Of the header's JSON.
    crc32: u32,
}

/// All that a reader may assume of a format that it does not know.
#[derive(Deserialize)]
struct Version {
    version: u32,
}

/// The columns of a repacked dump.
pub fn schema() -> Result<Schema> {
    Schema::new(&[
        Field::new("id", Kind::Int64),
        Field::new("title", Kind::Text),
        Field::new("ns", Kind::Int32),
        Field::nullable("redirect", Kind::Text),
        Field::new("revisions", Kind::Int64),
        Field::new("revision", Kind::Int64),
        Field::new("timestamp", Kind::Text),
        Field::new("model", Kind::Label),
        Field::new("format", Kind::Label),
        Field::new("wikitext", Kind::Text),
        Field::new("crc32", Kind::Int64),
    ])
}

/// Adds a page as a row.
pub fn add_page(rows: &mut Rows, page: &Page<'_>) {
    rows.int64(page.id).text(&page.title).int32(page.ns).optional_text(page.redirect.as_deref());
    rows.int64(page.revisions as i64).int64(page.revision).text(&page.timestamp);
    rows.text(&page.model).text(&page.format).text(&page.text).int64(checksum(page).into());
}

/// Stores the dump's header and the format's version.
pub fn set_header(writer: &mut Writer, header: &Header) -> Result<()> {
    let header = &serde_json::value::to_raw_value(header)?;
    let metadata =
        Metadata { version: FORMAT_VERSION, header, crc32: crc32fast::hash(header.get().as_bytes()) };
    writer.set_metadata(METADATA_KEY, serde_json::to_string(&metadata)?);
    Ok(())
}

pub(crate) fn header(file: &ParquetFile) -> Result<Header> {
    let stored = file.metadata(METADATA_KEY).ok_or_else(|| {
        Error::new(Code::WrongFormat, "this Parquet file is not a repacked dump")
            .remedy("Give a MediaWiki XML dump, or a file that dumpmill repack wrote.")
    })?;
    let damaged =
        || Error::new(Code::DamagedInput, "the dump's header is damaged").remedy("Get the file again.");
    let Version { version } = serde_json::from_str(stored).map_err(|_| damaged())?;
    if version > FORMAT_VERSION {
        let reason = format_args!(
            "repack format {version} is newer than format {FORMAT_VERSION}, which this dumpmill reads"
        );
        return Err(Error::new(Code::NewerFormat, reason).remedy("Upgrade dumpmill."));
    }
    let Metadata { header, crc32, .. } = serde_json::from_str(stored).map_err(|_| damaged())?;
    let is_intact = crc32 == crc32fast::hash(header.get().as_bytes());
    serde_json::from_str(header.get()).ok().filter(|_| is_intact).ok_or_else(damaged)
}

/// Neither Parquet's pages nor their Zstandard frames carry a checksum here, so each row has its own.
fn checksum(page: &Page<'_>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for number in [page.id, page.ns.into(), page.revisions as i64, page.revision] {
        hasher.update(&number.to_le_bytes());
    }
    let redirect = page.redirect.as_deref().unwrap_or("\0");
    for text in [&*page.title, redirect, &page.timestamp, &page.model, &page.format, &page.text] {
        hasher.update(text.as_bytes());
    }
    hasher.finalize()
}

struct Columns {
    integers: Vec<Vec<Option<i64>>>,
    texts: Vec<Texts>,
}

impl Columns {
    fn read(file: &ParquetFile, group: usize) -> Result<Self> {
        let integers = ["id", "ns", "revisions", "revision", "crc32"].map(|name| file.integers(group, name));
        let texts = ["title", "redirect", "timestamp", "model", "format", "wikitext"]
            .map(|name| file.texts(group, name));
        Ok(Self {
            integers: integers.into_iter().collect::<Result<_>>()?,
            texts: texts.into_iter().collect::<Result<_>>()?,
        })
    }

    /// The page in `row`, if it is intact.
    fn page(&self, row: usize) -> Option<Page<'_>> {
        let integer = |column: usize| self.integers[column][row];
        let text =
            |column: usize| simdutf8::basic::from_utf8(self.texts[column].get(row)?).ok().map(Cow::Borrowed);
        let page = Page {
            id: integer(0)?,
            ns: integer(1)? as i32,
            revisions: integer(2)? as u64,
            revision: integer(3)?,
            title: text(0)?,
            redirect: text(1),
            timestamp: text(2)?,
            model: text(3)?,
            format: text(4)?,
            text: text(5)?,
        };
        (integer(4)? == i64::from(checksum(&page))).then_some(page)
    }
}

pub(crate) fn for_each_page(
    file: &ParquetFile,
    group: usize,
    tolerate: impl Fn(Error) -> Result<()>,
    mut visit: impl FnMut(&Page<'_>) -> Result<()>,
) -> Result<()> {
    let columns = match Columns::read(file, group) {
        Ok(columns) => columns,
        Err(fault) if fault.code() == Code::DamagedInput => return tolerate(fault),
        Err(error) => return Err(error),
    };
    (0..file.rows(group)).try_for_each(|row| match columns.page(row) {
        Some(page) => visit(&page),
        None => tolerate(file.damaged(group, format_args!("row {row} does not match its checksum"))),
    })
}
