//! A sorted list of terms, front-coded in blocks.

use std::cmp::Ordering;

use bytes::Bytes;
use dumpmill_task::{Error, Result};

use crate::bits::{Sequence, partition_point};
use crate::wire::{Reader, SECTION_TYPE, damaged, take_vbyte};

pub(crate) struct Section {
    pub name: &'static str,
    pub len: u64,
    pub block_size: u64,
    offsets: Sequence,
    text: Bytes,
}

impl Section {
    pub fn read(reader: &mut Reader, name: &'static str) -> Result<Self> {
        let ([], [len, text_bytes, block_size]) = reader.preamble(SECTION_TYPE, name)?;
        let offsets = Sequence::read(reader, name)?;
        let block_size = block_size.max(1);
        if len > text_bytes || offsets.len() < len.div_ceil(block_size) {
            return Err(reader.fault(format_args!("the sizes of the {name} disagree")));
        }
        Ok(Self { name, len, block_size, offsets, text: reader.data(text_bytes, name)? })
    }

    /// The term's place, from 0.
    pub fn locate(&self, term: &[u8]) -> Result<Option<u64>> {
        let later = partition_point(0..self.len.div_ceil(self.block_size), |block| {
            let text = self.block(block);
            &text[..memchr::memchr(0, text).unwrap_or(0)] <= term
        });
        let Some(block) = later.checked_sub(1) else { return Ok(None) };
        let mut decoder = Decoder::new(self);
        for place in (block * self.block_size..self.len).take(self.block_size as usize) {
            match decoder.term(place)?.cmp(term) {
                Ordering::Less => {}
                Ordering::Equal => return Ok(Some(place)),
                Ordering::Greater => break,
            }
        }
        Ok(None)
    }

    /// The text from a block's start on.
    #[inline]
    fn block(&self, block: u64) -> &[u8] {
        self.text.get(self.offsets.get(block) as usize..).unwrap_or_default()
    }

    #[cold]
    fn fault(&self, place: u64) -> Error {
        damaged(format_args!("term {} of the {} cannot be decoded", place.saturating_add(1), self.name))
    }
}

/// Decodes terms by their place. One that follows the last in its block costs only the steps between.
pub(crate) struct Decoder<'a> {
    pub section: &'a Section,
    term: Vec<u8>,
    /// The place after that of `term`, the end of its block, and the text that follows it.
    next: u64,
    block_end: u64,
    rest: &'a [u8],
}

impl<'a> Decoder<'a> {
    pub fn new(section: &'a Section) -> Self {
        Self { section, term: Vec::new(), next: 0, block_end: 0, rest: &[] }
    }

    #[inline]
    pub fn term(&mut self, place: u64) -> Result<&[u8]> {
        if self.advance(place).is_none() {
            self.block_end = 0;
            return Err(self.section.fault(place));
        }
        Ok(&self.term)
    }

    #[inline]
    fn advance(&mut self, place: u64) -> Option<()> {
        let Section { len, block_size, .. } = *self.section;
        if place >= len {
            return None;
        }
        if place >= self.block_end || place + 1 < self.next {
            let block = place / block_size;
            self.rest = self.section.block(block);
            self.next = block * block_size;
            self.block_end = self.next.saturating_add(block_size);
            self.append_suffix(0)?;
        }
        while self.next <= place {
            let shared = take_vbyte(&mut self.rest).filter(|&shared| shared <= self.term.len() as u64)?;
            self.append_suffix(shared as usize)?;
        }
        Some(())
    }

    #[inline]
    fn append_suffix(&mut self, shared: usize) -> Option<()> {
        let length = memchr::memchr(0, self.rest)?;
        self.term.truncate(shared);
        self.term.extend_from_slice(&self.rest[..length]);
        self.rest = &self.rest[length + 1..];
        self.next += 1;
        Some(())
    }
}
