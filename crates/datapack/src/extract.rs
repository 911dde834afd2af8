//! The datapack's part in the pass over the dump. Each batch becomes one block in each of three files.

use std::borrow::Cow;

use dumpmill_linker::normalize;
use dumpmill_mediawiki::Page;
use dumpmill_scan::{Batch, Product, Scanned, Serial};
use dumpmill_site::{Site, ns};
use dumpmill_spill::varint;
use dumpmill_task::{Result, Task};
use dumpmill_wikitext::{Document, Options, template_facts};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fingerprint::fingerprint;
use crate::links::LONGEST_ANCHOR;
use crate::page_record::PageRecord;
use crate::plan::SCAN;
use crate::store::BlockWriter;

/// [`PageRecord`]s.
pub(crate) const PAGES_FILE: &str = "datapack.pages";
/// For each article, a string of its links: the target's fingerprint, whether the link is in the text,
/// and the anchor.
pub(crate) const LINKS_FILE: &str = "datapack.links";
/// For each article, its visible text.
pub(crate) const TEXT_FILE: &str = "datapack.text";

/// FEL's `-keep_all` leaves these out, in any language.
const UNLISTED: [&str; 3] = ["Help:", "Wikipedia:", "User:"];
const LINKS_PER_SAMPLE: u64 = 1024;

/// What the scan is told of the datapack.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtractOptions {
    keep_all: bool,
}

/// How much a scanning task found.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Extracted {
    pub articles: usize,
    pub redirects: usize,
    /// Those of either whose title links would spell otherwise.
    pub respelt: usize,
    /// Of their titles, and the redirects' fragments.
    pub title_bytes: usize,
    /// What the other records take once they are loaded.
    pub other_bytes: usize,
    links_to_articles: u64,
    links_elsewhere: u64,
}

impl Extracted {
    pub fn add(mut self, other: Self) -> Self {
        self.articles += other.articles;
        self.redirects += other.redirects;
        self.respelt += other.respelt;
        self.title_bytes += other.title_bytes;
        self.other_bytes += other.other_bytes;
        self.links_to_articles += other.links_to_articles;
        self.links_elsewhere += other.links_elsewhere;
        self
    }

    /// How many keys the map of titles may need.
    pub fn titles(&self) -> usize {
        self.articles + self.redirects + self.respelt
    }

    /// That of each scanning task.
    pub fn all(task: &Task) -> Result<Vec<Self>> {
        let of =
            |mut scanned: Scanned| Self::deserialize(scanned.products.remove("datapack").unwrap_or_default());
        task.all_earlier(SCAN).iter().map(|scan| Ok(of(scan.result()?)?)).collect()
    }
}

/// Sets aside what the datapack needs of each page.
pub struct Extractor<'a> {
    task: &'a Task,
    options: &'a ExtractOptions,
    state: Serial<([BlockWriter; 3], Extracted)>,
}

impl<'a> Extractor<'a> {
    /// Begins a scanning task's files.
    pub fn new(task: &'a Task, options: &'a ExtractOptions) -> Result<Self> {
        let create = |name| BlockWriter::create(task, name);
        let files = [create(PAGES_FILE)?, create(LINKS_FILE)?, create(TEXT_FILE)?];
        Ok(Self { task, options, state: Serial::new((files, Extracted::default())) })
    }
}

impl Product for Extractor<'_> {
    fn configure(&self, options: &mut Options) {
        options.all_links = true;
    }

    fn wants_text(&self, page: &Page<'_>, _site: &Site) -> bool {
        page.is_article()
    }

    fn wants_default_text(&self) -> bool {
        true
    }

    fn batch<'b>(&'b self, site: &'b Site) -> Box<dyn Batch + 'b> {
        let (pages, links, text, scratch, found) = Default::default();
        Box::new(Blocks { product: self, site, pages, links, text, scratch, found })
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        let (files, found) = self.state.into_inner();
        files.into_iter().try_for_each(BlockWriter::finish)?;
        self.task.count("datapack.links.seen", found.links_to_articles + found.links_elsewhere);
        if found.links_elsewhere > 0 {
            self.task.count("datapack.links.dropped.otherNamespace", found.links_elsewhere);
        }
        Ok(serde_json::to_value(found)?)
    }
}

struct Blocks<'a> {
    product: &'a Extractor<'a>,
    site: &'a Site,
    pages: Vec<u8>,
    links: Vec<u8>,
    text: Vec<u8>,
    scratch: Vec<u8>,
    found: Extracted,
}

impl Blocks<'_> {
    fn add_article(&mut self, page: &Page<'_>, document: Option<&Document>) {
        let title = &without_controls(&page.title);
        self.found.articles += 1;
        self.found.title_bytes += title.len();
        list_templates(document.iter().flat_map(|document| document.template_names()), &mut self.scratch);
        let is_disambiguation = document.is_some_and(Document::is_disambiguation);
        PageRecord::Article { id: page.id, title, is_disambiguation, templates: &self.scratch }
            .write(&mut self.pages);

        self.scratch.clear();
        if let Some(document) = document {
            document.links().for_each(|link| self.add_link(link.namespace, link.target, link.anchor, true));
            for link in document.other_links() {
                self.add_link(link.namespace, link.target, link.anchor, link.in_omitted_text);
            }
        }
        varint::push_bytes(&mut self.links, &self.scratch);

        let (text, omitted) =
            document.map_or(("", ""), |document| (document.text(), document.omitted_text()));
        if self.text.is_empty() {
            self.text.reserve(1 << 20);
        }
        varint::push(&mut self.text, (text.len() + 1 + omitted.len()) as u64);
        [text, "\n", omitted].iter().for_each(|part| self.text.extend_from_slice(part.as_bytes()));
    }

    #[inline]
    fn add_link(&mut self, namespace: i32, target: &str, anchor: &str, is_in_text: bool) {
        if namespace != ns::MAIN {
            self.found.links_elsewhere += 1;
            return;
        }
        self.found.links_to_articles += 1;
        self.scratch.extend_from_slice(&fingerprint(target).to_le_bytes());
        self.scratch.push(is_in_text.into());
        varint::push_bytes(&mut self.scratch, anchor.as_bytes());
        if self.found.links_to_articles % LINKS_PER_SAMPLE == 1 && anchor.len() <= LONGEST_ANCHOR {
            let mut alias = String::new();
            normalize(anchor, &mut alias);
            PageRecord::Sample { alias: &alias }.write(&mut self.pages);
        }
    }

    fn add_redirect(&mut self, page: &Page<'_>, target: &str) {
        let title = &without_controls(&page.title);
        // The dump's own target lacks the fragment. The first `#` is that of the redirect word.
        let may_have_fragment = page.text.bytes().filter(|byte| b"#%".contains(byte)).nth(1).is_some()
            || !page.text.starts_with('#');
        let written = may_have_fragment.then(|| self.site.redirect_target(&page.text)).flatten();
        let fragment = written.as_ref().map_or("", |title| &title.fragment);
        self.found.redirects += 1;
        self.found.title_bytes += title.len() + fragment.len();
        PageRecord::Redirect { id: page.id, title, target, fragment }.write(&mut self.pages);
    }

    fn add_template(&mut self, page: &Page<'_>) {
        let facts = template_facts(self.site, &page.text);
        if facts.marks_disambiguation || !facts.includes.is_empty() {
            let name = fingerprint(page.title.split_once(':').map_or(&page.title, |(_, name)| name));
            list_templates(facts.includes.iter().map(String::as_str), &mut self.scratch);
            self.found.other_bytes += 2 * self.scratch.len() + 16;
            let marks_disambiguation = facts.marks_disambiguation;
            PageRecord::Template { name, marks_disambiguation, includes: &self.scratch }
                .write(&mut self.pages);
        }
    }
}

impl Batch for Blocks<'_> {
    fn add(&mut self, page: &Page<'_>, document: Option<&Document>) -> Result<()> {
        self.found.respelt += usize::from(page.ns == ns::MAIN && is_respelt(self.site, &page.title));
        match (page.ns, &page.redirect) {
            (ns::MAIN, None) => self.add_article(page, document),
            (ns::MAIN, Some(target)) => self.add_redirect(page, target),
            (ns::TEMPLATE, _) if page.is_wikitext() => self.add_template(page),
            _ => {}
        }
        if self.product.options.keep_all && !UNLISTED.iter().any(|prefix| page.title.starts_with(prefix)) {
            self.found.other_bytes += size_of::<i64>();
            PageRecord::Listed { id: page.id }.write(&mut self.pages);
        }
        Ok(())
    }

    fn commit(self: Box<Self>) -> Result<()> {
        let (files, found) = &mut *self.product.state.get();
        *found = found.add(self.found);
        files
            .iter_mut()
            .zip([&self.pages, &self.links, &self.text])
            .try_for_each(|(file, block)| file.block(block))
    }
}

/// The rule for a title's first letter has changed over time, and links are read by today's.
pub(crate) fn is_respelt(site: &Site, title: &str) -> bool {
    title.starts_with(|first| site.capital(first) != first)
}

fn list_templates<'a>(names: impl Iterator<Item = &'a str>, list: &mut Vec<u8>) {
    list.clear();
    let mut previous = "";
    // Citations come in long runs of one name.
    for name in names.filter(|&name| std::mem::replace(&mut previous, name) != name) {
        list.extend_from_slice(&fingerprint(name).to_le_bytes());
    }
}

/// No wiki's title holds a tab or a line break, but a dump made by other means must not break our lines.
fn without_controls(title: &str) -> Cow<'_, str> {
    if title.bytes().all(|byte| byte >= b' ') {
        title.into()
    } else {
        title.replace(|found| found < ' ', " ").into()
    }
}
