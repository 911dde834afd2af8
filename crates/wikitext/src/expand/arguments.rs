//! The expanded arguments of one template call.

use std::cell::Cell;
use std::ops::Range;

#[derive(Debug)]
enum Key {
    Position(usize),
    Name(Range<usize>),
}

#[derive(Debug)]
struct Argument {
    key: Key,
    value: Range<usize>,
    is_shown: Cell<bool>,
}

/// What `{{{parameters}}}` stand for while a template's body is expanded. A page itself has none.
#[derive(Debug, Default)]
pub struct Arguments {
    /// Holds the names and values.
    pub text: String,
    list: Vec<Argument>,
}

impl Arguments {
    pub fn clear(&mut self) {
        self.text.clear();
        self.list.clear();
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Takes the text from `start` on as the value at a position.
    pub fn add_positional(&mut self, position: usize, start: usize) {
        self.add(Key::Position(position), start..self.text.len());
    }

    /// Takes the text from `name_start` on as a name and a value, both trimmed.
    pub fn add_named(&mut self, name_start: usize, value_start: usize) {
        let name = self.trimmed(name_start..value_start);
        let key = position_named(&self.text[name.clone()]).map_or(Key::Name(name), Key::Position);
        self.add(key, self.trimmed(value_start..self.text.len()));
    }

    fn add(&mut self, key: Key, value: Range<usize>) {
        self.list.push(Argument { key, value, is_shown: Cell::new(false) });
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let rest = self.text[range.clone()].trim_ascii_start();
        let start = range.end - rest.len();
        start..start + rest.trim_ascii_end().len()
    }

    fn value(&self, argument: &Argument, is_shown: bool) -> &str {
        argument.is_shown.set(argument.is_shown.get() | is_shown);
        &self.text[argument.value.clone()]
    }

    /// A value by name or position. `is_shown` is false where it is only tested.
    pub fn get(&self, name: &str, is_shown: bool) -> Option<&str> {
        let position = position_named(name);
        let found = self.list.iter().rfind(|argument| match &argument.key {
            Key::Position(number) => position == Some(*number),
            Key::Name(range) => self.text.as_bytes()[range.clone()] == *name.as_bytes(),
        });
        Some(self.value(found?, is_shown))
    }

    /// A named option's value, or the empty string.
    pub fn option(&self, name: &str) -> &str {
        self.get(name, false).unwrap_or_default()
    }

    /// The values from a position on, trimmed, in the call's order.
    pub fn positional(&self, first: usize) -> impl Iterator<Item = &str> {
        self.list
            .iter()
            .filter(move |argument| matches!(argument.key, Key::Position(number) if number >= first))
            .map(|argument| self.value(argument, true).trim_ascii())
    }

    /// The values that the template's body did not show.
    pub fn unshown(&self) -> impl Iterator<Item = &str> {
        self.list
            .iter()
            .filter(|argument| !argument.is_shown.get())
            .map(|argument| self.value(argument, false))
    }
}

fn position_named(name: &str) -> Option<usize> {
    let is_canonical = name == "0" || name.starts_with(|first| matches!(first, '1'..='9'));
    if is_canonical { name.parse().ok() } else { None }
}
