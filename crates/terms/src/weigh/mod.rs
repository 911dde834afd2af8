//! Turns the scan's rows into stretches of the matrices, in the bytes that the output files will hold.

mod pieces;

use std::fs::File;
use std::io::{BufReader, Write};
use std::sync::{Arc, OnceLock};

use dumpmill_spill::{Interner, Run};
use dumpmill_task::{Committed, IoContext, Outcome, Result, Task, map_ordered};

pub(crate) use pieces::{Matrix, Part};

use self::pieces::{Sparse, Stretch};
use crate::TermsOptions;
use crate::options::{MatrixFormat, stage};
use crate::scan::{Block, Counted, ROWS_FILE, Seen, read_values, role, segment_file};
use crate::vocabulary::{Chosen, FIRST_ROWS_FILE, for_each_column};

const NO_COLUMN: u32 = u32::MAX;

struct Vocabulary {
    terms: Interner,
    idf: Vec<f64>,
    has_zero_idf: bool,
    first_rows: Vec<u64>,
}

impl Vocabulary {
    fn load(task: &Task) -> Result<Self> {
        let (mut terms, mut idf) = (Interner::default(), Vec::new());
        for_each_column(task, |column| {
            terms.intern(column.term);
            idf.push(column.idf);
            Ok(())
        })?;
        let path = task.earlier(stage::VOCABULARY, 0).path(FIRST_ROWS_FILE);
        let first_rows =
            File::open(&path).and_then(|mut file| read_values(&mut file, task.stage_size(stage::SCAN)));
        Ok(Self {
            terms,
            idf,
            has_zero_idf: Chosen::read(task)?.has_zero_idf,
            first_rows: first_rows.in_file(&path)?,
        })
    }

    /// The column of each of a segment's ids. Those past the end have none.
    fn columns_of(&self, task: &Task, scanned: &Committed, segment: usize) -> Result<Vec<u32>> {
        let mut columns = Vec::new();
        for partition in 0..task.stage_size(stage::TOTAL) {
            let mut reader = Run { path: scanned.path(&segment_file(segment)), partition }.open()?;
            while let Some((string, value)) = reader.next_record()? {
                if value[0] & role::TERM != 0
                    && let Some(column) = self.terms.find(string)
                {
                    let id = Seen::decode(value).id as usize;
                    columns.resize(columns.len().max(id + 1), NO_COLUMN);
                    columns[id] = column;
                }
            }
        }
        Ok(columns)
    }
}

/// Weighs the rows of some scanning tasks. Its result is each matrix's number of entries.
pub fn weigh(task: &Task) -> Result<Outcome> {
    let options: TermsOptions = task.params()?;
    let format = options.matrix_format.unwrap_or(MatrixFormat::Npz);
    let vocabulary = task.shared("vocabulary", || Vocabulary::load(task))?;
    let pieces = pieces::list(format, vocabulary.has_zero_idf);
    let mut outputs: Vec<_> =
        pieces.iter().map(|&(matrix, part)| task.create(&part.file(matrix))).collect::<Result<_>>()?;
    let mut entries = [0; 2];

    let edge = |index: usize| index * task.stage_size(stage::SCAN) / task.stage_size(stage::WEIGH);
    for index in edge(task.index())..edge(task.index() + 1) {
        let scanned = task.earlier(stage::SCAN, index);
        let map = |Placed { block, first_row, columns }| {
            let columns = columns.get_or_init(|| vocabulary.columns_of(task, &scanned, block.segment));
            let counts = count(task, &options, &block, columns.as_ref().map_err(Clone::clone)?);
            let mut stretch = Stretch::weigh(counts, &vocabulary.idf, options.weighting);
            stretch.render(format, first_row);
            Ok(stretch)
        };
        map_ordered(task, blocks(&scanned, vocabulary.first_rows[index])?, map, |stretch| {
            entries.iter_mut().zip(stretch.entries()).for_each(|(sum, count)| *sum += count as u64);
            let mut writes = outputs.iter_mut().zip(&pieces);
            Ok(writes
                .try_for_each(|(output, &(matrix, part))| output.write_all(stretch.bytes(matrix, part)))?)
        })?;
    }
    outputs.into_iter().try_for_each(|output| output.finish())?;
    task.finish(entries)
}

struct Placed {
    block: Block,
    first_row: u64,
    /// Filled by the first of the segment's blocks, and freed with the last.
    columns: Arc<OnceLock<Result<Vec<u32>>>>,
}

fn blocks(scanned: &Committed, mut next_row: u64) -> Result<impl Iterator<Item = Result<Placed>>> {
    let path = scanned.path(ROWS_FILE);
    let mut reader = BufReader::new(File::open(&path).in_file(&path)?);
    let mut segments: Vec<_> =
        Counted::of(scanned)?.blocks.into_iter().map(|left| (left, Arc::default())).collect();
    let blocks = std::iter::from_fn(move || Block::read(&mut reader).in_file(&path).transpose());
    Ok(blocks.map(move |block| {
        let block = block?;
        let (left, columns) = &mut segments[block.segment];
        *left -= 1;
        let columns = if *left == 0 { std::mem::take(columns) } else { Arc::clone(columns) };
        let first_row = next_row;
        next_row += block.rows().count() as u64;
        Ok(Placed { block, first_row, columns })
    }))
}

/// A block's counts, by column.
fn count(task: &Task, options: &TermsOptions, block: &Block, columns: &[u32]) -> Sparse<u32> {
    let mut counts = Sparse::with_capacity(block.words.len());
    let (mut kept, mut below_min_tf) = (0, 0);
    let mut row = Vec::new();
    for entries in block.rows() {
        row.clear();
        for (id, count) in entries {
            match columns.get(id as usize) {
                None | Some(&NO_COLUMN) => {}
                Some(_) if count < options.min_tf => below_min_tf += u64::from(count),
                Some(&column) => {
                    kept += u64::from(count);
                    row.push(u64::from(column) << 32 | u64::from(count));
                }
            }
        }
        row.sort_unstable();
        counts.lengths.push(row.len() as u32);
        counts.columns.extend(row.iter().map(|entry| (entry >> 32) as u32));
        counts.values.extend(row.iter().map(|&entry| entry as u32));
    }
    task.count("terms.matrix.tokens", kept);
    task.count("terms.matrix.belowMinTf", below_min_tf);
    task.count("terms.matrix.emptyRows", counts.lengths.iter().filter(|&&length| length == 0).count() as u64);
    counts
}
