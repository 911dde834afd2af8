//! Whatever the budget, the results are those of the standard library's collections.

use std::collections::BTreeMap;

use dumpmill_spill::{Counter, FixedSorter, Run, RunWriter, Sorter};
use dumpmill_task::{Spec, Task};

/// From hundreds of runs, which take two rounds of merging, to none.
const BUDGETS: [usize; 3] = [2 << 10, 200 << 10, 1 << 30];

#[cfg(test)]
fn with_task(test: impl FnOnce(&Task)) {
    let folder = tempfile::tempdir().unwrap();
    test(&Task::new(Spec { folder: Some(folder.path().to_owned()), ..Spec::default() }, Default::default()));
    assert!(folder.path().read_dir().unwrap().all(|entry| entry.unwrap().file_name() == "kept"));
}

/// Short keys over a tiny alphabet: many are equal, empty, or alike in their first eight bytes.
fn keys() -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..20_000).map(|_| (0..random.usize(..13)).map(|_| random.u8(..2)).collect()).collect()
}

#[test]
fn the_sorter_is_stable() {
    let records: Vec<_> =
        keys().into_iter().zip(0u32..).map(|(key, value)| (key, value.to_le_bytes().to_vec())).collect();
    let mut expected = records.clone();
    expected.sort_by(|a, b| a.0.cmp(&b.0));
    for budget in BUDGETS {
        with_task(|task| {
            let mut sorter = Sorter::new(task, budget);
            records.iter().for_each(|(key, value)| sorter.push(key, value).unwrap());
            let mut sorted = sorter.finish().unwrap();
            let owned = || sorted.next_record().unwrap().map(|(key, value)| (key.to_vec(), value.to_vec()));
            assert!(std::iter::from_fn(owned).eq(expected.iter().cloned()));
        });
    }
}

#[test]
fn the_counter_sums_each_key_once() {
    let mut expected = BTreeMap::<Vec<u8>, [u64; 2]>::new();
    for (key, amount) in keys().into_iter().zip(0..) {
        let sums = expected.entry(key).or_default();
        *sums = [sums[0] + 1, sums[1] + amount];
    }
    for budget in BUDGETS {
        with_task(|task| {
            let mut counter = Counter::new(task, budget);
            keys().iter().zip(0..).for_each(|(key, amount)| counter.add(key, [1, amount]).unwrap());
            let mut totals = counter.finish().unwrap();
            let owned = || totals.next_total().unwrap().map(|(key, sums)| (key.to_vec(), sums));
            assert!(std::iter::from_fn(owned).eq(expected.clone()));
        });
    }
}

#[test]
fn the_fixed_sorter_sorts() {
    let mut random = fastrand::Rng::with_seed(8);
    let values: Vec<[u32; 3]> = (0..30_000).map(|_| [random.u32(..9), random.u32(..), 1]).collect();
    let mut expected = values.clone();
    expected.sort_unstable();
    for budget in BUDGETS {
        with_task(|task| {
            let mut sorter = FixedSorter::new(task, budget);
            values.iter().for_each(|&value| sorter.push(value).unwrap());
            assert!(sorter.finish().unwrap().map(Result::unwrap).eq(expected.iter().copied()));
        });
    }
}

#[test]
fn partitions_come_back_apart_and_in_order() {
    with_task(|task| {
        let mut writer = RunWriter::new(task.create("kept").unwrap());
        keys().iter().for_each(|key| writer.push(key.len() % 3 * 2, key, b"value").unwrap());
        writer.finish().unwrap();
        for partition in 0..7 {
            let mut reader = Run { path: task.path("kept").unwrap(), partition }.open().unwrap();
            let read = std::iter::from_fn(|| reader.next_record().unwrap().map(|(key, _)| key.to_vec()));
            assert!(read.eq(keys().into_iter().filter(|key| key.len() % 3 * 2 == partition)));
        }
    });
}
