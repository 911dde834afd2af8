//! The files that pass between stages, beside the sorted runs of the spill crate.

mod blocks;
mod column;
mod nodes;

pub use blocks::{BlockWriter, read_blocks};
pub use column::{Column, write_column};
use dumpmill_spill::varint;
pub use nodes::{Nodes, NodesWriter};

/// Takes a fingerprint off the front.
#[inline]
pub fn take_u64(bytes: &mut &[u8]) -> u64 {
    let (number, rest) = bytes.split_first_chunk().unwrap_or((&[0; 8], &[]));
    *bytes = rest;
    u64::from_le_bytes(*number)
}

/// Takes text off the front, as `varint::push_bytes` wrote it.
#[inline]
pub fn take_str<'a>(bytes: &mut &'a [u8]) -> &'a str {
    as_str(varint::take_bytes(bytes))
}

/// Text that an earlier task stored, and that was therefore valid.
#[inline]
pub fn as_str(bytes: &[u8]) -> &str {
    // Most strings are short, and for those this is several times as fast as the full check.
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return unsafe { std::str::from_utf8_unchecked(bytes) };
    }
    simdutf8::basic::from_utf8(bytes).unwrap_or_default()
}

/// Appends a number in decimal.
#[inline]
pub fn push_decimal(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
