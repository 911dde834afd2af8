//! RDF/XML.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use dumpmill_input::MAX_RECORD_BYTES;
use dumpmill_task::{Code, Error, Result};
use encoding_rs::{Decoder, Encoding, UTF_8};
use hashbrown::HashMap;
use memchr::memmem;
use oxrdf::GraphNameRef;
use oxrdfxml::{RdfXmlParseError, RdfXmlParser};

use crate::batch::Encoder;
use crate::source::{Context, PIECE_BYTES, Parsed, Pieces, invalid};
use crate::{Reject, Syntax};

/// The parser takes the end of the text for the end of the document, even inside an element. So it is given
/// one more end tag, and its complaint tells whether any element was still open.
const LAST_TAG: &[u8] = b"</end-of-file>";
const NOTHING_OPEN: &str = "does not match any open tag";
/// Entities abbreviate IRIs. Nested ones that grow past this are an attack on memory.
const MAX_ENTITY_BYTES: usize = 64 << 10;

/// The text on its way to the parser, and the triples on their way back.
struct Document<'a> {
    context: &'a Context<'a>,
    encoder: Encoder<'static>,
    pieces: Option<Pieces<'a>>,
    transcoder: Option<Decoder>,
    follows_return: bool,
    /// The current piece after the end of the one before, how much of it is read, and what came earlier.
    window: Vec<u8>,
    read: usize,
    bytes_before: u64,
    lines_before: u64,
    /// Text since the last triple.
    quiet_bytes: usize,
}

struct Shared<'a>(Rc<RefCell<Document<'a>>>);

impl Read for Shared<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let document = &mut *self.0.borrow_mut();
        while document.read == document.window.len() && document.next_piece()? {}
        let length = (&document.window[document.read..]).read(into)?;
        document.read += length;
        Ok(length)
    }
}

impl Document<'_> {
    fn next_piece(&mut self) -> Result<bool> {
        let Some(pieces) = &mut self.pieces else { return Ok(false) };
        let Some(mut piece) = pieces.next().transpose()? else {
            self.pieces = None;
            self.window.extend_from_slice(LAST_TAG);
            return Ok(true);
        };
        if self.window.is_empty() {
            self.transcoder = take_encoding(&mut piece);
            check_entities(&piece)?;
        }
        if let Some(transcoder) = &mut self.transcoder {
            let mut text = String::with_capacity(3 * piece.len() + 8);
            let _ = transcoder.decode_to_string(&piece, &mut text, false);
            piece = text.into_bytes();
        }
        self.normalize_line_ends(&mut piece);
        if let Some(anonymous) = &mut self.encoder.anonymous {
            anonymous.scan(&piece, b"nodeID");
            self.context.check_memory(anonymous)?;
        }
        self.quiet_bytes += piece.len();
        if self.quiet_bytes > MAX_RECORD_BYTES + PIECE_BYTES {
            let reason = format_args!("an element is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
            return Err(Error::new(Code::RecordTooLarge, reason).remedy("Check that this is the right file."));
        }
        // The parser reads a few kilobytes ahead of what it reports on.
        let passed = self.window.len().saturating_sub(64 << 10);
        self.lines_before += memchr::memchr_iter(b'\n', &self.window[..passed]).count() as u64;
        self.bytes_before += passed as u64;
        self.window.drain(..passed);
        self.read = self.window.len();
        self.window.append(&mut piece);
        Ok(true)
    }

    /// In XML every line ends in a line feed, however it is saved. The parser leaves that to its caller.
    fn normalize_line_ends(&mut self, piece: &mut Vec<u8>) {
        if self.follows_return || memchr::memchr(b'\r', piece).is_some() {
            piece.retain_mut(|byte| {
                let is_kept =
                    !(std::mem::replace(&mut self.follows_return, *byte == b'\r') && *byte == b'\n');
                *byte = if self.follows_return { b'\n' } else { *byte };
                is_kept
            });
        }
    }

    /// Where the file's own text ends in the window, so far.
    fn text_end(&self) -> usize {
        self.window.len() - if self.pieces.is_none() { LAST_TAG.len() } else { 0 }
    }

    fn reject(&self, offset: u64, reason: String) -> Reject {
        let text = &self.window[..self.text_end()];
        let (before, after) =
            text.split_at((offset.saturating_sub(self.bytes_before) as usize).min(text.len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
        let line = self.lines_before + memchr::memchr_iter(b'\n', before).count() as u64 + 1;
        Reject { line, reason, text: text[start..end].trim_ascii_end().to_vec() }
    }

    /// What a complaint at `offset` means, if anything. XML cannot be picked up again after one.
    fn fault(&self, offset: u64, complaint: &str) -> Option<Reject> {
        let is_at_end = self.pieces.is_none() && offset > self.bytes_before + self.text_end() as u64;
        let reason = match () {
            () if is_at_end && complaint.contains(NOTHING_OPEN) => return None,
            () if is_at_end => "the file is cut short: it ends inside an element".to_owned(),
            () if self.context.task.skips_errors() => {
                format!("{}; the rest of the file is left out", invalid(Syntax::RdfXml, complaint))
            }
            () => invalid(Syntax::RdfXml, complaint),
        };
        Some(self.reject(offset, reason))
    }
}

/// Blanks out the encoding that the XML declaration names, since the parser accepts only UTF-8 there.
fn take_encoding(piece: &mut [u8]) -> Option<Decoder> {
    let declaration = &piece[..memmem::find(piece, b"?>").filter(|_| piece.starts_with(b"<?xml"))?];
    let start = memmem::find(declaration, b"encoding")?;
    let mut quotes = memchr::memchr2_iter(b'"', b'\'', &declaration[start..]).map(|at| start + at);
    let (open, close) = (quotes.next()?, quotes.next()?);
    // UTF-16 has been converted already, by its byte-order mark.
    let encoding = Encoding::for_label(&declaration[open + 1..close])?.output_encoding();
    piece[start..=close].fill(b' ');
    (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling())
}

fn check_entities(piece: &[u8]) -> Result<()> {
    let mut sizes: HashMap<&[u8], usize> = HashMap::new();
    for at in memmem::find_iter(piece, b"<!ENTITY") {
        let mut parts = piece[at..].splitn(3, |&byte| byte == b'"');
        let (opening, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let name = opening.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        let nested = value.split(|byte| b"&;".contains(byte)).filter_map(|part| sizes.get(part));
        let size = value.len() + nested.sum::<usize>();
        if size > MAX_ENTITY_BYTES {
            let reason = format_args!("an XML entity is over the limit of {} KiB", MAX_ENTITY_BYTES >> 10);
            return Err(Error::new(Code::RecordTooLarge, reason).remedy("Check that this is the right file."));
        }
        sizes.insert(name, size);
    }
    Ok(())
}

/// Parses a document, one batch for each item.
pub(crate) fn parse<'a>(
    context: &'a Context,
    pieces: Pieces<'a>,
) -> Result<impl Iterator<Item = Result<Parsed>>> {
    let document = Rc::new(RefCell::new(Document {
        context,
        encoder: context.document_encoder(),
        pieces: Some(pieces),
        transcoder: None,
        follows_return: false,
        window: Vec::new(),
        read: 0,
        bytes_before: 0,
        lines_before: 0,
        quiet_bytes: 0,
    }));
    let mut parser = if context.strict { RdfXmlParser::new() } else { RdfXmlParser::new().lenient() };
    if let Some(base) = &context.base {
        parser = parser.clone().with_base_iri(base.as_str()).unwrap_or(parser);
    }
    let mut parser = parser.for_reader(Shared(document.clone()));
    let mut is_done = false;
    Ok(std::iter::from_fn(move || {
        let mut rejects = (!is_done).then(Vec::new)?;
        loop {
            let next = parser.next();
            let (offset, document) = (parser.buffer_position(), &mut *document.borrow_mut());
            is_done = !matches!(next, Some(Ok(_)));
            document.quiet_bytes = 0;
            match next {
                Some(Ok(triple)) => {
                    let stored = document.encoder.push(triple.as_ref().in_graph(GraphNameRef::DefaultGraph));
                    rejects.extend(stored.err().map(|reason| document.reject(offset, reason.to_owned())));
                }
                Some(Err(RdfXmlParseError::Io(error))) if error.kind() != io::ErrorKind::InvalidData => {
                    return Some(Err(error.into()));
                }
                Some(Err(error)) => rejects.extend(document.fault(offset, &error.to_string())),
                None => rejects.extend(document.fault(u64::MAX, "")),
            }
            if is_done || !rejects.is_empty() || document.encoder.batch.size() >= PIECE_BYTES {
                let batch = std::mem::take(&mut document.encoder.batch);
                return Some(Ok(Parsed { batch, rejects, lines: 0 }));
            }
        }
    }))
}
