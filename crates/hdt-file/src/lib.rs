//! The HDT file format: a four-section dictionary, bitmap triples, and the `.index.v1-1` side file.
//!
//! An [`Hdt`] is a memory-mapped file. Its [`Dictionary`] turns terms into ids and back, and [`Matches`] walks
//! the id triples that fit a pattern. Nothing in a file is trusted: damage is an error, never a panic.
//! [`mod@write`] has the pieces that a writer puts together.

mod bits;
mod dictionary;
mod file;
mod index;
mod search;
mod section;
mod triples;
mod verify;
mod wire;
pub mod write;

pub use bits::{Bitmap, Sequence, bits_of};
pub use dictionary::{Counts, Dictionary, Role, Terms};
pub use file::{Hdt, Info};
pub use index::INDEX_SUFFIX;
pub use search::Matches;
pub use triples::Triples;
