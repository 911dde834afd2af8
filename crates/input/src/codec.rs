use std::path::Path;

use dumpmill_task::{Code, Error, Result};
use serde::{Deserialize, Serialize};

/// How many of a file's first bytes tell its codec.
pub(crate) const MAGIC_BYTES: usize = 10;

/// Archives that are not read, by their first bytes: the name, and the command that unpacks to a pipe.
const ARCHIVES: [(&[u8], &str, &str); 4] = [
    (b"7z\xBC\xAF\x27\x1C", "7z", "7z x -so"),
    (b"\xFD7zXZ\0", "xz", "xz -dc"),
    (b"PK\x03\x04", "ZIP", "unzip -p"),
    (b"\x89LZO\0", "LZO", "lzop -dc"),
];

/// The compression of an input file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    /// None.
    Plain,
    /// One bzip2 stream or many.
    Bzip2,
    /// One gzip member or many.
    Gzip,
    /// One Zstandard frame or many.
    Zstd,
}

impl Codec {
    pub(crate) fn of(head: &[u8], path: &Path) -> Result<Self> {
        if let Some((_, name, command)) = ARCHIVES.iter().find(|(magic, ..)| head.starts_with(magic)) {
            let path = path.display();
            return Err(Error::new(Code::WrongFormat, format_args!("{name} archives are not read directly"))
                .remedy(format_args!(
                    "Pipe it in, with - as the input: {command} \"{path}\" | dumpmill COMMAND - ..."
                )));
        }
        Ok(match head {
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            // A block's marker after a damaged header.
            [_, _, _, _, 0x31, 0x41, 0x59, 0x26, 0x53, 0x59] => Self::Bzip2,
            [0x1F, 0x8B, ..] => Self::Gzip,
            // The second form is a skippable frame, with which parallel compressors begin.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            _ => Self::Plain,
        })
    }
}
