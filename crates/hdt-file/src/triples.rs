//! Triples as a forest of three levels, X, Y and Z: in the usual order, subjects, predicates and objects.

use dumpmill_task::Result;

use crate::Role::{self, Object, Predicate, Subject};
use crate::wire::{Reader, TRIPLES, unsupported};
use crate::{Bitmap, Counts, Sequence};

/// By their number in a file, from 1.
const ORDERS: [(&str, [Role; 3]); 6] = [
    ("SPO", [Subject, Predicate, Object]),
    ("SOP", [Subject, Object, Predicate]),
    ("PSO", [Predicate, Subject, Object]),
    ("POS", [Predicate, Object, Subject]),
    ("OSP", [Object, Subject, Predicate]),
    ("OPS", [Object, Predicate, Subject]),
];

/// Bitmap triples. Every id of level X occurs, so those are not stored.
pub struct Triples {
    /// The order's number in the file.
    pub order: u64,
    /// The order's name, such as `SPO`.
    pub order_name: &'static str,
    /// What each level holds.
    pub roles: [Role; 3],
    /// The Y of each distinct pair of an X and a Y.
    pub ys: Sequence,
    /// Groups the pairs by their X.
    pub pairs_by_x: Bitmap,
    /// The Z of each triple.
    pub zs: Sequence,
    /// Groups the triples by their pair.
    pub triples_by_pair: Bitmap,
}

impl Triples {
    pub(crate) fn read(reader: &mut Reader, counts: Counts) -> Result<Self> {
        let order = reader.control(&TRIPLES)?.number("order").unwrap_or(0);
        let known = ORDERS.get((order as usize).wrapping_sub(1));
        let &(order_name, roles) = known.ok_or_else(|| unsupported(format_args!("triple order {order}")))?;
        let pairs_by_x = Bitmap::read(reader, "bitmap of pairs")?;
        let triples_by_pair = Bitmap::read(reader, "bitmap of triples")?;
        let ys = Sequence::read(reader, "sequence of pairs")?;
        let zs = Sequence::read(reader, "sequence of triples")?;
        let (Some(pairs_by_x), Some(triples_by_pair)) = (
            pairs_by_x.fitted(ys.len()).filter(|bitmap| bitmap.groups() <= counts.ids(roles[0])),
            triples_by_pair.fitted(zs.len()).filter(|bitmap| bitmap.groups() == ys.len()),
        ) else {
            return Err(reader.fault("the bitmaps of the triples do not fit their sequences"));
        };
        Ok(Self { order, order_name, roles, ys, pairs_by_x, zs, triples_by_pair })
    }

    /// The places of a pair's triples that have `z`: one, or none.
    pub(crate) fn find(&self, pair: u64, z: u64) -> std::ops::Range<u64> {
        self.zs.find(self.triples_by_pair.group(pair), z)
    }
}
