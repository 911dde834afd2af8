mod pieces;

use std::io::{Read, Write};

use dumpmill_columnar::{RowGroup, Writer};
use dumpmill_mediawiki::repacked;
use dumpmill_scan::Scanned;
use dumpmill_task::{Error, Outcome, Output, Result, Task, map_ordered_large};
use serde::Deserialize;

use crate::format::parquet;
use crate::options::{Format, TextOptions};
use pieces::{AllRecords, Piece};

/// Within a few per cent of the default level's size on text, at twice its speed.
const GZIP_LEVEL: u32 = 4;
const ZSTD_LEVEL: i32 = 3;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Compression {
    Gzip,
    Zstd,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text: TextOptions,
    scan_stage: String,
    /// The file's name, in the two parts between which a shard's number goes.
    stem: String,
    extension: String,
    compression: Option<Compression>,
    split_size: Option<u64>,
    /// The tasks of this stage take shards in turn.
    tasks: usize,
}

/// Writes the output files from the records of the scanning tasks.
pub fn join(task: &Task) -> Result<Outcome> {
    let params: Params = task.params()?;
    let format = params.text.format;
    let frame_bytes = (format.header().len() + format.footer().len()) as u64;
    let shard_bytes = params.split_size.map_or(u64::MAX, |size| size.saturating_sub(frame_bytes));
    let records = AllRecords::cut(&task.all_earlier(&params.scan_stage), shard_bytes)?;
    let join = Join { task, params: &params, records: &records };
    match (format, params.compression) {
        (Format::Parquet | Format::Repack, _) => join.write_parquet()?,
        (_, Some(compression)) => join.write_compressed(compression)?,
        (_, None) => join.copy()?,
    }
    if format == Format::WikiforiaHadoop && task.index() == 0 {
        let mut count = task.create("out/_count")?;
        writeln!(count, "{}", records.count)?;
        count.finish()?;
    }
    task.finish(())
}

struct Join<'a> {
    task: &'a Task,
    params: &'a Params,
    records: &'a AllRecords,
}

impl Join<'_> {
    fn copy(&self) -> Result<()> {
        let format = self.params.text.format;
        let open = |mut output: Output| Ok(output.write_all(format.header().as_bytes()).map(|()| output)?);
        let add = |output: &mut Output, piece: &Piece, ()| {
            self.records.visit(&piece.bytes, |stretch| output.append(stretch))
        };
        let close = |mut output: Output| {
            output.write_all(format.footer().as_bytes())?;
            output.finish()
        };
        self.write_shards(|_| Ok(()), open, add, close)
    }

    fn write_compressed(&self, compression: Compression) -> Result<()> {
        let compress = |piece: &Piece| {
            let bytes = self.read(piece)?;
            Ok(match compression {
                Compression::Gzip => {
                    let mut encoder =
                        flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
                    encoder.write_all(&bytes)?;
                    encoder.finish()?
                }
                Compression::Zstd => {
                    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
                    compressor.include_checksum(true)?;
                    compressor.compress(&bytes)?
                }
            })
        };
        self.write_shards(
            compress,
            Ok,
            |output, _, frame: Vec<u8>| Ok(output.write_all(&frame)?),
            Output::finish,
        )
    }

    fn write_parquet(&self) -> Result<()> {
        let options = &self.params.text;
        let schema = parquet::schema(options)?;
        let scanned: Scanned = self.task.earlier(&self.params.scan_stage, 0).result()?;
        let encode = |piece: &Piece| {
            (!piece.bytes.is_empty())
                .then(|| parquet::encode(self.read(piece)?, &schema, options))
                .transpose()
        };
        let add = |writer: &mut Writer, _: &Piece, group: Option<RowGroup>| {
            group.map_or(Ok(()), |group| writer.append(group))
        };
        let close = |mut writer: Writer| {
            if options.format == Format::Repack {
                repacked::set_header(&mut writer, &scanned.header)?;
            }
            writer.finish()
        };
        self.write_shards(encode, |output| Writer::new(output, &schema), add, close)
    }

    /// Encodes this task's pieces on the pool, and adds them to their files in order.
    fn write_shards<Encoded: Send, Shard>(
        &self,
        encode: impl Fn(&Piece) -> Result<Encoded> + Sync,
        open: impl Fn(Output) -> Result<Shard>,
        add: impl Fn(&mut Shard, &Piece, Encoded) -> Result<()>,
        close: impl Fn(Shard) -> Result<()>,
    ) -> Result<()> {
        let pieces =
            self.records.pieces.iter().filter(|piece| piece.shard % self.params.tasks == self.task.index());
        let largest = pieces.clone().map(|piece| piece.bytes.end - piece.bytes.start).max().unwrap_or(0);
        let mut unfinished = None;
        let sink = |(piece, encoded): (&Piece, Encoded)| {
            let mut shard = match unfinished.take() {
                Some(shard) => shard,
                None => open(self.create(piece.shard)?)?,
            };
            add(&mut shard, piece, encoded)?;
            if piece.ends_shard {
                return close(shard);
            }
            unfinished = Some(shard);
            Ok::<_, Error>(())
        };
        map_ordered_large(
            self.task,
            3 * largest as usize,
            pieces.map(Ok),
            |piece| Ok((piece, encode(piece)?)),
            sink,
        )
    }

    fn create(&self, shard: usize) -> Result<Output> {
        let Params { stem, extension, split_size, .. } = self.params;
        let number = split_size.map(|_| format!("-{:05}", shard + 1)).unwrap_or_default();
        self.task.create(&format!("out/{stem}{number}{extension}"))
    }

    fn read(&self, piece: &Piece) -> Result<Vec<u8>> {
        let format = self.params.text.format;
        let header = if piece.begins_shard { format.header() } else { "" };
        let footer = if piece.ends_shard { format.footer() } else { "" };
        let mut bytes =
            Vec::with_capacity(header.len() + (piece.bytes.end - piece.bytes.start) as usize + footer.len());
        bytes.extend(header.as_bytes());
        self.records.visit(&piece.bytes, |mut stretch| Ok(stretch.read_to_end(&mut bytes).map(drop)?))?;
        bytes.extend(footer.as_bytes());
        Ok(bytes)
    }
}
