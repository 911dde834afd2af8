//! p(entity | alias) as JSON Lines.

use dumpmill_task::Result;
use serde::Serialize;

use super::Pack;
use crate::aliases::Alias;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    alias: &'a str,
    spelling: &'a str,
    links: u64,
    phrases: u64,
    link_probability: f64,
    candidates: Vec<Meaning<'a>>,
}

#[derive(Serialize)]
struct Meaning<'a> {
    entity: &'a str,
    id: u32,
    links: u64,
    commonness: f64,
}

pub fn write_alias(pack: &Pack, alias: &Alias, out: &mut Vec<u8>) -> Result<()> {
    let candidates = alias.candidates.iter().map(|candidate| Meaning {
        entity: pack.nodes.title(candidate.entity),
        id: pack.candidate_id(candidate.entity),
        links: candidate.links,
        commonness: alias.commonness(candidate),
    });
    let line = Line {
        alias: &alias.text,
        spelling: &alias.spelling,
        links: alias.links,
        phrases: alias.phrases,
        link_probability: alias.link_probability(),
        candidates: candidates.collect(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    out.push(b'\n');
    Ok(())
}
