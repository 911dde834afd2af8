//! Turtle, TriG and N3.

use dumpmill_input::MAX_RECORD_BYTES;
use dumpmill_task::{Code, Error, Result};
use oxrdf::{GraphName, NamedOrBlankNode, Quad, Term};
use oxttl::n3::{LowLevelN3Parser, N3Quad, N3Term};
use oxttl::trig::LowLevelTriGParser;
use oxttl::turtle::LowLevelTurtleParser;
use oxttl::{N3Parser, TriGParser, TurtleParser, TurtleSyntaxError};

use crate::batch::Encoder;
use crate::source::{Context, Parsed, Pieces, invalid};
use crate::{Batch, Reject, Syntax};

/// Up to this much text without a triple, the parser is fed line by line.
const QUIET_BYTES: usize = 4 << 10;

enum Parser {
    Turtle(LowLevelTurtleParser),
    TriG(LowLevelTriGParser),
    N3(LowLevelN3Parser),
}

/// The three parsers have the same methods, but no trait for them.
macro_rules! start {
    ($parser:ident, $context:ident) => {{
        let parser = if $context.strict { $parser::new() } else { $parser::new().lenient() };
        match &$context.base {
            Some(base) => parser.clone().with_base_iri(base.as_str()).unwrap_or(parser),
            None => parser,
        }
        .low_level()
    }};
}

impl Parser {
    /// Gives the parser more text or, with none, the end.
    fn feed(&mut self, text: Option<&[u8]>) {
        match (self, text) {
            (Self::Turtle(parser), Some(text)) => parser.extend_from_slice(text),
            (Self::TriG(parser), Some(text)) => parser.extend_from_slice(text),
            (Self::N3(parser), Some(text)) => parser.extend_from_slice(text),
            (Self::Turtle(parser), None) => parser.end(),
            (Self::TriG(parser), None) => parser.end(),
            (Self::N3(parser), None) => parser.end(),
        }
    }

    /// The next statement, which is nothing if it is N3 but not RDF.
    fn next(&mut self) -> Option<Result<Option<Quad>, TurtleSyntaxError>> {
        Some(match self {
            Self::Turtle(parser) => parser.parse_next()?.map(|it| Some(it.in_graph(GraphName::DefaultGraph))),
            Self::TriG(parser) => parser.parse_next()?.map(Some),
            Self::N3(parser) => parser.parse_next()?.map(as_rdf),
        })
    }
}

fn as_rdf(quad: N3Quad) -> Option<Quad> {
    let term = |term| match term {
        N3Term::NamedNode(node) => Some(Term::from(node)),
        N3Term::BlankNode(node) => Some(node.into()),
        N3Term::Literal(literal) => Some(literal.into()),
        N3Term::Variable(_) => None,
    };
    let N3Term::NamedNode(predicate) = quad.predicate else { return None };
    let subject = NamedOrBlankNode::try_from(term(quad.subject)?).ok()?;
    let is_asserted = quad.graph_name.is_default_graph();
    is_asserted.then_some(Quad::new(subject, predicate, term(quad.object)?, GraphName::DefaultGraph))
}

struct Document<'a> {
    context: &'a Context<'a>,
    parser: Parser,
    encoder: Encoder<'static>,
    rejects: Vec<Reject>,
    /// Line feeds in the text that the parser has.
    lines: u64,
    /// Text since the last statement, and the line at which it begins.
    quiet_bytes: usize,
    quiet_since: u64,
    /// Whether the last piece had a statement outside all brackets, which ends the life of the nodes before it.
    was_at_top: bool,
}

/// Parses a document, one piece for each item.
pub(crate) fn parse<'a>(
    context: &'a Context,
    mut pieces: Pieces<'a>,
) -> Result<impl Iterator<Item = Result<Parsed>>> {
    let parser = match context.syntax {
        Syntax::N3 => Parser::N3(start!(N3Parser, context)),
        Syntax::TriG => Parser::TriG(start!(TriGParser, context)),
        _ => Parser::Turtle(start!(TurtleParser, context)),
    };
    let encoder = context.document_encoder();
    let mut document = Document {
        context,
        parser,
        encoder,
        rejects: Vec::new(),
        lines: 0,
        quiet_bytes: 0,
        quiet_since: 0,
        was_at_top: false,
    };
    let mut is_done = false;
    Ok(std::iter::from_fn(move || {
        let piece = (!is_done).then(|| pieces.next())?;
        is_done = piece.is_none();
        Some(piece.transpose().and_then(|piece| document.parse(piece.as_deref())))
    }))
}

impl Document<'_> {
    fn parse(&mut self, piece: Option<&[u8]>) -> Result<Parsed> {
        match piece {
            Some(piece) => self.parse_piece(piece)?,
            None => {
                self.parser.feed(None);
                // What is left open at the end began after the last statement.
                self.take_statements(self.quiet_since + u64::from(self.quiet_bytes > 0), b"");
            }
        }
        let (batch, rejects) = (std::mem::take(&mut self.encoder.batch), std::mem::take(&mut self.rejects));
        Ok(Parsed { batch, rejects, lines: 0 })
    }

    fn parse_piece(&mut self, mut piece: &[u8]) -> Result<()> {
        self.encoder.batch = Batch::with_capacity(2 * piece.len());
        if let Some(anonymous) = &mut self.encoder.anonymous {
            // N3's paths give statements about named nodes inside brackets too.
            if std::mem::take(&mut self.was_at_top) && self.context.syntax != Syntax::N3 {
                anonymous.age();
            }
            anonymous.scan(piece, b"_:");
            self.context.check_memory(anonymous)?;
        }
        // Line by line, a fault is known by its line. But the parser reads an unfinished term again at each
        // feed, so the feeds grow while nothing comes of them.
        while !piece.is_empty() && (self.rejects.is_empty() || self.context.task.skips_errors()) {
            let least = self.quiet_bytes.saturating_sub(QUIET_BYTES).min(piece.len());
            let length = memchr::memchr(b'\n', &piece[least..]).map_or(piece.len(), |end| least + end + 1);
            let text;
            (text, piece) = piece.split_at(length);
            self.parser.feed(Some(text));
            let ends_line = u64::from(text.ends_with(b"\n"));
            self.lines += memchr::memchr_iter(b'\n', &text[..least.min(length - 1)]).count() as u64;
            let line = self.lines + 1;
            self.lines += ends_line;
            if self.take_statements(line, text) {
                (self.quiet_bytes, self.quiet_since) = (0, self.lines);
            } else {
                self.quiet_bytes += length;
            }
        }
        if self.quiet_bytes > MAX_RECORD_BYTES {
            let reason = format_args!("a statement is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
            return Err(Error::new(Code::RecordTooLarge, reason)
                .at(format_args!("line {}", self.quiet_since + 1))
                .remedy("Check that this is the right file, and that no quote is left open there."));
        }
        Ok(())
    }

    /// Takes what the parser makes of `text`, which ends in `line`, and says whether there was anything.
    fn take_statements(&mut self, line: u64, text: &[u8]) -> bool {
        let mut has_any = false;
        let mut follows_error = false;
        while let Some(statement) = self.parser.next() {
            has_any = true;
            let reason = match statement {
                Ok(Some(quad)) if follows_error && has_line_break(&quad.object) => {
                    "a quote may have been left open".to_owned()
                }
                Ok(Some(quad)) => {
                    self.was_at_top |= self.encoder.is_named(quad.subject.as_ref());
                    let Err(reason) = self.encoder.push(quad.as_ref()) else { continue };
                    reason.to_owned()
                }
                Ok(None) => "formulas, variables and literal subjects are N3 but not RDF".to_owned(),
                Err(error) => {
                    follows_error = true;
                    invalid(self.context.syntax, error.message())
                }
            };
            // After one fault the parser complains of much else on its way to the statement's end.
            if self.rejects.last().is_none_or(|last| last.line != line) {
                let text = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                self.rejects.push(Reject { line, reason, text: text.to_vec() });
            }
        }
        has_any
    }
}

fn has_line_break(term: &Term) -> bool {
    matches!(term, Term::Literal(literal) if literal.value().contains('\n'))
}
