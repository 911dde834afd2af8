//! Arrays of plain values, mapped from a file.

use std::fs::File;
use std::io::Write;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::Path;

use bytemuck::Pod;
use dumpmill_task::{IoContext, Result, Task};
use memmap2::Mmap;

/// Opening one costs nothing, and all tasks on a machine share its pages.
pub struct Column<T>(Mmap, PhantomData<T>);

impl<T: Pod> Column<T> {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        // SAFETY: a finished file in the work folder never changes.
        Ok(Self(unsafe { Mmap::map(&file) }.in_file(path)?, PhantomData))
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // Only an empty map can be misaligned.
        bytemuck::try_cast_slice(&self.0).unwrap_or_default()
    }
}

pub fn write_column<T: Pod>(task: &Task, name: &str, values: impl IntoIterator<Item = T>) -> Result<()> {
    let mut output = task.create(name)?;
    values.into_iter().try_for_each(|value| output.write_all(bytemuck::bytes_of(&value)))?;
    output.finish()
}
