//! Labels, redirects and links as N-Triples. A page is named by its address.

use std::io::Write;

use dumpmill_site::Site;
use dumpmill_task::{Output, Result, Task, map_ordered_large};

use super::Pack;
use crate::catalog;
use crate::graph::Edge;
use crate::links::EDGES_FILE;
use crate::plan::{CATALOG, Export, LINKS, Options, files_of};
use crate::store::Column;

/// The catalog's piece.
pub const REDIRECTS_FILE: &str = "redirects.nt";

const LABEL: &str = "<http://www.w3.org/2000/01/rdf-schema#label>";
const SAME_AS: &str = "<http://www.w3.org/2002/07/owl#sameAs>";
const REDIRECTS: &str = "<http://dbpedia.org/ontology/wikiPageRedirects>";
const LINKS_TO: &str = "<http://dbpedia.org/ontology/wikiPageWikiLink>";
const PER_JOB: usize = 4096;
const BYTES_PER_JOB: usize = 2 << 20;

/// Triples as text.
pub struct Triples<'a> {
    site: &'a Site,
    /// An address up to the title, and a literal's language tag.
    base: String,
    tag: String,
    text: String,
}

impl<'a> Triples<'a> {
    pub fn new(site: &'a Site) -> Self {
        // Both come from the dump's header, which can say anything.
        let mut address = String::new();
        site.write_url("", &mut address);
        let is_forbidden = |character: char| character <= ' ' || "<>\"{}|^`\\".contains(character);
        let escape =
            |one: char| if is_forbidden(one) { format!("%{:02X}", one as u8) } else { one.to_string() };
        let scheme = if address.starts_with("//") { "https:" } else { "" };
        let base = format!("<{scheme}{}", address.chars().map(escape).collect::<String>());
        let is_subtag = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphabetic());
        let tag = if site.language().split('-').all(is_subtag) {
            format!("@{}", site.language())
        } else {
            String::new()
        };
        Self { site, base, tag, text: String::new() }
    }

    fn page(&mut self, title: &str) {
        self.text.push_str(&self.base);
        Site::write_url_part(title, &mut self.text);
        self.text.push('>');
    }

    fn relate(&mut self, from: &str, predicate: &str, to: &str) {
        self.page(from);
        self.text.extend([" ", predicate, " "]);
        self.page(to);
        self.text.push_str(" .\n");
    }

    fn describe(&mut self, title: &str, wikidata: u64) {
        self.page(title);
        self.text.extend([" ", LABEL, " \""]);
        self.text.push_str(&title.replace('\\', "\\\\").replace('"', "\\\""));
        self.text.extend(["\"", &self.tag, " .\n"]);
        if wikidata > 0 {
            self.page(title);
            let mut digits = itoa::Buffer::new();
            self.text.extend([
                " ",
                SAME_AS,
                " <http://www.wikidata.org/entity/Q",
                digits.format(wikidata),
                "> .\n",
            ]);
        }
    }

    pub fn write_redirect(&mut self, redirect: &catalog::Redirect<'_>, output: &mut Output) -> Result<()> {
        self.text.clear();
        self.describe(redirect.title, redirect.wikidata);
        self.relate(redirect.title, REDIRECTS, redirect.target);
        Ok(output.write_all(self.text.as_bytes())?)
    }

    /// Formats runs of `items` on the pool.
    fn write_all<T: Sync>(
        &self,
        task: &Task,
        items: &[T],
        format: impl Fn(&mut Self, &T) + Sync,
        output: &mut Output,
    ) -> Result<()> {
        let format = |items: &[T]| {
            let mut triples = Self::new(self.site);
            items.iter().for_each(|item| format(&mut triples, item));
            Ok(triples.text)
        };
        let write = |text: String| Ok(output.write_all(text.as_bytes())?);
        map_ordered_large(task, BYTES_PER_JOB, items.chunks(PER_JOB).map(Ok), format, write)
    }
}

pub fn write(task: &Task, options: &Options, Pack { nodes, .. }: &Pack) -> Result<()> {
    if !options.export.contains(&Export::Ntriples) {
        return Ok(());
    }
    let site = catalog::site(task)?;
    let (triples, mut output) = (Triples::new(&site), task.create(&options.output("graph.nt"))?);
    let entities: Vec<u32> = (0..nodes.entities as u32).collect();
    let describe = |triples: &mut Triples<'_>, &node: &u32| {
        triples.describe(nodes.title(node), nodes.get(node).wikidata)
    };
    triples.write_all(task, &entities, describe, &mut output)?;
    output.append_file(&task.earlier(CATALOG, 0).path(REDIRECTS_FILE))?;
    for path in files_of(task, LINKS, EDGES_FILE) {
        let relate = |triples: &mut Triples<'_>, edge: &Edge| {
            triples.relate(nodes.title(edge.source), LINKS_TO, nodes.title(edge.target))
        };
        triples.write_all(task, &Column::open(&path)?, relate, &mut output)?;
    }
    output.finish()
}
