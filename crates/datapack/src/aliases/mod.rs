//! Puts each alias together from its counts, and decides whether it is kept.

mod gather;
mod prune;
mod record;

use std::collections::BTreeMap;

use dumpmill_task::Task;
pub use gather::{Gathered, PHRASE_KEYS_FILE, gather};
pub use prune::{BY_ENTITY_FILE, Pruned, USED_FILE, prune};
pub use record::{Alias, Candidate, for_each_alias};

/// Blocks of [`Alias`] records in the order of their bytes, as gathered and as kept.
pub const ALIASES_FILE: &str = "aliases";

/// The aliases and the candidates that were dropped, by reason.
#[derive(Default)]
struct Dropped(BTreeMap<&'static str, [u64; 2]>);

impl Dropped {
    fn alias(&mut self, reason: &'static str, alias: &Alias) {
        self.0.entry(reason).or_default()[0] += 1;
        self.candidates(reason, alias.candidates.len());
    }

    fn candidates(&mut self, reason: &'static str, count: usize) {
        if count > 0 {
            self.0.entry(reason).or_default()[1] += count as u64;
        }
    }

    fn report(self, task: &Task) {
        for (reason, counts) in self.0 {
            for (subject, count) in
                ["aliases", "candidates"].into_iter().zip(counts).filter(|pair| pair.1 > 0)
            {
                task.count(&format!("datapack.{subject}.dropped.{reason}"), count);
            }
        }
    }
}
