//! Terms and their ids.

use std::path::Path;

use bytes::Bytes;
use dumpmill_task::{IoContext, Result};
use serde::Serialize;

use crate::section::{Decoder, Section};
use crate::wire::{DICTIONARY, Reader, map, unsupported};

/// A place in a triple. Each has ids of its own, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The first.
    Subject,
    /// The second.
    Predicate,
    /// The third.
    Object,
}

impl Role {
    /// The roles in the order of a triple.
    pub const ALL: [Self; 3] = [Self::Subject, Self::Predicate, Self::Object];
}

/// How many terms each section has.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    /// Terms that are both subject and object.
    pub shared: u64,
    /// Other subjects.
    pub subjects: u64,
    /// Predicates.
    pub predicates: u64,
    /// Other objects.
    pub objects: u64,
}

impl Counts {
    /// The highest id in a role.
    pub fn ids(&self, role: Role) -> u64 {
        match role {
            Role::Subject => self.shared + self.subjects,
            Role::Predicate => self.predicates,
            Role::Object => self.shared + self.objects,
        }
    }
}

impl From<[u64; 4]> for Counts {
    fn from([shared, subjects, predicates, objects]: [u64; 4]) -> Self {
        Self { shared, subjects, predicates, objects }
    }
}

/// The four sections: shared terms, subjects, predicates and objects.
pub struct Dictionary {
    pub(crate) sections: [Section; 4],
    bytes: Bytes,
}

impl Dictionary {
    /// Maps a file that holds a dictionary alone.
    pub fn open(path: &Path) -> Result<Self> {
        map(path)
            .and_then(|bytes| Self::read(&mut Reader::new(bytes.clone(), usize::MAX), &bytes))
            .in_file(path)
    }

    pub(crate) fn read(reader: &mut Reader, file: &Bytes) -> Result<Self> {
        let start = reader.offset;
        // hdt-cpp's other mapping numbers the objects after the subjects.
        if reader.control(&DICTIONARY)?.number("mapping") == Some(0) {
            return Err(unsupported("a dictionary with mapping=0"));
        }
        let sections = [
            Section::read(reader, "shared section")?,
            Section::read(reader, "subjects section")?,
            Section::read(reader, "predicates section")?,
            Section::read(reader, "objects section")?,
        ];
        Ok(Self { sections, bytes: file.slice(start..reader.offset) })
    }

    /// The dictionary as it is stored, from its control block on.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The sizes of the sections.
    pub fn counts(&self) -> Counts {
        self.sections.each_ref().map(|section| section.len).into()
    }

    /// How many terms a block holds.
    pub fn block_size(&self) -> u64 {
        self.sections[0].block_size
    }

    /// The id of a term in its stored form.
    pub fn id(&self, role: Role, term: &[u8]) -> Result<Option<u64>> {
        let (shared, own) = self.sections_of(role);
        if shared > 0
            && let Some(place) = self.sections[0].locate(term)?
        {
            return Ok(Some(place + 1));
        }
        Ok(own.locate(term)?.map(|place| shared + place + 1))
    }

    /// A decoder of the ids in one role.
    pub fn terms(&self, role: Role) -> Terms<'_> {
        let (shared_ids, own) = self.sections_of(role);
        Terms { shared_ids, shared: Decoder::new(&self.sections[0]), own: Decoder::new(own) }
    }

    /// How many of a role's ids are of shared terms, and the section of the rest.
    fn sections_of(&self, role: Role) -> (u64, &Section) {
        let shared = if role == Role::Predicate { 0 } else { self.sections[0].len };
        (shared, &self.sections[role as usize + 1])
    }
}

/// Turns ids into terms, fastest when they ascend.
pub struct Terms<'a> {
    shared_ids: u64,
    shared: Decoder<'a>,
    own: Decoder<'a>,
}

impl Terms<'_> {
    /// The stored form of a term.
    #[inline]
    pub fn get(&mut self, id: u64) -> Result<&[u8]> {
        let place = id.wrapping_sub(1);
        if place < self.shared_ids { self.shared.term(place) } else { self.own.term(place - self.shared_ids) }
    }
}
