//! No damage to a file or its index may panic or hang the reader. `FUZZ_ROUNDS` and `FUZZ_FILE` widen the search.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use dumpmill_hdt::{Hdt, find, next_terms};
use dumpmill_task::{Result, Spec, Task};
use fastrand::Rng;

/// Built from examples/mills.ttl.
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mills.hdt");

fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..rng.usize(1..4) {
        // The triples are at the end, and small beside the text.
        let from = if rng.bool() { bytes.len() * 9 / 10 } else { 0 };
        let at = rng.usize(from..bytes.len());
        match rng.u8(..12) {
            0 => bytes.truncate(at + 1),
            1 if bytes.len() > 1 => drop(bytes.remove(at)),
            2 => drop(bytes.splice(at..at, vec![0x7F; rng.usize(1..10)])),
            3..6 => bytes[at] = [0, 1, 0x40, 0x7F, 0x80, 0x81, 0xFF][rng.usize(..7)],
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
}

/// Mends the one-byte checksums of sizes, so that wrong sizes get past them.
fn mend<T>(bytes: &mut [u8], mut read: impl FnMut(Vec<u8>) -> Result<T>) -> Result<T> {
    for _ in 0..512 {
        let Err(error) = read(bytes.to_vec()) else { break };
        let message = error.to_string();
        let place =
            message.split_once("byte ").and_then(|(_, rest)| rest.split(':').next()?.parse::<usize>().ok());
        match place.filter(|_| message.contains("fail their checksum")) {
            Some(after) => bytes[after - 1] = bytes[after - 1].wrapping_add(1),
            None => break,
        }
    }
    read(bytes.to_vec())
}

/// Searches in all eight patterns, and says how many triples there are in all.
fn exercise(hdt: &Hdt, rng: &mut Rng) -> Result<u64> {
    let mut all = find(hdt, &[None, None, None])?;
    all.skip(hdt, rng.u64(..hdt.triples.zs.len().max(1)));
    let sample = next_terms(hdt, &mut all, 1)?;
    let terms: Vec<&str> = sample.split('\0').chain(["x"; 3]).collect();
    for bound in 0..8 {
        let pattern = [0, 1, 2].map(|place| (bound >> place & 1 == 1).then(|| terms[place].to_owned()));
        let mut matches = find(hdt, &pattern)?;
        matches.clone().skip(hdt, u64::MAX);
        matches.skip(hdt, rng.u64(..3));
        next_terms(hdt, &mut matches, 100)?;
    }
    Ok(hdt.search([None; 3]).skip(hdt, u64::MAX))
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let path = env::var("FUZZ_FILE").unwrap_or(SAMPLE.to_owned());
    let rounds = env::var("FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap());
    let sound = [path.clone(), format!("{path}.index.v1-1")].map(|path| fs::read(path).unwrap());
    let open = |bytes: Vec<u8>| Hdt::read(Path::new("fuzzed"), bytes.into(), 0);
    let task = Task::new(Spec::default(), Arc::default());
    let triples = open(sound[0].clone()).unwrap().triples.zs.len();
    let (mut opened, mut refused) = (0, 0);
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let mut files = sound.clone();
        mutate(&mut rng, &mut files[usize::from(seed % 3 == 0)]);
        let [file, index] = &mut files;
        let Ok(mut hdt) = mend(file, open) else { continue };
        opened += 1;
        // Searches go on without an index that is refused.
        mend(index, |bytes| hdt.read_index(bytes.into(), 0)).ok();
        let searched = exercise(&hdt, &mut rng);
        match hdt.verify(&task, |_| true) {
            Ok(()) => assert_eq!(searched.unwrap(), triples, "seed {seed}"),
            Err(_) => refused += 1,
        }
    }
    assert!(opened > rounds / 4 && refused > opened / 4, "{opened} opened, and {refused} of those refused");
}
