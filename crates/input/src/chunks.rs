use std::path::PathBuf;

use dumpmill_task::{Code, Error, IoContext, Result, Task};

use crate::decoded::Step;
use crate::framing::MAX_MARKER_BYTES;
use crate::{Decoded, Framing, Lines, Position, Shrunk, Split};

/// The limit on one record.
pub const MAX_RECORD_BYTES: usize = 64 << 20;
/// A record longer than this is offered to [`Framing::shrink`].
const LONG_RECORD_BYTES: usize = 4 << 20;

/// Enough of a file's start for [`Framing::check_start`] to judge by.
const TELLING_BYTES: usize = 4096;

/// A run of whole records.
pub struct Chunk {
    /// The records.
    pub bytes: Vec<u8>,
    /// Where they begin.
    pub position: Position,
    /// Whether nothing comes before them in the file.
    pub starts_file: bool,
    /// Whether nothing comes after them in the file.
    pub ends_file: bool,
    /// How many parts [`Framing::shrink`] dropped from the first record.
    pub parts_dropped: u64,
}

/// The records of one split, in chunks of about half a megabyte to one megabyte.
pub struct Chunks<'a, F> {
    task: &'a Task,
    name: PathBuf,
    decoded: Decoded<'a>,
    framing: F,
    /// The unfinished record or, while seeking, the bytes that may hold the start of a marker.
    buffer: Vec<u8>,
    position: Position,
    /// Where the bytes of the next split begin in the buffer, once they have been reached.
    foreign: Option<usize>,
    /// Whether the buffer begins inside a record that is not ours to read.
    seeking: bool,
    starts_file: bool,
    parts_dropped: u64,
    /// How much of the buffer is finished parts of its record.
    settled: usize,
    done: bool,
}

impl<'a, F: Framing> Chunks<'a, F> {
    /// Opens a split.
    pub fn open(task: &'a Task, split: &Split, framing: F) -> Result<Self> {
        Ok(Self {
            task,
            name: split.name().to_owned(),
            decoded: Decoded::open(task, split)?,
            framing,
            buffer: Vec::new(),
            position: Position::Byte(split.start),
            foreign: None,
            seeking: split.start > 0,
            starts_file: split.start == 0,
            parts_dropped: 0,
            settled: 0,
            done: false,
        })
    }

    /// The bytes beneath the records.
    pub fn decoded(&self) -> &Decoded<'a> {
        &self.decoded
    }

    fn step(&mut self) -> Result<Option<Chunk>> {
        let seen = self.buffer.len();
        let (own, position) = match self.decoded.read_into(&mut self.buffer)? {
            Step::Data { own, position } => (own, position),
            Step::Gap => return Ok(self.break_off()),
            Step::End if self.seeking || self.decoded.is_broken() => {
                self.done = true;
                return Ok(self.break_off());
            }
            Step::End => {
                self.done = true;
                return Ok(Some(Chunk { ends_file: true, ..self.take(seen) }));
            }
        };
        if seen == 0 {
            self.position = position;
        }
        if self.starts_file && (seen + 1..=self.buffer.len()).contains(&TELLING_BYTES) {
            self.framing.check_start(&self.buffer).in_file(&self.name)?;
        }
        if !own {
            self.foreign.get_or_insert(seen);
        }
        // Bytes that were searched before are searched again only for a marker that they begin.
        let mut fresh = seen.saturating_sub(MAX_MARKER_BYTES);
        if self.seeking {
            fresh = 0;
            if !self.seek(position) {
                return Ok(None);
            }
        }

        let from = fresh.max(self.foreign.unwrap_or(0));
        let searched = &self.buffer[from..];
        let boundary = if own { self.framing.last(searched) } else { self.framing.first(searched) };
        let Some(cut) = boundary.map(|boundary| from + boundary.cut).filter(|&cut| cut > 0 || !own) else {
            return self.bound_record(fresh).map(|()| None);
        };
        if cut > self.settled + MAX_RECORD_BYTES {
            let first_end = self.framing.first(&self.buffer[from..]).map_or(cut, |first| from + first.cut);
            if first_end > self.settled + MAX_RECORD_BYTES {
                self.task.tolerate(self.too_large())?;
                self.discard(first_end);
                self.done = !own;
                return Ok(own.then(|| self.take(cut - first_end)));
            }
        }
        self.done = !own;
        let chunk = self.take(cut);
        if let Position::Block(_) = position {
            self.position = position;
        }
        Ok(Some(chunk))
    }

    /// Drops bytes up to the first boundary, and says whether the split's own records begin there.
    fn seek(&mut self, piece: Position) -> bool {
        if let Position::Block(_) = piece {
            self.position = piece;
        }
        match self.framing.first(&self.buffer) {
            Some(boundary) if self.foreign.is_none_or(|foreign| boundary.marker < foreign) => {
                self.discard(boundary.cut);
                self.seeking = false;
            }
            Some(_) => self.done = true,
            None => {
                self.discard(self.buffer.len().saturating_sub(MAX_MARKER_BYTES));
                self.done = self.foreign == Some(0);
            }
        }
        !self.seeking
    }

    /// Keeps an unfinished record within the limit.
    fn bound_record(&mut self, fresh: usize) -> Result<()> {
        let length = self.buffer.len();
        if length > LONG_RECORD_BYTES
            && let Some(Shrunk { dropped, settled }) = self.framing.shrink(&mut self.buffer, fresh)
        {
            (self.parts_dropped, self.settled) = (self.parts_dropped + dropped, settled);
            let removed = length - self.buffer.len();
            self.foreign = self.foreign.map(|foreign| foreign.saturating_sub(removed).max(settled));
        }
        if self.buffer.len() > self.settled + MAX_RECORD_BYTES + MAX_MARKER_BYTES {
            self.task.tolerate(self.too_large())?;
            self.discard(self.buffer.len() - MAX_MARKER_BYTES);
            self.buffer.shrink_to_fit();
            self.seeking = true;
        }
        Ok(())
    }

    fn too_large(&self) -> Error {
        let (record, limit) = (F::RECORD, MAX_RECORD_BYTES >> 20);
        Error::new(Code::RecordTooLarge, format_args!("a {record} is over the limit of {limit} MiB"))
            .file(&self.name)
            .at(self.position)
            .remedy("Check that this is the right file, or pass --on-error skip to leave the record out.")
    }

    /// Ends the record that damage has interrupted, and goes on from the next boundary.
    fn break_off(&mut self) -> Option<Chunk> {
        let is_ours = !std::mem::replace(&mut self.seeking, true);
        self.done |= self.foreign.is_some();
        let chunk = self.take(self.buffer.len());
        (is_ours && F::DETECTS_CUT_RECORDS).then_some(chunk)
    }

    fn take(&mut self, length: usize) -> Chunk {
        let rest = self.buffer.split_off(length);
        let chunk = Chunk {
            bytes: std::mem::replace(&mut self.buffer, rest),
            position: self.position,
            starts_file: std::mem::take(&mut self.starts_file),
            ends_file: false,
            parts_dropped: std::mem::take(&mut self.parts_dropped),
        };
        self.position = self.position.after(length);
        self.settled = 0;
        chunk
    }

    fn discard(&mut self, length: usize) {
        self.buffer.drain(..length);
        self.position = self.position.after(length);
        self.foreign = self.foreign.map(|foreign| foreign.saturating_sub(length));
        (self.starts_file, self.parts_dropped, self.settled) = (false, 0, 0);
    }
}

impl<F: Framing> Iterator for Chunks<'_, F> {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.done {
            let step = self.step();
            self.done |= step.is_err();
            if let Some(item) = step.transpose() {
                return Some(item);
            }
        }
        None
    }
}

/// How many lines come before a split's first. It reads them all, so it is for the way to an error message.
pub fn lines_before(task: &Task, split: &Split) -> Result<u64> {
    if split.start == 0 {
        return Ok(0);
    }
    let before = Split { start: 0, end: Some(split.start), ..split.clone() };
    Chunks::open(task, &before, Lines)?
        .map(|chunk| Ok(memchr::memchr_iter(b'\n', &chunk?.bytes).count() as u64))
        .sum()
}
