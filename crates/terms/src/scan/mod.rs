//! Turns documents into rows of counts, whatever they come from.

mod lexicon;
mod listing;
mod rows;
mod segment;
mod tally;
mod wiki;

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use dumpmill_scan::{Dropped, Serial};
use dumpmill_spill::RunWriter;
use dumpmill_task::{Committed, Output, Result, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use lexicon::role;
pub(crate) use listing::{LISTING_FILE, Listed, Source, as_number};
pub(crate) use rows::{Block, ROWS_FILE, read_values};
pub(crate) use segment::{Seen, segment_file};
pub use wiki::WikiTerms;

use self::rows::RowWriter;
use self::segment::Segment;
use self::tally::Tally;
use crate::{TermsOptions, settings};

/// Each worker's allowance pays for a table of this size.
const LEAST_SEGMENT_BYTES: usize = 3 << 20;
/// A larger table is not worth keeping for the next task: most of it is words that will not come again.
const MOST_SPARE_BYTES: usize = 48 << 20;

/// What later stages need to know of a scanning task.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Counted {
    pub documents: u64,
    /// How many blocks of rows each segment has.
    pub blocks: Vec<u32>,
    pub ids: IdKind,
    /// The language of the first documents, and how their words were normalised.
    pub language: Option<(String, String)>,
}

impl Counted {
    pub fn of(scanned: &Committed) -> Result<Self> {
        Ok(scanned.result::<ScanResult>()?.products.terms)
    }
}

/// The part of a dump's scan result that the scan of any other corpus has too.
#[derive(Serialize, Deserialize)]
pub(crate) struct ScanResult {
    pub products: Products,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Products {
    pub terms: Counted,
}

/// What the documents' ids are. Each kind can hold those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum IdKind {
    #[default]
    Absent,
    Number,
    Text,
}

/// One scanning task's counts.
pub(crate) struct Counting<'a> {
    task: &'a Task,
    options: &'a TermsOptions,
    /// The segments that no batch is using. There are only as many in all as batches have run at once.
    idle: Serial<Vec<Segment>>,
    /// Those of finished tasks. A word costs far less to count than to analyse, so they are used again.
    spare: Arc<Serial<Vec<Segment>>>,
    segments_begun: AtomicUsize,
    segments_open: AtomicUsize,
    /// How many documents have been offered under a limit.
    offered: AtomicUsize,
    language: OnceLock<(String, String)>,
    state: Serial<State>,
}

struct State {
    rows: Output,
    listing: RunWriter,
    counted: Counted,
    tally: Tally,
}

impl<'a> Counting<'a> {
    pub fn new(task: &'a Task, options: &'a TermsOptions) -> Result<Self> {
        let (rows, listing) = (task.create(ROWS_FILE)?, RunWriter::new(task.create(LISTING_FILE)?));
        let state =
            Serial::new(State { rows, listing, counted: Counted::default(), tally: Tally::default() });
        let (idle, segments_begun, segments_open, offered, language) = Default::default();
        let spare = task.shared("terms.spare", || Ok(Serial::default()))?;
        Ok(Self { task, options, idle, spare, segments_begun, segments_open, offered, language, state })
    }

    /// An empty batch of documents, which are in `language` unless the options say otherwise.
    pub fn documents<'b>(&'b self, language: &'b str) -> Documents<'b> {
        let language = self.options.language.as_deref().unwrap_or(language);
        let (segment, waiting, rows, listing, ids, tally) = Default::default();
        Documents { counting: self, language, segment, waiting, rows, listing, ids, tally }
    }

    pub fn is_full(&self) -> bool {
        self.options.filters.limit.is_some_and(|limit| self.offered.load(Relaxed) as u64 >= limit)
    }

    pub fn finish(self) -> Result<Counted> {
        let most_spare_bytes = self.segment_budget().min(MOST_SPARE_BYTES);
        self.idle.into_inner().into_par_iter().try_for_each(|segment| -> Result<()> {
            segment.write(self.task)?;
            if !segment.is_full(most_spare_bytes) && self.spare.get().len() < rayon::current_num_threads() {
                let segment = segment.recycle();
                self.spare.get().push(segment);
            }
            Ok(())
        })?;
        let State { rows, listing, mut counted, tally } = self.state.into_inner();
        rows.finish()?;
        listing.finish()?;
        tally.report(self.task);
        counted.blocks.resize(self.segments_begun.into_inner(), 0);
        Ok(Counted { documents: tally.documents, language: self.language.into_inner(), ..counted })
    }

    fn take_segment(&self, language: &str) -> Result<Segment> {
        let analyzer = settings::analyzer(self.task, self.options, language)?;
        self.language.get_or_init(|| (language.to_owned(), analyzer.method_name().to_owned()));
        let take_from = |segments: &Serial<Vec<Segment>>| {
            let mut segments = segments.get();
            let index = segments.iter().rposition(|segment| Arc::ptr_eq(&segment.analyzer, &analyzer))?;
            Some(segments.remove(index))
        };
        if let Some(segment) = take_from(&self.idle) {
            return Ok(segment);
        }
        self.segments_open.fetch_add(1, Relaxed);
        let mut segment = take_from(&self.spare).unwrap_or_else(|| Segment::new(analyzer.clone()));
        segment.number = self.segments_begun.fetch_add(1, Relaxed);
        Ok(segment)
    }

    /// A table that grows stands in memory three times over for a moment, and other products need room too.
    fn segment_budget(&self) -> usize {
        (self.task.memory() / 4 / self.segments_open.load(Relaxed).max(1)).max(LEAST_SEGMENT_BYTES)
    }
}

/// A batch of documents. Batches are filled on the pool, and committed in order.
pub(crate) struct Documents<'a> {
    counting: &'a Counting<'a>,
    language: &'a str,
    segment: Option<Segment>,
    /// Under a limit, only the commit can tell which documents count.
    waiting: Vec<Source<'static>>,
    rows: RowWriter,
    listing: Vec<u8>,
    ids: IdKind,
    tally: Tally,
}

impl Documents<'_> {
    pub fn add(&mut self, source: Source<'_>) -> Result<()> {
        let options = self.counting.options;
        if options.filter_titles && is_unwanted_title(&source.title) {
            self.leave_out(Dropped::NAMES[Dropped::Title as usize]);
        } else if options.filters.limit.is_some() {
            self.waiting.push(source.into_owned());
        } else {
            self.count(source)?;
        }
        Ok(())
    }

    pub fn leave_out(&mut self, reason: &'static str) {
        self.tally.drop_documents(reason, 1);
    }

    fn count(&mut self, Source { id, title, text }: Source<'_>) -> Result<()> {
        let Counting { task, options, .. } = self.counting;
        let segment = match &mut self.segment {
            Some(segment) => segment,
            none => none.insert(self.counting.take_segment(self.language)?),
        };
        segment.read(task, &text)?;
        match segment.end_document(options, &mut self.rows, &mut self.tally) {
            None => self.leave_out("tooFewTerms"),
            Some(terms) => {
                if !id.is_empty() {
                    self.ids = self.ids.max(as_number(&id).map_or(IdKind::Text, |_| IdKind::Number));
                }
                Listed { id, title, terms }.encode(&mut self.listing);
            }
        }
        if let Some(full) = self.segment.take_if(|segment| segment.is_full(self.counting.segment_budget())) {
            full.write(task)?;
            self.counting.segments_open.fetch_sub(1, Relaxed);
        }
        Ok(())
    }

    /// Lets another batch have the segment.
    pub fn seal(&mut self) {
        self.counting.idle.get().extend(self.segment.take());
    }

    pub fn commit(mut self) -> Result<()> {
        for source in std::mem::take(&mut self.waiting) {
            if self.counting.is_full() {
                self.leave_out(Dropped::NAMES[Dropped::OverLimit as usize]);
            } else {
                self.counting.offered.fetch_add(1, Relaxed);
                self.count(source)?;
            }
        }
        self.seal();
        let State { rows, listing, counted, tally } = &mut *self.counting.state.get();
        for &segment in &self.rows.segments {
            counted.blocks.resize(counted.blocks.len().max(segment + 1), 0);
            counted.blocks[segment] += 1;
        }
        counted.ids = counted.ids.max(self.ids);
        tally.merge(self.tally);
        if self.counting.options.matrix_format.is_some() && !self.listing.is_empty() {
            rows.write_all(bytemuck::cast_slice(&self.rows.words))?;
            listing.push_block(0, &self.listing)?;
        }
        Ok(())
    }
}

/// The title filter of the `lsa` preset. It takes Listeria for a list, as the pipeline that it copies does.
fn is_unwanted_title(title: &str) -> bool {
    title.starts_with("List")
        || title.contains("Category")
        || title.contains(|character: char| character.is_ascii_digit())
        || title.encode_utf16().count() == 1
}
