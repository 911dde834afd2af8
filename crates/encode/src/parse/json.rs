//! Picks the fields that columns use out of a line of JSON.

use jiter::{Jiter, JiterError, NumberInt, Peek};

use super::record::{Cell, Flaw, Record};
use crate::layout::Source;

/// The fields' paths as a tree. All that it does not name is skipped.
#[derive(Default)]
pub struct Paths {
    keys: Vec<(String, Paths)>,
    /// The array's number in the source, and what is wanted of each element.
    elements: Option<(usize, Box<Paths>)>,
    /// The field's number in the source, and whether it is only read as a number.
    field: Option<(usize, bool)>,
}

enum Failure {
    Syntax(JiterError),
    NotAnArray(usize),
}

impl From<JiterError> for Failure {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

impl Paths {
    pub fn new(source: &Source) -> Self {
        let mut root = Self::default();
        for (number, field) in source.fields.iter().enumerate() {
            let leaf = field.path.iter().fold(&mut root, |node, step| match step {
                None => {
                    &mut node.elements.get_or_insert_with(|| (field.array.unwrap_or(0), Box::default())).1
                }
                Some(key) => {
                    let place = node.keys.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
                        node.keys.push((key.clone(), Self::default()));
                        node.keys.len() - 1
                    });
                    &mut node.keys[place].1
                }
            });
            leaf.field = Some((number, field.is_numeric));
        }
        root
    }

    pub fn read<'a>(&self, line: &'a str, record: &mut Record<'a>) -> Result<(), Flaw> {
        const ONE_A_LINE: &str =
            "JSON Lines has one whole object on each line: jq -c makes it from other JSON.";
        record.begin(line);
        let mut json = Jiter::new(line.as_bytes()).with_allow_inf_nan();
        let mut read = || {
            let first = json.peek()?;
            self.visit(&mut json, first, record, 0)?;
            Ok(json.finish().map(|()| first)?)
        };
        match read() {
            Ok(first) if first == Peek::Object || self.keys.is_empty() => Ok(()),
            Ok(_) => Err(Flaw::new("the line is not a JSON object", ONE_A_LINE)),
            Err(Failure::Syntax(JiterError { error_type, index })) => Err(Flaw::new(
                format_args!("this is not valid JSON ({error_type}, at column {})", index + 1),
                ONE_A_LINE,
            )),
            Err(Failure::NotAnArray(index)) => Err(Flaw::new(
                format_args!("the value at column {} is not the array that the config expects", index + 1),
                "",
            )),
        }
    }

    #[inline(always)]
    fn visit(
        &self,
        json: &mut Jiter<'_>,
        peek: Peek,
        record: &mut Record<'_>,
        element: usize,
    ) -> Result<(), Failure> {
        match self.field {
            Some((field, is_numeric)) if peek != Peek::Object && peek != Peek::Array => {
                let cell = scalar(json, peek, is_numeric, record)?;
                record.set(field, element, cell);
                Ok(())
            }
            _ => self.descend(json, peek, record, element),
        }
    }

    fn descend(
        &self,
        json: &mut Jiter<'_>,
        peek: Peek,
        record: &mut Record<'_>,
        element: usize,
    ) -> Result<(), Failure> {
        if let Some((field, _)) = self.field {
            record.set(field, element, Cell::Nested);
        }
        match (peek, &self.elements) {
            (Peek::Array, Some((array, inner))) => {
                let (mut next, mut length) = (json.known_array()?, 0);
                while let Some(peek) = next {
                    inner.visit(json, peek, record, length)?;
                    (next, length) = (json.array_step()?, length + 1);
                }
                record.lengths[*array] = Some(length);
            }
            (Peek::Null, _) => {
                json.known_null()?;
                self.set_null(record, element);
            }
            (_, Some(_)) => return Err(Failure::NotAnArray(json.current_index())),
            (Peek::Object, None) => {
                let find = |key: &str| {
                    self.keys.iter().find(|(known, _)| is_same(known, key)).map(|(_, inner)| inner)
                };
                let mut next = json.known_object()?.map(find);
                while let Some(found) = next {
                    let peek = json.peek()?;
                    match found {
                        Some(inner) => inner.visit(json, peek, record, element)?,
                        None => json.known_skip(peek)?,
                    }
                    next = json.next_key()?.map(find);
                }
            }
            _ => json.known_skip(peek)?,
        }
        Ok(())
    }

    /// All that lies inside a null is null.
    fn set_null(&self, record: &mut Record<'_>, element: usize) {
        if let Some((field, _)) = self.field {
            record.set(field, element, Cell::Null);
        }
        if let Some((array, _)) = self.elements {
            record.lengths[array] = Some(0);
        }
        self.keys.iter().for_each(|(_, inner)| inner.set_null(record, element));
    }
}

/// Keys are a few bytes long, for which a call to `memcmp` costs more than the comparison.
#[inline]
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

#[inline(always)]
fn scalar(
    json: &mut Jiter<'_>,
    peek: Peek,
    is_numeric: bool,
    record: &mut Record<'_>,
) -> Result<Cell, JiterError> {
    let start = json.current_index();
    if peek == Peek::String {
        let text = json.known_str()?;
        let end = start + 1 + text.len();
        // The parser copies only text that has escapes.
        let is_borrowed = std::ptr::eq(text.as_ptr(), record.text.as_bytes()[start + 1..].as_ptr());
        return Ok(if is_borrowed { Cell::Text(start as u32 + 1, end as u32) } else { record.keep(text) });
    }
    if is_numeric
        && peek.is_num()
        && let Ok(NumberInt::Int(number)) = json.known_int(peek)
    {
        return Ok(Cell::Integer(number));
    }
    json.known_skip(peek)?;
    Ok(if peek == Peek::Null { Cell::Null } else { Cell::Text(start as u32, json.current_index() as u32) })
}
