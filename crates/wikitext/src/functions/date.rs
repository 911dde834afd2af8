//! Reads dates as people write them, and writes them by the format letters of `#time`.

use std::fmt::Write;

use dumpmill_site::Locale;

use crate::expand::Arguments;

const ENGLISH_MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A day of the Gregorian calendar. A month or day that was not given is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
    time: [u32; 3],
}

/// The number of a month given by number, or by its name in English or the wiki's language.
pub fn month_number(text: &str, locale: &Locale) -> Option<u32> {
    if let Ok(number) = text.parse() {
        return (1..=12).contains(&number).then_some(number);
    }
    let name = text.trim_end_matches('.').to_lowercase();
    let is_local = |index: usize| {
        [&locale.months, &locale.months_genitive]
            .iter()
            .any(|names| names.get(index).is_some_and(|local| local.to_lowercase() == name))
    };
    let is_english = |index: usize| name.len() >= 3 && ENGLISH_MONTHS[index].starts_with(&name);
    (0..12).find(|&index| is_local(index) || is_english(index)).map(|index| index as u32 + 1)
}

/// Writes the date of a template that takes `day|month|year`, or all of it in one argument.
/// The affixes follow the day, the month, and the number of a month's first day.
pub fn write_day_month_year(arguments: &Arguments, affixes: [&str; 3], locale: &Locale, out: &mut String) {
    let [first, second, third] =
        ["1", "2", "3"].map(|name| arguments.get(name, true).unwrap_or_default().trim_ascii());
    let day_in =
        |text: &str| text.trim_end_matches("er").parse::<u32>().ok().filter(|day| (1..=31).contains(day));
    let (day, month, year) = match Date::parse(first, locale).filter(|date| date.month > 0) {
        Some(date) => (Some(date.day).filter(|day| *day > 0), date.month.to_string(), date.year.to_string()),
        None if first.is_empty() || day_in(first).is_some() => {
            (day_in(first), second.to_owned(), third.to_owned())
        }
        None if month_number(first, locale).is_some() => (None, first.to_owned(), second.to_owned()),
        // Any further argument only says where the date links to.
        None => return out.push_str(first),
    };
    let [after_day, after_month, after_first] = affixes;
    if let Some(day) = day {
        let _ = write!(out, "{day}{}", if day == 1 { after_first } else { "" });
        out.extend([after_day, " "].into_iter().filter(|_| !month.is_empty()));
    }
    let names = if day.is_some() { &locale.months_genitive } else { &locale.months };
    let name = month_number(&month, locale).and_then(|number| names.get(number as usize - 1));
    out.push_str(name.copied().unwrap_or(&month));
    out.extend([after_month, " "].into_iter().filter(|_| !month.is_empty() && !year.is_empty()));
    out.push_str(&year);
}

impl Date {
    /// Reads `1911-03-04`, with a time or not, `4 March 1911`, `March 4, 1911`, `4/3/1911` and their starts.
    pub fn parse(text: &str, locale: &Locale) -> Option<Self> {
        let (text, time) = match text.split_once(':') {
            Some((before, _)) => {
                text.split_at(before.trim_end_matches(|digit: char| digit.is_ascii_digit()).len())
            }
            None => (text, ""),
        };
        let mut clock =
            time.trim_end_matches('Z').split(':').map(|part| part.parse::<u8>().map_or(0, u32::from));
        let time = [(); 3].map(|()| clock.next().unwrap_or_default());
        let mut words =
            text.trim_end_matches('T').split([' ', ',', '-', '/', '.']).filter(|word| !word.is_empty());
        let is_year = |word: &str| word.len() >= 3 && word.starts_with(|first: char| first.is_ascii_digit());
        let is_name = |word: &str| word.starts_with(char::is_alphabetic);
        let (year, month, day) = match [(); 4].map(|()| words.next()) {
            [Some(year), month, day, None] if is_year(year) => (year, month, day),
            [Some(month), Some(year), None, _] if is_year(year) => (year, Some(month), None),
            [Some(month), day, Some(year), None] if is_name(month) => (year, Some(month), day),
            [day, month, Some(year), None] => (year, month, day),
            _ => return None,
        };
        Some(Self {
            year: year.parse().ok().filter(|year| *year <= 9999)?,
            month: month.map_or(Some(0), |month| month_number(month, locale))?,
            day: day.map_or(Some(0), |day| day.parse().ok().filter(|day| *day <= 31))?,
            time,
        })
    }

    /// The whole years from this day to a later one.
    pub fn years_until(self, later: Self) -> Option<u32> {
        later.year.checked_sub(self.year + u32::from((later.month, later.day) < (self.month, self.day)))
    }

    /// Reads a date, or the present if there is none, and shifts such as `+1 day` after it.
    pub fn parse_relative(text: &str, today: Option<Self>, locale: &Locale) -> Option<Self> {
        let mut words: Vec<&str> = text.split_ascii_whitespace().collect();
        let (mut days, mut months) = (0_i64, 0_i64);
        while let [.., amount, unit] = words[..]
            && let Ok(amount) = amount.parse::<i16>().map(i64::from)
        {
            match unit.trim_end_matches('s') {
                "day" => days += amount,
                "week" => days += amount * 7,
                "month" => months += amount,
                "year" => months += amount * 12,
                _ => break,
            }
            words.truncate(words.len() - 2);
        }
        let date = if matches!(words[..], [] | ["now" | "today"]) {
            today?
        } else {
            Self::parse(&words.join(" "), locale)?
        };
        let months = u32::try_from(i64::from(date.year * 12 + date.month.max(1) - 1) + months)
            .ok()
            .filter(|months| *months < 120_000)?;
        let target = Self { year: months / 12, month: months % 12 + 1, ..date }.day_number() + days;
        // The last first of a month that is not after the target.
        let first_of = |months: u32| Self { year: months / 12, month: months % 12 + 1, day: 1, ..date };
        let guess = u32::try_from((target - first_of(0).day_number()) * 4800 / 146_097)
            .ok()
            .filter(|guess| *guess < 120_000)?;
        let first =
            (guess.saturating_sub(2)..guess + 3).map(first_of).rfind(|first| first.day_number() <= target)?;
        Some(Self { day: (target - first.day_number()) as u32 + 1, ..first })
    }

    /// The days since 1 January 1970.
    fn day_number(self) -> i64 {
        // Years begin in March here, so that leap days come last.
        let months = i64::from((self.year + 400) * 12 + self.month.max(1)) - 3;
        let (year, month) = (months / 12, months % 12);
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(self.day.max(1))
            - 865_566
    }

    /// 0 for Sunday.
    fn weekday(self) -> usize {
        (self.day_number() + 4).rem_euclid(7) as usize
    }

    /// The days from the first of one month of this year to that of another.
    fn days_between(self, from: u32, to: u32) -> u32 {
        let first = |month| Self { month, day: 1, ..self }.day_number();
        (first(to) - first(from)) as u32
    }

    /// The week's number by ISO 8601: that of its Thursday.
    fn week(self) -> u32 {
        let thursday = self.day_number() + 3 - (self.weekday() as i64 + 6) % 7;
        let starts = [self.year + 1, self.year, self.year.saturating_sub(1)]
            .map(|year| Self { year, ..Self::default() }.day_number());
        starts
            .into_iter()
            .find(|start| *start <= thursday)
            .map_or(1, |start| (thursday - start) as u32 / 7 + 1)
    }

    pub fn write(self, format: &str, locale: &Locale, out: &mut String) {
        let (month, day) = (self.month.max(1), self.day.max(1));
        let name = |names: &[&'static str], index: usize| names.get(index).copied().unwrap_or_default();
        let mut letters = format.chars();
        while let Some(letter) = letters.next() {
            let mut number = |value: u32, width: usize| {
                let _ = write!(out, "{value:0width$}");
            };
            match letter {
                'Y' | 'o' => number(self.year, 4),
                'y' => number(self.year % 100, 2),
                'n' => number(month, 1),
                'm' => number(month, 2),
                'j' => number(day, 1),
                'd' => number(day, 2),
                'w' => number(self.weekday() as u32, 1),
                'N' => number((self.weekday() as u32 + 6) % 7 + 1, 1),
                'z' => number(self.days_between(1, month) + day - 1, 1),
                't' => number(self.days_between(month, month + 1), 1),
                'L' => number(self.days_between(2, 3) - 28, 1),
                'W' => number(self.week(), 2),
                'g' | 'h' => number((self.time[0] + 11) % 12 + 1, if letter == 'h' { 2 } else { 1 }),
                'a' => out.push_str(if self.time[0] < 12 { "am" } else { "pm" }),
                'A' => out.push_str(if self.time[0] < 12 { "AM" } else { "PM" }),
                'U' => {
                    let seconds = self.time.iter().fold(0, |sum, part| sum * 60 + i64::from(*part));
                    let _ = write!(out, "{}", self.day_number() * 86_400 + seconds);
                }
                'G' => number(self.time[0], 1),
                'H' => number(self.time[0], 2),
                'i' => number(self.time[1], 2),
                's' => number(self.time[2], 2),
                'F' => out.push_str(name(&locale.months, month as usize - 1)),
                'M' => out.push_str(name(&locale.months_short, month as usize - 1)),
                'l' => out.push_str(name(&locale.weekdays, self.weekday())),
                'D' => out.extend(name(&locale.weekdays, self.weekday()).chars().take(3)),
                'x' if letters.next() == Some('g') => {
                    out.push_str(name(&locale.months_genitive, month as usize - 1))
                }
                'x' => {}
                '\\' => out.extend(letters.next()),
                '"' => out.extend(letters.by_ref().take_while(|&quoted| quoted != '"')),
                _ => out.push(letter),
            }
        }
    }
}
