//! Term statistics, a vocabulary and the TF-IDF matrix.
//!
//! 1. The scan, of a dump by [`WikiTerms`] or of another corpus by [`scan_corpus`], turns each document into
//!    counts of term ids. The ids belong to a segment: a worker's own table, which is written out when full.
//! 2. [`total`] sums the segments' counts, one share of the terms to a task, and ranks that share.
//! 3. [`choose_vocabulary`] merges the heads of the rankings, and analyses the totals.
//! 4. [`weigh`] turns ids into columns, and writes the matrices in pieces.
//! 5. [`write()`] joins the pieces, and writes the tables.

mod analysis;
mod corpus;
mod options;
mod ranking;
mod scan;
mod settings;
mod total;
mod vocabulary;
mod weigh;
mod write;

pub use corpus::{probe, scan_corpus};
pub use options::TermsOptions;
pub use scan::WikiTerms;
pub use total::total;
pub use vocabulary::choose_vocabulary;
pub use weigh::weigh;
pub use write::write;
