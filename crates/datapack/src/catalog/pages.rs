//! The articles and redirects of namespace 0, numbered in the dump's order.

use std::ops::Range;

use dumpmill_site::{Destination, Site, ns};
use dumpmill_task::{Result, Task};
use hashbrown::HashSet;

use super::disambiguation::marking_templates;
use crate::extract::{Extracted, PAGES_FILE, is_respelt};
use crate::fingerprint::{FingerprintMap, fingerprint};
use crate::page_record::{PageRecord, fingerprints};
use crate::plan::{Options, SCAN, files_of};
use crate::sources::page_props::PageProps;
use crate::store::read_blocks;
use crate::unresolved::Unresolved;

pub const BYTES_PER_PAGE: usize = size_of::<Entry>();

#[derive(Clone, Copy)]
pub enum Role {
    Entity,
    Disambiguation,
    Redirect {
        target: u64,
        if_missing: Unresolved,
    },
    /// An earlier page has the same title, as when two parts of the input overlap.
    Duplicate {
        is_article: bool,
    },
}

impl Role {
    pub fn is_article(self) -> bool {
        matches!(self, Self::Entity | Self::Disambiguation | Self::Duplicate { is_article: true })
    }
}

struct Entry {
    id: i64,
    /// Where the title begins in the text. A redirect's fragment follows it.
    start: usize,
    title_bytes: u32,
    fragment_bytes: u32,
    role: Role,
}

pub struct Pages {
    entries: Vec<Entry>,
    text: String,
    pub by_title: FingerprintMap,
    /// The page ids that `--keep-all` lists.
    pub listed: Vec<i64>,
    pub samples: Vec<String>,
}

impl Pages {
    pub fn load(
        task: &Task,
        options: &Options,
        site: &Site,
        extracted: &Extracted,
        props: Option<&PageProps>,
    ) -> Result<Self> {
        let marking = if props.is_some() { HashSet::new() } else { marking_templates(task)? };
        let count = extracted.articles + extracted.redirects;
        let mut pages = Self {
            entries: Vec::with_capacity(count),
            text: String::with_capacity(extracted.title_bytes),
            by_title: FingerprintMap::with_capacity(extracted.titles())?,
            listed: Vec::new(),
            samples: Vec::new(),
        };
        let mut scratch = String::new();
        for block in read_blocks(task, files_of(task, SCAN, PAGES_FILE)) {
            let mut rest = &block?[..];
            while let Some(record) = PageRecord::take(&mut rest) {
                match record {
                    PageRecord::Article { id, title, is_disambiguation, templates } => {
                        let guess = || {
                            is_disambiguation || fingerprints(templates).any(|name| marking.contains(&name))
                        };
                        let is_left_out = !options.keep_disambiguation
                            && props.map_or_else(guess, |props| props.is_disambiguation(id));
                        pages.add(
                            id,
                            title,
                            "",
                            if is_left_out { Role::Disambiguation } else { Role::Entity },
                        );
                    }
                    PageRecord::Redirect { id, title, target, fragment } => {
                        pages.add(id, title, fragment, redirect_to(site, target, &mut scratch));
                    }
                    PageRecord::Listed { id } => pages.listed.push(id),
                    PageRecord::Sample { alias } => pages.samples.push(alias.to_owned()),
                    PageRecord::Template { .. } => {}
                }
            }
        }
        pages.add_todays_spellings(site);
        pages.report(task);
        Ok(pages)
    }

    fn add(&mut self, id: i64, title: &str, fragment: &str, role: Role) {
        let page = self.entries.len() as u32;
        let is_first = *self.by_title.get_or_insert(fingerprint(title), page) == page;
        self.entries.push(Entry {
            id,
            start: self.text.len(),
            title_bytes: title.len() as u32,
            fragment_bytes: fragment.len() as u32,
            role: if is_first { role } else { Role::Duplicate { is_article: role.is_article() } },
        });
        self.text.extend([title, fragment]);
    }

    fn add_todays_spellings(&mut self, site: &Site) {
        let mut spelling = String::new();
        for page in self.all() {
            let title = self.title(page);
            spelling.clear();
            if is_respelt(site, title) && site.write_title(title, &mut spelling).is_some() {
                self.by_title.get_or_insert(fingerprint(&spelling), page);
            }
        }
    }

    fn report(&self, task: &Task) {
        let count = |is: fn(Role) -> bool| self.entries.iter().filter(|entry| is(entry.role)).count() as u64;
        task.count("datapack.articles.disambiguation", count(|role| matches!(role, Role::Disambiguation)));
        let is_duplicate = |role| matches!(role, Role::Duplicate { is_article: true });
        task.count("datapack.articles.duplicatePage", count(is_duplicate));
    }

    pub fn all(&self) -> Range<u32> {
        0..self.entries.len() as u32
    }

    pub fn id(&self, page: u32) -> i64 {
        self.entries[page as usize].id
    }

    pub fn role(&self, page: u32) -> Role {
        self.entries[page as usize].role
    }

    pub fn title(&self, page: u32) -> &str {
        let entry = &self.entries[page as usize];
        &self.text[entry.start..][..entry.title_bytes as usize]
    }

    pub fn fragment(&self, page: u32) -> &str {
        let entry = &self.entries[page as usize];
        &self.text[entry.start + entry.title_bytes as usize..][..entry.fragment_bytes as usize]
    }
}

fn redirect_to(site: &Site, target: &str, scratch: &mut String) -> Role {
    scratch.clear();
    let if_missing = match target.contains(':').then(|| site.write_title(target, scratch)).flatten() {
        Some(title) if title.destination != Destination::Local => Unresolved::OtherWiki,
        Some(title) if title.namespace != ns::MAIN => Unresolved::OtherNamespace,
        _ => Unresolved::BrokenRedirect,
    };
    Role::Redirect { target: fingerprint(target), if_missing }
}
