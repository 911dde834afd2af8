use std::path::{Path, PathBuf};
use std::sync::Arc;

use dumpmill_task::{Result, Task};

use crate::dictionary::FINAL_IDS_FILE;
use crate::store::{DATA_FILE, Keys, MERGE_STAGE, NUMBER_STAGE, Shard, read_span, words};

/// Which ids a token column is read with.
#[derive(PartialEq)]
pub enum Ids {
    /// A key's place among the distinct keys of all shards.
    Provisional,
    Final,
}

/// What turns a segment's own ids into a dictionary's.
pub struct Merged {
    pub dictionary: usize,
    shards: Vec<(PathBuf, Shard)>,
    final_ids: Option<Vec<u8>>,
}

impl Merged {
    pub fn open(task: &Task, dictionary: usize, ids: Ids) -> Result<Arc<Self>> {
        let mut shards = Vec::new();
        for done in task.all_earlier(MERGE_STAGE) {
            shards.push((done.path(DATA_FILE), done.result::<Vec<Shard>>()?.swap_remove(dictionary)));
        }
        let mut final_ids = (ids == Ids::Final).then(Vec::new);
        if let Some(into) = &mut final_ids {
            let size: usize = shards.iter().map(|(_, shard)| shard.size).sum();
            read_span(
                &task.earlier(NUMBER_STAGE, dictionary).path(FINAL_IDS_FILE),
                &(0..4 * size as u64),
                into,
            )?;
        }
        Ok(Arc::new(Self { dictionary, shards, final_ids }))
    }

    pub fn shards(&self) -> usize {
        self.shards.len()
    }

    /// The id for each of a segment's own. `earlier` has how many keys each shard got from earlier segments.
    pub fn translation(&self, data: &Path, keys: &Keys, earlier: &[usize]) -> Result<Vec<u32>> {
        let (mut own_ids, mut members) = (Vec::new(), Vec::new());
        read_span(data, &keys.ids, &mut own_ids)?;
        let mut own_ids = words(&own_ids);
        let mut translation = vec![0; own_ids.len()];
        let final_ids = self.final_ids.as_ref().map(|bytes| bytes.as_chunks().0);
        let mut base = 0;
        for (((path, shard), &size), &earlier) in self.shards.iter().zip(&keys.sizes).zip(earlier) {
            let start = shard.members.start + 4 * earlier as u64;
            members.clear();
            read_span(path, &(start..start + 4 * size as u64), &mut members)?;
            for (member, own) in words(&members).zip(&mut own_ids) {
                let place = base + member as usize;
                translation[own as usize] =
                    final_ids.map_or(place as u32, |ids| u32::from_le_bytes(ids[place]));
            }
            base += shard.size;
        }
        Ok(translation)
    }
}
