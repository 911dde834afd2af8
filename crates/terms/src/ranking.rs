//! Terms in the order of the columns: by total count, highest first, and then by their bytes.

use dumpmill_spill::{Merged, Run, merge, varint};
use dumpmill_task::{Error, Result, Task};

use crate::options::stage;

pub(crate) const RANKING_FILE: &str = "ranking";

/// A lower count takes one byte of a key, which leaves the term's first bytes in the part that sorts fastest.
const LARGE_COUNT: u64 = 255;

pub(crate) struct Ranked<'a> {
    pub term: &'a [u8],
    pub tf: u64,
    pub df: u64,
    /// The documents in which its count reaches `min_tf`.
    pub counted_df: u64,
}

impl<'a> Ranked<'a> {
    pub fn encode(&self, key: &mut Vec<u8>, value: &mut Vec<u8>) {
        key.clear();
        key.push(!(self.tf.min(LARGE_COUNT) as u8));
        if self.tf >= LARGE_COUNT {
            key.extend((!self.tf).to_be_bytes());
        }
        key.extend_from_slice(self.term);
        value.clear();
        [self.df, self.df - self.counted_df].into_iter().for_each(|count| varint::push(value, count));
    }

    fn decode(key: &'a [u8], mut value: &[u8]) -> Self {
        let (tf, term) = match (u64::from(!key[0]), key[1..].split_first_chunk()) {
            (LARGE_COUNT, Some((count, term))) => (!u64::from_be_bytes(*count), term),
            (tf, _) => (tf, &key[1..]),
        };
        let df = varint::take(&mut value);
        Self { term, tf, df, counted_df: df - varint::take(&mut value) }
    }
}

pub(crate) fn as_text(term: &[u8]) -> Result<&str> {
    str::from_utf8(term).map_err(Error::internal)
}

/// All terms, from the first.
pub(crate) struct Ranking(Merged);

impl Ranking {
    pub fn open(task: &Task) -> Result<Self> {
        let shares = task.all_earlier(stage::TOTAL);
        merge(task, shares.iter().map(|share| Run { path: share.path(RANKING_FILE), partition: 0 }).collect())
            .map(Self)
    }

    #[inline]
    pub fn next_term(&mut self) -> Result<Option<Ranked<'_>>> {
        Ok(self.0.next_record()?.map(|(key, value)| Ranked::decode(key, value)))
    }
}
