//! Reads input files, whatever their codec, in whole records.
//!
//! [`probe`] tells the planner whether a file can be cut into [`Split`]s. A task reads its split as
//! [`Chunks`]: runs of whole records, which a [`Framing`] delimits. Each record of a file falls in
//! exactly one split, wherever the cuts are. [`Decoded`] gives a whole file as a plain `Read`, for
//! formats that only their own parser can frame. [`CsvChunks`] frames CSV.

mod bzip2;
mod chunks;
mod codec;
mod csv;
mod decoded;
mod framing;
mod split;
mod text_file;

pub use ::csv::ByteRecord;
pub use chunks::{Chunk, Chunks, MAX_RECORD_BYTES, lines_before};
pub use codec::Codec;
pub use csv::{CsvChunk, CsvChunks};
pub use decoded::{Decoded, Position, damaged, truncated};
pub use framing::{Boundary, Framing, Lines, Shrunk};
pub use split::{Probe, Split, probe};
pub use text_file::read_text;
