use std::io::Write;

use dumpmill_mediawiki::Page;
use dumpmill_scan::{Batch, Dropped, Product, Selector, Serial};
use dumpmill_site::Site;
use dumpmill_task::{Output, Result, Task};
use dumpmill_wikitext::{Document, Options};
use serde_json::Value;

use crate::format;
use crate::options::{Extra, Format, TextOptions};

/// The encoded records of one scanning task.
pub(crate) const RECORDS_FILE: &str = "text.records";
/// Their lengths, each in four little-endian bytes.
pub(crate) const LENGTHS_FILE: &str = "text.lengths";

/// Selects pages, and encodes each as a record.
pub struct Records<'a> {
    task: &'a Task,
    options: &'a TextOptions,
    selector: Selector<'a>,
    state: Serial<State>,
}

#[derive(Default)]
struct State {
    /// A streaming task has no files.
    files: Option<(Output, Output)>,
    written: u64,
    dropped: [u64; Dropped::NAMES.len()],
}

impl<'a> Records<'a> {
    /// Begins a scanning task's records.
    pub fn new(task: &'a Task, options: &'a TextOptions) -> Result<Self> {
        let files = if task.is_streaming() {
            None
        } else {
            Some((task.create(RECORDS_FILE)?, task.create(LENGTHS_FILE)?))
        };
        let selector = Selector::new(task, &options.filters)?;
        Ok(Self { task, options, selector, state: Serial::new(State { files, ..State::default() }) })
    }

    /// The header waits for the first record, so that bad input prints nothing.
    fn send(&self, state: &State, mut bytes: Vec<u8>) -> Result<()> {
        if state.written == 0 {
            bytes.splice(..0, self.options.format.header().bytes());
        }
        if bytes.is_empty() { Ok(()) } else { self.task.send(bytes) }
    }
}

impl Product for Records<'_> {
    fn configure(&self, options: &mut Options) {
        options.verbatim = self.options.verbatim;
        options.markdown = self.options.markdown || self.options.format == Format::Markdown;
        options.infobox = self.options.has(Extra::Infobox);
    }

    fn wants_text(&self, page: &Page<'_>, site: &Site) -> bool {
        self.options.format != Format::Repack && self.selector.check_page(page, site).is_ok()
    }

    fn batch<'b>(&'b self, site: &'b Site) -> Box<dyn Batch + 'b> {
        Box::new(Encoded {
            product: self,
            site,
            bytes: Vec::new(),
            lengths: Vec::new(),
            dropped: Default::default(),
        })
    }

    fn is_full(&self) -> bool {
        self.options.filters.limit.is_some_and(|limit| self.state.get().written >= limit)
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        let mut state = self.state.get();
        match state.files.take() {
            Some((records, lengths)) => records.finish().and_then(|()| lengths.finish())?,
            None => self.send(&state, self.options.format.footer().into())?,
        }
        self.task.count("text.written", state.written);
        for (reason, pages) in Dropped::NAMES.into_iter().zip(state.dropped).filter(|&(_, pages)| pages > 0) {
            self.task.count(&format!("text.dropped.{reason}"), pages);
        }
        Ok(Value::Null)
    }
}

struct Encoded<'a> {
    product: &'a Records<'a>,
    site: &'a Site,
    bytes: Vec<u8>,
    lengths: Vec<u32>,
    dropped: [u64; Dropped::NAMES.len()],
}

impl Batch for Encoded<'_> {
    fn add(&mut self, page: &Page<'_>, document: Option<&Document>) -> Result<()> {
        let Records { selector, options, .. } = self.product;
        if let Err(reason) =
            selector.check_page(page, self.site).and_then(|()| selector.check_text(page, document))
        {
            self.dropped[reason as usize] += 1;
            return Ok(());
        }
        let start = self.bytes.len();
        if start == 0 {
            self.bytes.reserve(1 << 20);
        }
        format::encode(page, document, self.site, options, &mut self.bytes)?;
        self.lengths.push((self.bytes.len() - start) as u32);
        Ok(())
    }

    fn commit(mut self: Box<Self>) -> Result<()> {
        let mut state = self.product.state.get();
        let room = self.product.options.filters.limit.map_or(u64::MAX, |limit| limit - state.written);
        for surplus in self.lengths.split_off(room.min(self.lengths.len() as u64) as usize) {
            self.bytes.truncate(self.bytes.len() - surplus as usize);
            self.dropped[Dropped::OverLimit as usize] += 1;
        }
        match &mut state.files {
            Some((records, lengths)) => {
                records.write_all(&self.bytes)?;
                self.lengths.iter().try_for_each(|length| lengths.write_all(&length.to_le_bytes()))?;
            }
            None if self.bytes.is_empty() => {}
            None => self.product.send(&state, self.bytes)?,
        }
        state.written += self.lengths.len() as u64;
        state.dropped.iter_mut().zip(self.dropped).for_each(|(total, pages)| *total += pages);
        Ok(())
    }
}
