//! From text to terms, with no I/O and no threads.
//!
//! [`RunFinder`] cuts text, at SIMD speed, into runs that no word crosses. Nearly every run is one word, and
//! recurs, so a caller asks about each distinct run once: [`Analyzer::words`] splits it by Unicode's rules,
//! and [`Analyzer::analyze`] folds a word, finds its lemma and decides its [`Fate`].

mod analyzer;
mod fold;
mod language;
mod lemma;
mod lists;
mod runs;

pub use analyzer::{Analysis, Analyzer, Fate, Normalize, Rules};
pub use language::stop_words;
pub use lemma::lemmatize;
pub use lists::{LemmaTable, parse_stop_words};
pub use runs::RunFinder;
