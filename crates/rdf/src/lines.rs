//! N-Triples and N-Quads.

use oxrdf::{GraphName, Quad};
use oxttl::{NQuadsParser, NTriplesParser, TurtleSyntaxError};

use crate::batch::Encoder;
use crate::source::{Context, Parsed, invalid};
use crate::{Batch, Reject, Syntax};

/// Parses whole lines. Each has a parser of its own, or a quote left open would swallow the lines after it.
pub(crate) fn parse(context: &Context, text: &[u8]) -> Parsed {
    let mut encoder = Encoder::new(context.labels);
    (encoder.batch, encoder.base) = (Batch::with_capacity(text.len()), context.base.as_ref());
    let (mut rejects, mut lines, mut quads) = (Vec::new(), 0, Vec::new());
    let ending = if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' };
    let mut rest = text;
    while !rest.is_empty() {
        let line;
        (line, rest) = rest.split_at(memchr::memchr(ending, rest).map_or(rest.len(), |end| end + 1));
        lines += 1;
        let stored = match parse_line(context, line, &mut quads) {
            Ok(()) => quads.iter().try_for_each(|quad| encoder.push(quad.as_ref())).map_err(String::from),
            Err(error) => Err(invalid(context.syntax, error.message())),
        };
        quads.clear();
        if let Err(reason) = stored {
            rejects.push(Reject { line: lines, reason, text: line.trim_ascii_end().to_vec() });
            if !context.task.skips_errors() {
                break;
            }
        }
    }
    Parsed { batch: encoder.batch, rejects, lines }
}

#[inline]
fn parse_line(context: &Context, line: &[u8], quads: &mut Vec<Quad>) -> Result<(), TurtleSyntaxError> {
    // Files that were joined keep their byte-order marks.
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).filter(|_| !context.strict).unwrap_or(line);
    if context.syntax == Syntax::NQuads {
        let parser = if context.strict { NQuadsParser::new() } else { NQuadsParser::new().lenient() };
        parser.for_slice(line).try_for_each(|quad| quad.map(|quad| quads.push(quad)))
    } else {
        let parser = if context.strict { NTriplesParser::new() } else { NTriplesParser::new().lenient() };
        let mut triples = parser.for_slice(line);
        triples
            .try_for_each(|triple| triple.map(|triple| quads.push(triple.in_graph(GraphName::DefaultGraph))))
    }
}
