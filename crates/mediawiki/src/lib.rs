//! Reads dumps as pages.
//!
//! A [`Part`] is a split of one dump file, in MediaWiki's XML or repacked as Parquet. [`Dump`] opens it and
//! gives its [`Header`]. [`Dump::map`] then spreads its [`Batch`]es over the pool, where each yields its
//! [`Page`]s.

mod dump;
mod header;
mod page;
pub mod repacked;
mod xml;

pub use dump::{Batch, Dump, DumpProbe, Part, probe};
pub use header::Header;
pub use page::Page;
