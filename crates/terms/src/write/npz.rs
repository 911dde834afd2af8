//! NumPy's `.npz`: a ZIP file of `.npy` arrays.

use std::io::{self, Write};

use dumpmill_task::{Output, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// An array's data begins at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) struct Npz(ZipWriter<Output>);

impl Npz {
    pub fn new(output: Output) -> Self {
        Self(ZipWriter::new(output))
    }

    /// Begins an array of `length` values of NumPy's type `descr`, or a scalar.
    pub fn begin(&mut self, name: &str, descr: &str, length: Option<u64>) -> Result<()> {
        // Always ZIP64, as NumPy itself writes, so that a huge matrix takes no path that a small one does not.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .large_file(true);
        self.0.start_file(format!("{name}.npy"), options).map_err(io::Error::from)?;
        let shape = length.map_or(String::new(), |length| format!("{length},"));
        let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}");
        let before = MAGIC.len() + size_of::<u16>();
        let padded = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
        self.write(MAGIC)?;
        self.write(&[padded as u16])?;
        self.write(format!("{header:width$}\n", width = padded - 1).as_bytes())
    }

    pub fn write<T: bytemuck::Pod>(&mut self, values: &[T]) -> Result<()> {
        Ok(self.0.write_all(bytemuck::cast_slice(values))?)
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish().map_err(io::Error::from)?.finish()
    }
}
