//! Turns one block of links, titles or queries into uses of aliases.

use dumpmill_site::{Destination, Site, ns};
use dumpmill_spill::varint;
use dumpmill_task::Task;
use hashbrown::HashSet;

use super::forms::Forms;
use super::uses::{Extra, Sums, Uses};
use crate::fingerprint::{FingerprintMap, fingerprint};
use crate::graph::Edge;
use crate::phrases::Printer;
use crate::sources::query_log::LogLine;
use crate::store::{as_str, take_str, take_u64};
use crate::unresolved::{Fates, Unresolved};

#[derive(Default)]
pub struct Resolved {
    pub uses: Uses,
    pub edges: Vec<Edge>,
    pub extras: Vec<Extra>,
    /// Only a block of links has them.
    pub asides: Option<Vec<u8>>,
}

pub struct Resolver<'a> {
    pub task: &'a Task,
    pub titles: &'a FingerprintMap,
    pub ngram: bool,
}

/// The strings of a block that has one for each article.
pub fn articles_in(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || (!block.is_empty()).then(|| varint::take_bytes(&mut block)))
}

/// An article's links: the target's fingerprint, whether the link is in the text, and the anchor.
fn links_in(mut rest: &[u8]) -> impl Iterator<Item = (u64, bool, &[u8])> {
    let take = |rest: &mut _| (take_u64(rest), varint::take(rest) == 1, varint::take_bytes(rest));
    std::iter::from_fn(move || (!rest.is_empty()).then(|| take(&mut rest)))
}

impl Resolver<'_> {
    #[inline]
    fn entity_of(&self, title: u64) -> Result<u32, Unresolved> {
        Unresolved::decode(self.titles.get_or(title, Unresolved::MissingPage.code()))
    }

    pub fn links(&self, block: &[u8], sources: &[u32]) -> Resolved {
        let mut out = Resolved::default();
        let (mut fates, mut without_alias) = (Fates::default(), 0);
        let (mut forms, mut printer, mut on_page) = (Forms::default(), Printer::default(), HashSet::new());
        let (mut links, mut asides, mut own_asides) = (Vec::new(), Vec::new(), Vec::new());
        for (article, &source) in articles_in(block).zip(sources) {
            self.titles.fetch(links_in(article).map(|link| link.0));
            links.clear();
            for (target, is_in_text, anchor) in links_in(article) {
                let entity = Unresolved::decode(source).and_then(|_| self.entity_of(target));
                let entity = entity
                    .and_then(|entity| if entity == source { Err(Unresolved::SelfLink) } else { Ok(entity) });
                links.extend(fates.note(entity).map(|entity| (entity, is_in_text, anchor)));
            }
            on_page.clear();
            own_asides.clear();
            for &(entity, is_in_text, anchor) in &links {
                let anchor = as_str(anchor);
                if forms.set(anchor).is_none() {
                    without_alias += 1;
                    continue;
                }
                forms.for_each(self.ngram, |alias, is_whole| {
                    let sums = Sums {
                        links: 1,
                        pages: on_page.insert(fingerprint(alias)).into(),
                        ..Sums::default()
                    };
                    out.uses.push(alias, Some(entity), if is_whole { anchor } else { "" }, sums);
                    if !is_in_text {
                        own_asides.extend_from_slice(&printer.phrase(alias, |_| {}).exact.to_le_bytes());
                    }
                });
            }
            asides.push(Unresolved::decode(source).is_ok().into());
            varint::push_bytes(&mut asides, &own_asides);
            links.sort_unstable_by_key(|link| link.0);
            let targets = links.chunk_by(|a, b| a.0 == b.0);
            out.edges.extend(targets.map(|same| Edge {
                source,
                target: same[0].0,
                links: same.len() as u32,
            }));
        }
        fates.report(self.task, "links");
        self.task.count("datapack.links.withoutAlias", without_alias);
        Resolved { asides: Some(asides), ..out }
    }

    pub fn titles(&self, mut block: &[u8]) -> Resolved {
        let (mut out, mut forms) = (Resolved::default(), Forms::default());
        while !block.is_empty() {
            let (entity, title) = (varint::take(&mut block) as u32, take_str(&mut block));
            if forms.set(title).is_some() {
                out.extras.push(Extra { entity, titles: 1, clicks: 0 });
                forms.for_each(self.ngram, |alias, is_whole| {
                    let sums = Sums { titles: 1, ..Sums::default() };
                    out.uses.push(alias, Some(entity), if is_whole { title } else { "" }, sums);
                });
            }
        }
        out
    }

    pub fn queries(&self, mut block: &[u8], site: &Site) -> Resolved {
        let (mut out, mut forms, mut title) = (Resolved::default(), Forms::default(), String::new());
        let (mut fates, mut without_alias) = (Fates::default(), 0);
        while let Some(LogLine { query, entity, count }) = LogLine::take(&mut block) {
            let Some(alias) = forms.set(query) else {
                without_alias += 1;
                continue;
            };
            let found = (!entity.is_empty()).then(|| self.entity_named(entity, site, &mut title));
            match fates.note(found.transpose()) {
                Some(Some(_)) if count == 0 => {}
                Some(entity) => {
                    out.extras.extend(entity.map(|entity| Extra { entity, titles: 0, clicks: count }));
                    out.uses.push(alias, entity, "", Sums { searches: count, ..Sums::default() });
                }
                None => {}
            }
        }
        fates.report(self.task, "queryLog");
        if without_alias > 0 {
            self.task.count("datapack.queryLog.dropped.withoutAlias", without_alias);
        }
        out
    }

    /// The name is read as a link's target, so it may be a plain title or escaped as FEL does.
    fn entity_named(&self, name: &str, site: &Site, title: &mut String) -> Result<u32, Unresolved> {
        title.clear();
        match site.write_title(name, title).ok_or(Unresolved::MissingPage)? {
            target if target.destination != Destination::Local => Err(Unresolved::OtherWiki),
            target if target.namespace != ns::MAIN => Err(Unresolved::OtherNamespace),
            target => self.entity_of(fingerprint(&title[..target.name_end])),
        }
    }
}
