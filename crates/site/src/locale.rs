//! How a language writes numbers and dates.

use hashbrown::HashMap;

use crate::table::Rows;

/// A language's separators, month names and weekday names.
#[derive(Clone, Debug)]
pub struct Locale {
    /// What stands between thousands.
    pub group_separator: &'static str,
    /// What stands before the decimals.
    pub decimal_separator: &'static str,
    /// January to December.
    pub months: Vec<&'static str>,
    /// The months as they follow a day's number.
    pub months_genitive: Vec<&'static str>,
    /// The months, abbreviated.
    pub months_short: Vec<&'static str>,
    /// Sunday to Saturday.
    pub weekdays: Vec<&'static str>,
    /// The digits in each group but the last: 2 in Indian languages.
    group_size: usize,
    shortest_grouped: usize,
    language_names: HashMap<&'static [u8], &'static str>,
}

impl Locale {
    pub(crate) fn new(rows: &Rows) -> Self {
        let separators = rows.values("separators");
        let number = |key, default| rows.value(key).and_then(|value| value.parse().ok()).unwrap_or(default);
        Self {
            group_separator: separators.first().unwrap_or(&","),
            decimal_separator: separators.get(1).unwrap_or(&"."),
            months: rows.values("months"),
            months_genitive: rows.values("months-genitive"),
            months_short: rows.values("months-short"),
            weekdays: rows.values("weekdays"),
            group_size: number("grouping", 3),
            shortest_grouped: 3 + number("minimum-grouping", 1),
            language_names: rows
                .own_values("language-names")
                .filter_map(|pair| pair.split_once('='))
                .map(|(code, name)| (code.as_bytes(), name))
                .collect(),
        }
    }

    /// What the wiki's language calls the language with a code such as `de` or `de-AT`.
    pub fn language_name(&self, code: &str) -> Option<&'static str> {
        crate::words::with_lowercase(code.split('-').next()?, |code| self.language_names.get(code).copied())
    }

    /// Writes `text` with each number in it, such as `1234.5`, in the language's notation.
    pub fn write_numbers(&self, text: &str, out: &mut String) {
        let digits_in = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let mut rest = text;
        while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
            match rest[..start].strip_suffix('-') {
                Some("") if rest.len() == text.len() => out.push('−'),
                _ => out.push_str(&rest[..start]),
            }
            let (whole, after) = rest[start..].split_at(digits_in(&rest[start..]));
            self.write_grouped(whole, out);
            rest = after;
            if let Some(decimals) = after.strip_prefix('.').filter(|decimals| digits_in(decimals) > 0) {
                let (decimals, after) = decimals.split_at(digits_in(decimals));
                out.push_str(self.decimal_separator);
                out.push_str(decimals);
                rest = after;
            }
        }
        out.push_str(rest);
    }

    fn write_grouped(&self, digits: &str, out: &mut String) {
        for (index, digit) in digits.char_indices() {
            let left = digits.len() - index;
            let begins_group = left >= 3 && (left - 3).is_multiple_of(self.group_size);
            if index > 0 && begins_group && digits.len() >= self.shortest_grouped {
                out.push_str(self.group_separator);
            }
            out.push(digit);
        }
    }
}
