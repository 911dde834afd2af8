//! Headings, and the removal of appendix sections and empty ones.

use std::ops::Range;

use super::appendices::Certainty;
use super::inline::Scope;
use super::{Context, Renderer, Scratch};
use crate::Options;
use crate::document::{Heading, Prose};

/// With this many bytes of paragraphs, a section such as "Sources" is about the subject, not a list of works.
const LEAST_PROSE: usize = 300;

/// An appendix section that has not ended yet.
#[derive(Clone, Copy, Debug)]
pub struct OpenAppendix {
    /// Its place among the headings.
    index: usize,
    certainty: Certainty,
    paragraph_bytes_before: usize,
}

impl Renderer<'_> {
    pub(super) fn begin_section(&mut self, level: u8, title: Range<usize>) {
        self.close_sections(level);
        (self.lines.is_in_element, self.lines.open_quotations, self.lines.open_code) = (false, 0, 0);
        self.end_block();
        if self.out.is_markdown {
            self.out.line_prefix.extend((0..level).map(|_| '#').chain([' ']));
        }
        let before = self.out.len();
        self.out.is_one_line = true;
        self.inline(title.start, title.end, Scope::Line);
        self.out.is_one_line = false;

        if self.out.len() > before {
            let text = &self.out.prose.text;
            let line = text.len() - text[before..].trim_start_matches('\n').len()..text.len();
            let title = self.keep_title(title, line.clone());
            let certainty = self.context.appendices.find(&self.found.outline.titles[title.clone()]);
            if let Some(certainty) = certainty.filter(|_| self.out.tidies) {
                let (index, paragraph_bytes_before) =
                    (self.found.outline.headings.len(), self.lines.paragraph_bytes);
                self.appendix.get_or_insert(OpenAppendix { index, certainty, paragraph_bytes_before });
            }
            self.found.outline.headings.push(Heading { level, line, title });
        }
        self.out.protect();
        self.end_block();
    }

    /// Adds a heading's plain text to the outline's titles, and returns its place there.
    fn keep_title(&mut self, source: Range<usize>, line: Range<usize>) -> Range<usize> {
        let start = self.found.outline.titles.len();
        if self.out.is_markdown {
            let options = Options { markdown: false, all_links: false, ..self.context.options };
            let (mut plain, mut discarded) = (Prose::default(), Scratch::default());
            let mut renderer =
                Renderer::new(Context { options, ..self.context }, self.source, &mut plain, &mut discarded);
            renderer.out.is_one_line = true;
            renderer.inline(source.start, source.end, Scope::Line);
            self.found.outline.titles.push_str(&plain.text);
        } else {
            self.found.outline.titles.push_str(&self.out.prose.text[line]);
        }
        start..self.found.outline.titles.len()
    }

    /// A doubtful appendix that turns out to hold prose is an ordinary section.
    fn close_appendix_by_prose(&mut self) {
        let written = self.lines.paragraph_bytes;
        self.appendix.take_if(|appendix| {
            appendix.certainty == Certainty::WithoutProse
                && written - appendix.paragraph_bytes_before >= LEAST_PROSE
        });
    }

    /// Ends the sections that a heading of this level ends; all of them for 0.
    pub(super) fn close_sections(&mut self, level: u8) {
        if !self.out.tidies {
            return;
        }
        self.close_appendix_by_prose();
        let headings = &self.found.outline.headings;
        if let Some(appendix) = self.appendix.take_if(|appendix| headings[appendix.index].level >= level) {
            self.omit_from(appendix.index);
        }
        while let Some(last) = self.found.outline.headings.last()
            && last.level >= level
            && last.line.end == self.out.len()
        {
            self.omit_from(self.found.outline.headings.len() - 1);
        }
    }

    fn omit_from(&mut self, heading: usize) {
        let keeper = self.context.options.all_links.then_some(&mut self.found.omitted);
        self.out.prose.cut(self.found.outline.headings[heading].line.start, keeper);
        self.found.outline.headings.truncate(heading);
        self.out.protect();
    }
}
