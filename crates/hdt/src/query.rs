//! Patterns of terms, and their answers as text.

use std::borrow::Cow;
use std::io::Write;
use std::path::PathBuf;

use dumpmill_hdt_file::{Hdt, Info, Matches, Role, Terms};
use dumpmill_rdf::{push_ntriples, spellings, stored_text};
use dumpmill_task::{Code, Error, IoContext, Result, Task, map_ordered};
use serde::{Deserialize, Serialize};

const BATCH_TRIPLES: usize = 4096;
/// A batch of long literals is cut off here.
const BATCH_BYTES: usize = 2 << 20;
/// Predicates and classes recur, so this many terms of each role are remembered.
const REMEMBERED: usize = 256;

/// A subject, a predicate and an object in their stored form, each of which may be left open.
pub type Pattern = [Option<String>; 3];

/// The triples that fit a pattern.
pub fn find(hdt: &Hdt, pattern: &Pattern) -> Result<Matches> {
    let mut ids = [None; 3];
    for (role, term) in Role::ALL.into_iter().zip(pattern) {
        let Some(term) = term else { continue };
        let found =
            spellings(term).into_iter().find_map(|form| hdt.dictionary.id(role, form.as_bytes()).transpose());
        ids[role as usize] = Some(found.transpose().in_file(hdt.path())?.unwrap_or(0));
    }
    Ok(hdt.search(ids))
}

#[inline]
fn text_of<'a>(terms: &'a mut Terms, role: Role, id: u64) -> Result<Cow<'a, str>> {
    let fits = |text: &Cow<str>| match role {
        Role::Object => true,
        _ => !text.starts_with('"') && (role == Role::Subject || !text.starts_with("_:")),
    };
    stored_text(terms.get(id)?).filter(fits).ok_or_else(|| {
        let role = format!("{role:?}").to_lowercase();
        Error::new(
            Code::DamagedInput,
            format_args!("the file is damaged: {role} {id} is not an RDF {role} in UTF-8"),
        )
        .remedy("Get the file again, or build it again.")
    })
}

/// The stored terms of up to `most` more triples, each followed by a NUL.
pub fn next_terms(hdt: &Hdt, matches: &mut Matches, most: usize) -> Result<String> {
    let mut terms = Role::ALL.map(|role| hdt.dictionary.terms(role));
    let mut output = String::new();
    for triple in std::iter::from_fn(|| matches.next(hdt)).take(most) {
        for (role, id) in Role::ALL.into_iter().zip(triple) {
            output.push_str(&text_of(&mut terms[role as usize], role, id).in_file(hdt.path())?);
            output.push('\0');
        }
        if output.len() > BATCH_BYTES {
            break;
        }
    }
    Ok(output)
}

/// Takes a batch of triples off the front, as N-Triples.
fn render(hdt: &Hdt, triples: &mut Vec<[u64; 3]>) -> Result<Vec<u8>> {
    let mut terms = Role::ALL.map(|role| hdt.dictionary.terms(role));
    // Where in the output each remembered term last stood.
    let mut remembered = [[None; REMEMBERED]; 3];
    let (mut output, mut done) = (Vec::with_capacity(triples.len() * 160), 0);
    while done < triples.len() && output.len() < BATCH_BYTES {
        for (role, id) in Role::ALL.into_iter().zip(triples[done]) {
            match &mut remembered[role as usize][id as usize % REMEMBERED] {
                Some((known, start, end)) if *known == id => output.extend_from_within(*start..*end),
                slot => {
                    let start = output.len();
                    push_ntriples(
                        &mut output,
                        &text_of(&mut terms[role as usize], role, id).in_file(hdt.path())?,
                    );
                    output.push(b' ');
                    *slot = Some((id, start, output.len()));
                }
            }
        }
        output.extend_from_slice(b".\n");
        done += 1;
    }
    triples.drain(..done);
    Ok(output)
}

#[derive(Deserialize)]
struct Search {
    file: PathBuf,
    pattern: Pattern,
    offset: u64,
    limit: Option<u64>,
    /// Whether the triples are only counted.
    count: bool,
    /// The output file, unless the task streams.
    name: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Found {
    triples: u64,
    /// Whether an index would have saved reading them all.
    scanned: bool,
}

/// Writes the triples that fit a pattern as N-Triples, or counts them.
pub(crate) fn search(task: &Task) -> Result<Found> {
    let Search { file, pattern, offset, limit, count, name } = task.params()?;
    let is_bound = pattern.each_ref().map(Option::is_some);
    let mut hdt = Hdt::open(&file)?;
    if hdt.must_scan(is_bound) {
        hdt.open_index()?;
    }
    if !is_bound.contains(&true) && limit.is_none() && !count {
        hdt.check_large_parts()?;
    }
    let mut matches = find(&hdt, &pattern)?;
    matches.skip(&hdt, offset);
    let (limit, scanned) = (limit.unwrap_or(u64::MAX), hdt.must_scan(is_bound));
    if count {
        return Ok(Found { triples: matches.skip(&hdt, limit), scanned });
    }

    let mut output = name.map(|name| task.create(&format!("out/{name}"))).transpose()?;
    let mut send = |text: Vec<u8>| match &mut output {
        Some(output) => Ok(output.write_all(&text)?),
        None => task.send(text),
    };
    let mut triples = 0;
    let batches = std::iter::from_fn(|| {
        let most = (limit - triples).min(BATCH_TRIPLES as u64) as usize;
        let batch: Vec<_> = std::iter::from_fn(|| matches.next(&hdt)).take(most).collect();
        triples += batch.len() as u64;
        (!batch.is_empty()).then_some(Ok(batch))
    });
    let begin = |mut batch| Ok((render(&hdt, &mut batch)?, batch));
    map_ordered(task, batches, begin, |(text, mut rest)| {
        send(text)?;
        while !rest.is_empty() {
            send(render(&hdt, &mut rest)?)?;
        }
        Ok(())
    })?;
    output.map_or(Ok(()), dumpmill_task::Output::finish)?;
    Ok(Found { triples, scanned })
}

pub(crate) fn verify(task: &Task) -> Result<Info> {
    let mut hdt = Hdt::open(&task.params::<PathBuf>()?)?;
    hdt.open_index()?;
    hdt.verify(task, |term| stored_text(term).is_some())?;
    Ok(hdt.info())
}
