//! What is counted: uses of an alias for an entity, in one spelling.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// As bytes, keys sort by alias and then by entity.
pub struct Key<'a> {
    pub alias: &'a [u8],
    /// There is none where the times that a query was issued are counted.
    pub entity: Option<u32>,
    /// The text as it was written. Part of a longer alias has none.
    pub spelling: &'a [u8],
}

impl<'a> Key<'a> {
    #[inline]
    pub fn read(key: &'a [u8]) -> Self {
        let (alias, rest) = key.split_at(memchr::memchr(0, key).unwrap_or(key.len()));
        let (&[_, entity @ ..], spelling) = rest.split_first_chunk().unwrap_or((&[0xFF; 5], &[]));
        Self {
            alias,
            entity: Some(u32::from_be_bytes(entity)).filter(|&entity| entity != u32::MAX),
            spelling,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub links: u64,
    /// Links that are the first with their alias on their page.
    pub pages: u64,
    pub titles: u64,
    /// Clicks or, without an entity, the times issued.
    pub searches: u64,
}

impl Sums {
    pub const LEN: usize = 4;

    #[inline]
    pub fn to_array(self) -> [u64; Self::LEN] {
        [self.links, self.pages, self.titles, self.searches]
    }

    #[inline]
    pub fn from_array([links, pages, titles, searches]: [u64; Self::LEN]) -> Self {
        Self { links, pages, titles, searches }
    }
}

/// Uses on their way from the pool to the counter.
#[derive(Default)]
pub struct Uses {
    keys: Vec<u8>,
    uses: Vec<(Range<usize>, Sums)>,
}

impl Uses {
    #[inline]
    pub fn push(&mut self, alias: &str, entity: Option<u32>, spelling: &str, sums: Sums) {
        let start = self.keys.len();
        self.keys.extend_from_slice(alias.as_bytes());
        self.keys.push(0);
        self.keys.extend_from_slice(&entity.unwrap_or(u32::MAX).to_be_bytes());
        self.keys.extend_from_slice(spelling.as_bytes());
        self.uses.push((start..self.keys.len(), sums));
    }

    /// Each key with its sums, so few at a time that they cannot take a counter far past its budget.
    pub fn runs(&self) -> impl Iterator<Item = impl Iterator<Item = (&[u8], [u64; Sums::LEN])> + Clone> {
        let runs = self.uses.chunks(1024);
        runs.map(|run| run.iter().map(|(key, sums)| (&self.keys[key.clone()], sums.to_array())))
    }
}

/// What an entity gains beside the links of the graph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extra {
    pub entity: u32,
    pub titles: u32,
    pub clicks: u64,
}
