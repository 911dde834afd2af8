//! The side file that finds pairs by their Y, or by a Z of theirs.

use std::fmt;

use dumpmill_task::{Code, Error, Result};

use crate::wire::{Data, INDEX, Reader};
use crate::{Bitmap, Sequence, Triples};

/// What a file's name is followed by in the name of its index.
pub const INDEX_SUFFIX: &str = ".index.v1-1";
pub(crate) const REINDEX: &str = "Write the index again with `dumpmill hdt index --force`, or delete it.";
/// Only sizes tie an index to its file, so this many entries of each list are tried on opening.
const SPOT_CHECKS: u64 = 64;

/// Pair numbers, grouped by an id.
pub(crate) struct PairList {
    pub groups: Bitmap,
    pub pairs: Sequence,
}

impl PairList {
    fn read(reader: &mut Reader, name: &'static str) -> Result<Self> {
        let (groups, pairs) = (Bitmap::read(reader, name)?, Sequence::read(reader, name)?);
        let groups = groups.fitted(pairs.len());
        Ok(Self {
            groups: groups.ok_or_else(|| reader.fault(format_args!("the sizes of the {name} disagree")))?,
            pairs,
        })
    }

    /// The id and the pair of an entry.
    pub fn entry(&self, place: u64) -> (u64, u64) {
        (self.groups.group_of(place) + 1, self.pairs.get(place))
    }

    fn spot_check(&self, expected: u64, holds: impl Fn(u64, u64) -> bool) -> bool {
        let mut places = (0..expected).step_by(expected.div_ceil(SPOT_CHECKS).max(1) as usize);
        self.pairs.len() == expected
            && places.all(|place| {
                let (id, pair) = self.entry(place);
                holds(id, pair)
            })
    }
}

pub(crate) struct Index {
    /// For each triple its pair, in the order of Z, Y and the pair.
    pub by_z: PairList,
    /// Each pair, in the order of Y and the pair.
    pub by_y: PairList,
    /// For each Y, its triples as hdt-cpp writes it, or its pairs as hdt-java does.
    counts: Sequence,
    pub counts_triples: bool,
    pub unchecked: Vec<Data>,
}

pub(crate) fn mismatch(detail: impl fmt::Display) -> Error {
    Error::new(Code::DamagedInput, format_args!("the index does not belong to its HDT file: {detail}"))
        .remedy(REINDEX)
}

impl Index {
    pub fn read(mut reader: Reader, triples: &Triples) -> Result<Self> {
        let properties = reader.control(&INDEX)?;
        if properties.number("numTriples") != Some(triples.zs.len())
            || properties.number("order").is_some_and(|order| order != triples.order)
        {
            return Err(mismatch("it is of another number or order of triples"));
        }
        let by_z = PairList::read(&mut reader, "index of objects")?;
        let by_y = PairList::read(&mut reader, "index of predicates")?;
        let counts = Sequence::read(&mut reader, "counts of predicates")?;
        if !by_z.spot_check(triples.zs.len(), |z, pair| !triples.find(pair, z).is_empty())
            || !by_y.spot_check(triples.ys.len(), |y, pair| triples.ys.get(pair) == y)
        {
            return Err(mismatch("it lists other triples"));
        }
        let mut listed = 0..counts.len().min(triples.ys.len());
        let total = listed.try_fold(0, |sum: u64, place| sum.checked_add(counts.get(place)));
        let counts_triples = total == Some(triples.zs.len());
        Ok(Self { by_z, by_y, counts, counts_triples, unchecked: reader.unchecked })
    }

    /// What the index says of the size of a Y.
    pub fn count(&self, y: u64) -> u64 {
        if (1..=self.counts.len()).contains(&y) { self.counts.get(y - 1) } else { 0 }
    }
}
