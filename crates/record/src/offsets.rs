use serde::Deserialize;

/// What an offset into a text counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unit {
    /// As Python and SQL slice a string.
    #[default]
    CodePoints,
    /// As JavaScript does.
    Utf16,
}

/// Converts byte offsets by walking from the last one asked for, so a page's offsets cost one pass.
pub(crate) struct Offsets<'a> {
    text: &'a [u8],
    unit: Unit,
    byte: usize,
    converted: usize,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self { text: text.as_bytes(), unit, byte: 0, converted: 0 }
    }

    pub fn at(&mut self, byte: usize) -> usize {
        let between = &self.text[self.byte.min(byte)..self.byte.max(byte)];
        let mut units = between.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        if self.unit == Unit::Utf16 {
            units += between.iter().filter(|&&byte| byte >= 0xF0).count();
        }
        self.converted = if byte >= self.byte { self.converted + units } else { self.converted - units };
        self.byte = byte;
        self.converted
    }
}
