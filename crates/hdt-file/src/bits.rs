//! Packed numbers and bits. Past their end both read as zeros, so a damaged file cannot lead out of bounds.

use std::ops::Range;

use bytes::Bytes;
use dumpmill_task::Result;

use crate::wire::{BITMAP_TYPE, Reader, SEQUENCE_TYPE};

/// Words between two stored ranks: one cache line.
const WORDS_PER_RANK: u64 = 8;

/// The length of a number in binary.
pub fn bits_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

#[inline]
fn load<const N: usize>(bytes: &[u8], offset: u64) -> [u8; N] {
    let rest = bytes.get(offset as usize..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; N];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    })
}

/// Numbers of one width.
pub struct Sequence {
    bytes: Bytes,
    width: u64,
    mask: u64,
    len: u64,
}

#[expect(clippy::len_without_is_empty, reason = "nothing asks")]
impl Sequence {
    pub(crate) fn read(reader: &mut Reader, name: &'static str) -> Result<Self> {
        let ([width], [len]) = reader.preamble(SEQUENCE_TYPE, name)?;
        let width = u64::from(width);
        let bits = len.checked_mul(width).filter(|_| width <= 64);
        let bits =
            bits.ok_or_else(|| reader.fault(format_args!("the size of the {name} is out of range")))?;
        let mask = ((1u128 << width) - 1) as u64;
        Ok(Self { bytes: reader.data(bits.div_ceil(8), name)?, width, mask, len })
    }

    /// How many numbers there are.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// The number at `index`, from 0.
    #[inline]
    pub fn get(&self, index: u64) -> u64 {
        let bit = index.wrapping_mul(self.width);
        (u128::from_le_bytes(load(&self.bytes, bit / 8)) >> (bit % 8)) as u64 & self.mask
    }

    /// Where `number` is in an ascending stretch: a range of one, or an empty one.
    #[inline]
    pub(crate) fn find(&self, within: Range<u64>, number: u64) -> Range<u64> {
        let end = within.end;
        let at = partition_point(within, |index| self.get(index) < number);
        at..at + u64::from(at < end && self.get(at) == number)
    }
}

/// The first place in `range` that is not `before`.
#[inline]
pub(crate) fn partition_point(mut range: Range<u64>, mut before: impl FnMut(u64) -> bool) -> u64 {
    while !range.is_empty() {
        let middle = range.start + (range.end - range.start) / 2;
        if before(middle) { range.start = middle + 1 } else { range.end = middle }
    }
    range.start
}

/// One bit for each entry of a sequence, set on the last of each group.
pub struct Bitmap {
    bytes: Bytes,
    len: u64,
    /// The ones before each stretch of words, and then all of them.
    ranks: Vec<u64>,
}

impl Bitmap {
    pub(crate) fn read(reader: &mut Reader, name: &'static str) -> Result<Self> {
        let ([], [len]) = reader.preamble(BITMAP_TYPE, name)?;
        // For no bits hdt-cpp writes one zero byte, whose checksum follows, and hdt-java writes none.
        let is_padded = len == 0 && reader.rest().get(1..5) == Some(&crc32c::crc32c(&[0]).to_le_bytes());
        let bytes = reader.data(len.div_ceil(8) + u64::from(is_padded), name)?;
        let mut bitmap = Self { bytes, len, ranks: vec![0] };
        let mut ones = 0;
        for first in (0..len.div_ceil(64)).step_by(WORDS_PER_RANK as usize) {
            ones += bitmap.ones_in(first..first + WORDS_PER_RANK);
            bitmap.ranks.push(ones);
        }
        Ok(bitmap)
    }

    #[inline]
    fn word(&self, index: u64) -> u64 {
        let word = u64::from_le_bytes(load(&self.bytes, index * 8));
        match self.len.saturating_sub(index * 64) {
            64.. => word,
            left => word & ((1 << left) - 1),
        }
    }

    #[inline]
    fn ones_in(&self, words: Range<u64>) -> u64 {
        words.map(|index| u64::from(self.word(index).count_ones())).sum()
    }

    /// Whether the entry at `index` is the last of its group.
    #[inline]
    pub fn ends_group(&self, index: u64) -> bool {
        self.bytes.get((index / 8) as usize).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// Cuts the bitmap to `entries` bits, unless it fails to divide just so many entries into groups. The hdt
    /// crate pads a bitmap with zeros, and hdt-cpp marks the end of a group of nothing.
    pub(crate) fn fitted(self, entries: u64) -> Option<Self> {
        let ones = self.group_of(self.len);
        let fits = match entries {
            0 => ones <= 1,
            _ => entries <= self.len && self.ends_group(entries - 1) && self.group_of(entries) == ones,
        };
        fits.then_some(Self { len: entries, ..self })
    }

    /// How many groups there are.
    pub(crate) fn groups(&self) -> u64 {
        self.group_of(self.len)
    }

    /// The number, from 0, of the group that the entry at `index` is in.
    #[inline]
    pub fn group_of(&self, index: u64) -> u64 {
        let index = index.min(self.len);
        let (word, stretch) = (index / 64, index / 64 / WORDS_PER_RANK);
        let partial = (self.word(word) & ((1 << (index % 64)) - 1)).count_ones();
        self.ranks[stretch as usize] + self.ones_in(stretch * WORDS_PER_RANK..word) + u64::from(partial)
    }

    /// Where a group begins.
    pub(crate) fn start_of(&self, group: u64) -> u64 {
        let Some(stretch) = self.ranks.partition_point(|&rank| rank < group).checked_sub(1) else { return 0 };
        let mut wanted = group - self.ranks[stretch];
        for index in (stretch as u64 * WORDS_PER_RANK..).take(WORDS_PER_RANK as usize) {
            let mut word = self.word(index);
            if wanted <= u64::from(word.count_ones()) {
                (1..wanted).for_each(|_| word &= word - 1);
                return index * 64 + u64::from(word.trailing_zeros()) + 1;
            }
            wanted -= u64::from(word.count_ones());
        }
        self.len
    }

    /// The entries of a group.
    pub(crate) fn group(&self, group: u64) -> Range<u64> {
        self.group_from(self.start_of(group), group)
    }

    /// The entries of a group that is known to begin at `start`.
    #[inline]
    pub(crate) fn group_from(&self, start: u64, group: u64) -> Range<u64> {
        match self.word(start / 64) >> (start % 64) {
            0 => start..self.start_of(group + 1).max(start),
            word => start..start + u64::from(word.trailing_zeros()) + 1,
        }
    }
}
