use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::ops::Range;
use std::path::PathBuf;

use dumpmill_columnar::row_group_bytes;
use dumpmill_task::{Committed, IoContext, Result};

use crate::product::{LENGTHS_FILE, RECORDS_FILE};

/// Whole records that become one compression frame or row group.
#[derive(Clone)]
pub(super) struct Piece {
    pub shard: usize,
    /// Where they lie among the records of all tasks.
    pub bytes: Range<u64>,
    pub begins_shard: bool,
    pub ends_shard: bool,
}

/// The records of all scanning tasks, as one run of bytes.
pub(super) struct AllRecords {
    /// Each file, and its place in the run.
    files: Vec<(PathBuf, Range<u64>)>,
    pub pieces: Vec<Piece>,
    pub count: u64,
}

impl AllRecords {
    /// A shard takes records while they fit `shard_bytes`, and always takes one.
    pub fn cut(scans: &[Committed], shard_bytes: u64) -> Result<Self> {
        let mut all = Self { files: Vec::new(), pieces: Vec::new(), count: 0 };
        let mut piece = Piece { shard: 0, bytes: 0..0, begins_shard: true, ends_shard: true };
        let (mut shard_start, mut index_in_shard) = (0, 0);
        for scan in scans {
            let (path, file_start) = (scan.path(LENGTHS_FILE), piece.bytes.end);
            let mut lengths = BufReader::new(File::open(&path).in_file(&path)?);
            while !lengths.fill_buf().in_file(&path)?.is_empty() {
                let mut length = [0; 4];
                lengths.read_exact(&mut length).in_file(&path)?;
                let (start, end) = (piece.bytes.end, piece.bytes.end + u64::from(u32::from_le_bytes(length)));
                let ends_shard = start > shard_start && end - shard_start > shard_bytes;
                if ends_shard || start - piece.bytes.start >= row_group_bytes(index_in_shard) as u64 {
                    all.pieces.push(Piece { ends_shard, ..piece.clone() });
                    piece = Piece {
                        shard: piece.shard + usize::from(ends_shard),
                        bytes: start..end,
                        begins_shard: ends_shard,
                        ..piece
                    };
                    (shard_start, index_in_shard) =
                        if ends_shard { (start, 0) } else { (shard_start, index_in_shard + 1) };
                }
                piece.bytes.end = end;
                all.count += 1;
            }
            all.files.push((scan.path(RECORDS_FILE), file_start..piece.bytes.end));
        }
        all.pieces.push(piece);
        Ok(all)
    }

    /// Gives `visit` the stretch of each file that `bytes` covers.
    pub fn visit(&self, bytes: &Range<u64>, mut visit: impl FnMut(Take<File>) -> Result<()>) -> Result<()> {
        let first = self.files.partition_point(|(_, held)| held.end <= bytes.start);
        for (path, held) in self.files[first..].iter().take_while(|(_, held)| held.start < bytes.end) {
            let start = bytes.start.max(held.start);
            let mut file = File::open(path).in_file(path)?;
            file.seek(SeekFrom::Start(start - held.start)).in_file(path)?;
            visit(file.take(bytes.end.min(held.end) - start)).in_file(path)?;
        }
        Ok(())
    }
}
