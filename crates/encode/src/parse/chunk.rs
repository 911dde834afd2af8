//! Parses one chunk of whole records, on any thread.

use dumpmill_input::CsvChunk;
use dumpmill_task::Result;

use super::delimited::{Columns, Row};
use super::json::Paths;
use super::numbers::Decimal;
use super::record::{Flaw, Record};
use super::rows::{Batch, Builder};
use crate::layout::Layout;

pub enum Syntax<'a> {
    Json(Paths),
    Delimited(Columns<'a>),
}

pub struct ChunkParser<'a> {
    pub layout: &'a Layout,
    pub source: usize,
    pub syntax: Syntax<'a>,
    /// Lines before this one are headers and titles.
    pub first_line: u64,
    pub survives_flaws: bool,
}

pub struct ParsedChunk {
    pub batch: Batch,
    pub records: u64,
    pub header_lines: u64,
    /// Bad records, by line.
    pub flaws: Vec<(u64, Flaw)>,
}

/// A chunk that is being parsed.
struct Progress<'a> {
    builder: Builder<'a>,
    records: u64,
    header_lines: u64,
    flaws: Vec<(u64, Flaw)>,
}

impl Progress<'_> {
    #[inline]
    fn take(&mut self, row: Result<Row, Flaw>, record: &Record<'_>, line: impl FnOnce() -> u64) {
        let added = row.and_then(|row| match row {
            Row::Record => self.builder.add(record).map(|()| self.records += 1),
            Row::Header => {
                self.header_lines += 1;
                Ok(())
            }
            Row::Blank => Ok(()),
        });
        if let Err(flaw) = added {
            self.flaws.push((line(), flaw));
        }
    }

    fn finish(self) -> ParsedChunk {
        let Self { builder, records, header_lines, flaws } = self;
        ParsedChunk { batch: builder.batch, records, header_lines, flaws }
    }
}

fn as_text(bytes: &[u8]) -> Result<&str, Flaw> {
    str::from_utf8(bytes)
        .map_err(|_| Flaw::new("the text is not valid UTF-8", "Save the file again as UTF-8."))
}

impl<'a> ChunkParser<'a> {
    fn begin(&self) -> Progress<'a> {
        let decimal = match (self.layout.sources[self.source].decimal, &self.syntax) {
            (None, Syntax::Delimited(columns)) if columns.dialect.delimiter == b';' => Decimal::Either,
            (stated, _) => Decimal::Known(stated.unwrap_or('.')),
        };
        let builder = Builder::new(self.layout, self.source, decimal, self.survives_flaws);
        Progress { builder, records: 0, header_lines: 0, flaws: Vec::new() }
    }

    fn goes_on(&self, progress: &Progress<'_>) -> bool {
        self.survives_flaws || progress.flaws.is_empty()
    }

    /// Parses a chunk in which each line is one record.
    pub fn parse_lines(&self, bytes: &[u8], first_line: u64) -> ParsedChunk {
        let (mut progress, mut cells) = (self.begin(), Vec::new());
        let mut record = Record::new(&self.layout.sources[self.source]);
        let whole = simdutf8::basic::from_utf8(bytes).ok();
        let unended = (!bytes.is_empty() && !bytes.ends_with(b"\n")).then_some(bytes.len());
        let mut start = 0;
        for (end, line) in memchr::memchr_iter(b'\n', bytes).chain(unended).zip(first_line..) {
            let span = std::mem::replace(&mut start, end + 1)..end;
            let text = whole.map_or_else(|| as_text(&bytes[span.clone()]), |whole| Ok(&whole[span.clone()]));
            // Files that were concatenated keep their byte-order marks.
            let text = text.map(|text| text.trim_end_matches('\r').trim_start_matches('\u{FEFF}'));
            let row = match (text, &self.syntax) {
                _ if line < self.first_line => Ok(Row::Header),
                (Err(flaw), _) => Err(flaw),
                (Ok(text), Syntax::Json(_)) if text.trim_start().is_empty() => Ok(Row::Blank),
                (Ok(text), Syntax::Json(paths)) => paths.read(text, &mut record).map(|()| Row::Record),
                (Ok(text), Syntax::Delimited(columns)) => {
                    columns.cut(text, &mut cells);
                    columns.read(text, &mut cells, &mut record)
                }
            };
            progress.take(row, &record, || line);
            if !self.goes_on(&progress) {
                break;
            }
        }
        progress.finish()
    }

    /// Parses a chunk of CSV whose fields may be in quotes.
    pub fn parse_quoted(&self, chunk: &CsvChunk) -> Result<ParsedChunk> {
        let mut progress = self.begin();
        let Syntax::Delimited(columns) = &self.syntax else { return Ok(progress.finish()) };
        let (mut joined, mut cells) = (Vec::new(), Vec::new());
        let mut spare = Some(Record::new(&self.layout.sources[self.source]));
        let mut is_above_records = chunk.first_line < self.first_line;
        chunk.for_each(|fields| {
            let Some(mut record) = spare.take().filter(|_| self.goes_on(&progress)).map(Record::recycle)
            else {
                return Ok(());
            };
            joined.clear();
            cells.clear();
            for field in fields {
                cells.push((joined.len(), joined.len() + field.len()));
                joined.extend_from_slice(field);
                joined.push(columns.dialect.delimiter);
            }
            is_above_records = is_above_records && chunk.line_of(fields) < self.first_line;
            let row = match is_above_records {
                true => Ok(Row::Header),
                false => as_text(&joined).and_then(|text| columns.read(text, &mut cells, &mut record)),
            };
            progress.take(row, &record, || chunk.line_of(fields));
            spare = Some(record.recycle());
            Ok(())
        })?;
        Ok(progress.finish())
    }
}
