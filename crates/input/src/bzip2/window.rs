use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::LazyLock;

use crate::decoded::Stored;

pub(super) const BLOCK_MAGIC: u64 = 0x3141_5926_5359;
pub(super) const END_MAGIC: u64 = 0x1772_4538_5090;
pub(super) const MAGIC_BITS: u64 = 48;
const READ_BYTES: u64 = 128 << 10;
/// At any shift a marker fills five whole bytes, so one pair in every four bytes must fall inside them.
const STRIDE: u64 = 4;

/// A bit for each pair of bytes that can stand inside a marker.
static MARKER_PAIRS: LazyLock<[u64; 1024]> = LazyLock::new(|| {
    let mut pairs = [0; 1024];
    for magic in [BLOCK_MAGIC, END_MAGIC] {
        for shift in 0..=MAGIC_BITS - 16 {
            let pair = (magic >> shift) as u16;
            pairs[usize::from(pair >> 6)] |= 1 << (pair & 63);
        }
    }
    pairs
});

/// The stretch of the stored file that is in memory, and the markers in it. Offsets are the file's own.
pub(super) struct Window {
    stored: Stored,
    bytes: Vec<u8>,
    start: u64,
    next_pair: u64,
    at_end: bool,
    /// The first bits of the markers found, ascending.
    markers: VecDeque<u64>,
}

impl Window {
    pub fn new(stored: Stored, start: u64) -> Self {
        Self { stored, bytes: Vec::new(), start, next_pair: start, at_end: false, markers: VecDeque::new() }
    }

    /// The offset after the last byte read.
    pub fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// The bytes from `from` up to `to`, or as many of them as the file has.
    pub fn bytes(&mut self, from: u64, to: u64) -> io::Result<&[u8]> {
        while self.end() < to && self.read_more()? {}
        let index = |offset: u64| (offset.min(self.end()) - self.start) as usize;
        Ok(&self.bytes[index(from)..index(to)])
    }

    /// The `count` bits at `bit`, unless the file ends first.
    pub fn bits(&mut self, bit: u64, count: u64) -> io::Result<Option<u64>> {
        Ok(bits_at(self.bytes(bit / 8, (bit + count).div_ceil(8))?, bit % 8, count))
    }

    /// The first marker at or after `bit`. The search gives up beyond byte `limit`.
    pub fn marker_from(&mut self, bit: u64, limit: u64) -> io::Result<Option<u64>> {
        loop {
            if let Some(&marker) = self.markers.get(self.markers.partition_point(|&marker| marker < bit)) {
                return Ok(Some(marker));
            }
            if self.next_pair > limit.saturating_add(2 * STRIDE) || !self.read_more()? {
                return Ok(None);
            }
        }
    }

    /// Whether every marker of the file has been found.
    pub fn is_exhausted(&self) -> bool {
        self.at_end
    }

    /// Forgets what lies before `bit`.
    pub fn release(&mut self, bit: u64) {
        self.markers.drain(..self.markers.partition_point(|&marker| marker < bit));
        let spent =
            (bit / 8).min(self.next_pair.saturating_sub(2 * STRIDE)).saturating_sub(self.start) as usize;
        if spent > self.bytes.len() / 2 {
            self.bytes.drain(..spent);
            self.start += spent as u64;
        }
    }

    fn read_more(&mut self) -> io::Result<bool> {
        if self.at_end {
            return Ok(false);
        }
        self.bytes.reserve(READ_BYTES as usize);
        self.at_end = self.stored.by_ref().take(READ_BYTES).read_to_end(&mut self.bytes)? == 0;
        self.scan();
        Ok(true)
    }

    fn scan(&mut self) {
        let pairs = &*MARKER_PAIRS;
        // A pair is looked at once any marker around it has been read whole.
        let needed = if self.at_end { 2 } else { 8 };
        let mut index = (self.next_pair - self.start) as usize;
        while index + needed <= self.bytes.len() {
            let pair = u16::from_be_bytes([self.bytes[index], self.bytes[index + 1]]);
            if pairs[usize::from(pair >> 6)] >> (pair & 63) & 1 == 1 {
                let pair_bit = index as u64 * 8;
                let found = (pair_bit.saturating_sub(STRIDE * 8 - 1)..=pair_bit).filter(|&bit| {
                    matches!(bits_at(&self.bytes, bit, MAGIC_BITS), Some(BLOCK_MAGIC | END_MAGIC))
                });
                self.markers.extend(found.map(|bit| self.start * 8 + bit));
            }
            index += STRIDE as usize;
        }
        self.next_pair = self.start + index as u64;
    }
}

/// Up to 56 bits, the most significant first.
pub(super) fn bits_at(bytes: &[u8], bit: u64, count: u64) -> Option<u64> {
    let held = bytes.get((bit / 8) as usize..(bit + count).div_ceil(8) as usize)?;
    let word = held.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    Some(word >> (held.len() as u64 * 8 - bit % 8 - count) & ((1 << count) - 1))
}
