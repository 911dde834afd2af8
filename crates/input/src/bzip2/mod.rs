//! One block-parallel reader for single-stream and multistream files, with no index.
//!
//! Blocks begin at any bit. [`window`] scans for their markers, which are only guesses: compressed data
//! can spell one. Every guess is decoded on the pool by [`block`]. [`reader`] accepts a block only where
//! the one before it ended, and checks each stream's checksum.

mod block;
mod reader;
mod window;

pub(crate) use reader::Blocks;
