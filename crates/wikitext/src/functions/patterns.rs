//! The functions that template tables use beside MediaWiki's.

use std::fmt::Write;
use std::mem;

use super::date::{self, Date, month_number};
use super::{Call, convert, coordinates, numbers, pronunciation, trim_dropped};
use crate::expand::Expander;
use crate::marks;

impl Expander<'_> {
    /// False if there is no such function.
    pub(super) fn pattern_function(&mut self, name: &str, call: Call<'_>, out: &mut String) -> bool {
        let (locale, text) = (self.site.locale(), call.first);
        self.spend(call.frame.text.len());
        match name {
            "first" => self.first_complete(call, out),
            "any" => self.first_filled(call, out),
            "join" => self.join(call, out),
            "last" => out.extend(call.frame.positional(1).filter(|value| !value.is_empty()).last()),
            "convert" => convert::write(text, call.frame, locale, self.templates.is_english, out),
            "coordinates" => coordinates::write(call.frame, out),
            "phonemes" => pronunciation::write_phonemes(call.frame, out),
            "syllables" => pronunciation::write_syllables(call.frame, out),
            "dmy" => self.with_values(call, |_, [after_month, after_first]| {
                date::write_day_month_year(call.frame, [text, after_month, after_first], locale, out);
            }),
            "languagename" => match locale.language_name(text) {
                Some(name) => out.push_str(name),
                None => self.met_empty_parameter = true,
            },
            "month" => {
                let number = text.parse().ok().and_then(|_: u8| month_number(text, locale));
                out.push_str(
                    number
                        .and_then(|number| locale.months_genitive.get(number as usize - 1))
                        .unwrap_or(&text),
                );
            }
            "date" => {
                self.with_values(call, |_, [day_format, month_format]| match Date::parse(text, locale) {
                    Some(date) if date.year >= 1000 && date.month > 0 => {
                        date.write(if date.day > 0 { day_format } else { month_format }, locale, out);
                    }
                    _ => out.push_str(text),
                })
            }
            "age" => self.with_values(call, |expander, [until, _]| {
                let until = Date::parse(until, locale).or(expander.today);
                match Date::parse(text, locale).zip(until).and_then(|(born, until)| born.years_until(until)) {
                    Some(age) => drop(write!(out, "{age}")),
                    None => expander.met_empty_parameter = true,
                }
            }),
            "number" => {
                let digits =
                    text.replace([' ', '\u{a0}', '\u{202f}'], "").replace(locale.decimal_separator, ".");
                match digits.trim_start_matches(['+', '−']).parse::<f64>() {
                    Ok(_) => locale.write_numbers(&digits, out),
                    Err(_) => out.push_str(text),
                }
            }
            "roman" | "ordinal" | "words" => match (name, text.parse()) {
                ("roman", Ok(number @ 1..5000)) => numbers::write_roman(number, out),
                ("ordinal", Ok(number)) => out.extend([text, numbers::ordinal_ending(number)]),
                ("words", Ok(number)) => numbers::write_english(number, out),
                _ => out.push_str(text),
            },
            _ => return false,
        }
        true
    }

    /// `{?a|b?}`: the first alternative in which no argument is empty.
    fn first_complete(&mut self, call: Call<'_>, out: &mut String) {
        let (start, met_empty_parameter) = (out.len(), self.met_empty_parameter);
        for alternative in call.parts {
            self.met_empty_parameter = false;
            self.expand(alternative, call.frame, out);
            if !self.met_empty_parameter {
                break;
            }
            out.truncate(start);
        }
        self.met_empty_parameter = met_empty_parameter;
    }

    /// `${a|b}`: the first value that is not empty, trimmed.
    fn first_filled(&mut self, call: Call<'_>, out: &mut String) {
        let met_empty_parameter = mem::take(&mut self.met_empty_parameter);
        let start = out.len();
        for part in call.parts {
            self.write_trimmed(part, call.frame, out);
            if !marks::is_blank(&out[start..]) {
                break;
            }
            out.truncate(start);
        }
        self.met_empty_parameter = met_empty_parameter || out.len() == start;
    }

    /// `{{#join: separator | first position | last separator }}`, over the call's unnamed arguments.
    fn join(&mut self, call: Call<'_>, out: &mut String) {
        self.with_values(call, |expander, [first, last_separator]| {
            let values = call.frame.positional(first.parse().unwrap_or(1));
            let mut values = values.filter(|value| !trim_dropped(value).is_empty()).peekable();
            expander.met_empty_parameter |= values.peek().is_none();
            out.extend(values.next());
            while let Some(value) = values.next() {
                let is_last = values.peek().is_none() && !last_separator.is_empty();
                let separator = if is_last { last_separator } else { call.first };
                if !expander.spend(separator.len()) {
                    return;
                }
                out.extend([separator, value]);
            }
        });
    }
}
