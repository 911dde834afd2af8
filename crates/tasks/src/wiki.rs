use dumpmill_datapack::{ExtractOptions, Extractor};
use dumpmill_scan::{Product, ScanOptions, TemplatePages};
use dumpmill_task::{Outcome, Result, Task};
use dumpmill_terms::{TermsOptions, WikiTerms};
use dumpmill_text::{Records, TextOptions};
use serde::Deserialize;

/// A pass makes each product that has options here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    #[serde(flatten)]
    scan: ScanOptions,
    #[serde(default)]
    template_pages: bool,
    datapack: Option<ExtractOptions>,
    terms: Option<TermsOptions>,
    text: Option<TextOptions>,
}

pub(crate) fn scan(task: &Task) -> Result<Outcome> {
    let params: Params = task.params()?;
    let mut products: Vec<(&str, Box<dyn Product>)> = Vec::new();
    if params.template_pages {
        products.push(("templatePages", Box::new(TemplatePages::new(task)?)));
    }
    if let Some(options) = &params.datapack {
        products.push(("datapack", Box::new(Extractor::new(task, options)?)));
    }
    if let Some(options) = &params.terms {
        products.push(("terms", Box::new(WikiTerms::new(task, options)?)));
    }
    if let Some(options) = &params.text {
        products.push(("text", Box::new(Records::new(task, options)?)));
    }
    task.finish(dumpmill_scan::scan(task, &params.scan, products)?)
}
