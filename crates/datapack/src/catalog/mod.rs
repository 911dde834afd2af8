//! Decides which pages are entities, numbers them, and finds where each title leads.

mod disambiguation;
mod numbering;
mod pages;
mod redirects;

use std::io::Write;

use dumpmill_scan::Scanned;
use dumpmill_site::Site;
use dumpmill_spill::varint;
use dumpmill_task::{Result, Task};
use pages::{Pages, Role};
use rayon::slice::ParallelSliceMut;
use redirects::Ends;
use serde::{Deserialize, Serialize};

use crate::extract::Extracted;
use crate::fingerprint::{FingerprintMap, Slot};
use crate::output::write_redirects;
use crate::plan::{ALIASES, LINKS, Options, SCAN, share};
use crate::sources::page_props::PageProps;
use crate::store::{BlockWriter, write_column};
use crate::unresolved::{Fates, Unresolved};

/// A [`Slot`] for each title, with the entity that it leads to or the code of an [`Unresolved`].
pub const TITLES_FILE: &str = "titles";
/// The node of each article, in the dump's order.
pub const SOURCES_FILE: &str = "sources";

/// Records of an entity and a title, for one task of the next stage.
pub fn title_aliases_file(index: usize) -> String {
    format!("title-aliases-{index}")
}

/// The catalog's result.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub entities: usize,
    /// The least alias of each range but the first.
    pub splitters: Vec<String>,
}

/// A redirect that ends at an article.
pub struct Redirect<'a> {
    pub page_id: i64,
    pub title: &'a str,
    pub target: &'a str,
    pub target_page_id: i64,
    pub fragment: &'a str,
    pub wikidata: u64,
}

/// The wiki, as the scan read it.
pub fn site(task: &Task) -> Result<Site> {
    Ok(task.earlier(SCAN, 0).result::<Scanned>()?.site())
}

pub fn build(task: &Task, options: &Options) -> Result<Summary> {
    let extracted = Extracted::all(task)?.into_iter().fold(Extracted::default(), Extracted::add);
    let count = extracted.articles + extracted.redirects;
    let held = count * (pages::BYTES_PER_PAGE + redirects::BYTES_PER_PAGE + size_of::<u32>())
        + FingerprintMap::bytes_for(extracted.titles())
        + extracted.title_bytes
        + extracted.other_bytes;
    task.require_memory(held, "the wiki's titles")?;
    let props = PageProps::load(task, held)?;
    let item = |page| props.as_ref().map_or(0, |props| props.item(page));
    let site = site(task)?;

    let mut pages = Pages::load(task, options, &site, &extracted, props.as_ref())?;
    let splitters = choose_splitters(std::mem::take(&mut pages.samples), task.stage_size(ALIASES));
    let ends = Ends::follow(task, &pages)?;
    let (nodes, entities) = numbering::number(task, &pages, task.memory().saturating_sub(held), item)?;
    let entity_of = |page: u32| {
        let node = nodes[ends.article(page)? as usize];
        if (node as usize) < entities { Ok(node) } else { Err(Unresolved::Disambiguation) }
    };

    let lead = |slot: Slot| Slot { value: entity_of(slot.value).unwrap_or_else(Unresolved::code), ..slot };
    write_column(task, TITLES_FILE, pages.by_title.slots().map(lead))?;
    let articles = pages.all().filter(|&page| pages.role(page).is_article());
    write_column(task, SOURCES_FILE, articles.map(|page| nodes[page as usize]))?;
    write_docnos(task, options, &mut pages)?;
    if options.title_aliases {
        write_title_aliases(task, &pages, entity_of)?;
    }

    let mut fates = Fates::default();
    let redirects = pages.all().filter(|&page| !pages.role(page).is_article()).filter_map(|page| {
        let end = fates.note(ends.article(page))?;
        Some(Redirect {
            page_id: pages.id(page),
            title: pages.title(page),
            target: pages.title(end),
            target_page_id: pages.id(end),
            fragment: ends.fragment(&pages, page),
            wikidata: item(pages.id(page)),
        })
    });
    write_redirects(task, options, &site, redirects)?;
    fates.report(task, "redirects");
    Ok(Summary { entities, splitters })
}

fn choose_splitters(mut samples: Vec<String>, ranges: usize) -> Vec<String> {
    samples.par_sort_unstable();
    // A frequent alias is summed before it reaches its range, so it weighs no more than a rare one.
    samples.dedup();
    (1..ranges).filter_map(|range| samples.get(samples.len() * range / ranges).cloned()).collect()
}

fn write_docnos(task: &Task, options: &Options, pages: &mut Pages) -> Result<()> {
    let mut ids = std::mem::take(&mut pages.listed);
    if !options.keep_all {
        ids.extend(
            pages.all().filter(|&page| matches!(pages.role(page), Role::Entity)).map(|page| pages.id(page)),
        );
    }
    ids.par_sort_unstable();
    ids.dedup();
    let fitting = || ids.iter().filter_map(|&id| i32::try_from(id).ok());
    task.count("datapack.docnosLeftOut", (ids.len() - fitting().count()) as u64);
    let mut output = task.create(&options.output("docno.dat"))?;
    let mut numbers = [fitting().count() as i32].into_iter().chain(fitting());
    numbers.try_for_each(|number| output.write_all(&number.to_be_bytes()))?;
    output.finish()
}

fn write_title_aliases(
    task: &Task,
    pages: &Pages,
    entity_of: impl Fn(u32) -> Result<u32, Unresolved>,
) -> Result<()> {
    let tasks = task.stage_size(LINKS);
    for index in 0..tasks {
        task.check()?;
        let mut output = BlockWriter::create(task, &title_aliases_file(index))?;
        for page in share(pages.all().len(), index, tasks) {
            if let Ok(entity) = entity_of(page as u32) {
                let record = output.record()?;
                varint::push(record, entity.into());
                varint::push_bytes(record, pages.title(page as u32).as_bytes());
            }
        }
        output.finish()?;
    }
    Ok(())
}
