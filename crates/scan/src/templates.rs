use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::Arc;

use dumpmill_mediawiki::{Dump, Page, Part};
use dumpmill_site::Site;
use dumpmill_task::{Code, Error, IoContext, Output, Result, Task};
use dumpmill_wikitext::{Document, Templates};
use serde::Deserialize;
use serde_json::Value;

use crate::{Batch, Product, Serial};

const TEMPLATE_NAMESPACE: i32 = 10;
const PAGES_FILE: &str = "templates.jsonl";

/// Where the rules for templates come from, beyond the built-in tables.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TemplateOptions {
    /// The user's table.
    templates: Option<PathBuf>,
    /// The stage in which [`TemplatePages`] ran.
    template_stage: Option<String>,
}

pub(crate) fn load(task: &Task, options: &TemplateOptions, site: &Site) -> Result<Arc<Templates>> {
    let tables = || {
        let mut templates = Templates::for_site(site);
        if let Some(path) = &options.templates {
            let table = dumpmill_input::read_text(task, path)?;
            templates.extend(&table).map_err(|error| Error::new(Code::Usage, error).file(path))?;
        }
        Ok(templates)
    };
    let Some(stage) = &options.template_stage else { return tables().map(Arc::new) };
    task.shared("templates", || {
        let mut templates = tables()?;
        let mut define = |lines: &[u8]| {
            for page in serde_json::Deserializer::from_slice(lines).into_iter() {
                let (title, wikitext): (String, String) = page?;
                templates.define(&title, &wikitext);
            }
            task.require_memory(templates.heap_size(), "the dump's templates")
        };
        if task.is_streaming() {
            // With no work folder there is no earlier stage, and this one task has the whole input.
            for part in task.splits::<Part>()? {
                Dump::open(task, &part, Some(site.language()))?.map(
                    collect,
                    |lines| define(&lines),
                    || false,
                )?;
            }
        }
        for path in task.all_earlier(stage).iter().map(|collected| collected.path(PAGES_FILE)) {
            task.check()?;
            let mut lines = BufReader::new(File::open(&path).in_file(&path)?).split(b'\n');
            lines.try_for_each(|line| define(&line.in_file(&path)?))?;
        }
        Ok(templates)
    })
}

fn collect(pages: dumpmill_mediawiki::Batch<'_>) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    pages.for_each(|page| write_if_template(page, &mut lines))?;
    Ok(lines)
}

fn write_if_template(page: &Page<'_>, lines: &mut Vec<u8>) -> Result<()> {
    if page.ns == TEMPLATE_NAMESPACE && page.is_wikitext() {
        serde_json::to_writer(&mut *lines, &(&page.title, &page.text))?;
        lines.push(b'\n');
    }
    Ok(())
}

/// Collects the dump's own templates, for a second pass to expand.
pub struct TemplatePages(Serial<Output>);

impl TemplatePages {
    /// Begins the task's file of templates.
    pub fn new(task: &Task) -> Result<Self> {
        Ok(Self(Serial::new(task.create(PAGES_FILE)?)))
    }
}

impl Product for TemplatePages {
    fn batch<'a>(&'a self, _site: &'a Site) -> Box<dyn Batch + 'a> {
        Box::new(Collected { product: self, lines: Vec::new() })
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        self.0.into_inner().finish().map(|()| Value::Null)
    }
}

struct Collected<'a> {
    product: &'a TemplatePages,
    lines: Vec<u8>,
}

impl Batch for Collected<'_> {
    fn add(&mut self, page: &Page<'_>, _document: Option<&Document>) -> Result<()> {
        write_if_template(page, &mut self.lines)
    }

    fn commit(self: Box<Self>) -> Result<()> {
        Ok(self.product.0.get().write_all(&self.lines)?)
    }
}
