//! What the totals say about the corpus. `ts/jobs/terms/summary.ts` documents the fields.

use std::collections::BTreeMap;
use std::fs;

use dumpmill_task::{IoContext, Result, Task};
use serde::{Deserialize, Serialize};

use crate::options::stage;
use crate::ranking::{Ranked, Ranking, as_text};

pub(crate) const CENSUS_FILE: &str = "census.json";

const TOP_TERMS: usize = 50;
const TOP_CONFINED: usize = 20;
/// A term with a higher count, all in one document, is confined.
const CONFINED_ABOVE: u64 = 10;
/// The suggested vocabulary holds the terms with this count or more, in more than one document.
const SUGGESTED_COUNT: u64 = 50;
const THRESHOLDS: [u64; 5] = [1, 10, 50, 100, 1000];
/// The curves have about 25 points to each power of ten.
const CURVE_STEP: f64 = 1.1;

/// How many terms have each count.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Spectrum(BTreeMap<u64, u64>);

#[derive(Serialize, Deserialize)]
struct Term {
    term: String,
    tf: u64,
    df: u64,
}

/// What is counted of a share of the strings, or of all.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Census {
    /// Folded words, those that are no stop words, and lemmas.
    distinct: [u64; 3],
    pub tf: Spectrum,
    pub df: Spectrum,
    suggested: u64,
    confined: u64,
    top_confined: Vec<Term>,
}

impl Census {
    pub fn add_string(&mut self, is_word: bool, is_content_word: bool, is_lemma: bool) {
        self.add_distinct([is_word, is_content_word, is_lemma].map(u64::from));
    }

    pub fn add_term(&mut self, &Ranked { term, tf, df, .. }: &Ranked<'_>) {
        self.tf.add(tf, 1);
        self.df.add(df, 1);
        self.suggested += u64::from(tf >= SUGGESTED_COUNT && df > 1);
        if df == 1 && tf > CONFINED_ABOVE {
            self.confined += 1;
            self.top_confined.push(Term { term: String::from_utf8_lossy(term).into_owned(), tf, df });
            if self.top_confined.len() > 10 * TOP_CONFINED {
                self.trim_confined();
            }
        }
    }

    /// The sum of all shares.
    pub fn gather(task: &Task) -> Result<Self> {
        let mut whole = Self::default();
        for path in task.all_earlier(stage::TOTAL).iter().map(|share| share.path(CENSUS_FILE)) {
            let share: Self = serde_json::from_slice(&fs::read(&path).in_file(&path)?)?;
            whole.add_distinct(share.distinct);
            share.tf.0.into_iter().for_each(|(count, terms)| whole.tf.add(count, terms));
            share.df.0.into_iter().for_each(|(count, terms)| whole.df.add(count, terms));
            whole.suggested += share.suggested;
            whole.confined += share.confined;
            whole.top_confined.extend(share.top_confined);
            whole.trim_confined();
        }
        Ok(whole)
    }

    fn add_distinct(&mut self, amounts: [u64; 3]) {
        self.distinct.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
    }

    fn trim_confined(&mut self) {
        self.top_confined.sort_unstable_by(|a, b| b.tf.cmp(&a.tf).then_with(|| a.term.cmp(&b.term)));
        self.top_confined.truncate(TOP_CONFINED);
    }

    pub fn analyze(self, task: &Task) -> Result<Analysis> {
        let mut ranking = Ranking::open(task)?;
        let mut top_terms = Vec::new();
        while top_terms.len() < TOP_TERMS
            && let Some(Ranked { term, tf, df, .. }) = ranking.next_term()?
        {
            top_terms.push(Term { term: as_text(term)?.to_owned(), tf, df });
        }
        Ok(Analysis {
            distinct: self.distinct,
            top_terms,
            tf: self.tf.statistics(),
            df: self.df.statistics(),
            confined: Confined { terms: self.confined, top: self.top_confined },
            suggested_vocabulary: self.suggested,
            ranks: self.tf.curve(),
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Analysis {
    distinct: [u64; 3],
    top_terms: Vec<Term>,
    tf: Statistics,
    df: Statistics,
    confined: Confined,
    suggested_vocabulary: u64,
    ranks: Vec<Rank>,
}

#[derive(Serialize)]
struct Confined {
    terms: u64,
    top: Vec<Term>,
}

#[derive(Serialize)]
struct Statistics {
    count: u64,
    min: u64,
    max: u64,
    mean: f64,
    median: f64,
    thresholds: Vec<Threshold>,
    histogram: Vec<Bin>,
}

#[derive(Serialize)]
struct Threshold {
    condition: String,
    terms: u64,
    share: f64,
}

#[derive(Serialize)]
struct Bin {
    from: u64,
    to: u64,
    terms: u64,
}

#[derive(Serialize)]
struct Rank {
    rank: u64,
    tf: u64,
    coverage: f64,
}

pub(crate) fn ratio(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Spectrum {
    fn add(&mut self, count: u64, terms: u64) {
        *self.0.entry(count).or_default() += terms;
    }

    /// How many terms have a count in the range.
    pub fn terms(&self, counts: impl std::ops::RangeBounds<u64>) -> u64 {
        self.0.range(counts).map(|(_, terms)| terms).sum()
    }

    pub fn max(&self) -> u64 {
        self.0.last_key_value().map_or(0, |(&count, _)| count)
    }

    fn sum(&self) -> u64 {
        self.0.iter().map(|(count, terms)| count * terms).sum()
    }

    /// The count of the term at `rank`, from 1, and the sum of the counts up to there.
    fn at_rank(&self, mut rank: u64) -> (u64, u64) {
        let mut sum = 0;
        for (&count, &terms) in self.0.iter().rev() {
            sum += count * terms.min(rank);
            if rank <= terms {
                return (count, sum);
            }
            rank -= terms;
        }
        (0, sum)
    }

    fn statistics(&self) -> Statistics {
        let (count, max) = (self.terms(..), self.max());
        let above = THRESHOLDS.map(|threshold| (format!("> {threshold}"), self.terms(threshold + 1..)));
        let thresholds = [("= 1".to_owned(), self.terms(1..=1))].into_iter().chain(above);
        let bins = (0..u64::BITS - max.leading_zeros()).map(|power| (1 << power, (2 << power) - 1));
        Statistics {
            count,
            min: self.at_rank(count).0,
            max,
            mean: ratio(self.sum(), count),
            median: ratio(self.at_rank(count.div_ceil(2)).0 + self.at_rank(count / 2 + 1).0, 2),
            thresholds: thresholds
                .map(|(condition, terms)| Threshold { condition, terms, share: ratio(terms, count) })
                .collect(),
            histogram: bins.map(|(from, to)| Bin { from, to, terms: self.terms(from..=to) }).collect(),
        }
    }

    fn curve(&self) -> Vec<Rank> {
        let (last, tokens) = (self.terms(..), self.sum());
        let next =
            |&rank: &u64| (rank < last).then(|| ((rank as f64 * CURVE_STEP) as u64).clamp(rank + 1, last));
        let point = |rank| {
            let (tf, covered) = self.at_rank(rank);
            Rank { rank, tf, coverage: ratio(covered, tokens) }
        };
        std::iter::successors((last > 0).then_some(1), next).map(point).collect()
    }
}
