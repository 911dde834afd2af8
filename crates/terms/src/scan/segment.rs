//! Counts documents' terms under ids of its own, and then writes what the ids stand for.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use dumpmill_spill::{RunWriter, varint};
use dumpmill_task::{Result, Task};
use dumpmill_words::{Analysis, Analyzer, Fate, RunFinder};
use prefetch_index::prefetch_index;

use super::lexicon::{GROUP, Lexicon, NOTHING, role};
use super::rows::RowWriter;
use super::tally::Tally;
use crate::TermsOptions;
use crate::options::stage;

/// A long text is taken in stretches of about this size, which stay in the cache.
const STRETCH_BYTES: usize = 32 << 10;
/// A segment is full well before its ids or its counts can overflow, whatever document comes next.
const MAX_BYTES: usize = 256 << 20;
const MAX_TOKENS: u64 = 1 << 31;
/// What one document's words may add to a table without asking the budget.
const DOCUMENT_ALLOWANCE: usize = 16 << 20;
/// How long before their turn a word's other spellings are fetched from memory.
const WORDS_AHEAD: usize = 24;

/// What a segment says of one string.
pub(crate) struct Seen {
    pub roles: u8,
    pub id: u32,
    /// As a lemma: its count, its documents, and those in which it reaches `min_tf`.
    pub counts: [u64; 3],
}

impl Seen {
    #[inline]
    pub fn decode(mut value: &[u8]) -> Self {
        let [roles, id, tf, df, below_min_tf] = [(); 5].map(|()| varint::take(&mut value));
        Self { roles: roles as u8, id: id as u32, counts: [tf, df, df - below_min_tf] }
    }
}

pub(crate) fn segment_file(number: usize) -> String {
    format!("terms.segment-{number}")
}

/// A list that takes an id only when asked to, with no branch for the processor to guess.
#[derive(Default)]
struct Ids {
    room: Vec<u32>,
    length: usize,
}

impl Ids {
    #[inline]
    fn push_if(&mut self, id: u32, condition: bool) {
        if self.length == self.room.len() {
            self.room.resize(2 * self.length + 64, 0);
        }
        self.room[self.length] = id;
        self.length += usize::from(condition);
    }

    fn drain(&mut self) -> &[u32] {
        &self.room[..take(&mut self.length)]
    }
}

pub(super) struct Segment {
    pub number: usize,
    pub analyzer: Arc<Analyzer>,
    lexicon: Lexicon,
    documents: u32,
    tokens: u64,
    /// The distinct written words and lemmas of this document.
    written: Ids,
    lemmas: Ids,
    runs: RunFinder,
    words: Vec<Range<usize>>,
    analysis: Analysis,
}

impl Segment {
    pub fn new(analyzer: Arc<Analyzer>) -> Self {
        let (number, documents, tokens, written, lemmas, runs, words, analysis) = Default::default();
        let lexicon = Lexicon::new();
        Self { number, analyzer, lexicon, documents, tokens, written, lemmas, runs, words, analysis }
    }

    pub fn is_full(&self, budget: usize) -> bool {
        self.lexicon.heap_size() > budget.min(MAX_BYTES) || self.tokens > MAX_TOKENS
    }

    /// Forgets the counts, and keeps what is known of each word.
    pub fn recycle(mut self) -> Self {
        for entry in &mut self.lexicon.entries {
            entry.roles &= !(role::WORD | role::CONTENT_WORD);
            (entry.last_document, entry.tf, entry.df, entry.below_min_tf) = (0, 0, 0, 0);
        }
        Self { documents: 0, tokens: 0, ..self }
    }

    /// Counts a document's words. [`Segment::end_document`] must follow.
    pub fn read(&mut self, task: &Task, mut text: &str) -> Result<()> {
        let held = self.lexicon.heap_size();
        let mut runs = take(&mut self.runs);
        while !text.is_empty() {
            let space = text.bytes().skip(STRETCH_BYTES).position(|byte| byte <= b' ');
            let length = space.map_or(text.len(), |offset| STRETCH_BYTES + offset);
            for group in runs.find(&text[..length], self.analyzer.joins_hyphens()).chunks(GROUP) {
                for (&id, &[start, end]) in self.lexicon.find_words(text.as_bytes(), group).iter().zip(group)
                {
                    match id {
                        NOTHING => self.read_run(text, start as usize..end as usize),
                        _ => self.count(id),
                    }
                }
            }
            text = &text[length..];
            task.check()?;
            let added = self.lexicon.heap_size() - held;
            if added > DOCUMENT_ALLOWANCE {
                // The rest of the text is likely to add as many for its length.
                let expected = added + 16 * text.len();
                task.require_memory(added, "")
                    .or_else(|_| task.require_memory(expected, "one document's words"))?;
            }
        }
        self.runs = runs;
        Ok(())
    }

    #[inline]
    fn count(&mut self, id: u32) {
        let entry = &mut self.lexicon.entries[id as usize];
        self.written.push_if(id, entry.count == 0);
        entry.count += 1;
    }

    #[inline(never)]
    fn read_run(&mut self, text: &str, run: Range<usize>) {
        if let Some(id) = self.lexicon.find_long_word(&text.as_bytes()[run.clone()]) {
            return self.count(id);
        }
        let mut words = take(&mut self.words);
        self.analyzer.words(&text[run.clone()], &mut words);
        for word in &words {
            let rest = &text[run.start + word.start..];
            let id = self.lexicon.intern(rest.as_bytes(), word.len());
            if self.lexicon.entries[id as usize].fate.is_none() {
                self.analyze(id, &rest[..word.len()]);
            }
            if word.len() == run.len() {
                self.lexicon.entries[id as usize].roles |= role::WHOLE_RUN;
            }
            self.count(id);
        }
        self.words = words;
    }

    fn analyze(&mut self, id: u32, word: &str) {
        let fate = self.analyzer.analyze(word, &mut self.analysis);
        let Self { analysis: Analysis { folded, lemma }, lexicon, .. } = self;
        let folded_id = if folded == word { id } else { lexicon.intern(folded.as_bytes(), folded.len()) };
        let lemma_id = match fate {
            Fate::StopWord | Fate::StopLemma => NOTHING,
            _ if lemma == folded => folded_id,
            _ => lexicon.intern(lemma.as_bytes(), lemma.len()),
        };
        if fate == Fate::Term {
            lexicon.entries[lemma_id as usize].roles |= role::TERM;
        }
        let entry = &mut lexicon.entries[id as usize];
        (entry.fate, entry.folded, entry.lemma) = (Some(fate), folded_id, lemma_id);
    }

    /// Writes the document's row, and gives its count of terms and of distinct terms. If it has too few, it
    /// leaves no trace.
    pub fn end_document(
        &mut self,
        options: &TermsOptions,
        rows: &mut RowWriter,
        tally: &mut Tally,
    ) -> Option<[u64; 2]> {
        let entries = &mut self.lexicon.entries[..];
        let written = self.written.drain();
        let mut terms =
            written.iter().map(|&id| entries[id as usize]).filter(|word| word.fate == Some(Fate::Term));
        let short_by = terms.try_fold(options.min_terms, |left, word| left.checked_sub(word.count));
        if short_by.is_some_and(|left| left > 0) {
            written.iter().for_each(|&id| entries[id as usize].count = 0);
            return None;
        }

        self.documents += 1;
        let terms_before = tally.tokens[Fate::Term as usize];
        let (mut words, mut content_words) = (0, 0);
        // So that it never looks new.
        entries[NOTHING as usize].in_document = 1;
        for (index, &id) in written.iter().enumerate() {
            if let Some(later) = written.get(index + WORDS_AHEAD).map(|&later| &entries[later as usize]) {
                [later.folded, later.lemma].into_iter().for_each(|id| prefetch_index(&*entries, id as usize));
            }
            let word = &mut entries[id as usize];
            let (count, folded, lemma) = (take(&mut word.count), word.folded, word.lemma);
            let fate = word.fate.unwrap_or(Fate::StopWord);
            tally.tokens[fate as usize] += u64::from(count);

            let folded = &mut entries[folded as usize];
            let is_new = std::mem::replace(&mut folded.last_document, self.documents) != self.documents;
            let is_content = fate != Fate::StopWord;
            folded.roles |= role::WORD | (u8::from(is_content) * role::CONTENT_WORD);
            words += u64::from(is_new);
            content_words += u64::from(is_new & is_content);

            let in_document = &mut entries[lemma as usize].in_document;
            self.lemmas.push_if(lemma, *in_document == 0);
            *in_document += count;
        }

        let lemmas = self.lemmas.drain();
        let mut distinct_terms = 0;
        rows.begin_row(self.number);
        for &id in lemmas {
            let lemma = &mut entries[id as usize];
            let count = take(&mut lemma.in_document);
            (lemma.tf, lemma.df) = (lemma.tf + count, lemma.df + 1);
            self.tokens += u64::from(count);
            if lemma.roles & role::TERM != 0 {
                distinct_terms += 1;
                rows.push(id, count);
            }
            lemma.below_min_tf += u32::from(count < options.min_tf);
        }
        rows.end_row();
        tally.add_document([words, content_words, lemmas.len() as u64, distinct_terms]);
        Some([tally.tokens[Fate::Term as usize] - terms_before, distinct_terms])
    }

    /// Writes each string that was seen, for the task of the next stage whose share it is in.
    pub fn write(&self, task: &Task) -> Result<()> {
        let shares = task.stage_size(stage::TOTAL) as u64;
        let mut writer = RunWriter::new(task.create(&segment_file(self.number))?);
        let mut value = Vec::new();
        for (id, entry) in self.lexicon.entries.iter().enumerate() {
            if entry.roles & role::WORD == 0 && entry.tf == 0 {
                continue;
            }
            value.clear();
            for number in [entry.roles.into(), id as u32, entry.tf, entry.df, entry.below_min_tf] {
                varint::push(&mut value, number.into());
            }
            let (string, hash) = self.lexicon.string(entry);
            writer.push(((u64::from(hash) * shares) >> 32) as usize, string, &value)?;
        }
        writer.finish()
    }
}
