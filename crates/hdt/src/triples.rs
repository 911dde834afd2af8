//! Bitmap triples, from sorted id triples.

use dumpmill_hdt_file::write;
use dumpmill_task::{Output, Result, Task};

use crate::encode::{self, Ids};
use crate::stretch::{List, Stretch, StretchWriter};
use crate::tuples::merge_tuples;

pub(crate) const STAGE: &str = "triples";

/// Writes one range's predicates, grouped by subject, and its objects, grouped by subject and predicate.
pub(crate) fn run(task: &Task) -> Result<[Stretch; 2]> {
    let packing = Ids::open(task, task.params()?)?.packing()?;
    let mut predicates = StretchWriter::create(task, 0, packing.widths[1])?;
    let mut objects = StretchWriter::create(task, 1, packing.widths[2])?;
    merge_tuples(task, encode::STAGE, STAGE, packing, |before, [subject, predicate, object]| {
        let opens_pair = before.map(|before| before[0] != subject || before[1] != predicate);
        if opens_pair != Some(false) {
            predicates.push(predicate, before.map(|before| before[0] != subject))?;
        }
        objects.push(object, opens_pair)
    })?;
    Ok([predicates.finish()?, objects.finish()?])
}

/// Joins the ranges.
pub(crate) fn join(ids: &Ids, [predicates, objects]: &[List; 2], output: &mut Output) -> Result<()> {
    let widths = ids.packing()?.widths;
    write::begin_triples(output)?;
    // With no triples, hdt-cpp's form has one bit in each bitmap.
    predicates.write_bitmap(output, 1)?;
    objects.write_bitmap(output, 1)?;
    predicates.write_sequence(output, widths[1])?;
    objects.write_sequence(output, widths[2])
}
