//! What is known of the entities once the aliases are settled.

use std::sync::Arc;

use dumpmill_task::{Result, Task};

use crate::aliases::USED_FILE;
use crate::graph::{self, Usage};
use crate::plan::{PRUNE, files_of};
use crate::store::{Column, Nodes};

/// For each 64 entities, a bit for each that has an alias, and how many before them have one.
type Used = Vec<(u64, u32)>;

pub struct Pack {
    pub nodes: Nodes,
    usage: Column<Usage>,
    used: Arc<Used>,
}

impl Pack {
    pub fn open(task: &Task) -> Result<Self> {
        let nodes = Nodes::open(task)?;
        let used = task.shared("datapack.ids", || {
            let mut used: Used = vec![(0, 0); nodes.entities.div_ceil(64)];
            for path in files_of(task, PRUNE, USED_FILE) {
                used.iter_mut().zip(Column::<u64>::open(&path)?.iter()).for_each(|(all, own)| all.0 |= own);
            }
            let mut before = 0;
            for (bits, first) in &mut used {
                *first = before;
                before += bits.count_ones();
            }
            Ok(used)
        })?;
        Ok(Self { nodes, usage: graph::usage(task)?, used })
    }

    /// FEL's id, which counts from 1 and which only an entity with an alias has.
    #[inline]
    pub fn id(&self, entity: u32) -> Option<u32> {
        let (bits, before) = self.used[entity as usize / 64];
        let up_to_it = bits << (63 - entity % 64);
        (up_to_it >> 63 == 1).then(|| before + up_to_it.count_ones())
    }

    /// The id of a kept alias's candidate.
    #[inline]
    pub fn candidate_id(&self, entity: u32) -> u32 {
        self.id(entity).unwrap_or_default()
    }

    /// The entities that have an id, in its order.
    pub fn numbered(&self) -> impl Iterator<Item = u32> {
        (0..self.nodes.entities as u32).filter(|&entity| self.id(entity).is_some())
    }

    #[inline]
    pub fn usage(&self, entity: u32) -> Usage {
        self.usage[entity as usize]
    }
}
