//! Runs the two passes over a page.

use std::mem;

use dumpmill_site::Site;

use crate::expand::Expander;
use crate::marks::without_controls;
use crate::render::{Appendices, Context, Scratch, render_infobox, render_page};
use crate::{Document, Templates};

/// Positions in a page are kept in 32 bits. MediaWiki itself stops at 2 MB.
const LONGEST_PAGE: usize = 1 << 30;

/// What to produce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Keep appendix sections, empty headings and broken markup, and tidy nothing.
    pub verbatim: bool,
    /// Write Markdown, with tables, instead of plain text.
    pub markdown: bool,
    /// Fill [`Document::other_links`] and [`Document::omitted_text`].
    pub all_links: bool,
    /// Fill [`Document::infobox`].
    pub infobox: bool,
}

/// What a page's wikitext may refer to.
#[derive(Clone, Copy, Debug, Default)]
pub struct PageInfo<'a> {
    /// The full title.
    pub title: &'a str,
    /// The revision's time in ISO 8601, which stands for the present. It may be empty.
    pub timestamp: &'a str,
}

/// Parses pages one after another, reusing its buffers.
pub struct Parser<'a> {
    site: &'a Site,
    options: Options,
    appendices: Appendices,
    expander: Expander<'a>,
    expanded: String,
    scratch: Scratch,
    document: Document,
}

impl<'a> Parser<'a> {
    /// A parser for one wiki.
    pub fn new(site: &'a Site, templates: &'a Templates, options: Options) -> Self {
        Self {
            site,
            options,
            appendices: Appendices::of(site),
            expander: Expander::new(site, templates, options),
            expanded: String::new(),
            scratch: Scratch::default(),
            document: Document::default(),
        }
    }

    /// Parses a page. Any text is valid wikitext.
    pub fn parse(&mut self, source: &str, page: PageInfo<'_>) -> &Document {
        let end = (0..=source.len().min(LONGEST_PAGE)).rfind(|&end| source.is_char_boundary(end));
        let source = without_controls(&source[..end.unwrap_or_default()]);
        let document = &mut self.document;
        document.clear();
        document.redirect = self.site.redirect_target(&source).map(|title| self.site.full_title(&title));
        document.is_disambiguation = page.title.ends_with("(disambiguation)");

        self.expander.expand_page(&source, page, &mut self.expanded);
        let found = &mut self.expander.found;
        mem::swap(&mut document.template_names, &mut found.template_names);
        mem::swap(&mut document.unknown_templates, &mut found.unknown_templates);

        let context = Context {
            site: self.site,
            options: self.options,
            title: page.title,
            literals: &found.literals,
            appendices: &self.appendices,
        };
        render_infobox(context, &found.infobox, &mut self.scratch, document);
        render_page(context, &self.expanded, &found.asides, &mut self.scratch, document);
        if document.redirect.is_some() {
            document.body.clear();
            document.omitted.clear();
            document.asides.clear();
            document.outline.clear();
            document.unknown_templates.clear();
        }
        document
    }
}
