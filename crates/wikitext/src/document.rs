//! What the parser finds in a page.

use std::ops::Range;

/// A link in a document's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link<'a> {
    /// The target's namespace.
    pub namespace: i32,
    /// The target's normalised title, with its namespace.
    pub target: &'a str,
    /// What follows `#` in the target.
    pub fragment: &'a str,
    /// The visible text: always `text[start..end]`.
    pub anchor: &'a str,
    /// The anchor's first byte in the text.
    pub start: usize,
    /// The byte after the anchor.
    pub end: usize,
}

/// A link that MediaWiki records but that is not in a document's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OtherLink<'a> {
    /// The target's namespace.
    pub namespace: i32,
    /// The target's normalised title, with its namespace.
    pub target: &'a str,
    /// What follows `#` in the target.
    pub fragment: &'a str,
    /// The visible text, which may be empty.
    pub anchor: &'a str,
    /// Whether the anchor is part of [`Document::omitted_text`].
    pub in_omitted_text: bool,
}

/// A heading and the text under it, up to the next heading of any level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section<'a> {
    /// The heading, as plain text.
    pub title: &'a str,
    /// 2 for `== Heading ==`.
    pub level: u8,
    /// The first byte of the heading's line.
    pub start: usize,
    /// The byte after the section's last line.
    pub end: usize,
}

/// A page's first infobox.
#[derive(Clone, Copy, Debug)]
pub struct Infobox<'a> {
    /// The template's normalised name.
    pub name: &'a str,
    texts: &'a Strings,
}

impl<'a> Infobox<'a> {
    /// The names and values of the fields that show text, in the page's order.
    pub fn fields(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.texts.pairs_after_first()
    }
}

/// A list of strings in one buffer.
#[derive(Debug, Default)]
pub(crate) struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn push(&mut self, item: &str) {
        self.text.push_str(item);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn pairs_after_first(&self) -> impl Iterator<Item = (&str, &str)> {
        (1..self.len()).step_by(2).filter_map(|index| self.get(index).zip(self.get(index + 1)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LinkRecord {
    pub namespace: i32,
    /// Ranges of [`Prose::titles`].
    pub target: Range<usize>,
    pub fragment: Range<usize>,
    pub anchor: Range<usize>,
}

/// Text with the links in it.
#[derive(Debug, Default)]
pub(crate) struct Prose {
    pub text: String,
    pub titles: String,
    pub links: Vec<LinkRecord>,
}

impl Prose {
    pub fn clear(&mut self) {
        self.text.clear();
        self.titles.clear();
        self.links.clear();
    }

    fn links(&self) -> impl ExactSizeIterator<Item = Link<'_>> {
        self.links.iter().map(|link| Link {
            namespace: link.namespace,
            target: &self.titles[link.target.clone()],
            fragment: &self.titles[link.fragment.clone()],
            anchor: &self.text[link.anchor.clone()],
            start: link.anchor.start,
            end: link.anchor.end,
        })
    }

    /// Removes the text from `start` on with its links, and appends them to `keeper` if there is one.
    pub fn cut(&mut self, start: usize, keeper: Option<&mut Self>) {
        let kept_links = self.links.partition_point(|link| link.anchor.start < start);
        if let Some(keeper) = keeper {
            keeper.begin_line();
            let shifted = |at: usize| at - start + keeper.text.len();
            for link in &self.links[kept_links..] {
                let mut copy = |range: &Range<usize>| {
                    keeper.titles.push_str(&self.titles[range.clone()]);
                    keeper.titles.len() - range.len()..keeper.titles.len()
                };
                let (target, fragment) = (copy(&link.target), copy(&link.fragment));
                let anchor = shifted(link.anchor.start)..shifted(link.anchor.end);
                keeper.links.push(LinkRecord { namespace: link.namespace, target, fragment, anchor });
            }
            keeper.text.push_str(&self.text[start..]);
        }
        self.links.truncate(kept_links);
        self.text.truncate(self.text[..start].trim_end_matches('\n').len());
    }

    pub fn begin_line(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub level: u8,
    /// Its line in the text.
    pub line: Range<usize>,
    /// A range of [`Outline::titles`].
    pub title: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub headings: Vec<Heading>,
    pub titles: String,
}

impl Outline {
    pub fn clear(&mut self) {
        self.headings.clear();
        self.titles.clear();
    }
}

/// A parsed page. Offsets count the UTF-8 bytes of [`Document::text`].
#[derive(Debug, Default)]
pub struct Document {
    pub(crate) body: Prose,
    pub(crate) omitted: Prose,
    /// Only the anchors of the links in footnotes, tables, captions and templates.
    pub(crate) asides: Prose,
    pub(crate) outline: Outline,
    pub(crate) categories: Strings,
    pub(crate) redirect: Option<String>,
    /// The template's name, then each field's name and value.
    pub(crate) infobox: Strings,
    pub(crate) is_disambiguation: bool,
    pub(crate) template_names: Strings,
    pub(crate) unknown_templates: Strings,
}

impl Document {
    pub(crate) fn clear(&mut self) {
        self.body.clear();
        self.omitted.clear();
        self.asides.clear();
        self.outline.clear();
        self.categories.clear();
        self.infobox.clear();
    }

    /// The visible text. A redirect has none.
    pub fn text(&self) -> &str {
        &self.body.text
    }

    /// The links in the text to other pages of this wiki, in order.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link<'_>> {
        self.body.links()
    }

    /// The sections, in order. The lead is what precedes the first.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = Section<'_>> {
        let text = self.text();
        let Outline { headings, titles } = &self.outline;
        headings.iter().enumerate().map(move |(index, heading)| {
            let next = headings.get(index + 1).map_or(text.len(), |next| next.line.start);
            Section {
                title: &titles[heading.title.clone()],
                level: heading.level,
                start: heading.line.start,
                end: text[..next].trim_end_matches('\n').len(),
            }
        })
    }

    /// The page's categories, without their namespace, each once.
    pub fn categories(&self) -> impl Iterator<Item = &str> {
        self.categories.iter()
    }

    /// The full title that the page redirects to.
    pub fn redirect(&self) -> Option<&str> {
        self.redirect.as_deref()
    }

    /// The first infobox, with [`Options::infobox`](crate::Options::infobox).
    pub fn infobox(&self) -> Option<Infobox<'_>> {
        Some(Infobox { name: self.infobox.get(0)?, texts: &self.infobox })
    }

    /// Whether the magic word, a known template or the title marks a disambiguation page.
    pub fn is_disambiguation(&self) -> bool {
        self.is_disambiguation
    }

    /// The normalised names of the outermost templates, without their namespace, repeats included.
    pub fn template_names(&self) -> impl Iterator<Item = &str> {
        self.template_names.iter()
    }

    /// The names of the unknown templates that were dropped from running text, repeats included.
    pub fn unknown_templates(&self) -> impl Iterator<Item = &str> {
        self.unknown_templates.iter()
    }

    /// The visible text that only [`Options::verbatim`](crate::Options::verbatim) would have kept.
    /// Empty without [`Options::all_links`](crate::Options::all_links).
    pub fn omitted_text(&self) -> &str {
        &self.omitted.text
    }

    /// Every link to this wiki that is not among [`Document::links`].
    /// Empty without [`Options::all_links`](crate::Options::all_links).
    pub fn other_links(&self) -> impl Iterator<Item = OtherLink<'_>> {
        [(&self.omitted, true), (&self.asides, false)].into_iter().flat_map(|(prose, in_omitted_text)| {
            prose.links().map(move |Link { namespace, target, fragment, anchor, .. }| OtherLink {
                namespace,
                target,
                fragment,
                anchor,
                in_omitted_text,
            })
        })
    }
}
