//! Finds every run of words that is an alias.
//!
//! The table is far larger than the processor's caches. So all runs of one word are looked up, then all of
//! two words, and so on: those look-ups do not depend on each other, and their cache misses overlap.

use dumpmill_linker::for_each_word;
use dumpmill_task::{Result, Task};
use hashbrown::HashMap;

use super::keys::PhraseTable;
use super::prints::{Print, Printer};
use crate::links::LONGEST_ANCHOR;

/// How many words are held at a time. A page may have millions.
const WINDOW: usize = 4096;
const BATCH: usize = 1024;
/// How long before its turn a phrase is fetched from memory.
const AHEAD: usize = 32;
/// About how many distinct aliases a byte of text brings.
const BYTES_PER_ALIAS: usize = 32;

#[derive(Default)]
pub struct Seen {
    pub occurrences: u32,
    pub pages: u32,
    last_page: u32,
}

/// A run that may yet become an alias.
#[derive(Clone, Copy, Default)]
struct Walk {
    phrase: Print,
    next_word: usize,
}

pub struct Matcher<'a> {
    table: &'a PhraseTable,
    words: Vec<Print>,
    walks: [Walk; BATCH],
    /// The current page's number, from 1.
    page: u32,
    seen: HashMap<u32, Seen>,
}

impl<'a> Matcher<'a> {
    pub fn new(table: &'a PhraseTable, text_bytes: usize) -> Self {
        let expected = (text_bytes / BYTES_PER_ALIAS).min(table.aliases as usize).min(1 << 16);
        let (words, walks) = (Vec::new(), [Walk::default(); BATCH]);
        Self { table, words, walks, page: 0, seen: HashMap::with_capacity(expected) }
    }

    /// Counts the aliases in a page's text, and those of its links outside the text.
    pub fn add_page(&mut self, task: &Task, text: &str, asides: impl Iterator<Item = u64>) -> Result<()> {
        self.page += 1;
        asides.for_each(|phrase| self.count_exact(phrase));
        let mut printer = Printer::default();
        for_each_word(
            text,
            #[inline(always)]
            |word| {
                self.words.push(printer.word(text, word));
                // No alias has more words than its anchor had bytes.
                if self.words.len() == WINDOW + LONGEST_ANCHOR {
                    self.search(if task.check().is_ok() { WINDOW } else { 0 });
                }
            },
        );
        self.search(self.words.len());
        task.check()
    }

    pub fn finish(self) -> HashMap<u32, Seen> {
        self.seen
    }

    /// Follows the runs that begin at the first `starts` words, and forgets those words.
    #[inline(never)]
    fn search(&mut self, starts: usize) {
        for first in (0..starts).step_by(BATCH) {
            let mut open = BATCH.min(starts - first);
            for ((walk, word), next_word) in
                self.walks.iter_mut().zip(&self.words[first..starts]).zip(first + 1..)
            {
                *walk = Walk { phrase: word.alone(), next_word };
            }
            while open > 0 {
                open = self.step(open);
            }
        }
        self.words.drain(..starts);
    }

    /// Looks up the `open` walks, and adds a word to each that may go on. Gives how many do.
    fn step(&mut self, open: usize) -> usize {
        let table = self.table;
        table.fetch(self.walks[..open.min(AHEAD)].iter().map(|walk| walk.phrase.bare));
        let (mut hits, mut hit_count, mut going_on) = ([0; BATCH], 0, 0);
        for index in 0..open {
            table.fetch(self.walks[..open].get(index + AHEAD).map(|later| later.phrase.bare).into_iter());
            let walk = self.walks[index];
            let known = table.get(walk.phrase.bare);
            // Each is written, and kept by counting it, since a branch here would be a toss of a coin.
            hits[hit_count] = known.alias();
            hit_count += usize::from(known.is_alias());
            self.walks[going_on] = walk;
            going_on += usize::from(known.continues() & (walk.next_word < self.words.len()));
            if walk.phrase.exact != walk.phrase.bare && known.has_accented() {
                self.count_exact(walk.phrase.exact);
            }
        }
        hits[..hit_count].iter().for_each(|&alias| self.count(alias));
        for walk in &mut self.walks[..going_on] {
            *walk =
                Walk { phrase: walk.phrase.then(self.words[walk.next_word]), next_word: walk.next_word + 1 };
        }
        going_on
    }

    #[inline(never)]
    fn count_exact(&mut self, phrase: u64) {
        let known = self.table.get(phrase);
        if known.is_alias() {
            self.count(known.alias());
        }
    }

    #[inline(always)]
    fn count(&mut self, alias: u32) {
        let seen = self.seen.entry(alias).or_default();
        seen.occurrences += 1;
        seen.pages += u32::from(std::mem::replace(&mut seen.last_page, self.page) != self.page);
    }
}
