use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use dumpmill_mediawiki::Page;
use dumpmill_site::Site;
use dumpmill_task::{Result, Task};
use dumpmill_wikitext::Document;
use hashbrown::HashSet;
use serde::Deserialize;

/// Which pages come out.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filters {
    /// All, if there is no list.
    namespaces: Option<Vec<i32>>,
    redirects: bool,
    keep_empty: bool,
    #[serde(default)]
    skip_disambiguation: bool,
    #[serde(default)]
    min_chars: usize,
    titles: Option<PathBuf>,
    sample: Option<f64>,
    seed: u64,
    /// How many pages to keep, from the start.
    pub limit: Option<u64>,
}

impl Filters {
    /// Whether the sample, if one is asked for, holds what has this title.
    pub fn samples(&self, title: &str) -> bool {
        self.sample.is_none_or(|share| lot(title, self.seed) < share)
    }
}

/// Why a page is left out.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Dropped {
    Namespace,
    Redirect,
    Title,
    Sample,
    NotWikitext,
    Empty,
    Disambiguation,
    TooShort,
    OverLimit,
}

impl Dropped {
    /// The report's names, in the order of the variants.
    pub const NAMES: [&str; 9] = [
        "namespace",
        "redirect",
        "title",
        "sample",
        "notWikitext",
        "empty",
        "disambiguation",
        "tooShort",
        "overLimit",
    ];
}

/// Applies [`Filters`], so that every product of a pass keeps the same pages.
pub struct Selector<'a> {
    filters: &'a Filters,
    title_lines: Option<Arc<String>>,
    /// Titles are normalised by the wiki's rules, which a pipe only tells with its first page.
    titles: Arc<OnceLock<HashSet<String>>>,
}

impl<'a> Selector<'a> {
    /// Reads the list of titles, if there is one.
    pub fn new(task: &Task, filters: &'a Filters) -> Result<Self> {
        let read = |path: &PathBuf| task.shared("title lines", || dumpmill_input::read_text(task, path));
        let titles = task.shared("titles", || Ok(OnceLock::new()))?;
        Ok(Self { filters, title_lines: filters.titles.as_ref().map(read).transpose()?, titles })
    }

    /// The filters that need no parsing.
    pub fn check_page(&self, page: &Page<'_>, site: &Site) -> Result<(), Dropped> {
        let Filters { namespaces, redirects, .. } = self.filters;
        if namespaces.as_ref().is_some_and(|namespaces| !namespaces.contains(&page.ns)) {
            Err(Dropped::Namespace)
        } else if page.redirect.is_some() && !redirects {
            Err(Dropped::Redirect)
        } else if !self.is_listed(page, site) {
            Err(Dropped::Title)
        } else if !self.filters.samples(&page.title) {
            Err(Dropped::Sample)
        } else {
            Ok(())
        }
    }

    /// The filters on a page's text. A redirect has none, and has been asked for.
    pub fn check_text(&self, page: &Page<'_>, document: Option<&Document>) -> Result<(), Dropped> {
        let Filters { keep_empty, skip_disambiguation, min_chars, .. } = *self.filters;
        let text = document.map_or("", Document::text);
        if page.redirect.is_some() {
            Ok(())
        } else if text.is_empty() && !keep_empty {
            Err(if page.is_wikitext() { Dropped::Empty } else { Dropped::NotWikitext })
        } else if skip_disambiguation && document.is_some_and(Document::is_disambiguation) {
            Err(Dropped::Disambiguation)
        } else if text.chars().take(min_chars).count() < min_chars {
            Err(Dropped::TooShort)
        } else {
            Ok(())
        }
    }

    fn is_listed(&self, page: &Page<'_>, site: &Site) -> bool {
        let Some(lines) = &self.title_lines else { return true };
        let titles = self.titles.get_or_init(|| {
            let lines = lines.split(['\n', '\r']).map(str::trim);
            let normalised =
                lines.clone().filter_map(|line| site.parse_title(line)).map(|title| site.full_title(&title));
            // As written too, since a dump's titles follow the rules of its day.
            normalised.chain(lines.map(str::to_owned)).collect()
        });
        titles.contains(&*page.title)
    }
}

/// A number in [0, 1) that depends on the seed and the title alone, mixed as SplitMix64 does.
fn lot(title: &str, seed: u64) -> f64 {
    let mut bits = (seed.rotate_left(32) ^ u64::from(crc32fast::hash(title.as_bytes())))
        .wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((bits ^ bits >> 31) >> 11) as f64 / (1u64 << 53) as f64
}
