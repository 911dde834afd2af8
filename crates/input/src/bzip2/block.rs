use std::cell::RefCell;
use std::io::Read;

use mibz2::block::{Item, read_item};
use mibz2::{Kernels, Scratch, bits::Bits};

use super::window::{END_MAGIC, MAGIC_BITS, bits_at};

/// A split cannot know its stream's level, and the highest allows the blocks of all others.
const LEVEL: u32 = 9;
/// What a full block of text unpacks to, with some to spare.
const USUAL_BLOCK_BYTES: usize = 1 << 20;

thread_local! {
    /// About 9 MB of tables, which are dear to fault in for every block.
    static SCRATCH: RefCell<(Scratch, Vec<u16>)> = RefCell::default();
}

/// A block whose checksum holds.
#[derive(Debug, PartialEq)]
pub(super) struct Block {
    pub data: Vec<u8>,
    pub crc: u32,
    /// The length of its stored form.
    pub bits: u64,
}

/// Decodes the block whose marker is at `start` in `bytes`. `likely_ends` are the markers that follow.
///
/// The fast decoder finds the block's end itself. The reference decoder has the last word on a block
/// that it refuses.
pub(super) fn decode(bytes: &[u8], start: u64, likely_ends: &[u64]) -> Option<Block> {
    decode_fast(bytes, start)
        .or_else(|| likely_ends.iter().find_map(|&end| decode_reference(bytes, start, end)))
}

fn decode_fast(bytes: &[u8], start: u64) -> Option<Block> {
    SCRATCH.with_borrow_mut(|(scratch, symbol_buffer)| {
        let mut reader = Bits::at(bytes, start);
        let Ok(Item::Block(symbols)) = read_item(&mut reader, LEVEL, std::mem::take(symbol_buffer)) else {
            return None;
        };
        let mut data = Vec::with_capacity(USUAL_BLOCK_BYTES);
        let crc = mibz2::decode_block(&symbols, Kernels::detect(), scratch, &mut data).ok();
        *symbol_buffer = symbols.syms;
        crc.filter(|_| !reader.overran()).map(|crc| Block { data, crc, bits: reader.bit_pos() - start })
    })
}

/// Wraps the bits up to `end` as a stream of one block, which is what the `bzip2` crate reads.
fn decode_reference(bytes: &[u8], start: u64, end: u64) -> Option<Block> {
    let crc = bits_at(bytes, start + MAGIC_BITS, 32)?;
    let whole_bytes = (end - start) / 8;
    let mut stream = b"BZh9".to_vec();
    for byte in 0..whole_bytes {
        stream.push(bits_at(bytes, start + byte * 8, 8)? as u8);
    }
    let odd_bits = (end - start) % 8;
    let odd = bits_at(bytes, end - odd_bits, odd_bits)?;
    let tail = (u128::from(odd) << 80 | u128::from(END_MAGIC) << 32 | u128::from(crc)) << (48 - odd_bits);
    stream.extend(&tail.to_be_bytes()[..11]);

    let mut data = Vec::new();
    ::bzip2::bufread::BzDecoder::new(&stream[..]).read_to_end(&mut data).ok()?;
    Some(Block { data, crc: crc as u32, bits: end - start })
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: u64 = 32;

    /// A stream of one block, and the bit at which the block ends.
    fn compress(data: &[u8]) -> (Vec<u8>, u64) {
        let mut stream = Vec::new();
        ::bzip2::read::BzEncoder::new(data, ::bzip2::Compression::best()).read_to_end(&mut stream).unwrap();
        let latest = stream.len() as u64 * 8 - 80;
        let end = (latest - 7..=latest).find(|&bit| bits_at(&stream, bit, MAGIC_BITS) == Some(END_MAGIC));
        (stream, end.unwrap())
    }

    /// Runs, repeats and noise, at lengths on both sides of where the fast decoder changes its method.
    fn sample(random: &mut fastrand::Rng) -> Vec<u8> {
        let length = if random.u8(..8) == 0 { random.usize(70_000..150_000) } else { random.usize(1..3000) };
        let (alphabet, longest_run) = (random.u8(1..), random.choice([1, 5, 600]).unwrap());
        let mut data = Vec::new();
        while data.len() < length {
            data.extend(std::iter::repeat_n(random.u8(..=alphabet), random.usize(1..=longest_run)));
            if random.u16(..2000) == 0 {
                data.extend_from_within(..);
            }
        }
        data
    }

    #[test]
    fn both_decoders_restore_good_blocks() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let data = sample(&mut random);
            let (stream, end) = compress(&data);
            let fast = decode_fast(&stream, START).unwrap();
            assert!(fast.data == data);
            assert!(Some(fast) == decode_reference(&stream, START, end));
        }
    }

    #[test]
    fn the_fast_decoder_accepts_no_damage_that_the_reference_refuses() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut refused = 0;
        for _ in 0..60 {
            let (stream, end) = compress(&sample(&mut random));
            for _ in 0..25 {
                let mut damaged = stream.clone();
                // Half of the flips go to the tables at the front, where they do the strangest harm.
                let reach = if random.bool() { end.min(1200) } else { end };
                let bit = random.u64(START + MAGIC_BITS..reach);
                damaged[(bit / 8) as usize] ^= 0x80 >> (bit % 8);
                match decode_fast(&damaged, START) {
                    Some(fast) => assert!(decode_reference(&damaged, START, START + fast.bits) == Some(fast)),
                    None => refused += 1,
                }
            }
            assert!(decode(&stream[..random.usize(10..(end / 8) as usize)], START, &[end]).is_none());
        }
        assert!(refused > 1000);
    }

    #[test]
    fn the_reference_decodes_a_randomised_block() {
        // Randomising first alters the 618th byte, so a shorter block only needs its flag set.
        let (mut stream, end) = compress(b"an old compressor wrote this");
        stream[14] |= 0x80;
        assert!(decode_fast(&stream, START).is_none());
        assert_eq!(decode(&stream, START, &[end]).unwrap().data, b"an old compressor wrote this");
    }
}
