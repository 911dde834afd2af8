//! The first pass: replaces templates, parameters, comments and extension tags.

mod arguments;
mod call;
mod infobox;
mod scan;
mod tags;
mod variants;

use std::mem;

use dumpmill_site::Site;

pub use arguments::Arguments;
pub use scan::{Kind, Node, Parts, Scanner, Span, closing_tag_end};
pub use tags::Tag;

use crate::document::Strings;
use crate::functions::Date;
use crate::marks::{self, Literals};
use crate::{Options, PageInfo, Templates};

/// Anything nested deeper is dropped. This bounds the stack.
const DEEPEST: usize = 60;
/// The work that a page's templates may do, in bytes written: this much, and some for each byte of source.
const BASE_FUEL: usize = 1 << 20;
const FUEL_PER_BYTE: usize = 64;
/// How much longer than twice its source a page may grow.
const GROWTH: usize = 2 << 20;
/// What one step costs, even if it writes nothing.
const FUEL_PER_NODE: usize = 8;

/// What the first pass finds beside the expanded text.
#[derive(Debug, Default)]
pub struct Found {
    pub literals: Literals,
    /// Expanded wikitext that is left out but holds links.
    pub asides: String,
    /// The first infobox's name, then each field's name and expanded wikitext.
    pub infobox: Strings,
    pub template_names: Strings,
    pub unknown_templates: Strings,
}

pub struct Expander<'a> {
    pub(crate) site: &'a Site,
    pub(crate) templates: &'a Templates,
    pub(crate) options: Options,
    pub(crate) found: Found,
    pub(crate) title: String,
    /// The revision's date.
    pub(crate) today: Option<Date>,
    /// Set when a parameter turns out empty, so that `#first` can try its next alternative.
    pub(crate) met_empty_parameter: bool,
    /// Whether the text being expanded is only compared, and not shown.
    pub(crate) is_testing: bool,
    collects_links: bool,
    depth: usize,
    fuel: usize,
    longest: usize,
    scanner: Scanner,
    spare_buffers: Vec<String>,
    spare_nodes: Vec<Vec<Node>>,
    spare_arguments: Vec<Arguments>,
}

impl<'a> Expander<'a> {
    pub fn new(site: &'a Site, templates: &'a Templates, options: Options) -> Self {
        Self {
            site,
            templates,
            options,
            found: Found::default(),
            title: String::new(),
            today: None,
            met_empty_parameter: false,
            is_testing: false,
            collects_links: options.all_links,
            depth: 0,
            fuel: 0,
            longest: 0,
            scanner: Scanner::new(site.has_variants()),
            spare_buffers: Vec::new(),
            spare_nodes: Vec::new(),
            spare_arguments: Vec::new(),
        }
    }

    pub fn expand_page(&mut self, source: &str, page: PageInfo<'_>, out: &mut String) {
        let Found { literals, asides, infobox, template_names, unknown_templates } = &mut self.found;
        literals.clear();
        asides.clear();
        infobox.clear();
        template_names.clear();
        unknown_templates.clear();
        out.clear();
        page.title.clone_into(&mut self.title);
        self.today = Date::parse(page.timestamp, self.site.locale());
        self.fuel = source.len().saturating_mul(FUEL_PER_BYTE).saturating_add(BASE_FUEL);
        self.longest = source.len() * 2 + GROWTH;
        self.expand_text(source, &Arguments::default(), out);
        if self.site.has_variants() {
            variants::choose(out);
            variants::choose(&mut self.found.asides);
        }
    }

    fn expand_text(&mut self, text: &str, frame: &Arguments, out: &mut String) {
        let mut nodes = self.spare_nodes.pop().unwrap_or_default();
        self.scanner.scan(text, &mut nodes);
        self.expand(Span::whole(text, &nodes), frame, out);
        self.spare_nodes.push(nodes);
    }

    pub(crate) fn expand(&mut self, span: Span<'_>, frame: &Arguments, out: &mut String) {
        let (mut at, mut index) = (span.start, 0);
        while let Some(node) = span.nodes.get(index) {
            index += 1;
            if matches!(node.kind, Kind::Unmatched | Kind::Group) {
                continue;
            }
            let (start, end) = (node.start as usize, node.end as usize);
            out.push_str(&span.source[at..start]);
            let nodes = &span.nodes[index..index + node.descendants as usize];
            self.node(node.kind, Span { source: span.source, nodes, start, end }, frame, out);
            index += nodes.len();
            at = end;
        }
        out.push_str(&span.source[at..span.end]);
    }

    fn node(&mut self, kind: Kind, whole: Span<'_>, frame: &Arguments, out: &mut String) {
        if kind == Kind::Ignored {
            return;
        }
        if self.depth == DEEPEST || self.fuel == 0 {
            return out.push(marks::TEMPLATE.into());
        }
        let inside = |braces| Span { start: whole.start + braces, end: whole.end - braces, ..whole };
        let start = out.len();
        self.depth += 1;
        match kind {
            Kind::Tag(tag) => self.element(tag, whole.text(), frame, out),
            Kind::Parameter => self.parameter(inside(3), frame, out),
            _ => self.call(inside(2), frame, out),
        }
        self.depth -= 1;
        if out.len() > self.longest {
            self.fuel = 0;
        }
        if !self.spend(FUEL_PER_NODE + out.len() - start) {
            out.truncate(start);
            out.push(marks::TEMPLATE.into());
        }
    }

    fn parameter(&mut self, inside: Span<'_>, frame: &Arguments, out: &mut String) {
        let (name, rest) = inside.split_once(b'|');
        let start = out.len();
        self.spend(frame.len());
        self.with_expanded(name, frame, |expander, name| {
            match (frame.get(name.trim_ascii(), !expander.is_testing), Parts(rest).next()) {
                (Some(value), _) => out.push_str(value),
                (None, Some(default)) => expander.expand(default, frame, out),
                // Inside a template a reader would see the braces too, but never by intent.
                (None, None) if expander.depth > 1 => out.push(marks::TEMPLATE.into()),
                (None, None) => out.extend(["{{{", name, "}}}"]),
            }
        });
        self.met_empty_parameter |= marks::is_blank(&out[start..]);
    }

    /// Charges for work, and tells whether any fuel is left.
    pub(crate) fn spend(&mut self, work: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(work);
        self.fuel > 0
    }

    /// Passes the span's expansion to `read`, without copying it if it is plain text.
    #[inline]
    pub(crate) fn with_expanded<T>(
        &mut self,
        span: Span<'_>,
        frame: &Arguments,
        read: impl FnOnce(&mut Self, &str) -> T,
    ) -> T {
        if span.nodes.is_empty() {
            return read(self, span.text());
        }
        let mut text = self.take_buffer();
        self.expand(span, frame, &mut text);
        let result = read(self, &text);
        self.return_buffer(text);
        result
    }

    /// Keeps what `write` writes for its links alone.
    fn set_aside(&mut self, write: impl FnOnce(&mut Self, &mut String)) {
        let mut text = self.take_buffer();
        let met_empty_parameter = self.met_empty_parameter;
        write(self, &mut text);
        self.met_empty_parameter = met_empty_parameter;
        if !self.is_testing && tags::has_link(&text) {
            // The brackets end any link that the text leaves open.
            self.found.asides.extend([text.as_str(), "\n[[\n"]);
        }
        self.return_buffer(text);
    }

    pub(crate) fn take_buffer(&mut self) -> String {
        self.spare_buffers.pop().unwrap_or_default()
    }

    pub(crate) fn return_buffer(&mut self, mut buffer: String) {
        self.spend(buffer.len());
        buffer.clear();
        self.spare_buffers.push(buffer);
    }

    /// Runs `expand` with fuel of its own and no record of links, so that it cannot change the page's text.
    fn apart(&mut self, expand: impl FnOnce(&mut Self)) {
        let (fuel, collects_links) = (self.fuel, mem::take(&mut self.collects_links));
        expand(self);
        (self.fuel, self.collects_links) = (fuel, collects_links);
    }
}
