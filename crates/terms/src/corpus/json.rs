//! Takes three fields from a JSON object, and builds nothing for the others.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use dumpmill_task::{Code, Error, Result};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Corpus, FieldName, bad_record, decode};
use crate::scan::Source;

/// The text, the title and the id. Reuse one, to save allocations.
#[derive(Default)]
pub(super) struct Record {
    values: [Vec<u8>; 3],
    found: [bool; 3],
}

impl Corpus<'_> {
    pub(super) fn parse_json<'r>(&self, line: &[u8], record: &'r mut Record) -> Result<Source<'r>> {
        // Files that were joined end to end keep their byte-order marks.
        let line = decode(line)?.trim_start_matches('\u{FEFF}').trim_ascii();
        record.values.iter_mut().for_each(Vec::clear);
        record.found = [false; 3];
        let mut parser = serde_json::Deserializer::from_str(line);
        let parsed = parser.deserialize_map(Object { fields: &self.params.fields, record });
        parsed.and_then(|()| parser.end()).map_err(|error| not_a_record(line, &error))?;
        if let Some(field) = self.first_missing(record.found) {
            let all: BTreeMap<String, IgnoredAny> = serde_json::from_str(line).unwrap_or_default();
            return Err(self.missing_field(field, "field", &Vec::from_iter(all.into_keys().take(50))));
        }
        // Only half a surrogate pair, which JSON allows, can have made a string invalid.
        let [text, title, id] = record.values.each_ref().map(|bytes| {
            simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
        });
        Ok(Source { id, title, text })
    }
}

fn not_a_record(line: &str, error: &serde_json::Error) -> Error {
    if line.starts_with('[') || line == "{" {
        return Error::new(
            Code::WrongFormat,
            "this is JSON, but not JSON Lines, which has one object to a line",
        )
        .remedy("Convert it: jq -c '.[]' for an array, or jq -c . for indented objects.");
    }
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line").map_or(&*cause, |(cause, _)| cause);
    bad_record(format_args!("the JSON cannot be read at column {} ({cause:.200})", error.column()))
}

struct Object<'a> {
    fields: &'a [FieldName; 3],
    record: &'a mut Record,
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Record { values, found } = self.record;
        while let Some(matches) = map.next_key_seed(Key(self.fields))? {
            let Some(first) = matches.iter().position(|&is_match| is_match) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            values[first].clear();
            if first == 0 {
                map.next_value_seed(Text(&mut values[0]))?;
            } else {
                read_label(map.next_value()?, &mut values[first]).map_err(de::Error::custom)?;
            }
            for field in (first..matches.len()).filter(|&field| matches[field]) {
                found[field] = true;
                if field != first {
                    values[field] = values[first].clone();
                }
            }
        }
        Ok(())
    }
}

/// A title or an id that is not a string stands as it is written.
fn read_label(value: &RawValue, into: &mut Vec<u8>) -> serde_json::Result<()> {
    if value.get().starts_with('"') || value.get() == "null" {
        return Text(into).deserialize(value);
    }
    into.extend(value.get().bytes());
    Ok(())
}

/// Says which of the fields a key names.
struct Key<'a>(&'a [FieldName; 3]);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = [bool; 3];

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = [bool; 3];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_bytes<E>(self, key: &[u8]) -> Result<Self::Value, E> {
        Ok(self.0.each_ref().map(|field| field.name.as_bytes() == key))
    }
}

/// Appends a string. Null is an empty one.
struct Text<'a>(&'a mut Vec<u8>);

impl<'de> DeserializeSeed<'de> for Text<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for Text<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the text as a string")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_bytes(self)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}
