use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use dumpmill_task::{Error, IoContext, Output, Result};

use crate::varint;

/// What a writer gathers for each partition, and a reader holds, at a time.
pub(crate) const BLOCK_BYTES: usize = 32 << 10;

/// Writes a run file: compressed blocks, then each partition's list of blocks, then where each list is.
pub struct RunWriter {
    output: Output,
    partitions: Vec<Partition>,
    compressed: Vec<u8>,
}

#[derive(Default)]
struct Partition {
    unwritten: Vec<u8>,
    /// Each block's offset, stored length and full length.
    blocks: Vec<u8>,
}

impl RunWriter {
    /// Begins a file. Partitions that are never written are empty.
    pub fn new(output: Output) -> Self {
        Self { output, partitions: Vec::new(), compressed: Vec::new() }
    }

    /// Adds a record to the end of a partition. Each partition in use holds 32 KB of memory.
    #[inline]
    pub fn push(&mut self, partition: usize, key: &[u8], value: &[u8]) -> Result<()> {
        let unwritten = &mut self.partition(partition).unwritten;
        varint::push_bytes(unwritten, key);
        varint::push_bytes(unwritten, value);
        if unwritten.len() < BLOCK_BYTES - 1024 {
            return Ok(());
        }
        let mut block = std::mem::take(unwritten);
        self.push_block(partition, &block)?;
        block.clear();
        self.partitions[partition].unwritten = block;
        Ok(())
    }

    /// Adds bytes of the caller's own layout, which [`RunReader::next_block`] gives back as they are.
    pub fn push_block(&mut self, partition: usize, block: &[u8]) -> Result<()> {
        let room = lz4_flex::block::get_maximum_output_size(block.len());
        self.compressed.resize(room.max(self.compressed.len()), 0);
        let length = lz4_flex::block::compress_into(block, &mut self.compressed).map_err(Error::internal)?;
        let offset = self.output.position();
        self.output.write_all(&self.compressed[..length])?;
        for number in [offset, length as u64, block.len() as u64] {
            varint::push(&mut self.partition(partition).blocks, number);
        }
        Ok(())
    }

    /// Writes what a partition has gathered, and frees its buffer.
    pub fn flush(&mut self, partition: usize) -> Result<()> {
        let block = std::mem::take(&mut self.partition(partition).unwritten);
        if block.is_empty() { Ok(()) } else { self.push_block(partition, &block) }
    }

    /// Completes the file.
    pub fn finish(mut self) -> Result<()> {
        (0..self.partitions.len()).try_for_each(|partition| self.flush(partition))?;
        let mut edges = vec![self.output.position()];
        for partition in &self.partitions {
            self.output.write_all(&partition.blocks)?;
            edges.push(self.output.position());
        }
        edges.push(self.partitions.len() as u64);
        edges.iter().try_for_each(|number| self.output.write_all(&number.to_le_bytes()))?;
        self.output.finish()
    }

    #[inline]
    fn partition(&mut self, partition: usize) -> &mut Partition {
        if partition >= self.partitions.len() {
            self.partitions.resize_with(partition + 1, Partition::default);
        }
        &mut self.partitions[partition]
    }
}

/// One partition of one run file.
#[derive(Clone, Debug)]
pub struct Run {
    /// The file.
    pub path: PathBuf,
    /// The partition's number.
    pub partition: usize,
}

impl Run {
    /// Opens the run.
    pub fn open(&self) -> Result<RunReader> {
        Span::from(self.clone()).open()
    }
}

/// Consecutive partitions of one run file, read as one run.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file.
    pub path: PathBuf,
    /// The partitions' numbers.
    pub partitions: Range<usize>,
}

impl From<Run> for Span {
    fn from(Run { path, partition }: Run) -> Self {
        Self { path, partitions: partition..partition + 1 }
    }
}

impl Span {
    /// Opens the span.
    pub fn open(&self) -> Result<RunReader> {
        self.open_unnamed().in_file(&self.path)
    }

    fn open_unnamed(&self) -> io::Result<RunReader> {
        let mut file = File::open(&self.path)?;
        let mut number_at = |from_end: u64| -> io::Result<u64> {
            let mut bytes = [0; 8];
            file.seek(SeekFrom::End(-8 * from_end as i64))?;
            file.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
        };
        let written = number_at(1)?;
        let mut edge = |partition: usize| number_at(written.saturating_sub(partition as u64) + 2);
        let list = edge(self.partitions.start)?..edge(self.partitions.end)?;
        let mut blocks = Vec::new();
        read_range(&mut file, list, &mut blocks)?;
        let (compressed, block) = (Vec::new(), Vec::new());
        Ok(RunReader {
            path: self.path.clone(),
            file,
            blocks,
            listed: 0,
            compressed,
            block,
            key: 0..0,
            value: 0..0,
        })
    }
}

fn read_range(file: &mut File, range: Range<u64>, into: &mut Vec<u8>) -> io::Result<()> {
    into.resize((range.end - range.start) as usize, 0);
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(into)
}

/// Reads a [`Run`], as records or as blocks.
pub struct RunReader {
    path: PathBuf,
    file: File,
    blocks: Vec<u8>,
    /// How much of the list of blocks has been used.
    listed: usize,
    compressed: Vec<u8>,
    block: Vec<u8>,
    key: Range<usize>,
    value: Range<usize>,
}

impl RunReader {
    /// The next record's key and value.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        Ok(self.advance()?.then(|| self.record()))
    }

    /// The next block.
    pub fn next_block(&mut self) -> Result<Option<&[u8]>> {
        let mut list = &self.blocks[self.listed..];
        if list.is_empty() {
            return Ok(None);
        }
        let [offset, stored, length] = [(); 3].map(|()| varint::take(&mut list));
        self.listed = self.blocks.len() - list.len();
        read_range(&mut self.file, offset..offset + stored, &mut self.compressed).in_file(&self.path)?;
        self.block.resize(length as usize, 0);
        lz4_flex::block::decompress_into(&self.compressed, &mut self.block)
            .map_err(Error::internal)
            .in_file(&self.path)?;
        self.value = 0..0;
        Ok(Some(&self.block))
    }

    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        if self.value.end == self.block.len() && self.next_block()?.is_none() {
            return Ok(false);
        }
        let mut rest = &self.block[self.value.end..];
        [self.key, self.value] = [(); 2].map(|()| {
            let length = varint::take_bytes(&mut rest).len();
            let end = self.block.len() - rest.len();
            end - length..end
        });
        Ok(true)
    }

    #[inline]
    pub(crate) fn record(&self) -> (&[u8], &[u8]) {
        (&self.block[self.key.clone()], &self.block[self.value.clone()])
    }
}
