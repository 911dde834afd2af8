//! Checks all that a reader relies on.

use std::cmp::Ordering;
use std::ops::Range;

use dumpmill_task::{IoContext, Result, Task};
use rayon::prelude::*;

use crate::index::{Index, PairList, mismatch};
use crate::section::{Decoder, Section};
use crate::wire::damaged;
use crate::{Bitmap, Hdt, Sequence};

/// Entries that one job checks.
const STRETCH: u64 = 1 << 16;

impl Hdt {
    /// Tests every checksum, the order of the terms and of the triples, and each entry of the index.
    /// `is_term` says whether bytes are a term in its stored form.
    pub fn verify(&self, task: &Task, is_term: impl Fn(&[u8]) -> bool + Sync) -> Result<()> {
        self.check_large_parts()?;
        self.verify_file(task, is_term).in_file(self.path())?;
        self.index.iter().try_for_each(|index| self.in_index(self.verify_index(task, index)))
    }

    fn verify_file(&self, task: &Task, is_term: impl Fn(&[u8]) -> bool + Sync) -> Result<()> {
        if self.trailing_bytes > 0 {
            return Err(damaged(format_args!("{} bytes follow the triples", self.trailing_bytes)));
        }
        let sections = &self.dictionary.sections;
        for section in sections {
            in_stretches(task, section.len, |places| check_terms(section, places, &is_term))?;
        }
        [1, 3].into_par_iter().try_for_each(|own| check_disjoint(task, &sections[0], &sections[own]))?;
        let triples = &self.triples;
        let [_, ys, zs] = triples.roles.map(|role| self.dictionary.counts().ids(role));
        check_ids(task, &triples.ys, &triples.pairs_by_x, ys, "pair")?;
        check_ids(task, &triples.zs, &triples.triples_by_pair, zs, "triple")
    }

    /// A list of the right length whose entries are all true and all differ has every entry.
    fn verify_index(&self, task: &Task, index: &Index) -> Result<()> {
        let triples = &self.triples;
        let check = |list: &PairList, holds: &(dyn Fn(u64, u64) -> bool + Sync)| {
            in_stretches(task, list.pairs.len(), |places| {
                let mut last = None;
                for place in places {
                    let (id, pair) = list.entry(place);
                    let key = Some((id, triples.ys.get(pair), pair));
                    if pair >= triples.ys.len() || !holds(id, pair) || key <= last {
                        return Err(mismatch(format_args!("its entry {} is wrong", place + 1)));
                    }
                    last = key;
                }
                Ok(())
            })
        };
        check(&index.by_z, &|z, pair| !triples.find(pair, z).is_empty())?;
        check(&index.by_y, &|y, pair| triples.ys.get(pair) == y)?;
        if !index.counts_triples {
            return Ok(());
        }
        (1..=index.by_y.groups.groups()).into_par_iter().try_for_each(|y| {
            let pairs = index.by_y.groups.group(y - 1).map(|place| index.by_y.pairs.get(place));
            let sizes = pairs.map(|pair| triples.triples_by_pair.group(pair).count() as u64);
            if sizes.sum::<u64>() == index.count(y) {
                task.check()
            } else {
                Err(mismatch("a count is wrong"))
            }
        })
    }
}

/// Checks overlapping stretches on the pool, so that each entry meets the one before it. The error is the first.
fn in_stretches(task: &Task, len: u64, check: impl Fn(Range<u64>) -> Result<()> + Sync) -> Result<()> {
    let results = (0..len.div_ceil(STRETCH)).into_par_iter().map(|stretch| {
        task.check()?;
        check((stretch * STRETCH).saturating_sub(1)..len.min((stretch + 1) * STRETCH))
    });
    results.find_first(Result::is_err).unwrap_or(Ok(()))
}

fn check_terms(section: &Section, places: Range<u64>, is_term: impl Fn(&[u8]) -> bool) -> Result<()> {
    let (mut decoder, mut last) = (Decoder::new(section), Vec::new());
    for place in places {
        let term = decoder.term(place)?;
        let fault = match () {
            () if !is_term(term) => "is not an RDF term in UTF-8",
            () if term <= &last[..] => "is out of order",
            () => {
                term.clone_into(&mut last);
                continue;
            }
        };
        return Err(damaged(format_args!("term {} of the {} {fault}", place + 1, section.name)));
    }
    Ok(())
}

fn check_disjoint(task: &Task, shared: &Section, own: &Section) -> Result<()> {
    let (mut left, mut right) = (Decoder::new(shared), Decoder::new(own));
    let (mut at_left, mut at_right) = (0, 0);
    while at_left < shared.len && at_right < own.len {
        task.check()?;
        match left.term(at_left)?.cmp(right.term(at_right)?) {
            Ordering::Less => at_left += 1,
            Ordering::Greater => at_right += 1,
            Ordering::Equal => {
                let (place, name) = (at_right + 1, own.name);
                return Err(damaged(format_args!("term {place} of the {name} is in the shared section too")));
            }
        }
    }
    Ok(())
}

fn check_ids(task: &Task, ids: &Sequence, groups: &Bitmap, highest: u64, name: &str) -> Result<()> {
    in_stretches(task, ids.len(), |places| {
        let mut last = 0;
        for place in places {
            let id = ids.get(place);
            if id <= last || id > highest {
                let fault = if (1..=highest).contains(&id) { "is out of order" } else { "has no such term" };
                return Err(damaged(format_args!("{name} {} {fault}", place + 1)));
            }
            last = if groups.ends_group(place) { 0 } else { id };
        }
        Ok(())
    })
}
