//! One input, whatever its syntax.

use std::io::Read;

use dumpmill_input::{Chunks, Decoded, Lines, Split, lines_before};
use dumpmill_task::{Code, Error, IoContext, Result, Task, map_ordered};
use oxiri::Iri;
use serde::Deserialize;

use crate::batch::Encoder;
use crate::blank::{Anonymous, Labels};
use crate::syntax::is_directive;
use crate::{Batch, Syntax, lines, turtle, xml};

/// How much of a document is read, and how much of its triples is gathered, at a time.
pub(crate) const PIECE_BYTES: usize = 512 << 10;

/// A split of an RDF file. Only the line syntaxes have more than one.
#[derive(Deserialize)]
pub struct Source {
    /// What to read.
    #[serde(flatten)]
    pub split: Split,
    /// Nothing for a pipe whose content has to tell.
    syntax: Option<Syntax>,
    /// The file's number among the inputs, from 1.
    number: usize,
    /// The file's own address.
    url: Option<String>,
}

/// How far a blank node's label reaches.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlankNodes {
    /// Through all inputs.
    Shared,
    /// Through its own file.
    PerFile,
}

/// How all inputs are read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub(crate) strict: bool,
    base: Option<String>,
    /// By default, labels are shared in the line syntaxes alone.
    blank_nodes: Option<BlankNodes>,
    /// Whether some input may have names generated for its blank nodes.
    has_generated_labels: bool,
}

/// Input that cannot be parsed or stored.
pub struct Reject {
    /// The line in its split, from 1.
    pub line: u64,
    /// What is wrong.
    pub reason: String,
    /// The line.
    pub text: Vec<u8>,
}

/// What the reader of a syntax is given.
pub(crate) struct Context<'a> {
    pub task: &'a Task,
    pub syntax: Syntax,
    pub strict: bool,
    pub base: Option<Iri<String>>,
    pub labels: Labels,
    has_file_base: bool,
}

impl Context<'_> {
    pub fn document_encoder(&self) -> Encoder<'static> {
        let mut encoder = Encoder::new(self.labels);
        (encoder.anonymous, encoder.has_file_base) = (Some(Anonymous::default()), self.has_file_base);
        encoder
    }

    pub fn check_memory(&self, anonymous: &Anonymous) -> Result<()> {
        self.task.require_memory(2 * anonymous.heap_size(), "the blank nodes without a label")
    }
}

/// The text of a document, in pieces that may end anywhere.
pub(crate) type Pieces<'a> = Box<dyn Iterator<Item = Result<Vec<u8>>> + 'a>;

/// What a stretch of input gave.
#[derive(Default)]
pub(crate) struct Parsed {
    pub batch: Batch,
    /// In a line syntax, these count their lines from the stretch's start.
    pub rejects: Vec<Reject>,
    pub lines: u64,
}

/// Parses a split. `take` gets its triples on the pool, in any order. Under `--on-error skip`, `keep` gets the
/// rejects in order. The result is the number of lines, in a line syntax.
pub fn read(
    task: &Task,
    source: &Source,
    options: &Options,
    take: impl Fn(&Batch) -> Result<()> + Sync,
    mut keep: impl FnMut(Reject) -> Result<()>,
) -> Result<u64> {
    let (syntax, pieces) = open(task, source)?;
    let context = context(task, source, options, syntax)?;
    let hand_over = |mut parsed: Parsed| {
        let batch = std::mem::take(&mut parsed.batch);
        batch.count_in(task);
        take(&batch).map(|()| parsed)
    };
    let mut lines = 0;
    let settle = |parsed: Parsed| {
        for reject in parsed.rejects {
            let reject = Reject { line: lines + reject.line, ..reject };
            if !task.skips_errors() {
                return Err(refusal(&context, &reject, lines_before(task, &source.split)?));
            }
            keep(reject)?;
        }
        lines += parsed.lines;
        Ok(())
    };
    match syntax {
        Syntax::NTriples | Syntax::NQuads => {
            map_ordered(task, pieces, |piece| hand_over(lines::parse(&context, &piece)), settle)
        }
        Syntax::RdfXml => map_ordered(task, xml::parse(&context, pieces)?, hand_over, settle),
        _ => map_ordered(task, turtle::parse(&context, pieces)?, hand_over, settle),
    }
    .in_file(source.split.name())?;
    Ok(lines)
}

fn open<'a>(task: &'a Task, source: &Source) -> Result<(Syntax, Pieces<'a>)> {
    if let Some(syntax) = source.syntax.filter(|syntax| !syntax.is_lines()) {
        let mut decoded = Decoded::open(task, &source.split)?;
        let pieces = std::iter::from_fn(move || {
            let mut piece = Vec::with_capacity(PIECE_BYTES);
            let length = decoded.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece);
            length.map(|length| (length > 0).then_some(piece)).map_err(Error::from).transpose()
        });
        return Ok((syntax, Box::new(pieces)));
    }
    let mut chunks = Chunks::open(task, &source.split, Lines)?.map(|chunk| Ok(chunk?.bytes));
    let first = chunks.next().transpose()?.unwrap_or_default();
    let syntax = source.syntax.map_or_else(|| Syntax::of_content(&first), Ok).in_file(source.split.name())?;
    Ok((syntax, Box::new(std::iter::once(Ok(first)).chain(chunks))))
}

fn context<'a>(task: &'a Task, source: &Source, options: &Options, syntax: Syntax) -> Result<Context<'a>> {
    let is_document = !syntax.is_lines();
    let stated = options.base.as_ref().map(|base| {
        Iri::parse(base.clone())
            .map_err(|error| Error::new(Code::Usage, format_args!("--base is not an absolute IRI ({error})")))
    });
    let stated = stated.transpose()?;
    let own = source.url.clone().filter(|_| is_document && stated.is_none()).map(Iri::parse_unchecked);
    let scoped = options.blank_nodes.map_or(is_document, |scope| scope == BlankNodes::PerFile);
    let labels =
        Labels { input: source.number, scoped, reserved: is_document || options.has_generated_labels };
    Ok(Context {
        task,
        syntax,
        strict: options.strict,
        has_file_base: own.is_some(),
        base: stated.or(own),
        labels,
    })
}

fn refusal(context: &Context, reject: &Reject, lines_before: u64) -> Error {
    let skip = "pass --on-error skip to go on and have such lines listed in a rejects file";
    let is_quad =
        || matches!(oxttl::NQuadsParser::new().lenient().for_slice(&reject.text).last(), Some(Ok(_)));
    let remedy = match context.syntax {
        _ if std::str::from_utf8(&reject.text).is_err() => "Save the file again as UTF-8",
        _ if !reject.reason.starts_with("not valid") => "Correct the statement",
        syntax if syntax.is_lines() && is_directive(&reject.text) => {
            "If this is Turtle, pass --rdf-type turtle"
        }
        Syntax::NTriples if !context.strict && is_quad() => "If this is N-Quads, pass --rdf-type nquads",
        _ if context.strict => "Correct it, try without --strict",
        _ => "Correct it, name another syntax with --rdf-type",
    };
    Error::new(Code::DamagedInput, &reject.reason)
        .at(format_args!("line {}", lines_before + reject.line))
        .remedy(format_args!("{remedy}, or {skip}."))
}

/// A parser's complaint as a reason of one short line.
pub(crate) fn invalid(syntax: Syntax, complaint: &str) -> String {
    let short: String = complaint.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect();
    // The parser of a line takes it for a file.
    let short = if syntax.is_lines() { short.replace("end of file", "end of line") } else { short };
    format!("not valid {} ({short})", syntax.name())
}
