//! The lists that users supply.

/// The lines that say something, with their numbers. `#` begins a comment line.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let line_break = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.split(line_break).map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn cells(line: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    line.split(is_separator).map(|cell| cell.trim().trim_matches('"')).filter(|cell| !cell.is_empty())
}

fn is_any_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// Words parted by line breaks, spaces or commas. `|` begins a comment too, as in Snowball's lists.
pub fn parse_stop_words(text: &str) -> Vec<&str> {
    let lines = entries(text).filter_map(|(_, line)| line.split('|').next());
    lines.flat_map(|line| cells(line, is_any_separator)).collect()
}

/// Forms and their lemmas, in the order of the file.
#[derive(Default)]
pub struct LemmaTable<'a>(pub(crate) Vec<[&'a str; 2]>);

impl<'a> LemmaTable<'a> {
    /// Reads lines of a form and its lemma, unless a header `lemma`, `form` gives the other order. The error
    /// is the number of a line that is not a pair.
    pub fn parse(text: &'a str) -> Result<Self, usize> {
        let mut pairs = Vec::new();
        for (number, line) in entries(text) {
            let separator = ['\t', ';', ','].into_iter().find(|&separator| line.contains(separator));
            let mut cells = cells(line, |character| character == separator.unwrap_or(' '));
            match [cells.next(), cells.next(), cells.next()] {
                [None, ..] => {}
                // Further columns, such as a part of speech, are of no use without a tagger.
                [Some(form), Some(lemma), more] if more.is_none() || separator.is_some() => {
                    pairs.push([form, lemma]);
                }
                _ => return Err(number),
            }
        }
        let has_header = |pairs: &[[&str; 2]], column: usize| {
            pairs.first().is_some_and(|names| {
                names[column].eq_ignore_ascii_case("lemma")
                    && ["form", "word", "token"].contains(&&*names[1 - column].to_lowercase())
            })
        };
        if has_header(&pairs, 0) {
            pairs.iter_mut().for_each(|pair| pair.reverse());
        }
        if has_header(&pairs, 1) {
            pairs.remove(0);
        }
        Ok(Self(pairs))
    }
}
