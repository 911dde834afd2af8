//! The layout of an index file. Numbers are little-endian.
//!
//! | Part | Content |
//! |---|---|
//! | header | [`MAGIC`], then [`VERSION`] in 4 bytes |
//! | titles | each a length in 4 bytes, then UTF-8 |
//! | aliases | each a string as the titles are, its link probability (8), a count (4), and that many candidates, best first |
//! | transducer | an `fst` map from each alias's key to its offset in the file |
//! | footer | the transducer's offset (8), then [`MAGIC`] |
//!
//! A candidate is its score (8), its commonness (8) and its title's offset in the file (4).
//!
//! A key is the shortest start of an alias that no other alias has, or else all of it. The ends that this
//! leaves out are hardly ever shared, and would be most of the transducer's nodes and of its building time.

/// The index's name in a datapack's folder.
pub const INDEX_FILE: &str = "link.index";

pub(crate) const MAGIC: &[u8; 8] = b"DMILLINK";
pub(crate) const VERSION: u32 = 1;
pub(crate) const CANDIDATE_BYTES: usize = 20;
