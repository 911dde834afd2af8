//! The articles, by node number: first the entities in the order of their ids, then disambiguation pages.

use std::io::Write;

use bytemuck::{Pod, Zeroable};
use dumpmill_task::{Output, Result, Task};

use super::{Column, as_str};
use crate::catalog::Summary;
use crate::plan::CATALOG;

const NODES_FILE: &str = "nodes";
const NAMES_FILE: &str = "names";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub page_id: i64,
    /// The number after the Q, or 0.
    pub wikidata: u64,
    start: u64,
    title_bytes: u32,
    name_bytes: u32,
}

pub struct NodesWriter {
    nodes: Output,
    names: Output,
}

impl NodesWriter {
    pub fn create(task: &Task) -> Result<Self> {
        Ok(Self { nodes: task.create(NODES_FILE)?, names: task.create(NAMES_FILE)? })
    }

    pub fn push(&mut self, page_id: i64, wikidata: u64, title: &str, name: &[u8]) -> Result<()> {
        let (start, title_bytes, name_bytes) = (self.names.position(), title.len() as u32, name.len() as u32);
        self.nodes.write_all(bytemuck::bytes_of(&Node {
            page_id,
            wikidata,
            start,
            title_bytes,
            name_bytes,
        }))?;
        self.names.write_all(title.as_bytes())?;
        Ok(self.names.write_all(name)?)
    }

    pub fn finish(self) -> Result<()> {
        self.nodes.finish().and_then(|()| self.names.finish())
    }
}

pub struct Nodes {
    nodes: Column<Node>,
    names: Column<u8>,
    /// How many of the nodes are entities.
    pub entities: usize,
}

impl Nodes {
    pub fn open(task: &Task) -> Result<Self> {
        let catalog = task.earlier(CATALOG, 0);
        Ok(Self {
            nodes: Column::open(&catalog.path(NODES_FILE))?,
            names: Column::open(&catalog.path(NAMES_FILE))?,
            entities: catalog.result::<Summary>()?.entities,
        })
    }

    #[inline]
    pub fn get(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn title(&self, node: u32) -> &str {
        let node = self.get(node);
        as_str(&self.names[node.start as usize..][..node.title_bytes as usize])
    }

    /// The title as FEL escapes it.
    #[inline]
    pub fn name(&self, node: u32) -> &[u8] {
        let node = self.get(node);
        &self.names[node.start as usize + node.title_bytes as usize..][..node.name_bytes as usize]
    }
}
