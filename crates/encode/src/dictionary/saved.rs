//! The `.dict` file, whose layout docs/encode.md gives.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use dumpmill_task::{Code, Error, IoContext, Output, Result};
use memmap2::Mmap;

use super::{bucket, stable_hash};
use crate::layout::DictionarySpec;

const MAGIC: &[u8; 8] = b"DMILDICT";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 40;
const RESERVES_ZERO: u32 = 1;
const HAS_GROUPS: u32 = 2;

/// For each id, the least id of its group, and whether any pair names it.
pub struct Groups {
    pub least_ids: Vec<u32>,
    pub paired: Vec<bool>,
}

pub fn write(
    mut output: Output,
    reserves_zero: bool,
    keys: &[&[u8]],
    counts: &[u64],
    groups: Option<&Groups>,
) -> Result<()> {
    let slots = look_up_table(keys);
    let flags = u32::from(reserves_zero) * RESERVES_ZERO + u32::from(groups.is_some()) * HAS_GROUPS;
    let key_bytes: usize = keys.iter().map(|key| key.len()).sum();
    output.write_all(&[&MAGIC[..], &VERSION.to_le_bytes(), &flags.to_le_bytes()].concat())?;
    let ends = keys.iter().scan(0, |end, key| {
        *end += key.len() as u64;
        Some(*end)
    });
    let sizes = [keys.len(), slots.len(), key_bytes].map(|size| size as u64);
    for number in sizes.into_iter().chain(ends).chain(counts.iter().copied()) {
        output.write_all(&number.to_le_bytes())?;
    }
    for number in slots.iter().chain(groups.iter().flat_map(|groups| &groups.least_ids)) {
        output.write_all(&number.to_le_bytes())?;
    }
    output.write_all(groups.map_or(&[], |groups| bytemuck::cast_slice(&groups.paired)))?;
    keys.iter().try_for_each(|key| output.write_all(key))?;
    output.finish()
}

/// Open addressing with linear probing. A slot holds an id plus one.
fn look_up_table(keys: &[&[u8]]) -> Vec<u32> {
    let mut slots = vec![0; keys.len() * 2 + 1];
    let mut id = 0;
    // Hashing a run of keys first lets the cache misses of their slots overlap.
    for run in keys.chunks(256) {
        let homes: Vec<usize> = run.iter().map(|key| bucket(stable_hash(key), slots.len())).collect();
        for mut slot in homes {
            while slots[slot] != 0 {
                slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
            }
            id += 1;
            slots[slot] = id;
        }
    }
    slots
}

/// All that a dictionary knows of one key.
pub struct Entry {
    /// The key.
    pub key: String,
    /// How many cells of the tables hold it.
    pub count: u64,
    /// The least id of its group, in a dictionary that has groups.
    pub group: Option<u32>,
}

/// A saved dictionary. It is mapped, and only the pages that a question needs are read.
pub struct Dictionary {
    path: PathBuf,
    bytes: Mmap,
    flags: u32,
    size: usize,
    slots: usize,
}

impl Dictionary {
    /// Opens a `.dict` file.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        // SAFETY: dumpmill replaces its output by renaming, and never changes a file in place.
        let bytes = unsafe { Mmap::map(&file) }.in_file(path)?;
        let mut this = Self { path: path.to_owned(), bytes, flags: 0, size: 0, slots: 0 };
        if !this.bytes.starts_with(MAGIC) || this.bytes.len() < HEADER_BYTES {
            return Err(
                Error::new(Code::WrongFormat, "this is not a dictionary that dumpmill saved").file(path)
            );
        }
        let version = this.word(8, 0);
        if version > VERSION {
            let reason =
                format!("the dictionary has format version {version}, and this dumpmill reads {VERSION}");
            return Err(Error::new(Code::NewerFormat, reason).file(path).remedy("Upgrade dumpmill."));
        }
        let [size, slots, key_bytes] = [0, 1, 2].map(|index| this.long(16, index));
        if size.max(slots).max(key_bytes) > this.bytes.len() {
            return Err(this.damaged());
        }
        (this.flags, this.size, this.slots) = (this.word(12, 0), size, slots);
        if this.keys_start() + key_bytes == this.bytes.len() { Ok(this) } else { Err(this.damaged()) }
    }

    /// Opens the file, which must give id 0 the meaning that the config does.
    pub(crate) fn open_as(path: &Path, spec: &DictionarySpec) -> Result<Self> {
        let this = Self::open(path)?;
        if (this.flags & RESERVES_ZERO != 0) == spec.reserve_zero {
            return Ok(this);
        }
        let saved = !spec.reserve_zero;
        Err(Error::new(Code::Usage, format_args!("the dictionary was saved with reserveZero = {saved}"))
            .file(path)
            .remedy(format_args!("Set the same for dictionary.{} in the config.", spec.name)))
    }

    /// How many keys there are. Their ids count from 0.
    pub fn len(&self) -> usize {
        self.size
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    /// A key's id.
    pub fn id_of(&self, key: &[u8]) -> Result<Option<u32>> {
        let home = bucket(stable_hash(key), self.slots);
        for slot in (home..self.slots).chain(0..home) {
            match self.word(self.slots_start(), slot).checked_sub(1) {
                None => break,
                Some(id) if self.key(id as usize)? == key => return Ok(Some(id)),
                Some(_) => {}
            }
        }
        Ok(None)
    }

    /// An id's entry.
    pub fn entry(&self, id: usize) -> Result<Option<Entry>> {
        if id >= self.size {
            return Ok(None);
        }
        let key = str::from_utf8(self.key(id)?).map_err(|_| self.damaged())?.to_owned();
        Ok(Some(Entry {
            key,
            count: self.count(id),
            group: self.has_groups().then(|| self.group(id) as u32),
        }))
    }

    #[inline]
    pub(crate) fn key(&self, id: usize) -> Result<&[u8]> {
        if id >= self.size {
            return Err(self.damaged());
        }
        let start = if id == 0 { 0 } else { self.long(HEADER_BYTES, id - 1) };
        self.bytes[self.keys_start()..].get(start..self.long(HEADER_BYTES, id)).ok_or_else(|| self.damaged())
    }

    pub(crate) fn count(&self, id: usize) -> u64 {
        self.long(HEADER_BYTES, self.size + id) as u64
    }

    pub(crate) fn has_groups(&self) -> bool {
        self.flags & HAS_GROUPS != 0
    }

    pub(crate) fn group(&self, id: usize) -> usize {
        if self.has_groups() { self.word(self.groups_start(), id) as usize } else { id }
    }

    pub(crate) fn is_paired(&self, id: usize) -> bool {
        self.has_groups() && self.bytes[self.groups_start() + 4 * self.size + id] != 0
    }

    fn slots_start(&self) -> usize {
        HEADER_BYTES + 16 * self.size
    }

    fn groups_start(&self) -> usize {
        self.slots_start() + 4 * self.slots
    }

    fn keys_start(&self) -> usize {
        self.groups_start() + if self.has_groups() { 5 * self.size } else { 0 }
    }

    fn word(&self, start: usize, index: usize) -> u32 {
        u32::from_le_bytes(self.bytes[start..].as_chunks().0[index])
    }

    fn long(&self, start: usize, index: usize) -> usize {
        u64::from_le_bytes(self.bytes[start..].as_chunks().0[index]) as usize
    }

    #[cold]
    fn damaged(&self) -> Error {
        Error::new(Code::DamagedInput, "the dictionary is cut short or damaged")
            .file(&self.path)
            .remedy("Copy it again, or run dumpmill encode again.")
    }
}
