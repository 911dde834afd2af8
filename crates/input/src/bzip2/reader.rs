use std::collections::VecDeque;
use std::path::PathBuf;

use dumpmill_task::{Error, Ordered, Result, Task};
use serde::Serialize;

use super::block::{self, Block};
use super::window::{BLOCK_MAGIC, END_MAGIC, MAGIC_BITS, Window};
use crate::decoded::{Step, Stored};
use crate::{Position, Split, damaged, truncated};

/// More than any real block takes in the file.
const MAX_STORED_BLOCK_BYTES: u64 = 4 << 20;
/// A block of long runs unpacks to as much as 46 MB. After one over this size, nothing is decoded ahead.
const LARGE_BLOCK_BYTES: usize = 4 << 20;
/// How many markers the reference decoder tries as a block's end.
const ENDS_TRIED: usize = 3;

#[derive(Clone, Copy)]
enum Expect {
    /// A stream's header or the end of the file, at this byte.
    Header(u64),
    /// A block or the end of the stream, at this bit.
    Item(u64),
    /// Any good block from this bit on: at the start of a split, and after damage.
    Search(u64),
}

/// A stream's checksum over those of its blocks that one split owns. `ts/engine/seams.ts` joins them.
#[derive(Clone, Copy, Default, Serialize)]
struct Seam {
    blocks: u64,
    crc: u32,
    /// The byte at which the stream ends and the checksum stored there, if the split got that far.
    end: Option<(u64, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum StreamCheck {
    /// The stream began in this split.
    Whole,
    /// It began in an earlier one.
    Partial,
    /// Blocks were skipped, or belong to the next split.
    Off,
}

/// The blocks of a split in order, and then those that follow for as long as the caller reads on.
pub(crate) struct Blocks<'a> {
    task: &'a Task,
    name: PathBuf,
    window: Window,
    start: u64,
    end_bit: u64,
    expect: Expect,
    guesses: Ordered<Option<Block>>,
    guessed_bits: VecDeque<u64>,
    next_guess: u64,
    /// Blocks read past the split's end. The further a record runs on, the more it pays to decode ahead.
    foreign_blocks: usize,
    last_was_large: bool,
    seam: Seam,
    check: StreamCheck,
}

impl<'a> Blocks<'a> {
    pub fn new(task: &'a Task, split: &Split, stored: Stored) -> Self {
        Self {
            task,
            name: split.name().to_owned(),
            window: Window::new(stored, split.start),
            start: split.start,
            end_bit: split.end.map_or(u64::MAX, |end| end * 8),
            expect: if split.start == 0 { Expect::Header(0) } else { Expect::Search(split.start * 8) },
            guesses: Ordered::default(),
            guessed_bits: VecDeque::new(),
            next_guess: 0,
            foreign_blocks: 0,
            last_was_large: false,
            seam: Seam::default(),
            check: StreamCheck::Partial,
        }
    }

    /// How far into the stored file the accepted blocks reach.
    pub fn offset(&self) -> u64 {
        match self.expect {
            Expect::Header(byte) => byte,
            Expect::Item(bit) | Expect::Search(bit) => bit / 8,
        }
    }

    pub fn read_into(&mut self, buffer: &mut Vec<u8>) -> Result<Step> {
        loop {
            self.task.check()?;
            self.window.release(self.offset() * 8);
            let step = match self.expect {
                Expect::Header(byte) => self.header(byte)?,
                Expect::Item(bit) => self.item(bit, buffer)?,
                Expect::Search(bit) => self.search(bit, buffer)?,
            };
            if let Some(step) = step {
                return Ok(step);
            }
        }
    }

    fn header(&mut self, byte: u64) -> Result<Option<Step>> {
        match *self.window.bytes(byte, byte + 4)? {
            [] => return Ok(Some(Step::End)),
            [b'B', b'Z', b'h', b'1'..=b'9'] => {
                self.expect = Expect::Item((byte + 4) * 8);
                self.seam = Seam::default();
                self.check = if self.foreign_blocks == 0 { StreamCheck::Whole } else { StreamCheck::Off };
            }
            // Tapes and some downloaders pad a file with zeros.
            [0, ..] if byte > 0 => self.expect = Expect::Header(byte + 1),
            [b'B'] | [b'B', b'Z'] | [b'B', b'Z', b'h'] => {
                return self.skip(byte * 8, truncated("it ends inside a bzip2 header"));
            }
            _ => return self.skip(byte * 8, damaged("a bzip2 stream should begin here, but none does")),
        }
        Ok(None)
    }

    fn item(&mut self, bit: u64, buffer: &mut Vec<u8>) -> Result<Option<Step>> {
        match (self.window.bits(bit, MAGIC_BITS)?, self.window.bits(bit + MAGIC_BITS, 32)?) {
            (Some(END_MAGIC), Some(crc)) => self.end_stream(bit, crc as u32).map(|()| None),
            (Some(BLOCK_MAGIC), Some(_)) => match self.decode(bit)? {
                Some(block) => self.accept(bit, &block, buffer).map(Some),
                None if self.is_last_marker(bit)? => {
                    self.skip(bit, truncated("it ends inside a bzip2 block"))
                }
                None => self.skip(bit, damaged("a bzip2 block is damaged")),
            },
            (_, Some(_)) => self.skip(bit, damaged("a bzip2 block's marker is damaged")),
            (_, None) => self.skip(bit, truncated("its bzip2 stream has no end")),
        }
    }

    fn search(&mut self, from: u64, buffer: &mut Vec<u8>) -> Result<Option<Step>> {
        let limit = from / 8 + MAX_STORED_BLOCK_BYTES;
        let bit = match self.window.marker_from(from, limit)? {
            None if self.window.is_exhausted() => return Ok(Some(Step::End)),
            None => limit * 8,
            Some(bit) => bit,
        };
        if bit >= self.end_bit {
            return Ok(Some(Step::End));
        }
        self.expect = Expect::Search(bit + 1);
        if self.window.bits(bit, MAGIC_BITS)? != Some(BLOCK_MAGIC) {
            return Ok(None);
        }
        self.decode(bit)?.map(|block| self.accept(bit, &block, buffer)).transpose()
    }

    fn accept(&mut self, bit: u64, block: &Block, buffer: &mut Vec<u8>) -> Result<Step> {
        let own = bit < self.end_bit;
        if own {
            self.seam.blocks += 1;
            self.seam.crc = self.seam.crc.rotate_left(1) ^ block.crc;
        } else {
            self.foreign_blocks += 1;
            if std::mem::replace(&mut self.check, StreamCheck::Off) != StreamCheck::Off {
                self.leave_seam(self.seam)?;
            }
        }
        self.expect = Expect::Item(bit + block.bits);
        self.last_was_large = block.data.len() > LARGE_BLOCK_BYTES;
        buffer.extend_from_slice(&block.data);
        Ok(Step::Data { own, position: Position::Block(bit / 8) })
    }

    fn end_stream(&mut self, bit: u64, stored_crc: u32) -> Result<()> {
        self.expect = Expect::Header((bit + MAGIC_BITS + 32).div_ceil(8));
        match self.check {
            StreamCheck::Partial => self.leave_seam(Seam { end: Some((bit / 8, stored_crc)), ..self.seam }),
            StreamCheck::Whole if self.seam.crc != stored_crc => {
                self.report(bit, damaged("a bzip2 stream's checksum does not match its blocks"))
            }
            _ => Ok(()),
        }
    }

    fn leave_seam(&self, seam: Seam) -> Result<()> {
        self.task.leave_seam((&self.name, self.start, seam))
    }

    fn skip(&mut self, bit: u64, fault: Error) -> Result<Option<Step>> {
        self.report(bit, fault)?;
        self.expect = Expect::Search(bit + 1);
        self.check = StreamCheck::Off;
        Ok(Some(Step::Gap))
    }

    fn report(&self, bit: u64, fault: Error) -> Result<()> {
        self.task.tolerate(fault.file(&self.name).at(Position::Byte(bit / 8)))
    }

    fn is_last_marker(&mut self, bit: u64) -> Result<bool> {
        let next = self.window.marker_from(bit + 1, bit / 8 + MAX_STORED_BLOCK_BYTES)?;
        Ok(next.is_none() && self.window.is_exhausted())
    }

    /// The block whose marker is at `bit`.
    fn decode(&mut self, bit: u64) -> Result<Option<Block>> {
        while self.guessed_bits.front().is_some_and(|&guess| guess < bit) {
            self.guessed_bits.pop_front();
            self.guesses.take();
        }
        self.guess_ahead(bit)?;
        self.guessed_bits.pop_front();
        if let Some(block) = self.guesses.take().flatten() {
            return Ok(Some(block));
        }
        // The marker at which the guess was cut off may have been a false one.
        let (origin, limit) = (bit / 8 * 8, bit / 8 + MAX_STORED_BLOCK_BYTES);
        let mut ends = Vec::new();
        let mut from = bit + 1;
        while ends.len() < ENDS_TRIED
            && let Some(end) = self.window.marker_from(from, limit)?
        {
            ends.push(end - origin);
            from = end + 1;
        }
        Ok(block::decode(self.window.bytes(bit / 8, limit)?, bit % 8, &ends))
    }

    /// Starts decoding the blocks from `bit` on, each up to the next marker.
    fn guess_ahead(&mut self, bit: u64) -> Result<()> {
        self.next_guess = self.next_guess.max(bit);
        let window = if self.last_was_large { 1 } else { self.task.window() };
        while self.guesses.pending() < window {
            let limit = self.next_guess / 8 + MAX_STORED_BLOCK_BYTES;
            let Some(start) = self.window.marker_from(self.next_guess, limit)? else { break };
            if start >= self.end_bit && self.guesses.pending() > self.foreign_blocks / 2 {
                break;
            }
            self.next_guess = start + 1;
            if self.window.bits(start, MAGIC_BITS)? == Some(BLOCK_MAGIC) {
                let limit = start / 8 + MAX_STORED_BLOCK_BYTES;
                let end = self.window.marker_from(start + 1, limit)?.map_or(limit, |end| end.div_ceil(8));
                let bytes = self.window.bytes(start / 8, end)?.to_vec();
                self.guesses.spawn(move || block::decode(&bytes, start % 8, &[]));
                self.guessed_bits.push_back(start);
            }
        }
        Ok(())
    }
}
