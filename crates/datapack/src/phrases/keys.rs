//! The table that says of a phrase which alias it is, and whether a longer alias begins with it.
//!
//! Beginnings are stored without accents, so one walk through the text serves both spellings.

use dumpmill_task::{Result, Task};

use super::prints::Printer;
use crate::aliases::{Gathered, PHRASE_KEYS_FILE};
use crate::fingerprint::{FingerprintMap, Slot};
use crate::plan::ALIASES;
use crate::store::Column;

/// A longer alias begins with the phrase.
const CONTINUES: u32 = 1;
/// The phrase is what an alias comes to without its accents.
const HAS_ACCENTED: u32 = 2;
/// The bits above these hold the number of an alias plus 1, or 0.
const FLAG_BITS: u32 = 2;

/// What the table has for a phrase.
#[derive(Clone, Copy)]
pub struct Known(u32);

impl Known {
    #[inline]
    pub fn is_alias(self) -> bool {
        self.0 >> FLAG_BITS != 0
    }

    /// The alias's number, if it is one.
    #[inline]
    pub fn alias(self) -> u32 {
        (self.0 >> FLAG_BITS).wrapping_sub(1)
    }

    #[inline]
    pub fn continues(self) -> bool {
        self.0 & CONTINUES != 0
    }

    #[inline]
    pub fn has_accented(self) -> bool {
        self.0 & HAS_ACCENTED != 0
    }
}

/// Makes the table's entries for one alias after another.
#[derive(Default)]
pub struct PhraseKeys {
    printer: Printer,
    /// The beginnings of the alias before. Sorted aliases share most of theirs, which need no second entry.
    beginnings: Vec<u64>,
    slots: Vec<Slot>,
}

impl PhraseKeys {
    /// The entries for the alias that has `number` in its range.
    pub fn of(&mut self, alias: &str, number: u32) -> &[Slot] {
        let Self { printer, beginnings, slots } = self;
        slots.clear();
        let mut depth = 0;
        let whole = printer.phrase(alias, |beginning| {
            if beginnings.get(depth) != Some(&beginning.bare) {
                beginnings.truncate(depth);
                beginnings.push(beginning.bare);
                slots.push(Slot { key: beginning.bare, value: CONTINUES });
            }
            depth += 1;
        });
        slots.push(Slot { key: whole.exact, value: (number + 1) << FLAG_BITS });
        if whole.bare != whole.exact {
            slots.push(Slot { key: whole.bare, value: HAS_ACCENTED });
        }
        slots
    }
}

pub struct PhraseTable {
    map: FingerprintMap,
    /// The number of each range's first alias.
    firsts: Vec<u32>,
    pub aliases: u32,
    pub bytes: usize,
}

impl PhraseTable {
    pub fn load(task: &Task) -> Result<Self> {
        let ranges = task.all_earlier(ALIASES);
        let open = |range: &dumpmill_task::Committed| Column::<Slot>::open(&range.path(PHRASE_KEYS_FILE));
        let keys = ranges.iter().map(|range| Ok(open(range)?.len())).sum::<Result<usize>>()?;
        let bytes = FingerprintMap::bytes_for(keys);
        task.require_memory(bytes, "the set of aliases")?;
        let (mut map, mut firsts, mut first) = (FingerprintMap::with_capacity(keys)?, Vec::new(), 0);
        for range in &ranges {
            task.check()?;
            let shift = |value| if Known(value).is_alias() { first << FLAG_BITS } else { 0 };
            map.merge(&open(range)?, |old, new| old | (new + shift(new)));
            firsts.push(first);
            first += range.result::<Gathered>()?.aliases;
        }
        Ok(Self { map, firsts, aliases: first, bytes })
    }

    #[inline]
    pub fn fetch(&self, phrases: impl Iterator<Item = u64>) {
        self.map.fetch(phrases);
    }

    #[inline]
    pub fn get(&self, phrase: u64) -> Known {
        Known(self.map.get_or(phrase, 0))
    }

    /// An alias's range, and its number there.
    #[inline]
    pub fn place_of(&self, alias: u32) -> (usize, u32) {
        let range = self.firsts.partition_point(|&first| first <= alias) - 1;
        (range, alias - self.firsts[range])
    }
}
