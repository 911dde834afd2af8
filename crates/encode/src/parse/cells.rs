//! Turns values into the bytes of a column.

use dumpmill_spill::varint;

use super::numbers::{self, Decimal};
use super::record::{Flaw, Value, quoted};
use super::time::SPELLINGS;
use crate::layout::{Column, Kind, Layout, Meaning};

/// A chunk's keys for one dictionary, in the order of their first use. They may repeat.
#[derive(Default)]
pub struct KeyList {
    pub bytes: Vec<u8>,
    /// Where each key ends, and how many cells hold it.
    pub entries: Vec<(u32, u32)>,
}

/// A chunk's values for one column. A token is a 32-bit place in its dictionary's [`KeyList`].
#[derive(Default)]
pub struct Cells {
    pub bytes: Vec<u8>,
    pub spellings: [u64; SPELLINGS.len()],
}

/// What a column needs to take values.
pub struct Filler<'a> {
    pub layout: &'a Layout,
    pub column: &'a Column,
    pub decimal: Decimal,
    pub cells: &'a mut Cells,
    pub keys: &'a mut [KeyList],
}

impl Filler<'_> {
    /// Adds the part of a field that the column takes, to `rows` rows.
    #[inline(always)]
    pub fn push_field(&mut self, value: Value<'_>, rows: usize) -> Result<(), Flaw> {
        match value {
            Value::Integer(number) => self.push_integer(number, rows),
            Value::Text(text) if !self.column.takes_part() => self.push_text(text, rows),
            Value::Text(text) => self.push_text(self.column.part(text).as_deref().unwrap_or(""), rows),
            Value::Null => self.push_empty(rows),
            Value::Absent | Value::Nested => self.check(value).and_then(|()| self.push_empty(rows)),
        }
    }

    /// Refuses what is no value at all.
    #[cold]
    pub fn check(&self, value: Value<'_>) -> Result<(), Flaw> {
        match value {
            Value::Absent if self.column.default.is_none() && !self.column.drop_missing => Err(Flaw::new(
                "the record has no such field",
                "Check the column's \"from\", or give it a \"default\" or \"dropMissing\".",
            )),
            Value::Nested => Err(Flaw::new(
                "an object or an array stands where one value is expected",
                "Name a value inside it, as in a.b or a[].b.",
            )),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: &str, rows: usize) -> Result<(), Flaw> {
        if text.is_empty() {
            return self.push_empty(rows);
        }
        match (&self.column.value, self.column.kind) {
            (&Meaning::Token(dictionary), _) => self.push_key(dictionary, text, rows),
            (Meaning::Plain, Kind::Int32 | Kind::Int64) => {
                return self.push_integer(numbers::integer(text, self.decimal)?, rows);
            }
            _ => return self.push_other(text, rows),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push_integer(&mut self, number: i64, rows: usize) -> Result<(), Flaw> {
        match (&self.column.value, self.column.kind) {
            (Meaning::Timestamp(clock), _) => self.push_time(clock.read_number(number)?, rows),
            (_, Kind::Int32) => {
                self.repeat(i32::try_from(number).map_err(|_| overflow(number))?.to_le_bytes(), rows)
            }
            (_, Kind::Int64) => self.repeat(number.to_le_bytes(), rows),
            _ => return self.push_float(number as f64, rows),
        }
        Ok(())
    }

    fn push_other(&mut self, text: &str, rows: usize) -> Result<(), Flaw> {
        match (&self.column.value, self.column.kind) {
            (Meaning::Timestamp(clock), _) => {
                self.push_time(clock.read_text(text, self.decimal.mark_in(text))?, rows)
            }
            (_, Kind::String) => {
                (0..rows).for_each(|_| varint::push_bytes(&mut self.cells.bytes, text.as_bytes()))
            }
            (_, Kind::Bool) => self.repeat([numbers::truth(text)?.into()], rows),
            _ => return self.push_float(numbers::float(text, self.decimal)?, rows),
        }
        Ok(())
    }

    fn push_empty(&mut self, rows: usize) -> Result<(), Flaw> {
        if let Some(default) = self.column.default.as_deref().filter(|default| !default.is_empty()) {
            let decimal = std::mem::replace(&mut self.decimal, Decimal::Known('.'));
            let pushed = self.push_text(default, rows);
            self.decimal = decimal;
            return pushed;
        }
        match (&self.column.value, self.column.kind) {
            (&Meaning::Token(dictionary), _) if self.layout.dictionaries[dictionary].reserve_zero => {
                self.push_key(dictionary, "", rows);
            }
            (Meaning::Plain, Kind::String) => return self.push_other("", rows),
            (Meaning::Plain, Kind::Float32 | Kind::Float64) => return self.push_float(f64::NAN, rows),
            _ if rows == 0 => {}
            _ => {
                let remedy = "Give the column a \"default\", or \"dropMissing\" to leave such rows out.";
                return Err(Flaw::new("the value is empty", remedy));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push_key(&mut self, dictionary: usize, key: &str, rows: usize) {
        let list = &mut self.keys[dictionary];
        let place = list.entries.len() as u32;
        list.bytes.extend_from_slice(key.as_bytes());
        list.entries.push((list.bytes.len() as u32, rows as u32));
        self.repeat(place.to_le_bytes(), rows);
    }

    #[inline(always)]
    fn push_time(&mut self, (time, spelling): (i64, usize), rows: usize) {
        self.cells.spellings[spelling] += rows as u64;
        self.repeat(time.to_le_bytes(), rows);
    }

    fn push_float(&mut self, number: f64, rows: usize) -> Result<(), Flaw> {
        if self.column.kind == Kind::Float64 {
            self.repeat(number.to_le_bytes(), rows);
        } else if number.is_finite() && (number as f32).is_infinite() {
            let reason = format!("{} overflows float32", quoted(&format!("{number:e}")));
            return Err(Flaw::new(reason, "Give the column the type float64."));
        } else {
            self.repeat((number as f32).to_le_bytes(), rows);
        }
        Ok(())
    }

    #[inline(always)]
    fn repeat<const N: usize>(&mut self, value: [u8; N], rows: usize) {
        if rows == 1 {
            self.cells.bytes.extend_from_slice(&value);
        } else {
            self.cells.bytes.extend(std::iter::repeat_n(value, rows).flatten());
        }
    }
}

#[cold]
fn overflow(number: i64) -> Flaw {
    Flaw::new(format_args!("{number} overflows int32"), "Give the column the type int64.")
}
