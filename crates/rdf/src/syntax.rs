//! Tells the syntaxes apart.

use std::io::Read;
use std::path::Path;

use dumpmill_input::{Decoded, Probe};
use dumpmill_task::{Code, Error, IoContext, Result, Task};
use oxttl::NQuadsParser;
use serde::{Deserialize, Serialize};

/// How much of an input's start tells its syntax.
const HEAD_BYTES: usize = 16 << 10;

/// A syntax of RDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// N-Triples.
    NTriples,
    /// N-Quads.
    NQuads,
    /// Turtle.
    Turtle,
    /// TriG.
    TriG,
    /// Notation3, without formulas and variables.
    N3,
    /// RDF/XML.
    RdfXml,
}

impl Syntax {
    /// Whether each line stands alone.
    pub(crate) fn is_lines(self) -> bool {
        matches!(self, Self::NTriples | Self::NQuads)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NTriples => "N-Triples",
            Self::NQuads => "N-Quads",
            Self::Turtle => "Turtle",
            Self::TriG => "TriG",
            Self::N3 => "N3",
            Self::RdfXml => "RDF/XML",
        }
    }

    /// The widest syntax that an input which begins so may be in.
    pub(crate) fn of_content(bytes: &[u8]) -> Result<Self> {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        refuse_other_formats(head)?;
        if is_xml(head.trim_ascii_start()) {
            return Ok(Self::RdfXml);
        }
        let (mut quads, mut others) = (0, 0);
        for line in head.split_inclusive(|&byte| byte == b'\n') {
            if head.len() == HEAD_BYTES && !line.ends_with(b"\n") && quads > 0 {
                break;
            }
            if is_directive(line) {
                return Ok(Self::TriG);
            }
            match NQuadsParser::new().lenient().for_slice(line).last() {
                Some(Ok(_)) if line.trim_ascii_end().last() != Some(&b';') => quads += 1,
                Some(_) => others += 1,
                None => {}
            }
        }
        let only_comments = quads == 0 && head.len() == HEAD_BYTES;
        Ok(if others > quads || only_comments { Self::TriG } else { Self::NQuads })
    }
}

pub(crate) fn is_directive(line: &[u8]) -> bool {
    let word = line.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let word = word.strip_prefix(b"@").unwrap_or(word);
    word.eq_ignore_ascii_case(b"prefix") || word.eq_ignore_ascii_case(b"base")
}

/// An IRI opens as a tag does, but declares no namespace.
fn is_xml(head: &[u8]) -> bool {
    let tag = head.split(|&byte| byte == b'>').next().unwrap_or_default();
    let declares = tag.split(u8::is_ascii_whitespace).any(|word| word.starts_with(b"xmlns"));
    head.starts_with(b"<?xml") || head.starts_with(b"<!") || (head.starts_with(b"<") && declares)
}

fn refuse_other_formats(head: &[u8]) -> Result<()> {
    let marks = head.iter().filter(|byte| !byte.is_ascii_whitespace()).take(14);
    let opening: Vec<u8> = marks.map(u8::to_ascii_lowercase).collect();
    let opens = |marks: &[&[u8]]| marks.iter().any(|mark| opening.starts_with(mark));
    let (format, remedy) = if head.starts_with(b"$HDT") {
        ("an HDT file already", "To build it again, pipe `dumpmill hdt dump` into `dumpmill hdt build -`.")
    } else if head.get(257..262) == Some(b"ustar") {
        ("a tar archive", "Unpack it, and give the folder as the input.")
    } else if opens(&[b"{\"", b"[{"]) {
        ("JSON, and JSON-LD is not read", "Convert it to N-Triples or Turtle first.")
    } else if opens(&[b"<!doctypehtml", b"<html"]) {
        ("a web page, not RDF", "Check the address that it was downloaded from.")
    } else {
        return Ok(());
    };
    Err(Error::new(Code::WrongFormat, format_args!("this is {format}")).remedy(remedy))
}

/// What the planner must know of a file whose name does not tell its syntax.
#[derive(Serialize)]
struct RdfProbe {
    #[serde(flatten)]
    file: Probe,
    syntax: Syntax,
}

/// Looks at the start of a regular file.
pub fn probe(task: &Task, path: &Path) -> Result<impl Serialize> {
    let mut decoded = Decoded::peek(task, path)?;
    let mut head = Vec::new();
    decoded.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(RdfProbe { file: decoded.probe(), syntax: Syntax::of_content(&head).in_file(path)? })
}
