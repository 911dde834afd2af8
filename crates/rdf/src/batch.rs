//! Parsed triples in their stored form, and the count of what is irregular about them.

use dumpmill_task::Task;
use oxilangtag::LanguageTag;
use oxiri::Iri;
use oxrdf::vocab::{rdf, xsd};
use oxrdf::{LiteralRef, NamedOrBlankNodeRef, QuadRef, TermRef};

use crate::blank::{Anonymous, Labels};
use crate::iri::{self, Grade};

pub(crate) const HOLDS_NUL: &str = "a term holds U+0000, which HDT cannot store";

/// What a statement is counted for. It is kept all the same.
#[derive(Clone, Copy)]
enum Note {
    GraphName,
    RelativeIri,
    InvalidIri,
    FileIri,
    InvalidLanguageTag,
    LangStringWithoutTag,
}

const COUNTERS: [&str; 6] = [
    "graphNamesDropped",
    "irregular.relativeIri",
    "irregular.invalidIri",
    "irregular.fileIri",
    "irregular.invalidLanguageTag",
    "irregular.langStringWithoutTag",
];

/// Triples of stored terms.
#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    ends: Vec<[usize; 3]>,
    noted: [u64; COUNTERS.len()],
}

/// The state of a batch, to go back to.
pub(crate) struct Mark(usize, [u64; COUNTERS.len()]);

impl Batch {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Each triple's subject, predicate and object.
    pub fn triples(&self) -> impl Iterator<Item = [&[u8]; 3]> {
        let mut start = 0;
        self.ends.iter().map(move |&[first, second, end]| {
            let start = std::mem::replace(&mut start, end);
            [&self.bytes[start..first], &self.bytes[first..second], &self.bytes[second..end]]
        })
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.ends.len(), self.noted)
    }

    pub(crate) fn go_back(&mut self, Mark(triples, noted): Mark) {
        self.ends.truncate(triples);
        self.bytes.truncate(self.ends.last().map_or(0, |ends| ends[2]));
        self.noted = noted;
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn count_in(&self, task: &Task) {
        task.count("statements", self.ends.len() as u64);
        for (name, amount) in COUNTERS.into_iter().zip(self.noted).filter(|&(_, amount)| amount > 0) {
            task.count(name, amount);
        }
    }
}

/// Writes the statements of one input into a batch.
pub(crate) struct Encoder<'a> {
    pub batch: Batch,
    pub labels: Labels,
    /// Only a document has nodes without a label.
    pub anonymous: Option<Anonymous>,
    /// For the line syntaxes, whose parsers take no base.
    pub base: Option<&'a Iri<String>>,
    /// Whether the parser resolves IRIs against the file's own address, for want of another.
    pub has_file_base: bool,
    notes: u8,
}

type Stored = Result<(), &'static str>;

impl Encoder<'_> {
    pub fn new(labels: Labels) -> Self {
        Self { batch: Batch::default(), labels, anonymous: None, base: None, has_file_base: false, notes: 0 }
    }

    /// Adds a statement, or says why it cannot be stored.
    #[inline]
    pub fn push(&mut self, quad: QuadRef<'_>) -> Stored {
        let start = self.batch.bytes.len();
        self.notes = u8::from(!quad.graph_name.is_default_graph()) << Note::GraphName as u8;
        let mut ends = [0; 3];
        for (end, term) in ends.iter_mut().zip([quad.subject.into(), quad.predicate.into(), quad.object]) {
            self.term(term).inspect_err(|_| self.batch.bytes.truncate(start))?;
            *end = self.batch.bytes.len();
        }
        self.batch.ends.push(ends);
        if self.notes != 0 {
            for (note, count) in self.batch.noted.iter_mut().enumerate() {
                *count += u64::from(self.notes >> note & 1);
            }
        }
        Ok(())
    }

    /// Whether a subject is one that a document names, and so stands outside all brackets.
    pub fn is_named(&mut self, subject: NamedOrBlankNodeRef<'_>) -> bool {
        match subject {
            NamedOrBlankNodeRef::NamedNode(_) => true,
            NamedOrBlankNodeRef::BlankNode(node) => self.number_of(node.as_str()).is_none(),
        }
    }

    fn number_of(&mut self, label: &str) -> Option<u64> {
        self.anonymous.as_mut()?.number(label)
    }

    #[inline]
    fn term(&mut self, term: TermRef<'_>) -> Stored {
        match term {
            TermRef::NamedNode(node) => self.iri(node.as_str()),
            TermRef::Literal(literal) => self.literal(literal),
            TermRef::BlankNode(node) => {
                self.append("_:");
                match self.number_of(node.as_str()) {
                    Some(number) => self.labels.push_anonymous(&mut self.batch.bytes, number),
                    None => self.labels.push(&mut self.batch.bytes, node.as_str()),
                }
                Ok(())
            }
        }
    }

    #[inline]
    fn iri(&mut self, iri: &str) -> Stored {
        let resolved = self.base.filter(|_| iri::is_relative(iri)).map(|base| base.resolve_unchecked(iri));
        let iri = resolved.as_ref().map_or(iri, Iri::as_str);
        match iri::grade(iri)? {
            Grade::Valid if self.has_file_base && iri.starts_with("file:") => self.note(Note::FileIri),
            Grade::Valid => {}
            Grade::Relative => self.note(Note::RelativeIri),
            Grade::Invalid => self.note(Note::InvalidIri),
        }
        self.append(iri);
        Ok(())
    }

    fn literal(&mut self, literal: LiteralRef<'_>) -> Stored {
        if memchr::memchr(0, literal.value().as_bytes()).is_some() {
            return Err(HOLDS_NUL);
        }
        self.append("\"");
        self.append(literal.value());
        self.append("\"");
        match (literal.language(), literal.datatype()) {
            (Some(""), _) | (None, xsd::STRING) => {}
            // The text of a stored literal ends at its last quote.
            (Some(tag), _) if tag.contains(['"', '\0']) => {
                return Err("a language tag holds a quote or U+0000");
            }
            (None, datatype) if datatype.as_str().contains('"') => return Err("a datatype holds a quote"),
            (Some(tag), _) => {
                if LanguageTag::parse(tag).is_err() {
                    self.note(Note::InvalidLanguageTag);
                }
                self.append("@");
                self.append(tag);
            }
            (None, datatype) => {
                if datatype == rdf::LANG_STRING {
                    self.note(Note::LangStringWithoutTag);
                }
                self.append("^^<");
                self.iri(datatype.as_str())?;
                self.append(">");
            }
        }
        Ok(())
    }

    #[inline]
    fn append(&mut self, text: &str) {
        self.batch.bytes.extend_from_slice(text.as_bytes());
    }

    fn note(&mut self, note: Note) {
        self.notes |= 1 << note as u8;
    }
}
