//! The second pass: reads expanded wikitext line by line, and writes text, links and sections.

mod appendices;
mod asides;
mod blocks;
mod html;
mod inline;
mod links;
mod markdown;
mod quotes;
mod sections;
mod table_cells;
mod tables;
mod tidy;
mod writer;

use std::mem;
use std::ops::Range;

use dumpmill_site::Site;
use hashbrown::HashSet;

pub use appendices::Appendices;
pub use inline::switch_at;
use writer::Writer;

use crate::document::{Outline, Prose, Strings};
use crate::marks::Literals;
use crate::{Document, Options};

/// What stays the same while a page is rendered.
#[derive(Clone, Copy)]
pub struct Context<'r> {
    pub site: &'r Site,
    pub options: Options,
    pub title: &'r str,
    pub literals: &'r Literals,
    pub appendices: &'r Appendices,
}

/// What rendering finds beside the text, in buffers that are kept between pages.
#[derive(Debug, Default)]
pub struct Scratch {
    /// The stretches of source that show no text but may hold links.
    skipped: Vec<Range<usize>>,
    outline: Outline,
    omitted: Prose,
    categories: Strings,
    is_disambiguation: bool,
    /// For infobox values.
    field: Prose,
}

struct Renderer<'r> {
    context: Context<'r>,
    source: &'r str,
    out: Writer<'r>,
    found: &'r mut Scratch,
    lines: blocks::Lines,
    appendix: Option<sections::OpenAppendix>,
    /// Searches that failed before this position would fail again.
    no_external_link_before: usize,
    /// After one table without an end, the others are read warily; seeking each end would be quadratic.
    has_unclosed_table: bool,
    has_unclosed_element: bool,
}

impl<'r> Renderer<'r> {
    fn new(context: Context<'r>, source: &'r str, prose: &'r mut Prose, found: &'r mut Scratch) -> Self {
        Self {
            context,
            source,
            out: Writer::new(prose, context.options, context.site),
            found,
            lines: blocks::Lines::default(),
            appendix: None,
            no_external_link_before: 0,
            has_unclosed_table: false,
            has_unclosed_element: false,
        }
    }

    fn bytes(&self) -> &'r [u8] {
        self.source.as_bytes()
    }
}

impl Scratch {
    fn clear(&mut self) {
        self.skipped.clear();
        self.outline.clear();
        self.omitted.clear();
        self.categories.clear();
        self.is_disambiguation = false;
    }
}

pub fn render_page(
    context: Context<'_>,
    source: &str,
    asides: &str,
    found: &mut Scratch,
    document: &mut Document,
) {
    found.clear();
    Renderer::new(context, source, &mut document.body, found).page();

    let options = Options { markdown: false, verbatim: true, ..context.options };
    let context = Context { options, ..context };
    let skipped = mem::take(&mut found.skipped);
    let mut renderer = Renderer::new(context, source, &mut document.asides, found);
    skipped.iter().for_each(|range| renderer.links_in(range.clone(), true));
    Renderer::new(context, asides, &mut document.asides, found).links_in(0..asides.len(), false);
    found.skipped = skipped;

    mem::swap(&mut document.outline, &mut found.outline);
    mem::swap(&mut document.omitted, &mut found.omitted);
    document.is_disambiguation |= found.is_disambiguation;
    copy_each_once(&found.categories, &mut document.categories);
}

fn copy_each_once(from: &Strings, to: &mut Strings) {
    const FEW: usize = 32;
    let mut seen = HashSet::new();
    for (index, item) in from.iter().enumerate() {
        if if from.len() <= FEW {
            from.iter().take(index).all(|earlier| earlier != item)
        } else {
            seen.insert(item)
        } {
            to.push(item);
        }
    }
}

/// Renders the values of an infobox, given as its name and then each field's name and wikitext.
pub fn render_infobox(context: Context<'_>, infobox: &Strings, found: &mut Scratch, document: &mut Document) {
    let Some(name) = infobox.get(0) else { return };
    document.infobox.push(name);
    let context = Context { options: Options::default(), title: "", ..context };
    let mut field = mem::take(&mut found.field);
    for (name, value) in infobox.pairs_after_first() {
        field.clear();
        found.clear();
        let mut renderer = Renderer::new(context, value, &mut field, found);
        renderer.lines.breaks_at_br = true;
        renderer.page();
        if !field.text.is_empty() && !name.is_empty() && !name.contains(crate::marks::is_mark) {
            document.infobox.push(name);
            document.infobox.push(&field.text);
        }
    }
    found.field = field;
}
