//! Collects text, turning white space into single spaces and line breaks.

use dumpmill_site::Site;

use super::markdown;
use crate::Options;
use crate::document::Prose;

/// What separates the text so far from the next word, if one comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
    /// In Markdown an empty line; otherwise a line break.
    Paragraph,
}

pub struct Writer<'w> {
    pub prose: &'w mut Prose,
    pub gap: Gap,
    /// The Markdown that begins the next line, such as `- `.
    pub line_prefix: String,
    pub is_markdown: bool,
    /// Whether breaks become spaces, as in a link's label.
    pub is_one_line: bool,
    /// Whether the punctuation around dropped things is tidied.
    pub tidies: bool,
    /// Whether something was dropped after the last word.
    pub is_after_hole: bool,
    /// Tidying removes nothing before this position.
    pub protected: usize,
    /// Where the last space stands in for broken markup, and must stay to keep two words apart.
    pub kept_space: Option<usize>,
    /// French keeps a space before `:` and `;`.
    pub spaces_punctuation: bool,
    /// Where the first word since `watch` begins.
    first_word: usize,
}

impl<'w> Writer<'w> {
    pub fn new(prose: &'w mut Prose, options: Options, site: &Site) -> Self {
        Self {
            gap: Gap::Paragraph,
            line_prefix: String::new(),
            is_markdown: options.markdown,
            is_one_line: false,
            tidies: !options.verbatim,
            is_after_hole: false,
            protected: prose.text.len(),
            spaces_punctuation: site.language() == "fr",
            kept_space: None,
            first_word: usize::MAX,
            prose,
        }
    }

    pub fn len(&self) -> usize {
        self.prose.text.len()
    }

    #[inline]
    pub fn separate(&mut self, gap: Gap) {
        self.gap = self.gap.max(if self.is_one_line { gap.min(Gap::Space) } else { gap });
    }

    /// Writes a space in place of broken markup.
    pub fn keep_apart(&mut self) {
        self.separate(Gap::Space);
        self.kept_space = Some(self.len());
    }

    /// Notes that something was dropped here.
    pub fn hole(&mut self) {
        self.is_after_hole = self.tidies;
    }

    /// Writes text whose only white space is single spaces.
    #[inline]
    pub fn words(&mut self, mut words: &str) {
        if let [b' ', ..] = words.as_bytes() {
            self.gap = self.gap.max(Gap::Space);
            words = &words[1..];
        }
        if self.is_after_hole {
            words = self.tidy(words);
        }
        let (words, gap) = match words.as_bytes() {
            [] => return,
            [.., b' '] => (&words[..words.len() - 1], Gap::Space),
            _ => (words, Gap::None),
        };
        let begins_line = self.gap >= Gap::Line;
        self.close_gap();
        if self.is_markdown {
            markdown::escape(words, begins_line, &mut self.prose.text);
        } else {
            self.prose.text.push_str(words);
        }
        self.gap = gap;
    }

    /// Writes text with any white space in it.
    pub fn text(&mut self, text: &str) {
        for (index, word) in text.split([' ', '\t', '\n', '\r', '\u{a0}']).enumerate() {
            if index > 0 {
                self.separate(Gap::Space);
            }
            self.words(word);
        }
    }

    /// Writes Markdown's own syntax.
    pub fn syntax(&mut self, syntax: &str) {
        self.close_gap();
        self.prose.text.push_str(syntax);
        self.is_after_hole = false;
        self.protect();
    }

    #[inline]
    fn close_gap(&mut self) {
        let text = &mut self.prose.text;
        match self.gap {
            Gap::None => {}
            Gap::Space => text.push(' '),
            gap => {
                if !text.is_empty() {
                    text.push_str(if self.is_markdown && gap == Gap::Paragraph { "\n\n" } else { "\n" });
                }
                text.push_str(&self.line_prefix);
                self.protected = text.len();
            }
        }
        self.gap = Gap::None;
        self.first_word = self.first_word.min(text.len());
    }

    pub fn protect(&mut self) {
        self.protected = self.len();
    }

    /// Begins to watch for the next word. The result goes to `watched`.
    pub fn watch(&mut self) -> usize {
        std::mem::replace(&mut self.first_word, usize::MAX)
    }

    /// Where the first word since `watch` begins, if one was written.
    pub fn watched(&mut self, outer: usize) -> Option<usize> {
        let start = self.first_word;
        self.first_word = start.min(outer);
        (start < self.len()).then_some(start)
    }

    /// Breaks the line at a position where two lines of source were joined.
    pub fn split_at(&mut self, at: usize) {
        match self.prose.text.as_bytes().get(at) {
            None => self.separate(Gap::Paragraph),
            Some(b' ') if !self.is_markdown => self.prose.text.replace_range(at..=at, "\n"),
            Some(_) => {}
        }
    }
}
