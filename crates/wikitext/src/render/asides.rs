//! Finds the links and categories in wikitext that is not shown.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Renderer;
use super::links::{Brackets, Role};
use super::writer::Gap;

static OPENER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("[["));

impl Renderer<'_> {
    /// Writes the anchors of the links in a range, if all links are wanted, and records its categories.
    pub(super) fn links_in(&mut self, range: Range<usize>, takes_categories: bool) {
        let bytes = &self.bytes()[..range.end];
        let all_links = self.context.options.all_links;
        let mut at = range.start;
        while let Some(offset) = OPENER.find(&bytes[at..]) {
            let (words_start, start) = (at, at + offset);
            at = start + 2;
            let Some(link) = Brackets::at(bytes, start) else { continue };
            let target = &self.source[link.target.clone()];
            if !all_links && (start == range.start || !target.as_bytes().contains(&b':')) {
                continue;
            }
            let mut titles_end = self.out.prose.titles.len();
            match self.resolve(target) {
                Some((Role::File, _)) if all_links => {
                    self.out.prose.titles.truncate(titles_end);
                    if let Some(link) = link.with_nested_links(bytes) {
                        self.image_link(&link);
                    }
                    continue;
                }
                _ if link.is_interrupted => {}
                Some((Role::Category, title)) if takes_categories => {
                    self.found.categories.push(&self.out.prose.titles[title.name_start..title.name_end]);
                }
                Some((Role::Page, title)) if all_links => {
                    self.out.separate(Gap::Line);
                    let prefix_start =
                        start - self.context.site.affixes().prefix_len(&self.source[words_start..start]);
                    self.out.text(&self.source[prefix_start..start]);
                    let anchor;
                    (anchor, at) = self.anchor(prefix_start, start, &link, range.end);
                    self.record_link(title, titles_end, anchor.unwrap_or_default());
                    titles_end = self.out.prose.titles.len();
                }
                _ => {}
            }
            self.out.prose.titles.truncate(titles_end);
        }
    }

    /// `link=Page` makes the picture a link without text.
    fn image_link(&mut self, file: &Brackets) {
        let option = self.image_options(file).filter(|(id, _)| *id == "img_link").last();
        let Some(target) = option.map(|(_, target)| format!(":{}", target.trim_start_matches(':'))) else {
            return;
        };
        let titles_end = self.out.prose.titles.len();
        match self.resolve(&target).filter(|_| self.context.site.protocol_len(&target[1..]).is_none()) {
            Some((Role::Page, title)) => self.record_link(title, titles_end, 0..0),
            _ => self.out.prose.titles.truncate(titles_end),
        }
    }
}
