use std::collections::BTreeMap;

use dumpmill_mediawiki::Page;
use dumpmill_task::Task;
use dumpmill_wikitext::Document;
use hashbrown::HashMap;

/// Enough that a name common in the whole dump is among the commonest of every task that has it.
const UNKNOWN_TEMPLATES_KEPT: usize = 500;

/// What every pass counts, whatever its products.
#[derive(Default)]
pub(crate) struct Tally {
    revisions: u64,
    articles: u64,
    redirects: u64,
    pages_by_namespace: BTreeMap<i32, u64>,
    unknown_templates: HashMap<String, u64>,
}

impl Tally {
    pub fn add_revisions(&mut self, page: &Page<'_>) {
        self.revisions += page.revisions;
    }

    pub fn add_page(&mut self, page: &Page<'_>, document: Option<&Document>) {
        self.articles += u64::from(page.is_article());
        self.redirects += u64::from(page.redirect.is_some());
        *self.pages_by_namespace.entry(page.ns).or_default() += 1;
        for name in document.iter().flat_map(|document| document.unknown_templates()) {
            *self.unknown_templates.entry_ref(name).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.revisions += other.revisions;
        self.articles += other.articles;
        self.redirects += other.redirects;
        for (namespace, pages) in other.pages_by_namespace {
            *self.pages_by_namespace.entry(namespace).or_default() += pages;
        }
        for (name, uses) in other.unknown_templates {
            *self.unknown_templates.entry(name).or_default() += uses;
        }
        // A stream is one task however long, so rare names must not pile up.
        if self.unknown_templates.len() > 100 * UNKNOWN_TEMPLATES_KEPT {
            self.unknown_templates = self.commonest_unknown_templates().into_iter().collect();
        }
    }

    pub fn commonest_unknown_templates(&mut self) -> Vec<(String, u64)> {
        let mut names: Vec<_> = self.unknown_templates.drain().collect();
        names.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        names.truncate(UNKNOWN_TEMPLATES_KEPT);
        names
    }

    pub fn report(&self, task: &Task) {
        task.count("dump.pages", self.pages_by_namespace.values().sum());
        task.count("dump.revisions", self.revisions);
        task.count("dump.articles", self.articles);
        task.count("dump.redirects", self.redirects);
        for (namespace, &pages) in &self.pages_by_namespace {
            task.count(&format!("dump.namespaces.{namespace}"), pages);
        }
    }
}
