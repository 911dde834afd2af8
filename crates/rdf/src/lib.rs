//! RDF in any syntax to the form in which HDT stores terms, and that form to N-Triples.
//!
//! A stored term has no escapes: an IRI stands without its brackets, a blank node as `_:label`, and a literal as
//! `"text"`, `"text"@tag` or `"text"^^<iri>`. [`read`] parses one [`Source`] with the Oxigraph parsers, and
//! hands out its triples in [`Batch`]es, on the pool. What cannot be parsed or stored is a [`Reject`].

mod batch;
mod blank;
mod iri;
mod lines;
mod ntriples;
mod source;
mod syntax;
mod turtle;
mod xml;

pub use batch::Batch;
pub use ntriples::{parse_term, push_iri, push_ntriples, spellings, stored_text};
pub use source::{BlankNodes, Options, Reject, Source, read};
pub use syntax::{Syntax, probe};
