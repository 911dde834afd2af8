//! What the start of a CSV file says of the rest: its delimiter, its columns, and where its records begin.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use dumpmill_input::{Codec, CsvChunks, Decoded, Split};
use dumpmill_task::{Code, Error, IoContext, Outcome, Result, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::quoted;
use crate::layout::{Format, Source};

/// Lines above the records lie within this much of a file's start.
pub const SAMPLE_BYTES: u64 = 256 << 10;
const SAMPLE_LINES: usize = 200;

#[derive(Clone, Deserialize, Serialize)]
pub struct Dialect {
    pub delimiter: u8,
    /// The file's columns.
    pub names: Vec<String>,
    /// The first line that may hold a record, from 1.
    pub first_line: u64,
    /// How many empty cells a spreadsheet has added to every line.
    pub padding: usize,
    /// Whether a space follows the delimiter on every line, and so belongs to it.
    pub is_spaced: bool,
    /// Whether each line is known to be one record, with no field in quotes.
    pub is_plain: bool,
}

#[derive(Deserialize)]
struct Params {
    path: PathBuf,
    source: Source,
}

#[derive(Serialize)]
struct Probe {
    codec: Codec,
    splittable: bool,
    dialect: Option<Dialect>,
}

/// Looks at one file of a source, for the planner.
pub fn probe(task: &Task) -> Result<Outcome> {
    let Params { path, source } = task.params()?;
    let dumpmill_input::Probe { codec, splittable } = dumpmill_input::probe(task, &path)?;
    if source.format == Format::Jsonl {
        return task.finish(Probe { codec, splittable, dialect: None });
    }
    let mut sample = Vec::new();
    Decoded::peek(task, &path)?.take(SAMPLE_BYTES).read_to_end(&mut sample).in_file(&path)?;
    let mut dialect = match &source.names {
        Some(names) => of_sample(&source, names, &String::from_utf8_lossy(&sample)).in_file(&path)?,
        None => open_with_header(task, &Split::start_of(&path), &source)?.0,
    };
    let ends_lines_with_returns = sample.contains(&b'\r') && !sample.contains(&b'\n');
    dialect.is_plain = !ends_lines_with_returns
        && (!source.quotes || (codec == Codec::Plain && splittable && !has_quote(task, &path)?));
    task.finish(Probe { codec, splittable: splittable && dialect.is_plain, dialect: Some(dialect) })
}

/// A quoted field may hold a line break, so a file can only be cut blindly if it has no quote at all.
fn has_quote(task: &Task, path: &Path) -> Result<bool> {
    const SPAN_BYTES: u64 = 8 << 20;
    let search = |span: u64| -> Result<bool> {
        task.check()?;
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(span * SPAN_BYTES))?;
        let (mut span, mut buffer) = (file.take(SPAN_BYTES), vec![0; 128 << 10]);
        loop {
            match span.read(&mut buffer)? {
                0 => return Ok(false),
                length if memchr::memchr(b'"', &buffer[..length]).is_some() => return Ok(true),
                _ => {}
            }
        }
    };
    let spans = 0..path.metadata().in_file(path)?.len().div_ceil(SPAN_BYTES);
    spans
        .into_par_iter()
        .map(search)
        .find_any(|found| !matches!(found, Ok(false)))
        .unwrap_or(Ok(false))
        .in_file(path)
}

impl Dialect {
    /// What the config alone says of a file with no header.
    pub fn stated(source: &Source, names: &[String]) -> Self {
        let usual = if source.format == Format::Tsv { '\t' } else { ',' };
        Self {
            delimiter: source.delimiter.unwrap_or(usual) as u8,
            names: names.to_vec(),
            first_line: source.skip_lines.unwrap_or(0) + 1,
            padding: 0,
            is_spaced: false,
            is_plain: !source.quotes,
        }
    }
}

/// A column's place, by its exact name or else in any case.
pub fn place_of(names: &[String], wanted: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase()))
}

/// Finds the header, which is the first row that names the columns in use, and goes on from there.
pub fn open_with_header<'a>(
    task: &'a Task,
    split: &Split,
    source: &Source,
) -> Result<(Dialect, CsvChunks<'a>)> {
    let lacking = |names: &[String]| {
        source.fields.iter().find(|field| !field.is_optional && place_of(names, &field.name).is_none())
    };
    let names_any =
        |names: &[String]| source.fields.iter().any(|field| place_of(names, &field.name).is_some());
    let is_header = |names: &[String]| lacking(names).is_none() && names_any(names);
    let delimiter = source.delimiter.map(|delimiter| delimiter as u8);
    let (mut names, chunks) = CsvChunks::open_with_header(task, split, delimiter, is_header)?;
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let padding = names.drain(named..).count();
    let wrong = |reason: String| Error::new(Code::WrongFormat, reason).file(split.name());
    if let Some(field) =
        lacking(&names).or(source.fields.first()).filter(|_| !names.is_empty() && !is_header(&names))
    {
        let (first, source) = (quoted(&names.join(", ")), &source.name);
        return Err(wrong(format!("no header names the column {}", quoted(&field.name))).remedy(
            format_args!(
                "The first row is {first}. For a file with no header, give source.{source} its \"names\"."
            ),
        ));
    }
    let is_doubled =
        |field: &&crate::layout::Field| names.iter().filter(|name| **name == field.name).count() > 1;
    if let Some(field) = source.fields.iter().find(is_doubled) {
        return Err(
            wrong(format!("the header has two columns named {}", quoted(&field.name))).remedy("Rename one.")
        );
    }
    let (delimiter, first_line) = (chunks.delimiter(), chunks.next_line());
    Ok((Dialect { delimiter, names, first_line, padding, is_spaced: false, is_plain: false }, chunks))
}

fn of_sample(source: &Source, names: &[String], sample: &str) -> Result<Dialect> {
    let mut dialect = Dialect::stated(source, names);
    let line_break = if sample.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(sample.split(line_break).map(|line| line.trim_matches([' ', '\r'])));
    let is_filled = |line: &str| line.contains(|c: char| !matches!(c, ',' | ';' | '\t' | '|' | '"'));
    let lines = lines.filter(|&(number, line)| number >= dialect.first_line && is_filled(line));
    let mut lines: Vec<(u64, &str)> = lines.take(SAMPLE_LINES).collect();
    if sample.len() as u64 >= SAMPLE_BYTES && lines.len() > 1 {
        lines.pop();
    }
    // Excel's own note of the delimiter.
    if let Some(&(number, line)) =
        lines.first().filter(|(_, line)| line.len() == 5 && line.starts_with("sep="))
    {
        (dialect.first_line, dialect.delimiter) = (number + 1, line.as_bytes()[4]);
        lines.remove(0);
    } else if source.delimiter.is_none() && names.len() > 1 {
        let fitting = |delimiter: &u8| {
            lines.iter().filter(|(_, line)| line.split(char::from(*delimiter)).count() >= names.len()).count()
        };
        let usual = dialect.delimiter;
        dialect.delimiter = [b'|', b',', b'\t', b';', usual].into_iter().max_by_key(fitting).unwrap_or(usual);
    }

    let delimiter = char::from(dialect.delimiter);
    let cells = |line| str::split(line, delimiter).map(|cell| cell.trim().trim_matches('"')).collect();
    let rows: Vec<Vec<&str>> = lines.iter().map(|(_, line)| cells(line)).collect();
    let spare =
        |row: &Vec<&str>| row.iter().skip(names.len()).rev().take_while(|cell| cell.is_empty()).count();
    dialect.padding = rows.iter().map(spare).min().unwrap_or(0);
    let after_delimiter =
        lines.iter().filter_map(|(_, line)| line.split_once(delimiter)).map(|(_, rest)| rest);
    dialect.is_spaced =
        lines.len() > 1 && after_delimiter.filter(|rest| !rest.is_empty()).all(|rest| rest.starts_with(' '));
    let (Some((first, later)), Some(&(number, line))) = (rows.split_first(), lines.first()) else {
        return Ok(dialect);
    };
    if first.len() >= names.len()
        && first.iter().zip(names).all(|(cell, name)| cell.eq_ignore_ascii_case(name))
    {
        dialect.first_line = number + 1;
    } else if source.skip_lines.is_none() && is_unlike(first, later) {
        let reason =
            format!("{} looks like a header or a title, and not like the records below it", quoted(line));
        return Err(Error::new(Code::WrongFormat, reason).at(format_args!("line {number}")).remedy(
            format_args!(
                "Remove the line, or set \"skipLines\" for source.{} in the config: to 0, if it is a record.",
                source.name
            ),
        ));
    }
    Ok(dialect)
}

/// Any text makes a key, so a header above columns of hashes would pass for a record.
fn is_unlike(first: &[&str], later: &[Vec<&str>]) -> bool {
    let is_hash =
        |cell: &&str| cell.len() >= 16 && cell.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_word = |cell: &&str| cell.contains(|c: char| c.is_alphabetic() && !c.is_ascii_hexdigit());
    let begins_with_hash = |row: &Vec<&str>| row.first().is_some_and(is_hash);
    // More lines of titles may follow the first.
    let records =
        later.iter().position(begins_with_hash).filter(|&start| start < 5).map(|start| &later[start..]);
    first.first().is_some_and(is_word)
        && !first.iter().any(is_hash)
        && records.is_some_and(|rows| rows.iter().all(begins_with_hash))
}
