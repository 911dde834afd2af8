use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{IoContext, Result};

const BUFFER_BYTES: usize = 128 << 10;

/// A buffered file whose errors name it. Call [`Output::finish`], or a failed last write goes unseen.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<File>,
    position: u64,
}

impl Output {
    /// Creates the file, and any folders above it.
    pub fn create(path: PathBuf) -> Result<Self> {
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).in_file(parent)?;
        }
        let file = File::create(&path).in_file(&path)?;
        Ok(Self { path, writer: BufWriter::with_capacity(BUFFER_BYTES, file), position: 0 })
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The offset of the next byte.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Appends a whole file, inside the kernel where the system allows.
    pub fn append_file(&mut self, path: &Path) -> Result<()> {
        self.append(File::open(path).in_file(path)?)
    }

    /// Appends all that `source` gives: inside the kernel, if it is a file or a stretch of one.
    pub fn append(&mut self, mut source: impl Read) -> Result<()> {
        self.flush()?;
        self.position += io::copy(&mut source, self.writer.get_mut()).in_file(&self.path)?;
        Ok(())
    }

    /// Writes what is left in the buffer.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.flush()?)
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.position += bytes.len() as u64;
        Ok(self.writer.write_all(bytes).in_file(&self.path)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.writer.flush().in_file(&self.path)?)
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.writer.seek(to).in_file(&self.path)?;
        Ok(self.position)
    }
}
