//! The text files of Yahoo's FEL.

use std::io::Write;

use dumpmill_spill::{Sorter, varint};
use dumpmill_task::{Result, Task};

use super::Pack;
use crate::aliases::{self, Alias};
use crate::plan::{FORMAT, PRUNE, runs_for, share};
use crate::store::push_decimal;

pub const IDS_FILE: &str = "id-entity.tsv";
pub const BY_ENTITY_FILE: &str = "entity-alias-counts.tsv";

const FIELD: u8 = 1;
const TAB: u8 = b'\t';
/// FEL's type of every entity.
const ENTITY_TYPE: u64 = 1;

/// A count as features.dat has it: FEL reads Java's `int`.
#[inline]
pub fn fel_count(count: u64) -> u64 {
    count.min(i32::MAX as u64)
}

#[inline]
fn push_fields<const N: usize>(out: &mut Vec<u8>, separator: u8, numbers: [u64; N]) {
    for number in numbers {
        // Nearly all counts have one digit.
        if number < 10 {
            out.extend_from_slice(&[separator, b'0' + number as u8]);
        } else {
            out.push(separator);
            push_decimal(out, number);
        }
    }
}

#[inline]
fn alias_features(alias: &Alias) -> [u64; 7] {
    [alias.clicks, alias.searches_with_click(), alias.issued, 0, 0, alias.links, alias.phrases]
}

#[inline]
fn candidate_features(pack: &Pack, candidate: &aliases::Candidate) -> [u64; 7] {
    let entity = pack.usage(candidate.entity);
    [ENTITY_TYPE, entity.clicks, candidate.clicks, 0, 0, entity.links, candidate.links]
}

/// How many numbers on the alias's line of features.dat are less than they should be.
pub fn count_clamped(pack: &Pack, alias: &Alias) -> u64 {
    let count =
        |numbers: [u64; 7]| numbers.iter().filter(|&&number| fel_count(number) < number).count() as u64;
    let candidates = alias.candidates.iter().map(|candidate| count(candidate_features(pack, candidate)));
    count(alias_features(alias)) + candidates.sum::<u64>()
}

pub fn write_features(pack: &Pack, alias: &Alias, out: &mut Vec<u8>) -> Result<()> {
    out.extend_from_slice(alias.text.as_bytes());
    push_fields(out, FIELD, alias_features(alias).map(fel_count));
    push_fields(out, FIELD, [alias.candidates.len() as u64]);
    for candidate in &alias.candidates {
        push_fields(out, TAB, [pack.candidate_id(candidate.entity).into()]);
        push_fields(out, FIELD, candidate_features(pack, candidate).map(fel_count));
    }
    out.push(b'\n');
    Ok(())
}

pub fn write_pairs(pack: &Pack, alias: &Alias, out: &mut Vec<u8>) -> Result<()> {
    alias.candidates.chunks(1).for_each(|one| write_counts(pack, alias, one, TAB, out));
    Ok(())
}

pub fn write_grouped(pack: &Pack, alias: &Alias, out: &mut Vec<u8>) -> Result<()> {
    write_counts(pack, alias, &alias.candidates, FIELD, out);
    Ok(())
}

#[inline]
fn write_counts(
    pack: &Pack,
    alias: &Alias,
    candidates: &[aliases::Candidate],
    separator: u8,
    out: &mut Vec<u8>,
) {
    out.extend_from_slice(alias.text.as_bytes());
    push_fields(out, separator, [alias.phrases, alias.links]);
    for candidate in candidates {
        out.push(TAB);
        out.extend_from_slice(pack.nodes.name(candidate.entity));
        push_fields(out, separator, [candidate.links]);
    }
    out.push(b'\n');
}

/// Writes the task's piece of [`IDS_FILE`].
pub fn write_ids(task: &Task, pack: &Pack) -> Result<()> {
    let (mut output, mut line) = (task.create(IDS_FILE)?, Vec::new());
    let entities = share(pack.nodes.entities, task.index(), task.stage_size(FORMAT));
    let mut numbered = 0;
    for (entity, id) in entities.clone().filter_map(|entity| Some((entity as u32, pack.id(entity as u32)?))) {
        pack.nodes.name(entity).clone_into(&mut line);
        push_fields(&mut line, TAB, [id.into()]);
        line.push(b'\n');
        output.write_all(&line)?;
        numbered += 1;
    }
    task.count("datapack.entities", numbered);
    task.count("datapack.articles.withoutAlias", entities.len() as u64 - numbered);
    output.finish()
}

/// Writes the task's piece of [`BY_ENTITY_FILE`].
pub fn write_by_entity(task: &Task, pack: &Pack) -> Result<()> {
    let (mut sorter, mut line) = (Sorter::new(task, task.memory()), Vec::new());
    // The aliases arrive in order. Numbering them makes keys that are short and never tie.
    let mut arrivals = 0u64;
    for run in runs_for(task, PRUNE, aliases::BY_ENTITY_FILE) {
        task.check()?;
        let mut reader = run.open()?;
        while let Some((mut key, alias)) = reader.next_record()? {
            let (entity, links) = (varint::take(&mut key), varint::take(&mut key));
            alias.clone_into(&mut line);
            push_fields(&mut line, TAB, [links]);
            line.push(b'\n');
            sorter.push(&(entity << 32 | arrivals).to_be_bytes(), &line)?;
            arrivals += 1;
        }
    }
    let (mut sorted, mut output) = (sorter.finish()?, task.create(BY_ENTITY_FILE)?);
    while let Some((key, rest)) = sorted.next_record()? {
        task.check()?;
        let entity = (dumpmill_spill::key_prefix(key) >> 32) as u32;
        [pack.nodes.name(entity), &[TAB], rest].into_iter().try_for_each(|part| output.write_all(part))?;
    }
    output.finish()
}
