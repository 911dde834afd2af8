//! Timestamps: numbers in mixed units, and dates.

use jiff::civil::Time;
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::record::{Flaw, quoted};
use crate::layout::{Clock, Unit};

/// How a timestamp may be spelled: the units, by their numbers, and then as a date.
pub const SPELLINGS: [&str; 5] = ["s", "ms", "us", "ns", "date"];
const DATE: usize = 4;
const ALL_UNITS: [Unit; 4] = [Unit::S, Unit::Ms, Unit::Us, Unit::Ns];
/// The year 2286. A number that would be later than this is in a finer unit.
const LATEST_SECONDS: u64 = 10_000_000_000;
/// 1980. Where units are guessed, an earlier time is more likely 20160423 or a spreadsheet's count of days.
const EARLIEST_GUESSED_SECONDS: u64 = 315_532_800;

const fn per_second(unit: Unit) -> u64 {
    [1, 1_000, 1_000_000, 1_000_000_000][unit as usize]
}

/// The time in the column's unit, and its place in [`SPELLINGS`].
type Reading = Result<(i64, usize), Flaw>;

impl Clock {
    #[inline(always)]
    pub fn read_number(&self, number: i64) -> Reading {
        let unit = self.unit_of(number)?;
        if unit as usize == self.to as usize {
            return Ok((number, unit as usize));
        }
        self.convert(i128::from(number) * i128::from(per_second(Unit::Ns) / per_second(unit)), unit as usize)
    }

    pub fn read_text(&self, text: &str, decimal: char) -> Reading {
        let text = text.trim();
        if self.date_format.is_none() {
            if let Ok(number) = text.parse() {
                return self.read_number(number);
            }
            if let Some((whole, fraction)) = text.split_once(decimal)
                && let Ok(number) = whole.parse::<i64>()
                && fraction.bytes().all(|byte| byte.is_ascii_digit())
            {
                let unit = self.unit_of(number)?;
                let digits = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
                let billionths = digits.fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
                let size = i128::from(number.unsigned_abs()) * 1_000_000_000 + billionths;
                let signed = if whole.starts_with('-') { -size } else { size };
                return self.convert(signed.div_euclid(per_second(unit).into()), unit as usize);
            }
        }
        match self.nanoseconds_of_date(text) {
            Ok(nanoseconds) => self.convert(nanoseconds, DATE),
            Err(cause) => Err(self.not_a_time(text, &cause)),
        }
    }

    #[inline(always)]
    fn unit_of(&self, number: i64) -> Result<Unit, Flaw> {
        let is_guess = self.units.is_empty();
        let units = if is_guess { &ALL_UNITS[..] } else { &self.units };
        let size = number.unsigned_abs();
        let fitting = units.iter().find(|&&unit| size <= LATEST_SECONDS * per_second(unit));
        let unit = *fitting.unwrap_or(&units[units.len() - 1]);
        if is_guess && number != 0 && (number < 0 || size < EARLIEST_GUESSED_SECONDS * per_second(unit)) {
            return Err(Flaw::new(
                format_args!(
                    "the unit of {number} cannot be told, since it is no time from 1980 to 2286 in any"
                ),
                "State the column's \"unit\" or, for a date such as 20160423, its \"dateFormat\".",
            ));
        }
        Ok(unit)
    }

    fn convert(&self, nanoseconds: i128, spelling: usize) -> Reading {
        let time = nanoseconds.div_euclid((per_second(Unit::Ns) / per_second(self.to)).into());
        let overflow = |_| Flaw::new("the time overflows int64", "Give the column a coarser \"to\".");
        Ok((time.try_into().map_err(overflow)?, spelling))
    }

    fn nanoseconds_of_date(&self, text: &str) -> Result<i128, jiff::Error> {
        let usual = Offset::from_seconds(self.utc_offset_seconds)?;
        let (time, offset) = if let Some(format) = &self.date_format {
            let parts = strtime::parse(format, text)?;
            if let Some(timestamp) = parts.timestamp() {
                return Ok(timestamp.as_nanosecond());
            }
            (parts.to_datetime()?, parts.offset())
        } else {
            let in_utc = text.strip_suffix(" UTC");
            let pieces = Pieces::parse(in_utc.unwrap_or(text))?;
            let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
            (time, pieces.to_numeric_offset().or(in_utc.map(|_| Offset::UTC)))
        };
        Ok(offset.unwrap_or(usual).to_timestamp(time)?.as_nanosecond())
    }

    #[cold]
    fn not_a_time(&self, text: &str, cause: &jiff::Error) -> Flaw {
        let text = quoted(text);
        match &self.date_format {
            Some(format) => {
                Flaw::new(format_args!("{text} is not a date of the form {format} ({cause})"), "")
            }
            None if text.contains("E+") => Flaw::new(
                format_args!("{text} is a time that a spreadsheet has rounded"),
                "Export the file again, with the column as text.",
            ),
            None => Flaw::new(
                format_args!("{text} is neither a Unix time nor an ISO 8601 date"),
                "For another spelling give the column a \"dateFormat\", such as \"%d/%m/%Y %H:%M\".",
            ),
        }
    }
}
