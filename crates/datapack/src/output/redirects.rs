//! The redirects, in each form. The catalog writes them, since it alone holds their titles.

use std::io::Write;

use dumpmill_columnar::{Field, Kind, Schema, Table};
use dumpmill_site::Site;
use dumpmill_task::{Output, Result, Task};

use super::ntriples::{self, Triples};
use super::tables::push_wikidata;
use crate::catalog::Redirect;
use crate::plan::{Export, Options};

pub fn write_redirects<'a>(
    task: &Task,
    options: &Options,
    site: &Site,
    redirects: impl Iterator<Item = Redirect<'a>>,
) -> Result<()> {
    let schema = Schema::new(&[
        Field::new("page_id", Kind::Int64),
        Field::new("title", Kind::Text),
        Field::new("target_page_id", Kind::Int64),
        Field::new("target", Kind::Text),
        Field::nullable("fragment", Kind::Text),
        Field::nullable("wikidata_id", Kind::Text),
    ])?;
    let mut table = Table::create(task, &options.output("redirects.parquet"), schema)?;
    let mut lines = task.create(&options.output("redirects.tsv"))?;
    let is_exported = options.export.contains(&Export::Ntriples);
    let mut exported = is_exported.then(|| task.create(ntriples::REDIRECTS_FILE)).transpose()?;
    let mut triples = Triples::new(site);
    for redirect in redirects {
        let Redirect { page_id, title, target, target_page_id, fragment, wikidata } = redirect;
        let row = table.row()?.int64(page_id).text(title).int64(target_page_id).text(target);
        push_wikidata(row.optional_text(Some(fragment).filter(|fragment| !fragment.is_empty())), wikidata);
        [title, "\t", target, "\n"].into_iter().try_for_each(|part| lines.write_all(part.as_bytes()))?;
        exported.iter_mut().try_for_each(|output| triples.write_redirect(&redirect, output))?;
    }
    table.finish()?;
    exported.into_iter().chain([lines]).try_for_each(Output::finish)
}
