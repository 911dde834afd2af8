//! The pieces of a file. Every size precedes its data, so a writer must know it beforehand.

use std::io::{self, BufWriter, Write};

use crc32c::Crc32cWriter;

use crate::wire::{
    BITMAP_TYPE, Block, CRC8, CRC16, DICTIONARY, GLOBAL, HEADER, INDEX, MAGIC, SECTION_TYPE, SEQUENCE_TYPE,
    TRIPLES,
};

fn control(output: &mut impl Write, block: &Block, properties: &str) -> io::Result<()> {
    let bytes =
        [MAGIC, &[block.number], block.format.as_bytes(), b"\0", properties.as_bytes(), b"\0"].concat();
    output.write_all(&bytes)?;
    output.write_all(&CRC16.checksum(&bytes).to_le_bytes())
}

/// Begins a file, with its header's N-Triples.
pub fn begin_file(output: &mut impl Write, header: &[u8]) -> io::Result<()> {
    control(output, &GLOBAL, "")?;
    control(output, &HEADER, &format!("length={};", header.len()))?;
    output.write_all(header)
}

/// Begins the dictionary, whose terms have `term_bytes` bytes in all. Four sections follow.
pub fn begin_dictionary(output: &mut impl Write, term_bytes: u64) -> io::Result<()> {
    control(output, &DICTIONARY, &format!("mapping=1;sizeStrings={term_bytes};"))
}

/// Begins a section. The sequence of its blocks' offsets follows, then its text and the text's CRC-32C.
pub fn begin_section(
    output: &mut impl Write,
    terms: u64,
    text_bytes: u64,
    block_size: u64,
) -> io::Result<()> {
    preamble(output, &[SECTION_TYPE], &[terms, text_bytes, block_size])
}

/// Begins triples in the order of subject, predicate and object. Two bitmaps and two sequences follow.
pub fn begin_triples(output: &mut impl Write) -> io::Result<()> {
    control(output, &TRIPLES, "order=1;")
}

/// Begins an index.
pub fn begin_index(output: &mut impl Write, triples: u64, order: u64) -> io::Result<()> {
    control(output, &INDEX, &format!("numTriples={triples};order={order};"))
}

fn preamble(output: &mut impl Write, opening: &[u8], numbers: &[u64]) -> io::Result<()> {
    let mut bytes = opening.to_vec();
    numbers.iter().for_each(|&number| push_vbyte(&mut bytes, number));
    bytes.push(CRC8.checksum(&bytes));
    output.write_all(&bytes)
}

#[inline]
fn push_vbyte(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 & 0x7F);
        number >>= 7;
    }
    bytes.push(number as u8 | 0x80);
}

/// Appends a term to a section's text: what it shares with the one before, unless it opens a block, and the rest.
#[inline]
pub fn push_term(text: &mut Vec<u8>, term: &[u8], shared: Option<usize>) {
    if let Some(shared) = shared {
        push_vbyte(text, shared as u64);
    }
    text.extend_from_slice(&term[shared.unwrap_or(0)..]);
    text.push(0);
}

/// Packs numbers, lowest bit first.
pub struct BitWriter<W> {
    output: W,
    word: u64,
    bits: u64,
}

impl<W: Write> BitWriter<W> {
    /// Writes to `output`, which should have a buffer.
    pub fn new(output: W) -> Self {
        Self { output, word: 0, bits: 0 }
    }

    /// Appends a number that has no more than `width` bits.
    #[inline]
    pub fn push(&mut self, number: u64, width: u32) -> io::Result<()> {
        let used = (self.bits % 64) as u32;
        let joined = u128::from(self.word) | u128::from(number) << used;
        self.bits += u64::from(width);
        if used + width < 64 {
            self.word = joined as u64;
            return Ok(());
        }
        self.word = (joined >> 64) as u64;
        self.output.write_all(&(joined as u64).to_le_bytes())
    }

    /// Writes the last bits, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        self.output.write_all(&self.word.to_le_bytes()[..(self.bits % 64).div_ceil(8) as usize])?;
        Ok(self.output)
    }
}

/// What the data of a sequence or bitmap is written to.
pub type Packed<'a> = BitWriter<BufWriter<Crc32cWriter<&'a mut dyn Write>>>;

/// Writes a sequence of `len` numbers, which `fill` gives.
pub fn sequence<E: From<io::Error>>(
    output: &mut impl Write,
    width: u32,
    len: u64,
    fill: impl FnOnce(&mut Packed) -> Result<(), E>,
) -> Result<(), E> {
    preamble(output, &[SEQUENCE_TYPE, width as u8], &[len])?;
    data(output, fill)
}

/// Writes a bitmap of `len` bits, which `fill` gives.
pub fn bitmap<E: From<io::Error>>(
    output: &mut impl Write,
    len: u64,
    fill: impl FnOnce(&mut Packed) -> Result<(), E>,
) -> Result<(), E> {
    preamble(output, &[BITMAP_TYPE], &[len])?;
    // hdt-cpp expects one byte for no bits.
    data(output, |packed| if len == 0 { Ok(packed.push(0, 8)?) } else { fill(packed) })
}

fn data<E: From<io::Error>>(
    output: &mut dyn Write,
    fill: impl FnOnce(&mut Packed) -> Result<(), E>,
) -> Result<(), E> {
    let mut packed: Packed = BitWriter::new(BufWriter::with_capacity(64 << 10, Crc32cWriter::new(output)));
    fill(&mut packed)?;
    let checksum = packed.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?.crc32c();
    Ok(output.write_all(&checksum.to_le_bytes())?)
}
