use std::fs::File;
use std::io::{BufReader, Write};

use dumpmill_columnar::{Field, Kind, Rows, Schema, Table};
use dumpmill_task::{Committed, IoContext, Output, Result};

use super::Writing;
use super::npz::Npz;
use crate::options::{MatrixFormat, stage};
use crate::scan::read_values;
use crate::weigh::{Matrix, Part};

/// How many values are read from a piece at a time.
const READ_VALUES: usize = 32 << 10;

/// A matrix in the pieces that the weighing left.
struct Pieces<'a> {
    writing: &'a Writing<'a>,
    weighed: Vec<Committed>,
    matrix: Matrix,
    entries: u64,
}

pub(super) fn write(writing: &Writing<'_>, matrix: Matrix) -> Result<()> {
    let weighed = writing.task.all_earlier(stage::WEIGH);
    let entries =
        weighed.iter().map(|task| Ok(task.result::<[u64; 2]>()?[matrix as usize])).sum::<Result<_>>()?;
    let pieces = Pieces { writing, weighed, matrix, entries };
    let name = |extension: &str| writing.name(&format!("{}.{extension}", matrix.name()));
    let create = |extension: &str| writing.task.create(&name(extension));
    match writing.options.matrix_format.unwrap_or(MatrixFormat::Npz) {
        MatrixFormat::Npz => pieces.write_npz(create("npz")?),
        MatrixFormat::Libsvm => pieces.write_lines(create("libsvm")?, ""),
        MatrixFormat::Mtx => {
            // gensim refuses `integer`, so counts are `real` too.
            let size = format!("{} {} {entries}", writing.chosen.rows, writing.chosen.columns);
            pieces.write_lines(
                create("mtx")?,
                &format!("%%MatrixMarket matrix coordinate real general\n{size}\n"),
            )
        }
        MatrixFormat::Parquet if matrix == Matrix::Counts => {
            pieces.write_parquet(&name("parquet"), Kind::Int32, Rows::int32)
        }
        MatrixFormat::Parquet => pieces.write_parquet(&name("parquet"), Kind::Float64, Rows::float64),
    }
}

impl Pieces<'_> {
    fn path(&self, weighed: &Committed, part: Part) -> std::path::PathBuf {
        let owner = match part {
            Part::Lengths | Part::Columns => self.matrix.pattern(self.writing.chosen.has_zero_idf),
            Part::Values | Part::Lines => self.matrix,
        };
        weighed.path(&part.file(owner))
    }

    /// Visits one task's piece as 32-bit words, a buffer at a time.
    fn read(
        &self,
        weighed: &Committed,
        part: Part,
        mut visit: impl FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let path = self.path(weighed, part);
        let mut file = File::open(&path).in_file(&path)?;
        let mut left = file.metadata().in_file(&path)?.len() as usize / size_of::<u32>();
        while left > 0 {
            self.writing.task.check()?;
            let words = read_values(&mut file, left.min(READ_VALUES)).in_file(&path)?;
            left -= words.len();
            visit(&words)?;
        }
        Ok(())
    }

    fn write_lines(&self, mut output: Output, header: &str) -> Result<()> {
        output.write_all(header.as_bytes())?;
        for weighed in &self.weighed {
            self.writing.task.check()?;
            output.append_file(&self.path(weighed, Part::Lines))?;
        }
        output.finish()
    }

    /// As `scipy.sparse.save_npz` writes a CSR matrix.
    fn write_npz(&self, output: Output) -> Result<()> {
        let (rows, columns) = (self.writing.chosen.rows, self.writing.chosen.columns);
        let mut npz = Npz::new(output);
        npz.begin("format", "|S3", None)?;
        npz.write(b"csr")?;
        npz.begin("shape", "<i8", Some(2))?;
        npz.write(&[rows, columns])?;

        npz.begin("indptr", "<i8", Some(rows + 1))?;
        let mut offset = 0u64;
        npz.write(&[offset])?;
        for weighed in &self.weighed {
            self.read(weighed, Part::Lengths, |lengths| {
                let advance = |&length: &u32| {
                    offset += u64::from(length);
                    offset
                };
                npz.write(&lengths.iter().map(advance).collect::<Vec<_>>())
            })?;
        }
        let value_type = if self.matrix == Matrix::Counts { "<i4" } else { "<f8" };
        for (name, value_type, part) in
            [("indices", "<i4", Part::Columns), ("data", value_type, Part::Values)]
        {
            npz.begin(name, value_type, Some(self.entries))?;
            self.weighed.iter().try_for_each(|weighed| self.read(weighed, part, |words| npz.write(words)))?;
        }
        npz.finish()
    }

    /// One row of the table for each entry.
    fn write_parquet<T: bytemuck::Pod>(
        &self,
        name: &str,
        kind: Kind,
        add_value: impl Fn(&mut Rows, T) -> &mut Rows,
    ) -> Result<()> {
        let Writing { task, chosen, .. } = self.writing;
        let fields =
            [Field::new("row", Kind::Int64), Field::new("column", Kind::Int32), Field::new("value", kind)];
        let mut table = Table::create(task, name, Schema::new(&fields)?)?;
        table.writer().set_metadata("shape", format!("[{}, {}]", chosen.rows, chosen.columns));
        let mut row = 0;
        for weighed in &self.weighed {
            let open = |part| {
                let path = self.path(weighed, part);
                File::open(&path).map(|file| BufReader::with_capacity(128 << 10, file)).in_file(path)
            };
            let (mut columns, mut values) = (open(Part::Columns)?, open(Part::Values)?);
            self.read(weighed, Part::Lengths, |lengths| {
                for &length in lengths {
                    let columns = read_values(&mut columns, length as usize)?;
                    for (column, value) in columns.into_iter().zip(read_values(&mut values, length as usize)?)
                    {
                        add_value(table.row()?.int64(row).int32(column), value);
                    }
                    row += 1;
                }
                Ok(())
            })?;
        }
        table.finish()
    }
}
