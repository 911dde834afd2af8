//! Documents' counts between the scan and the weighing, as 32-bit words.
//!
//! A block is its segment's number, its length and its rows. A row is its length and its entries. An entry
//! is a term's id with its count in the low bits or, if those are all ones, in a word of its own.

use std::io::{self, BufRead, Read};

pub(crate) const ROWS_FILE: &str = "terms.rows";

const COUNT_BITS: u32 = 6;
const LARGE_COUNT: u32 = (1 << COUNT_BITS) - 1;

#[derive(Default)]
pub(super) struct RowWriter {
    pub words: Vec<u32>,
    /// The segment of each block.
    pub segments: Vec<usize>,
    block_start: usize,
    row_start: usize,
}

impl RowWriter {
    pub fn begin_row(&mut self, segment: usize) {
        if self.segments.last() != Some(&segment) {
            self.segments.push(segment);
            self.words.extend([segment as u32, 0]);
            self.block_start = self.words.len();
        }
        self.words.push(0);
        self.row_start = self.words.len();
    }

    #[inline]
    pub fn push(&mut self, id: u32, count: u32) {
        self.words.push(id << COUNT_BITS | count.min(LARGE_COUNT));
        if count >= LARGE_COUNT {
            self.words.push(count);
        }
    }

    pub fn end_row(&mut self) {
        for start in [self.row_start, self.block_start] {
            self.words[start - 1] = (self.words.len() - start) as u32;
        }
    }
}

/// Rows whose ids belong to one segment.
pub(crate) struct Block {
    pub segment: usize,
    pub words: Vec<u32>,
}

impl Block {
    pub fn read(reader: &mut impl BufRead) -> io::Result<Option<Self>> {
        if reader.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let head = read_values::<u32>(reader, 2)?;
        Ok(Some(Self { segment: head[0] as usize, words: read_values(reader, head[1] as usize)? }))
    }

    /// Each row's ids and counts.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (u32, u32)>> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let length = *rest.split_off_first()?;
            let mut words = rest.split_off(..length as usize)?.iter().copied();
            Some(std::iter::from_fn(move || {
                let word = words.next()?;
                let count =
                    if word & LARGE_COUNT == LARGE_COUNT { words.next()? } else { word & LARGE_COUNT };
                Some((word >> COUNT_BITS, count))
            }))
        })
    }
}

/// Reads numbers as they lie in memory. Every platform that dumpmill runs on is little-endian.
pub(crate) fn read_values<T: bytemuck::Pod>(reader: &mut impl Read, count: usize) -> io::Result<Vec<T>> {
    let mut values = vec![T::zeroed(); count];
    reader.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}
