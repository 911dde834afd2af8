use std::cmp::Reverse;

use rayon::slice::ParallelSliceMut;
use serde::Serialize;

use super::saved::{Dictionary, Groups};

/// Connected components, by union-find. Each is known by its least member.
pub struct Components {
    parents: Vec<u32>,
    paired: Vec<bool>,
}

impl Components {
    pub fn new(size: usize) -> Self {
        Self { parents: (0..size as u32).collect(), paired: vec![false; size] }
    }

    pub fn join(&mut self, a: usize, b: usize) {
        (self.paired[a], self.paired[b]) = (true, true);
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    pub fn is_paired(&self, member: usize) -> bool {
        self.paired[member]
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Moves the paired members to the front, group by group and larger groups first. All else keeps its order.
    pub fn put_together(&mut self, members: &mut [u32]) {
        let mut ranks = vec![(Reverse(0u32), u32::MAX); self.parents.len()];
        for (&member, place) in members.iter().zip(0..) {
            let root = self.root(member as usize);
            self.parents[member as usize] = root as u32;
            if self.paired[root] {
                let (Reverse(size), first) = ranks[root];
                ranks[root] = (Reverse(size + 1), first.min(place));
            }
        }
        members.par_sort_by_key(|&member| ranks[self.parents[member as usize] as usize]);
    }
}

/// The group of each id: the earlier run's groups, joined by this run's pairs of candidates.
pub fn of_ids(size: usize, earlier: Option<&Dictionary>, found: Option<Components>, ids: &[u32]) -> Groups {
    let mut all = Components::new(size);
    if let Some(earlier) = earlier {
        for id in (0..earlier.len()).filter(|&id| earlier.is_paired(id)) {
            all.join(id, earlier.group(id).min(id));
        }
    }
    if let Some(mut found) = found {
        for (candidate, &id) in ids.iter().enumerate() {
            if found.is_paired(candidate) {
                all.join(id as usize, ids[found.root(candidate)] as usize);
            }
        }
    }
    Groups { least_ids: (0..size).map(|id| all.root(id) as u32).collect(), paired: all.paired }
}

#[derive(Serialize)]
pub struct Summary {
    count: usize,
    members: usize,
    largest: u32,
}

pub fn summarize(groups: &Groups) -> Summary {
    let mut sizes = vec![0; groups.paired.len()];
    for (&group, &is_paired) in groups.least_ids.iter().zip(&groups.paired) {
        sizes[group as usize] += u32::from(is_paired);
    }
    Summary {
        count: sizes.iter().filter(|&&size| size > 0).count(),
        members: sizes.iter().map(|&size| size as usize).sum(),
        largest: sizes.iter().copied().max().unwrap_or(0),
    }
}
