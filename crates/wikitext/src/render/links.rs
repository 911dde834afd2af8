//! Internal links, files, categories and external links.

use std::ops::Range;

use dumpmill_site::{Destination, Target, decode_entities, ns};

use super::Renderer;
use super::inline::Scope;
use super::markdown::write_page_address;
use super::writer::Gap;
use crate::document::LinkRecord;
use crate::marks;
use crate::search::{next_double_bracket, next_in_target, next_inline, next_outside_title, run_len};

/// A link in the caption of a file in a caption. The limit keeps unclosed files from taking quadratic time.
const DEEPEST_CAPTION: usize = 3;

/// The parts of `[[target|label]]` in the source.
pub struct Brackets {
    pub target: Range<usize>,
    pub label: Option<Range<usize>>,
    /// Whether `[[` interrupts the label, which only a file's caption allows.
    pub is_interrupted: bool,
    pub end: usize,
}

impl Brackets {
    /// Reads the link whose `[[` is at `at`.
    pub fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let mut stop = next_outside_title(bytes, at + 2);
        // A dropped template spoils the target, but the reader still sees the label.
        while bytes.get(stop) == Some(&marks::TEMPLATE) {
            stop = next_outside_title(bytes, stop + 1);
        }
        let target = Some(at + 2..stop).filter(|target| !target.is_empty())?;
        match bytes[stop..] {
            [b']', b']', ..] => Some(Self { target, label: None, is_interrupted: false, end: stop + 2 }),
            [b'|', ..] => {
                let mut close = next_double_bracket(bytes, stop + 1);
                let is_interrupted = *bytes.get(close)? == b'[';
                let has_open_bracket = || bytes[stop..close].contains(&b'[');
                close += usize::from(bytes[close..].starts_with(b"]]]") && has_open_bracket());
                let label = Some(stop + 1..close);
                (is_interrupted || close > stop + 1).then_some(Self {
                    target,
                    label,
                    is_interrupted,
                    end: close + 2,
                })
            }
            _ => None,
        }
    }

    /// Extends a file's link over the links in its caption. `None` if it is never closed.
    pub fn with_nested_links(self, bytes: &[u8]) -> Option<Self> {
        let Some(label) = self.label.clone().filter(|_| self.is_interrupted) else { return Some(self) };
        let (mut at, mut depth) = (label.end, 1);
        loop {
            depth = if *bytes.get(at)? == b'[' { depth + 1 } else { depth - 1 };
            match depth {
                0 => break,
                1..=DEEPEST_CAPTION => at = next_double_bracket(bytes, at + 2),
                _ => return None,
            }
        }
        // The caption may end in the bracket of an external link.
        let count = |bracket| bytes[label.start..at].iter().filter(|&&byte| byte == bracket).count();
        at += usize::from(bytes[at..].starts_with(b"]]]") && count(b'[') > count(b']'));
        Some(Self { label: Some(label.start..at), is_interrupted: false, end: at + 2, ..self })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A link to a page of this wiki.
    Page,
    /// Shows its text, but is no link between this wiki's pages.
    Text,
    File,
    Category,
    Language,
}

/// An external link whose label is being rendered.
pub struct OpenExternalLink {
    pub label_start: usize,
    pub close: usize,
    address: Range<usize>,
    links_before: usize,
    outer_watch: usize,
}

impl Renderer<'_> {
    /// Appends the target's title to the prose's titles, and tells what the link does.
    pub(super) fn resolve(&mut self, target: &str) -> Option<(Role, Target)> {
        let site = self.context.site;

        let titles = &mut self.out.prose.titles;
        let start = titles.len();
        let Some(title) = site.write_title(target, titles) else {
            if !target.as_bytes().contains(&marks::TEMPLATE) {
                return None;
            }
            let (role, title) = self.resolve(&target.replace(char::from(marks::TEMPLATE), "x"))?;
            // The name is unknown, so only what shows nothing keeps its role; a category has none to record.
            return Some((
                match role {
                    Role::Page => Role::Text,
                    Role::Category => Role::Language,
                    _ => role,
                },
                title,
            ));
        };
        if !title.is_plain && site.protocol_len(target.trim_ascii_start()).is_some() {
            titles.truncate(start);
            return None;
        }
        let is_same_page = || titles.len() == title.name_end && titles[start..] == *self.context.title;
        let role = match (title.destination, title.namespace) {
            (Destination::Language, _)
                if !title.is_forced && site.namespace_of(self.context.title) % 2 == 0 =>
            {
                Role::Language
            }
            (Destination::Language | Destination::OtherWiki, _) | (_, ns::MEDIA) => Role::Text,
            (_, ns::FILE) if !title.is_forced => Role::File,
            (_, ns::CATEGORY) if !title.is_forced => Role::Category,
            _ if title.name_start == title.name_end || is_same_page() => Role::Text,
            _ => Role::Page,
        };
        Some((role, title))
    }

    /// Renders the link at `at`, which words from `words_start` on precede, and returns its end.
    pub(super) fn internal_link(&mut self, words_start: usize, at: usize, end: usize) -> Option<usize> {
        let bytes = &self.bytes()[..end];
        let link = Brackets::at(bytes, at)?;
        let titles_start = self.out.prose.titles.len();
        let (role, title) = self.resolve(&self.source[link.target.clone()])?;
        let end = match role {
            Role::File => link.with_nested_links(bytes).map(|link| self.file(at, &link)),
            _ if link.is_interrupted => None,
            Role::Category | Role::Language => {
                if role == Role::Category {
                    self.found.categories.push(&self.out.prose.titles[title.name_start..title.name_end]);
                }
                // It takes the white space before it along.
                let is_spare = self.out.gap == Gap::Space && self.out.kept_space != Some(self.out.len());
                if is_spare && self.source[..at].ends_with(' ') {
                    self.out.gap = Gap::None;
                }
                Some(link.end)
            }
            Role::Page | Role::Text => {
                let (anchor, link_end) = self.anchor(words_start, at, &link, end);
                match anchor {
                    _ if role == Role::Text => {}
                    Some(anchor) => {
                        self.record_link(title, titles_start, anchor);
                        return Some(link_end);
                    }
                    None => self.found.skipped.push(at..link_end),
                }
                Some(link_end)
            }
        };
        self.out.prose.titles.truncate(titles_start);
        end
    }

    /// Writes a link's visible text with its prefix and trail. Returns its place, and the link's end.
    pub(super) fn anchor(
        &mut self,
        words_start: usize,
        at: usize,
        link: &Brackets,
        end: usize,
    ) -> (Option<Range<usize>>, usize) {
        let (source, affixes) = (self.source, self.context.site.affixes());
        let prefix = &source[at - affixes.prefix_len(&source[words_start..at])..at];
        let has_prefix = !prefix.is_empty()
            && self.out.gap == Gap::None
            && self.out.prose.text[self.out.protected..].ends_with(prefix);
        let prefix_start = has_prefix.then(|| self.out.len() - prefix.len());

        self.out.close_hole();
        let outer_watch = self.out.watch();
        let outer = (self.out.tidies, self.out.is_one_line);
        (self.out.tidies, self.out.is_one_line) = (false, true);
        match &link.label {
            Some(label) if next_inline(self.bytes(), label.start) >= label.end => {
                self.out.words(&source[label.clone()])
            }
            Some(label) => drop(self.inline(label.start, label.end, Scope::Label)),
            None => self.target_as_text(link.target.clone()),
        }
        let trail_end = link.end + affixes.trail_len(&source[link.end..end]);
        if trail_end > link.end {
            self.out.words(&source[link.end..trail_end]);
        }
        (self.out.tidies, self.out.is_one_line) = outer;
        let start = prefix_start.or(self.out.watched(outer_watch));
        self.out.protect();
        (start.map(|start| start..self.out.len()), trail_end)
    }

    fn target_as_text(&mut self, target: Range<usize>) {
        let text = self.source[target.clone()].trim_ascii_start();
        let text = &text[usize::from(matches!(text.as_bytes(), [b':', ..]))..];
        if next_in_target(self.bytes(), target.start) >= target.end {
            return self.out.words(text);
        }
        let text = dumpmill_site::decode_percent(text).unwrap_or(text.into()).replace(marks::is_mark, "");
        decode_entities(&text, |piece| self.out.text(piece));
    }

    pub(super) fn record_link(&mut self, title: Target, titles_start: usize, mut anchor: Range<usize>) {
        let (target, fragment) = (titles_start..title.name_end, title.name_end..self.out.prose.titles.len());
        if self.out.is_markdown {
            let titles = std::mem::take(&mut self.out.prose.titles);
            let shift = self.out.wrap_link(anchor.start, |out| {
                write_page_address(
                    self.context.site,
                    &titles[target.clone()],
                    &titles[fragment.clone()],
                    out,
                );
            });
            self.out.prose.titles = titles;
            anchor = anchor.start + shift..anchor.end + shift;
        }
        self.out.prose.links.push(LinkRecord { namespace: title.namespace, target, fragment, anchor });
    }

    fn file(&mut self, at: usize, link: &Brackets) -> usize {
        self.found.skipped.push(at..link.end);
        if self.image_options(link).any(|(id, _)| id != "img_link") {
            self.block_boundary();
        }
        self.out.hole();
        link.end
    }

    /// The options that make a file a block, and `link=`.
    pub(super) fn image_options(&self, link: &Brackets) -> impl Iterator<Item = (&'static str, &str)> {
        let mut open_links = 0_usize;
        let options = self.source[link.label.clone().unwrap_or_default()].split(move |character| {
            match character {
                '[' => open_links += 1,
                ']' => open_links = open_links.saturating_sub(1),
                _ => {}
            }
            character == '|' && open_links == 0
        });
        options.filter_map(|option| self.context.site.words().image_option(option.trim_ascii()))
    }

    /// Begins `[https://example.org label]`, if that is what stands at `at`.
    pub(super) fn begin_external_link(&mut self, at: usize, end: usize) -> Option<OpenExternalLink> {
        let bytes = &self.bytes()[..end];
        let protocol = self.context.site.protocol_len(&self.source[at + 1..end])?;
        if at < self.no_external_link_before {
            return None;
        }
        let is_in_address = |byte: u8| {
            (byte > b' ' || byte == marks::TEMPLATE) && !matches!(byte, b'[' | b']' | b'<' | b'>' | b'"')
        };
        let mut address = &self.source[at + 1..][..run_len(bytes, at + 1, is_in_address)];
        address = &address[..address.find(char::is_whitespace).unwrap_or(address.len())];
        address = &address[..address.find("''").unwrap_or(address.len())];
        let address = Some(at + 1..at + 1 + address.len()).filter(|address| address.len() > protocol)?;

        let mut close = address.end;
        loop {
            match bytes[close..] {
                [b']', ..] => break,
                [] | [b'\n', ..] => {
                    self.no_external_link_before = close;
                    return None;
                }
                [b'[', b'[', ..] => {
                    let inner = Brackets::at(bytes, close).filter(|link| !link.is_interrupted);
                    close = inner.map_or(close + 2, |link| link.end);
                }
                _ => close += 1,
            }
        }
        let label = self.source[address.end..close].trim_start();
        if label.is_empty() {
            self.out.hole();
        }
        let (links_before, outer_watch) = (self.out.prose.links.len(), self.out.watch());
        Some(OpenExternalLink { label_start: close - label.len(), close, address, links_before, outer_watch })
    }

    pub(super) fn finish_external_link(&mut self, link: Option<OpenExternalLink>) {
        let Some(link) = link else { return };
        let start = self.out.watched(link.outer_watch).filter(|_| self.out.is_markdown);
        let address = &self.source[link.address];
        // Markdown's links do not nest, and hold no line break.
        let is_simple =
            |start: usize| self.out.prose.text.get(start..).is_some_and(|label| !label.contains('\n'));
        let is_whole = self.out.prose.links.len() == link.links_before && !address.contains(marks::is_mark);
        if let Some(start) = start.filter(|&start| is_whole && is_simple(start)) {
            self.out.wrap_link(start, |out| {
                out.push_str(if address.starts_with("//") { "https:" } else { "" });
                decode_entities(address, |piece| out.extend(piece.split_whitespace()));
            });
        }
    }
}
