//! Finds every run of words that is an alias.
//!
//! The table is far larger than the processor's caches. So all runs of one word are looked up, then all of
//! two words, and so on: those look-ups do not depend on each other, and their cache misses overlap.

use dumpmill_linker::for_each_word;
use dumpmill_task::{Result, Task};
use hashbrown::HashMap;

use super::keys::{Known, PhraseTable};
use super::prints::{Print, Printer};
use crate::links::LONGEST_ANCHOR;

/// How many runs are followed at a time. A page may hold millions of words.
const WINDOW: usize = 4096;

#[derive(Default)]
pub struct Seen {
    pub occurrences: u32,
    pub pages: u32,
    last_page: u32,
}

/// A run that may yet become an alias.
#[derive(Clone, Copy)]
struct Walk {
    phrase: Print,
    next_word: usize,
}

pub struct Matcher<'a> {
    table: &'a PhraseTable,
    words: Vec<Print>,
    walks: Vec<Walk>,
    hits: Vec<u32>,
    /// The current page's number, from 1.
    page: u32,
    seen: HashMap<u32, Seen>,
}

impl<'a> Matcher<'a> {
    pub fn new(table: &'a PhraseTable) -> Self {
        let (words, walks, hits, seen) = Default::default();
        Self { table, words, walks, hits, page: 0, seen }
    }

    /// Counts the aliases in a page's text, and those of its links outside the text.
    pub fn add_page(&mut self, task: &Task, text: &str, asides: impl Iterator<Item = u64>) -> Result<()> {
        self.page += 1;
        self.hits.extend(asides.filter_map(|phrase| self.table.get(phrase)?.alias()));
        let mut printer = Printer::default();
        for_each_word(text, |word| {
            self.words.push(printer.word(text, word));
            // No alias has more words than its anchor had bytes.
            if self.words.len() == WINDOW + LONGEST_ANCHOR {
                self.search(if task.check().is_ok() { WINDOW } else { 0 });
                self.words.drain(..WINDOW);
            }
        });
        self.search(self.words.len());
        self.words.clear();
        task.check()
    }

    pub fn finish(self) -> HashMap<u32, Seen> {
        self.seen
    }

    /// Follows the runs that begin at the first `starts` words.
    #[inline(never)]
    fn search(&mut self, starts: usize) {
        let Self { table, words, walks, hits, page, seen } = self;
        walks.extend(
            words[..starts].iter().zip(1..).map(|(word, next_word)| Walk { phrase: word.alone(), next_word }),
        );
        loop {
            walks.retain_mut(|walk| {
                let Some(known) = table.get(walk.phrase.bare) else { return false };
                hits.extend(known.alias());
                if walk.phrase.exact != walk.phrase.bare {
                    hits.extend(table.get(walk.phrase.exact).and_then(Known::alias));
                }
                let Some(&word) = words.get(walk.next_word).filter(|_| known.continues()) else {
                    return false;
                };
                *walk = Walk { phrase: walk.phrase.then(word), next_word: walk.next_word + 1 };
                true
            });
            for alias in hits.drain(..) {
                let seen = seen.entry(alias).or_default();
                seen.occurrences += 1;
                seen.pages += u32::from(std::mem::replace(&mut seen.last_page, *page) != *page);
            }
            if walks.is_empty() {
                return;
            }
        }
    }
}
