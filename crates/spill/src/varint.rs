//! Numbers and byte strings in few bytes, for files that only dumpmill's own tasks write and read.

/// Appends a number, seven bits to a byte.
#[inline]
pub fn push(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number off the front. With no bytes left it is 0.
#[inline]
pub fn take(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some((&byte, rest)) = bytes.split_first() {
        *bytes = rest;
        number |= u64::from(byte & 0x7F).wrapping_shl(shift);
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

/// Appends a byte string, after its length.
#[inline]
pub fn push_bytes(bytes: &mut Vec<u8>, string: &[u8]) {
    push(bytes, string.len() as u64);
    bytes.extend_from_slice(string);
}

/// Takes a byte string off the front.
#[inline]
pub fn take_bytes<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = (take(bytes) as usize).min(bytes.len());
    let (string, rest) = bytes.split_at(length);
    *bytes = rest;
    string
}
