use dumpmill_mediawiki::{Dump, Header, Part};
use dumpmill_site::Site;
use dumpmill_task::{Code, Error, Result, Task};
use dumpmill_wikitext::{Options, PageInfo, Parser, Templates};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::tally::Tally;
use crate::templates::{self, TemplateOptions};
use crate::{Batch, Product};

/// How a pass reads and parses, whatever its products.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScanOptions {
    lang: Option<String>,
    #[serde(flatten)]
    templates: TemplateOptions,
}

/// A scanning task's result.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scanned {
    /// The header of the task's first file, as it stands there.
    pub header: Header,
    /// The language in which that file was read.
    pub language: String,
    /// The commonest templates dropped from prose for want of a rule, with their uses.
    pub unknown_templates: Vec<(String, u64)>,
    /// What each product's [`Product::finish`] gave, by the product's name.
    pub products: Map<String, Value>,
}

impl Scanned {
    /// The settings that the pages were read with.
    pub fn site(&self) -> Site {
        Site::new(&dumpmill_site::SiteInfo { lang: Some(self.language.clone()), ..self.header.site.clone() })
    }
}

/// Feeds the pages of the task's splits to the named products.
pub fn scan(
    task: &Task,
    options: &ScanOptions,
    products: Vec<(&str, Box<dyn Product + '_>)>,
) -> Result<Scanned> {
    if let Some(language) = options.lang.as_deref().filter(|language| !Site::knows_language(language)) {
        return Err(Error::new(
            Code::Usage,
            format_args!("\"{language}\" is not a language that MediaWiki knows"),
        )
        .remedy("Give a code such as en, de or pt-br, or leave --lang out to use the dump's own."));
    }
    let (names, products): (Vec<_>, Vec<_>) = products.into_iter().unzip();
    let mut parser_options = Options::default();
    products.iter().for_each(|product| product.configure(&mut parser_options));
    let is_done = || !products.is_empty() && products.iter().all(|product| product.is_full());

    let mut tally = Tally::default();
    let mut first = None;
    for part in task.splits::<Part>()? {
        if first.is_some() && is_done() {
            break;
        }
        let dump = Dump::open(task, &part, options.lang.as_deref())?;
        let site = dump.site.clone();
        first.get_or_insert_with(|| (dump.header.clone(), site.language().to_owned()));
        let templates = templates::load(task, &options.templates, &site)?;
        let pass =
            Pass { site: &site, templates: &templates, parser_options, products: &products, part: &part };
        let commit = |(batches, counted): (Vec<Box<dyn Batch>>, Tally)| {
            tally.merge(counted);
            batches.into_iter().try_for_each(Batch::commit)
        };
        dump.map(|pages| pass.work(&pages), commit, is_done)?;
    }

    tally.report(task);
    let (header, language) = first.ok_or_else(|| Error::internal("a scan has no input"))?;
    let results =
        names.into_iter().zip(products).map(|(name, product)| Ok((name.to_owned(), product.finish()?)));
    let products = results.collect::<Result<_>>()?;
    Ok(Scanned { header, language, unknown_templates: tally.commonest_unknown_templates(), products })
}

/// What the batches of one file share.
struct Pass<'a, 'p> {
    site: &'a Site,
    templates: &'a Templates,
    parser_options: Options,
    products: &'a [Box<dyn Product + 'p>],
    part: &'a Part,
}

impl<'a> Pass<'a, '_> {
    fn work(&self, pages: &dumpmill_mediawiki::Batch<'_>) -> Result<(Vec<Box<dyn Batch + 'a>>, Tally)> {
        let mut parser = Parser::new(self.site, self.templates, self.parser_options);
        let default_options = Options { verbatim: false, markdown: false, ..self.parser_options };
        let needs_second =
            |product: &dyn Product| default_options != self.parser_options && product.wants_default_text();
        let mut second_parser = None;
        let mut batches: Vec<_> = self.products.iter().map(|product| product.batch(self.site)).collect();
        let mut tally = Tally::default();
        pages.for_each(|page| {
            tally.add_revisions(page);
            if self.part.superseded {
                return Ok(());
            }
            let is_wanted =
                page.is_wikitext() && self.products.iter().any(|product| product.wants_text(page, self.site));
            let info = PageInfo { title: &page.title, timestamp: &page.timestamp };
            let document = if is_wanted { Some(parser.parse(&page.text, info)) } else { None };
            tally.add_page(page, document);
            for (batch, product) in batches.iter_mut().zip(self.products) {
                if is_wanted && needs_second(&**product) {
                    let new_parser = || Parser::new(self.site, self.templates, default_options);
                    batch.add(
                        page,
                        Some(second_parser.get_or_insert_with(new_parser).parse(&page.text, info)),
                    )?;
                } else {
                    batch.add(page, document)?;
                }
            }
            Ok(())
        })?;
        batches.iter_mut().try_for_each(|batch| batch.seal())?;
        Ok((batches, tally))
    }
}
