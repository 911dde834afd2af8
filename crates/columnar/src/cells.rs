use dumpmill_task::Result;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};

use crate::{ParquetFile, Texts};

/// One column of a row group, read as text a few rows at a time: for groups too large to hold.
pub struct Cells<'a> {
    file: &'a ParquetFile,
    group: usize,
    reader: ColumnReader,
    /// The definition level of a value that is not null.
    present: i16,
}

impl ParquetFile {
    /// Opens a column of text or of integers.
    pub fn cells(&self, group: usize, name: &str) -> Result<Cells<'_>> {
        use ColumnReader::{ByteArrayColumnReader, Int32ColumnReader, Int64ColumnReader};
        match self.column(group, name)? {
            reader @ (ByteArrayColumnReader(_) | Int32ColumnReader(_) | Int64ColumnReader(_)) => {
                Ok(Cells { file: self, group, reader, present: self.present_level(name).unwrap_or(0) })
            }
            _ => Err(self.wrong_column(name, "holds neither text nor integers")),
        }
    }
}

impl Cells<'_> {
    /// The next `rows` values.
    pub fn read(&mut self, rows: usize) -> Result<Texts> {
        fn digits(number: impl ToString) -> ByteArray {
            number.to_string().into_bytes().into()
        }
        let values = match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) => read(reader, rows, self.present, |text| text),
            ColumnReader::Int32ColumnReader(reader) => read(reader, rows, self.present, digits),
            ColumnReader::Int64ColumnReader(reader) => read(reader, rows, self.present, digits),
            _ => Ok(Vec::new()),
        };
        match values {
            Ok(values) if values.len() == rows => Ok(Texts(values)),
            Ok(_) => Err(self.file.damaged(self.group, "a column has too few rows")),
            Err(error) => Err(self.file.damaged(self.group, error)),
        }
    }
}

fn read<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    present: i16,
    as_text: impl Fn(T::T) -> ByteArray,
) -> parquet::errors::Result<Vec<Option<ByteArray>>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (read, ..) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    // A column that cannot be null has no levels.
    levels.resize(read, present);
    let mut values = values.into_iter().map(as_text);
    Ok(levels.into_iter().map(|level| if level == present { values.next() } else { None }).collect())
}
