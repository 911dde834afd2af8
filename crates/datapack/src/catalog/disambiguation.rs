//! Finds the templates that make a disambiguation page, by the dump's own Template pages.

use dumpmill_task::{Result, Task};
use hashbrown::HashSet;

use crate::extract::PAGES_FILE;
use crate::page_record::{PageRecord, fingerprints};
use crate::plan::{SCAN, files_of};
use crate::store::read_blocks;

/// Those that hold the magic word, and all that include them or redirect to them, at any depth.
pub fn marking_templates(task: &Task) -> Result<HashSet<u64>> {
    let (mut unvisited, mut includers) = (Vec::new(), Vec::new());
    for block in read_blocks(task, files_of(task, SCAN, PAGES_FILE)) {
        let mut rest = &block?[..];
        while let Some(record) = PageRecord::take(&mut rest) {
            if let PageRecord::Template { name, marks_disambiguation, includes } = record {
                unvisited.extend(marks_disambiguation.then_some(name));
                includers.extend(fingerprints(includes).map(|included| (included, name)));
            }
        }
    }
    includers.sort_unstable();
    let mut marking = HashSet::new();
    while let Some(template) = unvisited.pop() {
        if marking.insert(template) {
            let first = includers.partition_point(|&(included, _)| included < template);
            let own = includers[first..].iter().take_while(|&&(included, _)| included == template);
            unvisited.extend(own.map(|&(_, includer)| includer));
        }
    }
    Ok(marking)
}
