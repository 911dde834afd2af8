//! Files of blocks, each a run of whole records that one job on the pool can take.
//!
//! They are not compressed: they are read once or twice, and prose and fingerprints hardly shrink.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use dumpmill_task::{Error, IoContext, Output, Result, Task};

const BLOCK_BYTES: usize = 256 << 10;

pub struct BlockWriter {
    output: Output,
    gathered: Vec<u8>,
}

impl BlockWriter {
    pub fn create(task: &Task, name: &str) -> Result<Self> {
        Ok(Self { output: task.create(name)?, gathered: Vec::new() })
    }

    /// Writes a ready block, even an empty one.
    pub fn block(&mut self, block: &[u8]) -> Result<()> {
        write_block(&mut self.output, block)
    }

    /// The buffer to append one record to.
    #[inline]
    pub fn record(&mut self) -> Result<&mut Vec<u8>> {
        if self.gathered.len() >= BLOCK_BYTES {
            write_block(&mut self.output, &self.gathered)?;
            self.gathered.clear();
        }
        Ok(&mut self.gathered)
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.gathered.is_empty() {
            write_block(&mut self.output, &self.gathered)?;
        }
        self.output.finish()
    }
}

fn write_block(output: &mut Output, block: &[u8]) -> Result<()> {
    output.write_all(&(block.len() as u64).to_le_bytes())?;
    Ok(output.write_all(block)?)
}

/// The blocks of the files, in order. It fails once the run is cancelled.
pub fn read_blocks(task: &Task, paths: Vec<PathBuf>) -> impl Iterator<Item = Result<Vec<u8>>> {
    let mut paths = paths.into_iter();
    let mut open: Option<(BufReader<File>, PathBuf)> = None;
    let mut next = move || loop {
        task.check()?;
        if let Some((file, path)) = &mut open
            && let Some(block) = read_block(file).in_file(path)?
        {
            return Ok(Some(block));
        }
        let Some(path) = paths.next() else { return Ok(None) };
        open = Some((BufReader::new(File::open(&path).in_file(&path)?), path));
    };
    std::iter::from_fn(move || next().transpose())
}

fn read_block(file: &mut BufReader<File>) -> Result<Option<Vec<u8>>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut block = Vec::with_capacity(length as usize);
    if file.take(length).read_to_end(&mut block)? as u64 != length {
        return Err(Error::internal("a temporary file is cut short"));
    }
    Ok(Some(block))
}
