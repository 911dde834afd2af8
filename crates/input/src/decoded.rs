use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dumpmill_task::{Code, Error, IoContext, Result, Task};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::bzip2::Blocks;
use crate::codec::MAGIC_BYTES;
use crate::{Codec, Probe, Split};

/// About one bzip2 block, and small enough to stay in a core's cache while it is parsed.
const PIECE_BYTES: u64 = 512 << 10;
/// Past its end a split only has one record to finish, and a probe only needs a header.
const SHORT_PIECE_BYTES: u64 = 32 << 10;
/// Windows of up to 128 MiB, as `zstd --long` writes.
const ZSTD_WINDOW_LOG: u32 = 27;

/// A place in an input file.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    /// An offset in a plain file.
    Byte(u64),
    /// An offset in what a file unpacks to.
    Unpacked(u64),
    /// The offset of a bzip2 block in the stored file.
    Block(u64),
}

impl Position {
    /// The place `bytes` further on, as nearly as it is known.
    pub fn after(self, bytes: usize) -> Self {
        match self {
            Self::Byte(offset) => Self::Byte(offset + bytes as u64),
            Self::Unpacked(offset) => Self::Unpacked(offset + bytes as u64),
            Self::Block(_) => self,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byte(offset) => write!(f, "byte {offset}"),
            Self::Unpacked(offset) => write!(f, "byte {offset} of the unpacked data"),
            Self::Block(offset) => write!(f, "near byte {offset}"),
        }
    }
}

/// What one read gave.
pub(crate) enum Step {
    /// Bytes were appended. They are `own` unless they lie past the end of the split.
    Data {
        own: bool,
        position: Position,
    },
    /// Damaged input was skipped: the next bytes do not follow on from the last.
    Gap,
    End,
}

pub(crate) type Stored = Box<dyn Read + Send>;

enum Source<'a> {
    Bzip2(Box<Blocks<'a>>),
    Sequential { reader: Stored, offset: u64 },
    Broken,
}

/// A split's bytes, unpacked and in UTF-8 with no byte-order mark. As a `Read` it runs to the end of the
/// file, and passes over what `--on-error skip` skips.
pub struct Decoded<'a> {
    task: &'a Task,
    name: PathBuf,
    codec: Codec,
    source: Source<'a>,
    end: u64,
    at_start: bool,
    transcoder: Option<Decoder>,
    /// How far into the stored file the reading is, and how far the progress bar has been told of.
    stored_offset: Arc<AtomicU64>,
    reported_offset: u64,
    unread: Cursor<Vec<u8>>,
}

impl<'a> Decoded<'a> {
    /// Opens a split.
    pub fn open(task: &'a Task, split: &Split) -> Result<Self> {
        Self::open_unnamed(task, split).in_file(split.name())
    }

    /// Opens a file that is small, or of which little is read: with no reading ahead, and no progress.
    pub fn peek(task: &'a Task, path: &Path) -> Result<Self> {
        Self::open(task, &Split::start_of(path))
    }

    fn open_unnamed(task: &'a Task, split: &Split) -> Result<Self> {
        let mut stored: Stored = if split.is_standard_input() {
            Box::new(io::stdin())
        } else {
            let mut file = File::open(&split.path)?;
            if split.start > 0 {
                file.seek(SeekFrom::Start(split.start))?;
            }
            Box::new(file)
        };
        let mut head = Vec::new();
        stored.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut head)?;
        let codec = split.codec.map_or_else(|| Codec::of(&head, split.name()), Ok)?;
        // The first read must take a byte-order mark whole, however short the split.
        let mark_bytes =
            Encoding::for_bom(&head).filter(|_| split.start == 0).map_or(0, |(_, bytes)| bytes as u64);
        let stored_offset = Arc::new(AtomicU64::new(split.start));
        let stored = Cursor::new(head).chain(stored);
        let counted = |stored| BufReader::with_capacity(64 << 10, Counted(stored, stored_offset.clone()));
        let sequential = |reader| Source::Sequential { reader, offset: split.start };
        let source = match codec {
            Codec::Plain => sequential(Box::new(stored)),
            Codec::Bzip2 => Source::Bzip2(Box::new(Blocks::new(task, split, Box::new(stored)))),
            Codec::Gzip => sequential(Box::new(flate2::bufread::MultiGzDecoder::new(counted(stored)))),
            Codec::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(counted(stored))?;
                decoder.window_log_max(ZSTD_WINDOW_LOG)?;
                sequential(Box::new(decoder))
            }
        };
        Ok(Self {
            task,
            name: split.name().to_owned(),
            codec,
            source,
            end: split.end.unwrap_or(u64::MAX).max(mark_bytes),
            at_start: split.start == 0,
            transcoder: None,
            stored_offset,
            reported_offset: split.start,
            unread: Cursor::default(),
        })
    }

    /// What the bytes read so far say about cutting the file.
    pub fn probe(&self) -> Probe {
        let seekable = matches!(self.codec, Codec::Plain | Codec::Bzip2);
        Probe { codec: self.codec, splittable: seekable && self.transcoder.is_none() }
    }

    /// Appends the next piece to `buffer`.
    pub(crate) fn read_into(&mut self, buffer: &mut Vec<u8>) -> Result<Step> {
        self.task.check()?;
        let start = buffer.len();
        let mut step = self.unpack_into(buffer).in_file(&self.name)?;
        let offset = self.stored_offset.load(Relaxed).clamp(self.reported_offset, self.end);
        self.task.advance(offset - std::mem::replace(&mut self.reported_offset, offset));
        let Step::Data { position, .. } = &mut step else { return Ok(step) };

        if std::mem::take(&mut self.at_start)
            && let Some((encoding, mark_bytes)) = Encoding::for_bom(&buffer[start..])
        {
            buffer.drain(start..start + mark_bytes);
            *position = position.after(mark_bytes);
            self.transcoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        }
        if let Some(transcoder) = &mut self.transcoder {
            let units = buffer.split_off(start);
            buffer.resize(start + 2 * units.len() + 4, 0);
            let (result, _, written) =
                transcoder.decode_to_utf8_without_replacement(&units, &mut buffer[start..], false);
            buffer.truncate(start + written);
            if result != DecoderResult::InputEmpty {
                let fault = Error::new(Code::DamagedInput, "the text is not valid UTF-16").at(*position);
                return Err(fault.file(&self.name).remedy("Save the file again as UTF-8."));
            }
        }
        Ok(step)
    }

    fn unpack_into(&mut self, buffer: &mut Vec<u8>) -> Result<Step> {
        let (reader, offset) = match &mut self.source {
            Source::Broken => return Ok(Step::End),
            Source::Sequential { reader, offset } => (reader, offset),
            Source::Bzip2(blocks) => {
                let step = blocks.read_into(buffer)?;
                self.stored_offset.store(blocks.offset(), Relaxed);
                return Ok(step);
            }
        };
        let is_plain = self.codec == Codec::Plain;
        let position = if is_plain { Position::Byte(*offset) } else { Position::Unpacked(*offset) };
        let own = *offset < self.end;
        let wanted = if own { PIECE_BYTES.min(self.end - *offset) } else { SHORT_PIECE_BYTES };
        let start = buffer.len();
        buffer.reserve(wanted as usize);
        let outcome = reader.take(wanted).read_to_end(buffer);
        let length = buffer.len() - start;
        *offset += length as u64;
        if is_plain {
            self.stored_offset.store(*offset, Relaxed);
        }
        match outcome {
            Ok(0) => Ok(Step::End),
            Ok(_) => Ok(Step::Data { own, position }),
            Err(error) if error.raw_os_error().is_some() => Err(error.into()),
            Err(error) => {
                let at = Position::Block(self.stored_offset.load(Relaxed));
                let fault = match error.kind() {
                    io::ErrorKind::UnexpectedEof => truncated("the compressed data ends too soon"),
                    _ => damaged(format_args!("the compressed data is damaged ({error})")),
                };
                self.task.tolerate(fault.file(&self.name).at(at))?;
                // Neither gzip nor zstd can pick up again after damage.
                self.source = Source::Broken;
                Ok(Step::Data { own, position })
            }
        }
    }

    /// Whether the file ended in damage that was skipped, which leaves its last record unfinished.
    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.source, Source::Broken)
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.unread.position() == self.unread.get_ref().len() as u64 {
            let mut piece = std::mem::take(&mut self.unread).into_inner();
            piece.clear();
            if let Step::End = self.read_into(&mut piece)? {
                break;
            }
            self.unread = Cursor::new(piece);
        }
        self.unread.read(into)
    }
}

/// An error for input that cannot be read in one place.
pub fn damaged(reason: impl fmt::Display) -> Error {
    Error::new(Code::DamagedInput, reason)
        .remedy("Get the file again, or pass --on-error skip to keep what is intact.")
}

/// An error for input that ends too soon.
pub fn truncated(reason: impl fmt::Display) -> Error {
    Error::new(Code::TruncatedInput, format_args!("the file is cut short: {reason}"))
        .remedy("Get the whole file, or pass --on-error skip to keep what is there.")
}

/// Counts the stored bytes that a decompressor takes.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(into)?;
        self.1.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}
