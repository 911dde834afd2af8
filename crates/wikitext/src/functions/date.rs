//! Reads dates as people write them, and writes them by the format letters of `#time`.

use std::fmt::Write;

use dumpmill_site::Locale;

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

impl Date {
    /// Reads `1911-03-04`, with a time or not, `4 March 1911`, `March 4, 1911`, `4/3/1911` and their starts.
    pub fn parse(text: &str, locale: &Locale) -> Option<Self> {
        let (text, time) = match text.split_once(':') {
            Some((before, _)) => {
                text.split_at(before.trim_end_matches(|digit: char| digit.is_ascii_digit()).len())
            }
            None => (text, ""),
        };
        let mut clock = time.trim_end_matches('Z').split(':').map(|part| part.parse().unwrap_or_default());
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

    /// 0 for Sunday.
    fn weekday(self) -> usize {
        let (year, month) = if self.month < 3 {
            (self.year + 399, self.month.max(1) + 9)
        } else {
            (self.year + 400, self.month - 3)
        };
        let days = year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + self.day.max(1) + 2;
        days as usize % 7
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
