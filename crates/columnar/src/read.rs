use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dumpmill_task::{Code, Error, IoContext, Result};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;

/// Whether the regular file at `path` begins as Parquet does.
pub fn is_parquet(path: &Path) -> Result<bool> {
    let mut magic = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut magic)).in_file(path)?;
    Ok(magic == b"PAR1")
}

/// A Parquet file's footer. Any number of threads can read row groups through it.
pub struct ParquetFile {
    path: PathBuf,
    footer: ParquetMetaData,
}

/// One text column of one row group.
pub struct Texts(pub(crate) Vec<Option<ByteArray>>);

impl Texts {
    /// The bytes in `row`, unless it is null. The file's writer need not have made them UTF-8.
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        self.0.get(row)?.as_ref().map(ByteArray::data)
    }
}

impl ParquetFile {
    /// Reads the footer.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        let footer = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&file).and_then(check_rows));
        let footer = footer.map_err(|error| {
            Error::new(
                Code::TruncatedInput,
                format_args!("the Parquet footer is missing or damaged ({error})"),
            )
            .file(path)
            .remedy("Get the whole file again.")
        })?;
        Ok(Self { path: path.to_owned(), footer })
    }

    /// A value stored in the footer.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        let entries = self.footer.file_metadata().key_value_metadata()?;
        entries.iter().find(|entry| entry.key == key)?.value.as_deref()
    }

    /// The columns, with dots in the names of nested ones.
    pub fn column_names(&self) -> Vec<String> {
        self.footer
            .file_metadata()
            .schema_descr()
            .columns()
            .iter()
            .map(|column| column.path().string())
            .collect()
    }

    /// The row groups that begin in a range of the file's bytes, which is how splits share them out.
    pub fn groups_in(&self, bytes: Range<u64>) -> Vec<usize> {
        let start = |group: usize| {
            let first = self.footer.row_group(group).columns().first();
            first.map_or(0, |column| {
                column.dictionary_page_offset().unwrap_or(column.data_page_offset()) as u64
            })
        };
        (0..self.footer.num_row_groups()).filter(|&group| bytes.contains(&start(group))).collect()
    }

    /// How many rows a group has.
    pub fn rows(&self, group: usize) -> usize {
        self.footer.row_group(group).num_rows() as usize
    }

    /// A group's size in the file.
    pub fn stored_bytes(&self, group: usize) -> u64 {
        self.footer.row_group(group).compressed_size() as u64
    }

    /// A group's size once it is decompressed.
    pub fn unpacked_bytes(&self, group: usize) -> usize {
        self.footer.row_group(group).total_byte_size() as usize
    }

    /// A column of text.
    pub fn texts(&self, group: usize, name: &str) -> Result<Texts> {
        match self.column(group, name)? {
            ColumnReader::ByteArrayColumnReader(reader) => self.values(group, name, reader).map(Texts),
            _ => Err(self.wrong_column(name, "does not hold text")),
        }
    }

    /// A column of integers.
    pub fn integers(&self, group: usize, name: &str) -> Result<Vec<Option<i64>>> {
        match self.column(group, name)? {
            ColumnReader::Int64ColumnReader(reader) => self.values(group, name, reader),
            ColumnReader::Int32ColumnReader(reader) => {
                Ok(self.values(group, name, reader)?.into_iter().map(|value| value.map(i64::from)).collect())
            }
            _ => Err(self.wrong_column(name, "does not hold integers")),
        }
    }

    pub(crate) fn column(&self, group: usize, name: &str) -> Result<ColumnReader> {
        let columns = self.footer.row_group(group).columns();
        let column = columns.iter().find(|column| column.column_path().string() == name);
        let column = column.ok_or_else(|| self.wrong_column(name, "does not exist"))?;
        if column.column_descr().max_rep_level() > 0 {
            return Err(self.wrong_column(name, "is a list"));
        }
        // Clones of one handle share an offset, so each reader opens its own.
        let file = Arc::new(File::open(&self.path).in_file(&self.path)?);
        let pages = guarded(|| SerializedPageReader::new(file, column, self.rows(group), None));
        Ok(get_column_reader(
            column.column_descr_ptr(),
            Box::new(pages.map_err(|error| self.damaged(group, error))?),
        ))
    }

    fn values<T: DataType>(
        &self,
        group: usize,
        name: &str,
        mut reader: ColumnReaderImpl<T>,
    ) -> Result<Vec<Option<T::T>>> {
        let rows = self.rows(group);
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (read, ..) = guarded(|| reader.read_records(rows, Some(&mut levels), None, &mut values))
            .map_err(|error| self.damaged(group, error))?;
        if read != rows {
            return Err(self.damaged(group, format_args!("column {name} has {read} of {rows} rows")));
        }
        if values.len() == rows {
            return Ok(values.into_iter().map(Some).collect());
        }
        let present = self.present_level(name);
        let mut values = values.into_iter();
        Ok(levels
            .into_iter()
            .map(|level| if Some(level) == present { values.next() } else { None })
            .collect())
    }

    /// The definition level of a column's values that are not null.
    pub(crate) fn present_level(&self, name: &str) -> Option<i16> {
        let columns = self.footer.file_metadata().schema_descr().columns();
        columns.iter().find(|column| column.path().string() == name).map(|column| column.max_def_level())
    }

    pub(crate) fn wrong_column(&self, name: &str, fault: &str) -> Error {
        Error::new(Code::WrongFormat, format_args!("the column \"{name}\" {fault}"))
            .file(&self.path)
            .remedy(format_args!("The file's columns are: {}.", self.column_names().join(", ")))
    }

    /// An error for a row group that cannot be read.
    pub fn damaged(&self, group: usize, cause: impl Display) -> Error {
        Error::new(Code::DamagedInput, format_args!("the Parquet data cannot be read ({cause})"))
            .file(&self.path)
            .at(format_args!("row group {group}"))
            .remedy("Get the file again, or pass --on-error skip to keep what is intact.")
    }
}

/// The library panics on some damaged files, and that is the file's fault rather than ours.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ParquetError> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(ParquetError::General("its sizes do not fit".to_owned())))
}

/// A damaged count would otherwise drop rows in silence.
fn check_rows(footer: ParquetMetaData) -> Result<ParquetMetaData, ParquetError> {
    let rows: i128 = footer.row_groups().iter().map(|group| i128::from(group.num_rows())).sum();
    let adds_up = rows == i128::from(footer.file_metadata().num_rows());
    adds_up.then_some(footer).ok_or_else(|| ParquetError::General("its counts of rows disagree".to_owned()))
}
