//! What the parts of a file are framed in: numbers, checksums and control blocks.

use std::fmt;
use std::fs::File;
use std::path::Path;

use bytes::Bytes;
use crc::{CRC_8_SMBUS, CRC_16_ARC, Crc};
use dumpmill_task::{Code, Error, Result};

pub(crate) const CRC8: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);
pub(crate) const CRC16: Crc<u16> = Crc::<u16>::new(&CRC_16_ARC);
pub(crate) const MAGIC: &[u8] = b"$HDT";
pub(crate) const SEQUENCE_TYPE: u8 = 1;
pub(crate) const BITMAP_TYPE: u8 = 1;
pub(crate) const SECTION_TYPE: u8 = 2;

/// A kind of control block, and the one format of it that is read and written.
pub(crate) struct Block {
    pub number: u8,
    pub name: &'static str,
    pub format: &'static str,
}

pub(crate) const GLOBAL: Block =
    Block { number: 1, name: "container", format: "<http://purl.org/HDT/hdt#HDTv1>" };
pub(crate) const HEADER: Block = Block { number: 2, name: "header", format: "ntriples" };
pub(crate) const DICTIONARY: Block =
    Block { number: 3, name: "dictionary", format: "<http://purl.org/HDT/hdt#dictionaryFour>" };
pub(crate) const TRIPLES: Block =
    Block { number: 4, name: "triples", format: "<http://purl.org/HDT/hdt#triplesBitmap>" };
pub(crate) const INDEX: Block =
    Block { number: 5, name: "index", format: "<http://purl.org/HDT/hdt#indexFoQ>" };

#[cold]
pub(crate) fn damaged(reason: impl fmt::Display) -> Error {
    Error::new(Code::DamagedInput, format_args!("the file is damaged: {reason}"))
        .remedy("Get the file again, or build it again.")
}

pub(crate) fn unsupported(variant: impl fmt::Display) -> Error {
    Error::new(Code::WrongFormat, format_args!("{variant} is a variant of HDT that dumpmill does not read"))
        .remedy(
            "Export the triples with the tool that wrote the file, and give them to `dumpmill hdt build`.",
        )
}

pub(crate) fn map(path: &Path) -> Result<Bytes> {
    if !path.metadata()?.is_file() {
        return Err(Error::new(Code::WrongFormat, "this is not a regular file, so it cannot be mapped"));
    }
    // SAFETY: Any bytes are valid here, and every access is checked against the length mapped. dumpmill
    // replaces files by renaming, which leaves a mapping as it was.
    Ok(Bytes::from_owner(unsafe { memmap2::Mmap::map(&File::open(path)?)? }))
}

/// Takes a number off the front: seven bits to a byte, with the top bit set on the last.
#[inline]
pub(crate) fn take_vbyte(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte >= 0x80 {
            return Some(number);
        }
    }
    None
}

/// Bytes that have a CRC-32C of their own.
#[derive(Clone)]
pub(crate) struct Data {
    pub bytes: Bytes,
    pub name: &'static str,
    offset: usize,
    checksum: u32,
}

impl Data {
    pub fn check(&self) -> Result<()> {
        if crc32c::crc32c(&self.bytes) == self.checksum {
            return Ok(());
        }
        Err(damaged(format_args!("the checksum of the {} does not match", self.name))
            .at(format_args!("byte {}", self.offset)))
    }
}

/// A control block's `key=value;` pairs.
pub(crate) struct Properties(String);

impl Properties {
    pub fn number(&self, key: &str) -> Option<u64> {
        self.0.split(';').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?.parse().ok()
    }
}

/// Walks a file's parts from its start.
pub(crate) struct Reader {
    bytes: Bytes,
    pub offset: usize,
    /// Data of up to this size is checked as it is passed.
    check_up_to: usize,
    /// The larger data, which was not.
    pub unchecked: Vec<Data>,
}

impl Reader {
    pub fn new(bytes: Bytes, check_up_to: usize) -> Self {
        Self { bytes, offset: 0, check_up_to, unchecked: Vec::new() }
    }

    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.offset..]
    }

    pub fn fault(&self, reason: impl fmt::Display) -> Error {
        damaged(reason).at(format_args!("byte {}", self.offset))
    }

    pub fn take(&mut self, length: u64, name: &str) -> Result<Bytes> {
        if length > self.rest().len() as u64 {
            return Err(self.cut_short(name));
        }
        let start = self.offset;
        self.offset += length as usize;
        Ok(self.bytes.slice(start..self.offset))
    }

    fn cut_short(&self, name: &str) -> Error {
        Error::new(Code::TruncatedInput, format_args!("the file is cut short: it ends in the {name}"))
            .at(format_args!("byte {}", self.bytes.len()))
            .remedy("Get the whole file.")
    }

    pub fn control(&mut self, block: &Block) -> Result<Properties> {
        let start = self.offset;
        let opening = self.take(MAGIC.len() as u64 + 1, block.name)?;
        if opening.split_last() != Some((&block.number, MAGIC)) {
            return Err(self.fault(format_args!("the control block of the {} is missing", block.name)));
        }
        let [format, properties] = [self.string(block.name)?, self.string(block.name)?];
        let checksum = CRC16.checksum(&self.bytes[start..self.offset]);
        if self.take(2, block.name)?[..] != checksum.to_le_bytes() {
            return Err(
                self.fault(format_args!("the control block of the {} fails its checksum", block.name))
            );
        }
        // Decoding never depends on the header, whatever its format.
        if format != block.format && block.number != HEADER.number {
            return Err(unsupported(format_args!("the {} format {}", block.name, format.escape_debug())));
        }
        Ok(Properties(properties))
    }

    fn string(&mut self, name: &str) -> Result<String> {
        let length = memchr::memchr(0, self.rest()).ok_or_else(|| self.cut_short(name))?;
        Ok(String::from_utf8_lossy(&self.take(length as u64 + 1, name)?[..length]).into_owned())
    }

    /// Reads what opens a sequence, bitmap or section: its type, `RAW` plain bytes, `N` numbers and a CRC-8.
    pub fn preamble<const RAW: usize, const N: usize>(
        &mut self,
        kind: u8,
        name: &str,
    ) -> Result<([u8; RAW], [u64; N])> {
        let start = self.offset;
        let opening = self.take(1 + RAW as u64, name)?;
        if opening[0] != kind {
            return Err(unsupported(format_args!("type {} for the {name}", opening[0]))
                .at(format_args!("byte {start}")));
        }
        let mut numbers = [0; N];
        for number in &mut numbers {
            let mut rest = self.rest();
            *number = take_vbyte(&mut rest).ok_or_else(|| match rest {
                [] => self.cut_short(name),
                _ => self.fault(format_args!("a size of the {name} is out of range")),
            })?;
            self.offset = self.bytes.len() - rest.len();
        }
        let checksum = CRC8.checksum(&self.bytes[start..self.offset]);
        if self.take(1, name)?[0] != checksum {
            return Err(self.fault(format_args!("the sizes of the {name} fail their checksum")));
        }
        Ok((std::array::from_fn(|index| opening[1 + index]), numbers))
    }

    pub fn data(&mut self, length: u64, name: &'static str) -> Result<Bytes> {
        let offset = self.offset;
        let bytes = self.take(length, name)?;
        let stored = self.take(4, name)?;
        let checksum = u32::from_le_bytes(std::array::from_fn(|index| stored[index]));
        let data = Data { bytes: bytes.clone(), name, offset, checksum };
        if bytes.len() <= self.check_up_to {
            data.check()?;
        } else {
            self.unchecked.push(data);
        }
        Ok(bytes)
    }
}
