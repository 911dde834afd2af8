//! The first stage: from splits of the sources to blocks of columns.

mod cells;
mod chunk;
mod delimited;
mod dialect;
mod json;
mod numbers;
mod pieces;
mod record;
mod rows;
mod sink;
mod time;

use dumpmill_input::{Chunks, CsvChunks, Lines, Split, lines_before};
use dumpmill_task::{Code, Error, Outcome, Result, Task, map_ordered_large};
use serde::Deserialize;

use self::chunk::{ChunkParser, ParsedChunk, Syntax};
use self::delimited::Columns;
pub use self::dialect::probe;
use self::dialect::{Dialect, SAMPLE_BYTES, open_with_header};
use self::json::Paths;
use self::record::Flaw;
use self::sink::Sink;
use crate::layout::{Format, Layout, Source};

/// A chunk and its columns, while they are in flight.
const CHUNK_BYTES: usize = 3 << 20;

/// A split, and what the planner found out about its file.
#[derive(Deserialize)]
struct Piece {
    #[serde(flatten)]
    split: Split,
    source: usize,
    /// A pipe cannot be probed, and has none.
    dialect: Option<Dialect>,
}

/// Reads the task's splits.
pub fn parse(task: &Task) -> Result<Outcome> {
    let layout: Layout = task.params()?;
    let mut sink = Sink::new(task, &layout)?;
    for piece in task.splits::<Piece>()? {
        parse_split(task, &layout, piece, &mut sink)?;
    }
    sink.finish()?;
    task.finish(())
}

fn parse_split(task: &Task, layout: &Layout, piece: Piece, sink: &mut Sink<'_>) -> Result<()> {
    let (split, source) = (&piece.split, &layout.sources[piece.source]);
    let (dialect, opened) = match (source.format, piece.dialect, &source.names) {
        (Format::Jsonl, ..) => (None, None),
        (_, Some(dialect), _) => (Some(dialect), None),
        (_, None, Some(names)) => (Some(Dialect::stated(source, names)), None),
        (_, None, None) => {
            open_with_header(task, split, source).map(|(dialect, rest)| (Some(dialect), Some(rest)))?
        }
    };
    let quoted = match (&dialect, opened) {
        (Some(dialect), None) if !dialect.is_plain => Some(CsvChunks::open(task, split, dialect.delimiter)?),
        (_, opened) => opened,
    };

    // Lines are numbered within the split. Those before it are only counted when that matters.
    let first_line =
        dialect.as_ref().map_or(source.skip_lines.unwrap_or(0) + 1, |dialect| dialect.first_line);
    let is_near_start = first_line > 1 && split.start <= SAMPLE_BYTES * first_line.div_ceil(100);
    let mut before = is_near_start.then(|| lines_before(task, split)).transpose()?;
    let parser = ChunkParser {
        layout,
        source: piece.source,
        syntax: dialect.map_or_else(
            || Syntax::Json(Paths::new(source)),
            |dialect| Syntax::Delimited(Columns::new(source, dialect)),
        ),
        first_line: before.map_or(1, |before| first_line.saturating_sub(before)),
        survives_flaws: task.skips_errors(),
    };
    let consume = |chunk: ParsedChunk| {
        for (name, count) in [
            ("records", chunk.records),
            ("headerLines", chunk.header_lines),
            ("bad", chunk.flaws.len() as u64),
        ] {
            task.count(&format!("sources.{}.{name}", source.name), count);
        }
        for (line, flaw) in chunk.flaws {
            let before = match before {
                Some(known) => known,
                None => *before.insert(lines_before(task, split)?),
            };
            task.tolerate(bad_line(source, before + line, first_line, flaw).file(split.name()))?;
        }
        sink.add(chunk.batch)
    };
    if let Some(chunks) = quoted {
        return map_ordered_large(task, CHUNK_BYTES, chunks, |chunk| parser.parse_quoted(&chunk), consume);
    }
    let mut next_line = 1;
    let numbered = Chunks::open(task, split, Lines)?.map(|chunk| {
        let (bytes, line) = (chunk?.bytes, next_line);
        next_line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Ok((bytes, line))
    });
    map_ordered_large(
        task,
        CHUNK_BYTES,
        numbered,
        |(bytes, line)| Ok(parser.parse_lines(&bytes, line)),
        consume,
    )
}

fn bad_line(source: &Source, line: u64, first_line: u64, Flaw(flaw): Flaw) -> Error {
    let (reason, remedy) = *flaw;
    let may_be_header = source.names.is_some() && source.skip_lines.is_none() && line == first_line;
    let header = format!(
        "If the line is a header or a title, remove it or set \"skipLines\" for source.{}.",
        source.name
    );
    let sentences = [
        remedy.as_str(),
        if may_be_header { &header } else { "" },
        "Pass --on-error skip to leave bad lines out.",
    ];
    let sentences: Vec<&str> = sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
    Error::new(Code::DamagedInput, reason).at(format_args!("line {line}")).remedy(sentences.join(" "))
}
