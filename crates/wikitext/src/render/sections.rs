//! Headings, and the removal of appendix sections and empty ones.

use std::ops::Range;

use super::Renderer;
use super::appendices::Certainty;
use super::inline::Scope;
use crate::document::Heading;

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

        let text = &self.out.prose.text;
        if text.len() > before {
            let line_start = text.len() - text[before..].trim_start_matches('\n').len();
            let title = line_start + self.out.line_prefix.len()..text.len();
            let certainty = text.get(title.clone()).and_then(|title| self.context.appendices.find(title));
            if let Some(certainty) = certainty.filter(|_| self.out.tidies && !self.is_in_certain_appendix()) {
                self.close_appendix_by_prose();
                let (index, paragraph_bytes_before) = (self.found.headings.len(), self.lines.paragraph_bytes);
                self.appendix.get_or_insert(OpenAppendix { index, certainty, paragraph_bytes_before });
            }
            self.found.headings.push(Heading { level, line_start, title });
        }
        self.out.protect();
        self.end_block();
    }

    fn is_in_certain_appendix(&self) -> bool {
        self.appendix.is_some_and(|appendix| appendix.certainty == Certainty::Always)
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
        let headings = &self.found.headings;
        if let Some(appendix) = self.appendix.take_if(|appendix| headings[appendix.index].level >= level) {
            self.omit_from(appendix.index);
        }
        while let Some(last) = self.found.headings.last()
            && last.level >= level
            && last.title.end == self.out.len()
        {
            self.omit_from(self.found.headings.len() - 1);
        }
    }

    fn omit_from(&mut self, heading: usize) {
        let keeper = self.context.options.all_links.then_some(&mut self.found.omitted);
        self.out.prose.cut(self.found.headings[heading].line_start, keeper);
        self.found.headings.truncate(heading);
        self.out.protect();
    }
}
