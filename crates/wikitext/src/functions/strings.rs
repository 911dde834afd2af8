//! MediaWiki's functions from text to text.

use dumpmill_site::Site;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Date;
use crate::expand::Expander;
use crate::marks;

/// MediaWiki's own limit.
const LONGEST_PADDING: usize = 500;

const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

impl Expander<'_> {
    /// False if `id` is no such function.
    pub(super) fn string_function(
        &self,
        id: &str,
        text: &str,
        [second, third]: [&str; 2],
        out: &mut String,
    ) -> bool {
        let locale = self.site.locale();
        let (initial, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
        match id {
            "lc" => out.push_str(&text.to_lowercase()),
            "uc" => out.push_str(&text.to_uppercase()),
            "lcfirst" => out.extend([&initial.to_lowercase(), rest]),
            "ucfirst" => {
                out.extend(initial.chars().map(|letter| self.site.capital(letter)).chain(rest.chars()))
            }
            "formatnum" => match second {
                "R" => out.push_str(
                    &text.replace(locale.group_separator, "").replace(locale.decimal_separator, "."),
                ),
                "NOSEP" => out.push_str(text),
                // The digits of `&#160;` are no number.
                _ if text.contains("&#") => out.push_str(text),
                _ => locale.write_numbers(text, out),
            },
            "padleft" | "padright" => {
                let length = second.parse().unwrap_or(0).min(LONGEST_PADDING);
                let padding = if third.is_empty() { "0" } else { third }.chars().cycle();
                let padding: String = padding.take(length.saturating_sub(text.chars().count())).collect();
                out.extend(if id == "padleft" { [&padding, text] } else { [text, &padding] });
            }
            "urlencode" if second.eq_ignore_ascii_case("wiki") => Site::write_url_part(text, out),
            "urlencode" => {
                let escaped = utf8_percent_encode(text, ESCAPED_IN_QUERY).to_string();
                out.push_str(&if second.eq_ignore_ascii_case("path") {
                    escaped
                } else {
                    escaped.replace("%20", "+")
                });
            }
            "fullurl" | "canonicalurl" | "localurl" => {
                let mut address = String::new();
                self.site.write_url(&self.normalized(text), &mut address);
                let path =
                    address.match_indices('/').nth(2).filter(|_| id == "localurl").map_or(0, |(at, _)| at);
                out.extend([&address[path..], if second.is_empty() { "" } else { "?" }, second]);
            }
            "anchorencode" => out.push_str(&text.replace(' ', "_")),
            "ns" => {
                let id = text.parse().ok().or_else(|| self.site.namespace_named(text));
                out.extend(id.and_then(|id| self.site.namespace_name(id)));
            }
            "titleparts" => write_title_parts(
                &self.normalized(text),
                second.parse().unwrap_or(0),
                third.parse().unwrap_or(0),
                out,
            ),
            "language" => {
                let local = locale.language_name(text).filter(|_| second == self.site.language());
                out.push_str(local.or_else(|| Site::autonym(text)).unwrap_or(text));
            }
            "time" | "timel" => match Date::parse_relative(second, self.today, locale) {
                Some(date) => date.write(text, locale, out),
                None => out.push(marks::ERROR.into()),
            },
            "formatdate" => {
                let formats = [("dmy", "j F Y"), ("mdy", "F j, Y"), ("ymd", "Y F j"), ("ISO 8601", "Y-m-d")];
                let format = formats.into_iter().find(|format| format.0 == second);
                match format.zip(Date::parse(text, locale).filter(|date| date.day > 0)) {
                    Some(((_, format), date)) => date.write(format, locale, out),
                    None => out.push_str(text),
                }
            }
            _ => return false,
        }
        true
    }
}

fn write_title_parts(title: &str, count: i32, first: i32, out: &mut String) {
    let parts: Vec<&str> = title.splitn(25, '/').collect();
    let from_end = |length: usize, back: i32| length.saturating_sub(back.unsigned_abs() as usize);
    let start =
        if first < 0 { from_end(parts.len(), first) } else { (first.max(1) as usize - 1).min(parts.len()) };
    let parts = &parts[start..];
    let end = if count <= 0 { from_end(parts.len(), count) } else { parts.len().min(count as usize) };
    out.push_str(&parts[..end].join("/"));
}
