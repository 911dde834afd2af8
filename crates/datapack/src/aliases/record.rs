//! An alias with its counts and candidates. The names in capitals are FEL's.

use dumpmill_spill::varint;
use dumpmill_task::Result;

use crate::store::take_str;

#[derive(Clone, Copy)]
pub struct Candidate {
    pub entity: u32,
    /// LAET, with the titles.
    pub links: u64,
    pub titles: u64,
    /// QAEF.
    pub clicks: u64,
}

#[derive(Default)]
pub struct Alias {
    pub text: String,
    pub spelling: String,
    /// LAF, with the titles and before any pruning.
    pub links: u64,
    pub link_pages: u64,
    /// LAT.
    pub phrases: u64,
    pub phrase_pages: u64,
    /// QAF.
    pub clicks: u64,
    /// QAT.
    pub issued: u64,
    /// By their links, most first, and then by entity.
    pub candidates: Vec<Candidate>,
}

impl Alias {
    pub fn link_probability(&self) -> f64 {
        self.links as f64 / self.phrases.max(1) as f64
    }

    /// The candidate's share of the links or, where only searches know the alias, of the clicks.
    pub fn commonness(&self, candidate: &Candidate) -> f64 {
        let (own, all) =
            if self.links > 0 { (candidate.links, self.links) } else { (candidate.clicks, self.clicks) };
        own as f64 / all as f64
    }

    /// QAC.
    pub fn searches_with_click(&self) -> u64 {
        self.clicks.min(self.issued)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        varint::push_bytes(out, self.text.as_bytes());
        varint::push_bytes(out, self.spelling.as_bytes());
        let count = self.candidates.len() as u64;
        for number in
            [self.links, self.link_pages, self.phrases, self.phrase_pages, self.clicks, self.issued, count]
        {
            varint::push(out, number);
        }
        for &Candidate { entity, links, titles, clicks } in &self.candidates {
            [entity.into(), links, titles, clicks].into_iter().for_each(|number| varint::push(out, number));
        }
    }

    fn read(&mut self, bytes: &mut &[u8]) {
        take_str(bytes).clone_into(&mut self.text);
        take_str(bytes).clone_into(&mut self.spelling);
        let mut take = || varint::take(bytes);
        (self.links, self.link_pages, self.phrases, self.phrase_pages) = (take(), take(), take(), take());
        (self.clicks, self.issued) = (take(), take());
        self.candidates.clear();
        for _ in 0..take() {
            self.candidates.push(Candidate {
                entity: take() as u32,
                links: take(),
                titles: take(),
                clicks: take(),
            });
        }
    }
}

/// Visits the aliases of a block.
pub fn for_each_alias(mut block: &[u8], mut visit: impl FnMut(&mut Alias) -> Result<()>) -> Result<()> {
    let mut alias = Alias::default();
    while !block.is_empty() {
        alias.read(&mut block);
        visit(&mut alias)?;
    }
    Ok(())
}
