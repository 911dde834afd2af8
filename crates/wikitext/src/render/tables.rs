//! Finds where wiki tables begin and end, also when templates open or close them.

use super::Renderer;
use super::blocks::heading_in;
use crate::marks;
use crate::search::{line_end, run_len};

/// How sure we are that a `|}` will end the table.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Expected,
    /// Some table of this page has no `|}`.
    Doubtful,
    /// There was no `{|` either, only rows after a template.
    Unknown,
}

/// The line from its first byte that is not white space or a template.
pub fn content_start(text: &str, line_start: usize) -> usize {
    line_start + run_len(text.as_bytes(), line_start, |byte| matches!(byte, b' ' | b'\t' | marks::TEMPLATE))
}

/// Where the `{|` stands if the line's content opens a table, which may be indented.
pub fn opener(text: &str, content: usize) -> Option<usize> {
    let at = content + run_len(text.as_bytes(), content, |byte| byte == b':');
    let at = at + run_len(text.as_bytes(), at, |byte| byte == b' ');
    matches!(text.as_bytes()[at..], [b'{', b'|', ..]).then_some(at)
}

/// The next line with something other than templates on it, from its first visible byte.
fn next_content(text: &str, at: usize) -> &str {
    &text[at + run_len(text.as_bytes(), at, |byte| byte.is_ascii_whitespace() || byte == marks::TEMPLATE)..]
}

fn is_row(content: &str) -> bool {
    content.starts_with(['|', '!']) || ["<t", "</t"].iter().any(|tag| content.starts_with(tag))
}

/// Whether the line holds only templates and is the last such before something that is no table row.
pub fn is_closing_template(text: &str, line_start: usize) -> bool {
    let end = content_start(text, line_start);
    let is_template = matches!(text.as_bytes().get(end), None | Some(b'\n'))
        && text.as_bytes()[line_start..end].contains(&marks::TEMPLATE);
    is_template && {
        let next = text[end..].trim_ascii_start();
        !next.starts_with(char::from(marks::TEMPLATE)) && !is_row(next)
    }
}

impl Renderer<'_> {
    /// Skips or renders the table that begins at a line's content, and returns its end.
    pub(super) fn table(&mut self, content: usize) -> Option<usize> {
        let source = self.source;
        let usual = if self.has_unclosed_table { Ending::Doubtful } else { Ending::Expected };
        let (rows_start, ending) = match self.bytes()[content] {
            b'{' | b':' => (line_end(source, opener(source, content)?), usual),
            b'|' | b'!' if self.lines.is_in_table => (content, usual),
            b'|' | b'!' if self.is_orphaned_row(content) => (content, Ending::Unknown),
            _ => return None,
        };
        let end;
        (end, self.lines.is_in_table) = table_end(source, rows_start, ending).unwrap_or_else(|| {
            self.has_unclosed_table = true;
            table_end(source, rows_start, Ending::Doubtful).unwrap_or((source.len(), false))
        });
        self.end_block();
        if self.out.is_markdown {
            self.wiki_table_in_markdown(rows_start..end);
        } else {
            self.found.skipped.push(rows_start..end);
        }
        Some(end)
    }

    fn is_orphaned_row(&self, content: usize) -> bool {
        let (row, has_seen_template) = (&self.source[content..], self.lines.first_template < content);
        if row.starts_with("|-") || row.starts_with("|}") {
            return has_seen_template;
        }
        let line = &row[..line_end(row, 0)];
        let is_among_rows =
            || is_row(next_content(row, line.len())) || line.contains("||") || line.contains("!!");
        let follows_template =
            self.lines.follows_template || self.source[..content].ends_with(char::from(marks::TEMPLATE));
        (follows_template && row.starts_with('|')) || (has_seen_template && is_among_rows())
    }
}

/// Where a table ends, and whether text outside any cell only interrupts it there: browsers show such text.
/// `None` if a table that is expected to end never does.
fn table_end(text: &str, mut at: usize, ending: Ending) -> Option<(usize, bool)> {
    let (mut depth, mut is_between_cells) = (1, true);
    while at < text.len() {
        let content = content_start(text, at);
        let end = line_end(text, content);
        let line = &text[content..end];
        let has_template = || text.as_bytes()[at..content].contains(&marks::TEMPLATE);
        if let [b'|', b'}', ..] = line.as_bytes() {
            depth -= 1;
            if depth == 0 {
                return Some((content + 2, false));
            }
        } else if opener(text, content).is_some() {
            depth += 1;
        } else if depth == 1 && line.is_empty() && is_closing_template(text, at) {
            let is_before_heading = next_content(text, end).starts_with("==");
            if ending != Ending::Expected || is_before_heading {
                return Some((end, false));
            }
        } else if depth == 1 && is_between_cells && is_stray_text(line) && !has_template() {
            return Some((at - 1, true));
        }
        if !line.is_empty() || has_template() {
            is_between_cells = matches!(line.as_bytes(), [b'|', b'-', ..]);
        }
        if depth == 1 && ending == Ending::Unknown && !line.is_empty() {
            let next = next_content(text, end);
            let is_heading = next.starts_with('=') && heading_in(&next[..line_end(next, 0)]).is_some();
            if is_heading || (text[end..].starts_with("\n\n") && !is_row(next)) {
                return Some((end, false));
            }
        }
        at = end + 1;
    }
    (ending != Ending::Expected).then_some((text.len(), false))
}

/// Words, as opposed to a row that lost its first sign.
fn is_stray_text(line: &str) -> bool {
    line.starts_with(|first: char| first.is_alphanumeric() || matches!(first, '=' | '\''))
        && !line.contains("||")
        && !line.contains("=\"")
}
