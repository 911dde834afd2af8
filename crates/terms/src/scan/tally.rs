use std::collections::BTreeMap;

use dumpmill_task::Task;

/// The report's name for each [`dumpmill_words::Fate`], in the order of the variants.
const FATES: [&str; 7] = ["term", "tooShort", "tooLong", "number", "notLetters", "stopLemma", "stopWord"];
/// The steps from words to terms.
const STEPS: [&str; 4] = ["words", "withoutStopWords", "lemmas", "terms"];

/// What a scan counts for the report.
#[derive(Default)]
pub(super) struct Tally {
    pub documents: u64,
    pub tokens: [u64; FATES.len()],
    /// The sum over the documents of their distinct tokens, at each step.
    distinct: [u64; STEPS.len()],
    dropped: BTreeMap<&'static str, u64>,
}

fn add<const N: usize>(sums: &mut [u64; N], amounts: [u64; N]) {
    sums.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
}

impl Tally {
    pub fn add_document(&mut self, distinct: [u64; STEPS.len()]) {
        self.documents += 1;
        add(&mut self.distinct, distinct);
    }

    pub fn drop_documents(&mut self, reason: &'static str, documents: u64) {
        *self.dropped.entry(reason).or_default() += documents;
    }

    pub fn merge(&mut self, other: Self) {
        self.documents += other.documents;
        add(&mut self.tokens, other.tokens);
        add(&mut self.distinct, other.distinct);
        other.dropped.into_iter().for_each(|(reason, documents)| self.drop_documents(reason, documents));
    }

    pub fn report(&self, task: &Task) {
        task.count("terms.documents", self.documents);
        let groups: [(_, Vec<_>); 3] = [
            ("tokens", FATES.into_iter().zip(self.tokens).collect()),
            ("distinct", STEPS.into_iter().zip(self.distinct).collect()),
            ("dropped", self.dropped.clone().into_iter().collect()),
        ];
        for (group, counts) in groups {
            counts.into_iter().for_each(|(name, count)| task.count(&format!("terms.{group}.{name}"), count));
        }
    }
}
