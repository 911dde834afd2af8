//! N-Triples and N-Quads.

use oxrdf::GraphNameRef;
use oxttl::{NQuadsParser, NTriplesParser, TurtleSyntaxError};

use crate::batch::Encoder;
use crate::source::{Context, Parsed, invalid};
use crate::{Batch, Reject, Syntax};

/// Lines are parsed together in stretches of about this size. A fault costs only its own stretch a second parse.
const STRETCH_BYTES: usize = 8 << 10;

/// Parses whole lines. The result is as if each had a parser of its own: with one for all, a quote left open
/// would swallow the lines after it.
pub(crate) fn parse(context: &Context, text: &[u8]) -> Parsed {
    let mut encoder = Encoder::new(context.labels);
    (encoder.batch, encoder.base) = (Batch::with_capacity(text.len()), context.base.as_ref());
    let (mut rejects, mut lines) = (Vec::new(), 0);
    let ending = if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' };
    for stretch in stretches(text, ending, STRETCH_BYTES) {
        let count = memchr::memchr_iter(ending, stretch).count() + usize::from(!stretch.ends_with(&[ending]));
        // Where a lone carriage return also ends statements, their number proves nothing.
        let is_countable = memchr::memchr_iter(b'\r', stretch).all(|at| stretch.get(at + 1) == Some(&b'\n'));
        let mark = encoder.batch.mark();
        if is_countable && encode(context, stretch, &mut encoder) == Ok(count) {
            lines += count as u64;
            continue;
        }
        encoder.batch.go_back(mark);
        for line in stretches(stretch, ending, 0) {
            lines += 1;
            let mark = encoder.batch.mark();
            // Files that were joined keep their byte-order marks.
            let bare = line.strip_prefix("\u{FEFF}".as_bytes()).filter(|_| !context.strict).unwrap_or(line);
            if let Err(reason) = encode(context, bare, &mut encoder) {
                encoder.batch.go_back(mark);
                rejects.push(Reject { line: lines, reason, text: line.trim_ascii_end().to_vec() });
            }
        }
        if !rejects.is_empty() && !context.task.skips_errors() {
            break;
        }
    }
    Parsed { batch: encoder.batch, rejects, lines }
}

/// Cuts text at the first line ending after each `least` bytes.
fn stretches(mut text: &[u8], ending: u8, least: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = text.get(least..).and_then(|rest| memchr::memchr(ending, rest));
        text.split_off(..end.map_or(text.len(), |end| least + end + 1)).filter(|stretch| !stretch.is_empty())
    })
}

/// Adds the statements of `text` up to the first fault, and counts them.
fn encode(context: &Context, text: &[u8], encoder: &mut Encoder) -> Result<usize, String> {
    let refuse = |error: &TurtleSyntaxError| invalid(context.syntax, error.message());
    let mut count = 0;
    if context.syntax == Syntax::NQuads {
        let parser = if context.strict { NQuadsParser::new() } else { NQuadsParser::new().lenient() };
        for quad in parser.for_slice(text) {
            encoder.push(quad.as_ref().map_err(refuse)?.as_ref())?;
            count += 1;
        }
    } else {
        let parser = if context.strict { NTriplesParser::new() } else { NTriplesParser::new().lenient() };
        for triple in parser.for_slice(text) {
            encoder.push(triple.as_ref().map_err(refuse)?.as_ref().in_graph(GraphNameRef::DefaultGraph))?;
            count += 1;
        }
    }
    Ok(count)
}
