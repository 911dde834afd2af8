use dumpmill_mediawiki::Page;
use dumpmill_scan::{Batch, Dropped, Product, Selector};
use dumpmill_site::Site;
use dumpmill_task::{Result, Task};
use dumpmill_wikitext::Document;
use serde_json::Value;

use super::{Counting, Documents, Source};
use crate::TermsOptions;

/// Counts the terms of a dump's pages.
pub struct WikiTerms<'a> {
    counting: Counting<'a>,
    selector: Selector<'a>,
}

impl<'a> WikiTerms<'a> {
    /// Begins a scanning task's counts.
    pub fn new(task: &'a Task, options: &'a TermsOptions) -> Result<Self> {
        Ok(Self { counting: Counting::new(task, options)?, selector: Selector::new(task, &options.filters)? })
    }
}

impl Product for WikiTerms<'_> {
    fn wants_text(&self, page: &Page<'_>, site: &Site) -> bool {
        self.selector.check_page(page, site).is_ok()
    }

    fn batch<'b>(&'b self, site: &'b Site) -> Box<dyn Batch + 'b> {
        Box::new(Pages {
            selector: &self.selector,
            site,
            documents: self.counting.documents(site.language()),
        })
    }

    fn is_full(&self) -> bool {
        self.counting.is_full()
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        Ok(serde_json::to_value(self.counting.finish()?)?)
    }
}

struct Pages<'a> {
    selector: &'a Selector<'a>,
    site: &'a Site,
    documents: Documents<'a>,
}

impl Batch for Pages<'_> {
    fn add(&mut self, page: &Page<'_>, document: Option<&Document>) -> Result<()> {
        let Self { selector, site, documents } = self;
        if let Err(reason) =
            selector.check_page(page, site).and_then(|()| selector.check_text(page, document))
        {
            documents.leave_out(Dropped::NAMES[reason as usize]);
            return Ok(());
        }
        documents.add(Source {
            id: itoa::Buffer::new().format(page.id).into(),
            title: page.title.as_ref().into(),
            text: document.map_or("", Document::text).into(),
        })
    }

    fn seal(&mut self) -> Result<()> {
        self.documents.seal();
        Ok(())
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.documents.commit()
    }
}
