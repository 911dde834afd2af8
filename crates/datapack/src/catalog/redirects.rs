//! Follows chains of redirects to their ends.

use dumpmill_task::{Result, Task};

use super::pages::{Pages, Role};
use crate::unresolved::Unresolved;

pub const BYTES_PER_PAGE: usize = size_of::<Option<End>>();

#[derive(Clone, Copy)]
struct End {
    article: Result<u32, Unresolved>,
    /// The last page of the chain that names a fragment, as a browser would follow it; else any of them.
    fragment_from: u32,
}

/// Where each page leads. An article leads to itself.
pub struct Ends(Vec<Option<End>>);

impl Ends {
    /// Each page is visited once, however long the chains are.
    pub fn follow(task: &Task, pages: &Pages) -> Result<Self> {
        let mut ends: Vec<Option<End>> = vec![None; pages.all().len()];
        let mut chain = Vec::new();
        for first in pages.all() {
            task.check()?;
            let mut page = first;
            let mut end = loop {
                if let Some(known) = ends[page as usize] {
                    break known;
                }
                let here = |article| End { article, fragment_from: page };
                // This stands only while the chain is open, so to meet it again is to have gone round.
                ends[page as usize] = Some(here(Err(Unresolved::RedirectLoop)));
                chain.push(page);
                match pages.role(page) {
                    Role::Entity | Role::Disambiguation => break here(Ok(page)),
                    Role::Duplicate { .. } => break here(Err(Unresolved::DuplicatePage)),
                    Role::Redirect { target, if_missing } => {
                        match Unresolved::decode(pages.by_title.get_or(target, if_missing.code())) {
                            Ok(next) => page = next,
                            Err(reason) => break here(Err(reason)),
                        }
                    }
                }
            };
            while let Some(page) = chain.pop() {
                if !pages.fragment(page).is_empty() && pages.fragment(end.fragment_from).is_empty() {
                    end.fragment_from = page;
                }
                ends[page as usize] = Some(end);
            }
        }
        Ok(Self(ends))
    }

    pub fn article(&self, page: u32) -> Result<u32, Unresolved> {
        self.0[page as usize].map_or(Err(Unresolved::MissingPage), |end| end.article)
    }

    pub fn fragment<'a>(&self, pages: &'a Pages, page: u32) -> &'a str {
        self.0[page as usize].map_or("", |end| pages.fragment(end.fragment_from))
    }
}
