use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use dumpmill_input::{CsvChunks, Split};
use dumpmill_spill::{Interner, Run, RunWriter, varint};
use dumpmill_task::{Code, Error, Outcome, Result, Task};
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Census};
use crate::options::{Limits, stage};
use crate::ranking::Ranking;
use crate::scan::{Counted, IdKind};
use crate::{TermsOptions, settings};

const COLUMNS_FILE: &str = "columns";
/// The number of each scanning task's first row, in eight bytes.
pub(crate) const FIRST_ROWS_FILE: &str = "first-rows";
/// What the weighing holds for each column beside its term, with room for its tables to grow.
const COLUMN_BYTES: usize = 56;

/// One column of the matrices.
pub(crate) struct Column<'a> {
    pub term: &'a [u8],
    pub tf: u64,
    pub df: u64,
    pub idf: f64,
}

/// Visits the columns in order.
pub(crate) fn for_each_column(task: &Task, mut visit: impl FnMut(Column<'_>) -> Result<()>) -> Result<()> {
    let mut reader =
        Run { path: task.earlier(stage::VOCABULARY, 0).path(COLUMNS_FILE), partition: 0 }.open()?;
    while let Some((term, value)) = reader.next_record()? {
        task.check()?;
        let (idf, mut counts) =
            value.split_first_chunk().ok_or_else(|| Error::internal("a column is cut short"))?;
        let [tf, df] = [(); 2].map(|()| varint::take(&mut counts));
        visit(Column { term, tf, df, idf: f64::from_le_bytes(*idf) })?;
    }
    Ok(())
}

/// What the later stages need to know of the whole corpus.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Chosen {
    pub rows: u64,
    pub columns: u64,
    /// How many documents the IDF is of.
    pub documents: u64,
    /// The sum of the columns' total counts.
    pub tokens: u64,
    /// Whether some column weighs nothing, so that the weights have fewer entries than the counts.
    pub has_zero_idf: bool,
    pub ids: IdKind,
    pub language: Option<(String, String)>,
}

impl Chosen {
    pub fn read(task: &Task) -> Result<Self> {
        task.earlier(stage::VOCABULARY, 0).result()
    }
}

struct Columns {
    writer: RunWriter,
    value: Vec<u8>,
    bytes: usize,
    chosen: Chosen,
}

impl Columns {
    fn push(&mut self, Column { term, tf, df, idf }: Column<'_>) -> Result<()> {
        self.value.clear();
        self.value.extend(idf.to_le_bytes());
        [tf, df].into_iter().for_each(|count| varint::push(&mut self.value, count));
        self.bytes += term.len() + COLUMN_BYTES;
        self.chosen.columns += 1;
        self.chosen.tokens += tf;
        self.chosen.has_zero_idf |= idf == 0.0;
        self.writer.push(0, term, &self.value)
    }
}

/// Chooses the columns and their IDF, and analyses the totals.
pub fn choose_vocabulary(task: &Task) -> Result<Outcome> {
    #[derive(Serialize)]
    struct Answer {
        #[serde(flatten)]
        chosen: Chosen,
        analysis: Analysis,
        empty: Option<String>,
    }
    let options: TermsOptions = task.params()?;
    let writer = RunWriter::new(task.create(COLUMNS_FILE)?);
    let mut columns = Columns { writer, value: Vec::new(), bytes: 0, chosen: number_rows(task)? };
    let census = Census::gather(task)?;
    let rows = columns.chosen.rows;
    columns.chosen.documents = settings::earlier_documents(task, &options.lists)?.unwrap_or(rows);
    match &options.earlier_vocabulary {
        Some(path) => read_earlier(task, path, &mut columns)?,
        None => choose(task, &options, &mut columns)?,
    }
    let Columns { writer, bytes, chosen, .. } = columns;
    writer.finish()?;
    if options.matrix_format.is_some() {
        task.require_memory(bytes, &format!("a vocabulary of {} terms", chosen.columns))?;
    }
    match (chosen.columns == 0).then(|| why_empty(&options.limits, rows, &census)) {
        Some((reason, remedy)) if !options.allow_empty => {
            Err(Error::new(Code::EmptyResult, format_args!("the vocabulary is empty: {reason}"))
                .remedy(remedy))
        }
        empty => {
            task.finish(Answer { chosen, analysis: census.analyze(task)?, empty: empty.map(|why| why.0) })
        }
    }
}

fn number_rows(task: &Task) -> Result<Chosen> {
    let mut chosen = Chosen::default();
    let mut first_rows = task.create(FIRST_ROWS_FILE)?;
    for scanned in task.all_earlier(stage::SCAN) {
        let counted = Counted::of(&scanned)?;
        first_rows.write_all(&chosen.rows.to_le_bytes())?;
        chosen.rows += counted.documents;
        chosen.ids = chosen.ids.max(counted.ids);
        chosen.language = chosen.language.or(counted.language);
    }
    first_rows.finish().map(|()| chosen)
}

/// The numbers of documents that the limits allow a term to be in.
fn allowed_df(&Limits { min_df, max_df, .. }: &Limits, rows: u64) -> RangeInclusive<u64> {
    let least = if min_df < 1.0 { min_df * rows as f64 } else { min_df };
    let most = if max_df <= 1.0 { max_df * rows as f64 } else { max_df };
    least.ceil() as u64..=most as u64
}

fn choose(task: &Task, options: &TermsOptions, columns: &mut Columns) -> Result<()> {
    let rows = columns.chosen.rows;
    let allowed = allowed_df(&options.limits, rows);
    // No term is in more documents than it has uses, so the long tail of rare terms is never read.
    let least_tf = options.limits.min_count.max(*allowed.start());
    let mut ranking = Ranking::open(task)?;
    while Some(columns.chosen.columns) != options.limits.size
        && let Some(ranked) = ranking.next_term()?.filter(|ranked| ranked.tf >= least_tf)
    {
        task.check()?;
        if allowed.contains(&ranked.df) {
            let idf = options.weighting.idf(rows, ranked.counted_df);
            columns.push(Column { term: ranked.term, tf: ranked.tf, df: ranked.counted_df, idf })?;
        }
    }
    Ok(())
}

/// The reason and its remedy.
fn why_empty(limits: &Limits, rows: u64, Census { tf, df, .. }: &Census) -> (String, &'static str) {
    let Limits { min_df, max_df, min_count, min_count_option: option, .. } = limits;
    let (least, most) = allowed_df(limits, rows).into_inner();
    let documents = if rows == 1 { "1 document".to_owned() } else { format!("{rows} documents") };
    let lower = "Lower that limit, or give more documents.";
    if rows == 0 {
        ("there are no documents".into(), "Check the input, and any --preset, --sample or other filter.")
    } else if tf.max() == 0 {
        let reason =
            format!("no word of the {documents} passes --stop-words, --min-length and the rule on numbers");
        (reason, "Check --text-field, or try --stop-words none --min-length 1 --keep-numbers.")
    } else if tf.max() < *min_count {
        (format!("{option} needs a count of {min_count}, and the highest is {}", tf.max()), lower)
    } else if df.max() < least {
        (
            format!(
                "--min-df {min_df} needs a term in {least} documents, and none is in more than {} of the {rows}",
                df.max()
            ),
            lower,
        )
    } else if df.terms(..=most) == 0 {
        (
            format!("--max-df {max_df} allows a term in {most} of the {documents}, and each is in more"),
            "Raise that limit.",
        )
    } else {
        let count = if *min_count > 1 { format!(" and {option}") } else { String::new() };
        (
            format!("no term of the {documents} meets both --min-df {min_df} and --max-df {max_df}{count}"),
            "Widen those limits.",
        )
    }
}

fn read_earlier(task: &Task, path: &Path, columns: &mut Columns) -> Result<()> {
    const NAMES: [&str; 4] = ["term", "tf", "df", "idf"];
    let wrong = |reason: &str| {
        Error::new(Code::WrongFormat, reason)
            .file(path)
            .remedy("Give the vocabulary.tsv that dumpmill terms wrote.")
    };
    let is_header = |names: &[String]| NAMES.iter().all(|wanted| names.iter().any(|name| name == wanted));
    let (header, chunks) = CsvChunks::open_with_header(task, &Split::whole(path), None, is_header)?;
    if !is_header(&header) {
        return Err(wrong("the header must name the columns term, tf, df and idf"));
    }
    let places = NAMES.map(|wanted| header.iter().position(|name| name == wanted));
    let mut seen = Interner::default();
    for chunk in chunks {
        let chunk = chunk?;
        chunk.for_each(|record| {
            let wrong = |reason: &str| wrong(reason).at(format_args!("line {}", chunk.line_of(record)));
            let cell = |place: Option<usize>| str::from_utf8(record.get(place?)?).ok().map(str::trim);
            let [term, tf, df, idf] = places.map(|place| cell(place).unwrap_or_default());
            let (Ok(tf), Ok(df), Ok(idf @ 0.0..=f64::MAX)) = (tf.parse(), df.parse(), idf.parse()) else {
                return Err(wrong("expected a term, two whole numbers and an IDF such as 2.5"));
            };
            if term.is_empty() || u64::from(seen.intern(term.as_bytes())) < columns.chosen.columns {
                return Err(wrong("the term is empty, is not UTF-8, or has a column already"));
            }
            columns.push(Column { term: term.as_bytes(), tf, df, idf })
        })?;
        task.require_memory(columns.bytes, "the earlier vocabulary")?;
    }
    if seen.is_empty() { Err(wrong("the earlier vocabulary is empty")) } else { Ok(()) }
}
