//! Removes the punctuation that a dropped thing leaves behind: `Oslo (; ) is` becomes `Oslo is`.
//!
//! It never removes a word and never joins two.

use super::writer::{Gap, Writer};

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';' | ':' | '，' | '、' | '；' | '：' | '،')
}

fn closer_of(opener: char) -> Option<char> {
    Some(match opener {
        '(' => ')',
        '[' => ']',
        '（' => '）',
        '«' => '»',
        '“' => '”',
        '„' => '“',
        '「' => '」',
        '『' => '』',
        '"' => '"',
        _ => return None,
    })
}

impl Writer<'_> {
    /// Mends the join between the text so far and the words after a hole, and returns those to write.
    pub(super) fn tidy<'t>(&mut self, mut words: &'t str) -> &'t str {
        while let Some(next) = words.chars().next() {
            let rest = &words[next.len_utf8()..];
            if next == ' ' {
                self.separate(Gap::Space);
            } else if next.is_ascii_alphanumeric() || !self.absorbs(next, rest) {
                self.close_hole();
                break;
            }
            words = rest;
        }
        words
    }

    /// Ends a hole before a word.
    pub(super) fn close_hole(&mut self) {
        if self.is_after_hole && self.gap == Gap::Space && matches!(self.last(), Some('(' | '[' | '（')) {
            self.gap = Gap::None;
        }
        self.is_after_hole = false;
    }

    /// Whether `next` is to be left out.
    fn absorbs(&mut self, next: char, rest: &str) -> bool {
        let stands_alone = rest.is_empty() || rest.starts_with([' ', ')', '"']);
        let is_stop = (next == '.' && stands_alone) || next == '。';
        let is_dash = matches!(next, '-' | '–' | '—') && stands_alone;
        if self.gap >= Gap::Line {
            return is_separator(next) || is_stop || is_dash;
        }
        let ends_phrase = is_separator(next) || is_stop || matches!(next, ')' | '）');
        if ends_phrase && self.last().is_some_and(is_separator) {
            // "named: {{x}}, and" keeps the later sign.
            self.remove_last();
            self.gap = Gap::None;
        }
        match self.last() {
            Some(last) if closer_of(last) == Some(next) && self.last_opens(last) => {
                self.remove_last();
                if rest.starts_with(|first: char| first.is_alphanumeric()) && last.is_ascii() {
                    self.separate(Gap::Space);
                }
                true
            }
            Some('(' | '（') if is_separator(next) || is_stop || is_dash => true,
            Some('.' | '。') if is_stop => true,
            _ => {
                if ends_phrase && !(self.spaces_punctuation && matches!(next, ':' | ';')) {
                    self.gap = Gap::None;
                }
                false
            }
        }
    }

    /// The last character, if tidying may remove it.
    fn last(&self) -> Option<char> {
        self.prose.text.get(self.protected..)?.chars().next_back()
    }

    /// A straight quotation mark opens only after a space. Markdown's brackets are escaped, and stay.
    fn last_opens(&self, last: char) -> bool {
        match last {
            '"' => self.prose.text.ends_with(" \""),
            '[' => !self.is_markdown,
            _ => true,
        }
    }

    /// Takes back the last character, and makes the white space before it pending again.
    fn remove_last(&mut self) {
        let text = &mut self.prose.text;
        text.pop();
        let line_start = text.len().checked_sub(self.line_prefix.len());
        let before = line_start
            .filter(|_| text.len() == self.protected && text.ends_with(&self.line_prefix))
            .map(|end| &text[..end]);
        if let Some(before) = before.filter(|before| before.is_empty() || before.ends_with('\n')) {
            self.gap = if before.ends_with("\n\n") { Gap::Paragraph } else { Gap::Line };
            text.truncate(before.trim_end_matches('\n').len());
            self.protected = text.len();
        } else if text.len() > self.protected && text.ends_with(' ') {
            text.pop();
            self.gap = Gap::Space;
        }
    }
}
