//! CSV, whose quoted fields may hold line breaks. Only a reader that has seen every quote can tell where a
//! record ends, so one reader frames the whole file, and workers parse its chunks.

use std::path::PathBuf;

use ::csv::{ByteRecord, Reader, ReaderBuilder};
use dumpmill_task::{Code, Error, Result, Task};
use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use crate::decoded::Step;
use crate::{Decoded, MAX_RECORD_BYTES, Split};

/// In rising order of preference.
const DELIMITERS: [u8; 4] = *b"|;\t,";
/// How many rows of titles and notes may stand above a header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

/// A run of whole CSV records.
pub struct CsvChunk {
    /// The records.
    pub bytes: Vec<u8>,
    /// The line of the file on which they begin, from 1.
    pub first_line: u64,
    delimiter: u8,
}

impl CsvChunk {
    /// Visits each record. Blank lines and rows of empty cells are not records.
    pub fn for_each(&self, mut visit: impl FnMut(&ByteRecord) -> Result<()>) -> Result<()> {
        let mut reader = parser(&self.bytes, self.delimiter);
        let mut record = ByteRecord::new();
        while reader.read_byte_record(&mut record).map_err(Error::internal)? {
            if !record.as_slice().is_empty() {
                visit(&record)?;
            }
        }
        Ok(())
    }

    /// The line on which one of the chunk's records begins. It counts them, so it is for error messages.
    pub fn line_of(&self, record: &ByteRecord) -> u64 {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank = self.bytes[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        self.first_line + count_lines(&self.bytes[..start + blank])
    }
}

/// The records of a whole CSV file, in chunks of about half a megabyte.
pub struct CsvChunks<'a> {
    task: &'a Task,
    name: PathBuf,
    decoded: Decoded<'a>,
    delimiter: u8,
    /// Begins at a record.
    buffer: Vec<u8>,
    line: u64,
    /// How far the buffer has been searched for quotes.
    searched: usize,
    /// The quote that is open there.
    open_quote: Option<usize>,
    /// The end of the last whole record before there.
    cut: usize,
    at_end: bool,
}

impl<'a> CsvChunks<'a> {
    /// Opens a file with no header. `split` must be all of it.
    pub fn open(task: &'a Task, split: &Split, delimiter: u8) -> Result<Self> {
        Ok(Self {
            task,
            name: split.name().to_owned(),
            decoded: Decoded::open(task, split)?,
            delimiter,
            buffer: Vec::new(),
            line: 1,
            searched: 0,
            open_quote: None,
            cut: 0,
            at_end: false,
        })
    }

    /// Opens a file, and takes its header: the first row whose trimmed names satisfy `is_header`, or else
    /// its first row. With no `delimiter`, the one that gives that row the most columns is used.
    pub fn open_with_header(
        task: &'a Task,
        split: &Split,
        delimiter: Option<u8>,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<(Vec<String>, Self)> {
        let mut chunks = Self::open(task, split, b',')?;
        while !chunks.at_end && chunks.buffer.len() < 256 << 10 {
            chunks.fill()?;
        }
        let delimiters = delimiter.as_ref().map_or(&DELIMITERS[..], std::slice::from_ref);
        let rows = delimiters.iter().flat_map(|&delimiter| first_rows(&chunks.buffer, delimiter));
        let best = rows.max_by_key(|row| (is_header(&row.names), -(row.number as i64), row.names.len()));
        let Some(Row { names, delimiter, end, .. }) = best else { return Ok((Vec::new(), chunks)) };
        chunks.delimiter = delimiter;
        chunks.cut_off(end);
        Ok((names, chunks))
    }

    /// The byte between fields.
    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// The first line that the next record may begin on, from 1.
    pub fn next_line(&self) -> u64 {
        self.line + u64::from(self.buffer.starts_with(b"\n"))
    }

    fn fill(&mut self) -> Result<()> {
        // After a gap there is no telling what is quoted, so the parser's own checks must catch the rest.
        self.at_end = matches!(self.decoded.read_into(&mut self.buffer)?, Step::End);
        Ok(())
    }

    /// Moves `cut` on as far as the buffer allows. It gives the offset of a quote that is wrongly closed.
    fn search(&mut self) -> Option<usize> {
        let (bytes, delimiter) = (&self.buffer[..], self.delimiter);
        let ends_field = |byte: u8| byte == delimiter || matches!(byte, b'\r' | b'\n');
        loop {
            let from = self.searched;
            let quote = memchr(b'"', &bytes[from..]).map(|offset| from + offset);
            self.searched = quote.unwrap_or(bytes.len());
            let Some(open) = self.open_quote else {
                let line_break = memrchr2(b'\n', b'\r', &bytes[from..self.searched]);
                self.cut = line_break.map_or(self.cut, |offset| from + offset + 1);
                let quote = quote?;
                self.open_quote = (quote == 0 || ends_field(bytes[quote - 1])).then_some(quote);
                self.searched += 1;
                continue;
            };
            let Some(quote) = quote else { return self.at_end.then_some(open) };
            match bytes.get(quote + 1) {
                None if !self.at_end => return None,
                Some(b'"') => self.searched += 2,
                // A stray quote that has swallowed other records, and run into a quote of theirs.
                Some(&next) if !ends_field(next) && memchr(b'\n', &bytes[open..quote]).is_some() => {
                    return Some(open);
                }
                _ => (self.open_quote, self.searched) = (None, quote + 1),
            }
        }
    }

    fn step(&mut self) -> Result<Option<CsvChunk>> {
        loop {
            let stray_quote = self.search();
            if self.at_end && stray_quote.is_none() {
                self.cut = self.buffer.len();
            }
            if self.cut > 0 {
                return Ok(Some(self.cut_off(self.cut)));
            } else if let Some(quote) = stray_quote {
                self.skip_line_of(quote)?;
            } else if self.at_end {
                return Ok(None);
            } else if self.buffer.len() > MAX_RECORD_BYTES {
                let reason = format!("a record is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
                let fault = Error::new(Code::RecordTooLarge, reason).file(&self.name);
                return Err(fault
                    .at(format!("line {}", self.line))
                    .remedy("Look for an unclosed quote there."));
            } else {
                self.fill()?;
            }
        }
    }

    fn skip_line_of(&mut self, quote: usize) -> Result<()> {
        let fault =
            Error::new(Code::DamagedInput, "a field opens with a quote that is never properly closed")
                .file(&self.name)
                .at(format_args!("line {}", self.line + count_lines(&self.buffer[..quote])))
                .remedy("Put the field in quotes and double those inside it, or pass --on-error skip.");
        self.task.tolerate(fault)?;
        let line_break = memchr2(b'\n', b'\r', &self.buffer[quote..]);
        self.cut_off(line_break.map_or(self.buffer.len(), |offset| quote + offset + 1));
        Ok(())
    }

    fn cut_off(&mut self, length: usize) -> CsvChunk {
        let rest = self.buffer.split_off(length);
        let bytes = std::mem::replace(&mut self.buffer, rest);
        let first_line = self.line;
        // The carriage return of a line break that is cut in two must not count as one of its own.
        let is_halved = bytes.ends_with(b"\r") && self.buffer.starts_with(b"\n");
        self.line += count_lines(&bytes[..length - usize::from(is_halved)]);
        (self.searched, self.open_quote, self.cut) = (0, None, 0);
        CsvChunk { bytes, first_line, delimiter: self.delimiter }
    }
}

impl Iterator for CsvChunks<'_> {
    type Item = Result<CsvChunk>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.step();
        if step.is_err() {
            self.cut_off(self.buffer.len());
            self.at_end = true;
        }
        step.transpose()
    }
}

/// A row that may be the header.
struct Row {
    number: usize,
    names: Vec<String>,
    delimiter: u8,
    end: usize,
}

fn first_rows(bytes: &[u8], delimiter: u8) -> Vec<Row> {
    let mut reader = parser(bytes, delimiter);
    let mut record = ByteRecord::new();
    let mut rows = Vec::new();
    while rows.len() <= MAX_ROWS_ABOVE_HEADER && reader.read_byte_record(&mut record).is_ok_and(|read| read) {
        let names = record.iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect();
        rows.push(Row { number: rows.len(), names, delimiter, end: reader.position().byte() as usize });
    }
    rows
}

fn parser(bytes: &[u8], delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes)
}

fn count_lines(bytes: &[u8]) -> u64 {
    match memchr_iter(b'\n', bytes).count() {
        0 => memchr_iter(b'\r', bytes).count() as u64,
        lines => lines as u64,
    }
}
