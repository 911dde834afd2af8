//! The hot loops behind the Parquet and TSV writers of `ts/columnar/`.

use std::io::Write;

use dumpmill_columnar::{Field, Kind as Stored, Rows, Schema, Writer, row_group_bytes};
use dumpmill_spill::varint;
use dumpmill_task::{Error, Outcome, Result, Task, map_ordered_large};
use serde::Deserialize;

use super::TableReader;
use crate::layout::Kind;

/// The column that pandas takes for a table's index.
const INDEX: &str = "index";
const TSV_BATCH_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
struct Params {
    /// For each task.
    files: Vec<TableFile>,
}

#[derive(Deserialize)]
struct TableFile {
    table: usize,
    name: String,
}

/// The values of each column for a run of rows.
struct Batch {
    rows: std::ops::Range<usize>,
    columns: Vec<Vec<u8>>,
}

fn open(task: &Task) -> Result<(TableReader, Vec<Kind>, String)> {
    let file = task.params::<Params>()?.files.swap_remove(task.index());
    let reader = TableReader::open(task, file.table)?;
    let kinds = reader.table.columns.iter().map(|column| column.kind).collect();
    Ok((reader, kinds, format!("out/{}", file.name)))
}

/// The table in batches, each of about as many bytes as `size` gives for its number.
fn batches(mut reader: TableReader, size: impl Fn(usize) -> usize) -> impl Iterator<Item = Result<Batch>> {
    let columns = 0..reader.table.columns.len();
    let total: u64 = columns.clone().map(|column| reader.unpadded_bytes(column)).sum();
    // A short string takes far more than its own bytes while it is encoded.
    let strings = reader.table.columns.iter().filter(|column| column.kind == Kind::String).count();
    let row_bytes = (total as usize).div_ceil(reader.rows().max(1)).max(1) + 32 * strings;
    let mut start = 0;
    (0..).map_while(move |number| {
        let rows = start..reader.rows().min(start + size(number).div_ceil(row_bytes));
        start = rows.end;
        let read = |column| {
            let mut values = Vec::new();
            reader.read(column, rows.len(), &mut values).map(|()| values)
        };
        let columns = (!rows.is_empty()).then(|| columns.clone().map(read).collect::<Result<_>>())?;
        Some(columns.map(|columns| Batch { rows, columns }))
    })
}

#[inline]
fn take<const N: usize>(values: &mut &[u8]) -> [u8; N] {
    let (value, rest) = values.split_first_chunk().unwrap_or((&[0; N], &[]));
    *values = rest;
    *value
}

/// Writes one table as Parquet.
pub fn write_parquet(task: &Task) -> Result<Outcome> {
    let (reader, kinds, name) = open(task)?;
    let fields = reader.table.columns.iter().map(|column| {
        let stored = match column.kind {
            Kind::Bool => Stored::Bool,
            Kind::Int32 => Stored::Int32,
            Kind::Int64 => Stored::Int64,
            Kind::Float32 => Stored::Float32,
            Kind::Float64 => Stored::Float64,
            Kind::String => Stored::Text,
        };
        Field::new(&column.name, stored)
    });
    let schema = Schema::new(&fields.collect::<Vec<_>>())?;
    let mut writer = Writer::new(task.create(&name)?, &schema)?;
    let encode = |batch: Batch| {
        let mut rows = Rows::new(&schema);
        let mut columns: Vec<&[u8]> = batch.columns.iter().map(Vec::as_slice).collect();
        for _ in batch.rows {
            for (values, kind) in columns.iter_mut().zip(&kinds) {
                match kind {
                    Kind::Bool => rows.bool(take(values) != [0]),
                    Kind::Int32 => rows.int32(i32::from_le_bytes(take(values))),
                    Kind::Int64 => rows.int64(i64::from_le_bytes(take(values))),
                    Kind::Float32 => rows.float32(f32::from_le_bytes(take(values))),
                    Kind::Float64 => rows.float64(f64::from_le_bytes(take(values))),
                    Kind::String => {
                        rows.text(str::from_utf8(varint::take_bytes(values)).map_err(Error::internal)?)
                    }
                };
            }
        }
        rows.encode()
    };
    let in_flight = 4 * row_group_bytes(0);
    map_ordered_large(task, in_flight, batches(reader, row_group_bytes), encode, |group| {
        writer.append(group)
    })?;
    writer.finish()?;
    task.finish(())
}

/// Writes one table as TSV. A table with no index of its own gets the rows' numbers.
pub fn write_tsv(task: &Task) -> Result<Outcome> {
    let (reader, kinds, name) = open(task)?;
    let mut names: Vec<&str> = reader.table.columns.iter().map(|column| &column.name[..]).collect();
    let index = names.iter().position(|&name| name == INDEX);
    let order: Vec<usize> =
        index.into_iter().chain((0..names.len()).filter(|&at| Some(at) != index)).collect();
    names.retain(|&name| name != INDEX);
    let mut output = task.create(&name)?;
    writeln!(output, "{INDEX}\t{}", names.join("\t"))?;
    let format = |batch: Batch| {
        let mut text = Vec::with_capacity(4 * TSV_BATCH_BYTES);
        let mut columns: Vec<_> = order.iter().map(|&at| (&batch.columns[at][..], kinds[at])).collect();
        for row in batch.rows {
            if index.is_none() {
                push_integer(&mut text, row as i64);
                text.push(b'\t');
            }
            for (values, kind) in &mut columns {
                push_cell(&mut text, values, *kind);
                text.push(b'\t');
            }
            text.pop();
            text.push(b'\n');
        }
        Ok(text)
    };
    let batches = batches(reader, |_| TSV_BATCH_BYTES);
    map_ordered_large(task, 5 * TSV_BATCH_BYTES, batches, format, |text| Ok(output.write_all(&text)?))?;
    output.finish()?;
    task.finish(())
}

#[inline]
fn push_integer(text: &mut Vec<u8>, number: i64) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline]
fn push_cell(text: &mut Vec<u8>, values: &mut &[u8], kind: Kind) {
    fn push_float(text: &mut Vec<u8>, number: impl zmij::Float) {
        text.extend_from_slice(zmij::Buffer::new().format(number).as_bytes());
    }
    match kind {
        Kind::Bool => push_integer(text, u8::from_le_bytes(take(values)).into()),
        Kind::Int32 => push_integer(text, i32::from_le_bytes(take(values)).into()),
        Kind::Int64 => push_integer(text, i64::from_le_bytes(take(values))),
        Kind::Float32 => push_float(text, f32::from_le_bytes(take(values))),
        Kind::Float64 => push_float(text, f64::from_le_bytes(take(values))),
        Kind::String => {
            let string = varint::take_bytes(values);
            if !string.iter().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r' | b'"')) {
                return text.extend_from_slice(string);
            }
            text.push(b'"');
            for &byte in string {
                text.extend(std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 }));
            }
            text.push(b'"');
        }
    }
}
