//! Merges the counts of one range of aliases, and drops what the counts alone rule out.

use std::cmp::Reverse;
use std::io::Write;
use std::ops::Range;

use dumpmill_linker::{Class, letter};
use dumpmill_spill::{Totals, merge};
use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use super::{ALIASES_FILE, Alias, Candidate, Dropped};
use crate::links::{COUNTS_FILE, Key, Sums};
use crate::phrases::PhraseKeys;
use crate::plan::{LINKS, Options, runs_for};
use crate::store::{BlockWriter, as_str};

/// What [`PhraseKeys`] gives for the range's aliases.
pub const PHRASE_KEYS_FILE: &str = "phrase-keys";

/// A gathering task's result.
#[derive(Serialize, Deserialize)]
pub struct Gathered {
    pub aliases: u32,
}

pub fn gather(task: &Task, options: &Options) -> Result<Gathered> {
    let (mut output, mut keys_output) =
        (BlockWriter::create(task, ALIASES_FILE)?, task.create(PHRASE_KEYS_FILE)?);
    let (mut keys, mut dropped, mut aliases) = (PhraseKeys::default(), Dropped::default(), 0);
    let mut close = |draft: &mut Draft| {
        task.check()?;
        let alias = draft.complete();
        if let Some(reason) = filter(alias, options, &mut dropped) {
            dropped.alias(reason, alias);
            return Ok(());
        }
        // An alias that only searches know has no counts from the wiki at all.
        if alias.links > 0 {
            keys_output.write_all(bytemuck::cast_slice(keys.of(&alias.text, aliases)))?;
        }
        aliases += 1;
        output.record().map(|record| alias.write(record))
    };

    let mut totals = Totals::of_runs(merge(task, runs_for(task, LINKS, COUNTS_FILE))?);
    let mut draft = Draft::default();
    while let Some((key, sums)) = totals.next_total()? {
        let key = Key::read(key);
        if key.alias != draft.alias.text.as_bytes() {
            if !draft.alias.text.is_empty() {
                close(&mut draft)?;
            }
            draft.begin(as_str(key.alias));
        }
        draft.add(&key, Sums::from_array(sums));
    }
    if !draft.alias.text.is_empty() {
        close(&mut draft)?;
    }
    output.finish()?;
    keys_output.finish()?;
    dropped.report(task);
    Ok(Gathered { aliases })
}

/// The alias whose counts are coming in.
#[derive(Default)]
struct Draft {
    alias: Alias,
    issued: Option<u64>,
    /// Each spelling's place in `spelt`, and its uses for one entity.
    spellings: Vec<(Range<usize>, u64)>,
    spelt: Vec<u8>,
}

impl Draft {
    fn begin(&mut self, text: &str) {
        let alias = &mut self.alias;
        text.clone_into(&mut alias.text);
        (alias.links, alias.link_pages, alias.phrases, alias.clicks, self.issued) = (0, 0, 0, 0, None);
        alias.candidates.clear();
        self.spellings.clear();
        self.spelt.clear();
    }

    fn add(&mut self, key: &Key<'_>, sums: Sums) {
        let Some(entity) = key.entity else {
            self.issued = Some(sums.searches);
            return;
        };
        let (alias, links) = (&mut self.alias, sums.links + sums.titles);
        alias.links += links;
        alias.link_pages += sums.pages;
        alias.clicks += sums.searches;
        // A title is like a link outside the text: an occurrence that no search of the text finds.
        alias.phrases += sums.titles;
        match alias.candidates.last_mut().filter(|last| last.entity == entity) {
            Some(last) => {
                last.links += links;
                last.titles += sums.titles;
                last.clicks += sums.searches;
            }
            None => {
                alias.candidates.push(Candidate { entity, links, titles: sums.titles, clicks: sums.searches })
            }
        }
        if !key.spelling.is_empty() {
            self.spellings.push((self.spelt.len()..self.spelt.len() + key.spelling.len(), links));
            self.spelt.extend_from_slice(key.spelling);
        }
    }

    fn complete(&mut self) -> &mut Alias {
        let Self { alias, spellings, spelt, issued } = self;
        alias.issued = issued.unwrap_or(alias.clicks);
        let text = |spelling: &(Range<usize>, u64)| &spelt[spelling.0.clone()];
        spellings.sort_unstable_by_key(text);
        let same = spellings.chunk_by(|a, b| text(a) == text(b));
        let commonest = same.min_by_key(|same| Reverse(same.iter().map(|spelling| spelling.1).sum::<u64>()));
        commonest.map_or(&alias.text[..], |same| as_str(text(&same[0]))).clone_into(&mut alias.spelling);
        alias
    }
}

/// Prunes and orders the candidates, or says why the whole alias goes.
fn filter(alias: &mut Alias, options: &Options, dropped: &mut Dropped) -> Option<&'static str> {
    let class = |character| letter(character).class;
    let Some(first) = alias.candidates.first() else { return Some("noClicks") };
    if alias.text.chars().nth(1).is_none() && !alias.text.starts_with(|only| class(only) == Class::Unspaced) {
        return Some("tooShort");
    }
    let is_one_link = alias.links == 1 && alias.clicks == 0 && first.titles == 0;
    if is_one_link && alias.text.chars().all(|character| class(character) == Class::Digit) {
        return Some("rareNumber");
    }

    let candidates = &mut alias.candidates;
    let before = candidates.len();
    candidates
        .retain(|candidate| candidate.titles > 0 || candidate.links + candidate.clicks >= options.min_count);
    dropped.candidates("minCount", before - candidates.len());
    if let Some(most) = options.max_candidates.filter(|&most| most < candidates.len()) {
        candidates.sort_unstable_by_key(|candidate| {
            (Reverse(candidate.links + candidate.clicks), candidate.entity)
        });
        dropped.candidates("maxCandidates", candidates.len() - most);
        candidates.truncate(most);
    }
    candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.links), candidate.entity));
    candidates.is_empty().then_some("minCount")
}
