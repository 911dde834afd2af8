use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::escape::{resolve_xml_entity, unescape_with};
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, XmlVersion};

/// Why some XML cannot be read, and at which of its bytes.
pub(super) struct Fault {
    pub offset: usize,
    pub reason: String,
    /// Whether the bytes ended inside an element.
    pub is_cut: bool,
}

pub(super) type Parsed<T> = Result<T, Fault>;

/// A piece of structure.
pub(super) enum Node<'a> {
    Open(BytesStart<'a>),
    /// An element with no content, written as one tag.
    Empty(BytesStart<'a>),
    Close(BytesEnd<'a>),
    End,
}

/// An element's content as it stands in the file, to be unescaped only if it is wanted.
#[derive(Default)]
pub(super) struct Content<'a> {
    /// What came before `escaped`, in the rare element that has CDATA, comments or tags.
    before: String,
    escaped: &'a [u8],
    offset: usize,
}

impl<'a> Content<'a> {
    pub fn unescape(self) -> Parsed<Cow<'a, str>> {
        let fault = |offset, reason| Fault { offset: self.offset + offset, reason, is_cut: false };
        let escaped = simdutf8::compat::from_utf8(self.escaped)
            .map_err(|error| fault(error.valid_up_to(), "the text is not valid UTF-8".to_owned()))?;
        let text = match BytesText::from_escaped(escaped).xml10_content() {
            Cow::Borrowed(escaped) => unescape_with(escaped, resolve_xml_entity),
            Cow::Owned(escaped) => {
                unescape_with(&escaped, resolve_xml_entity).map(|text| text.into_owned().into())
            }
        };
        let text = text.map_err(|error| fault(0, format!("the text has a bad entity ({error})")))?;
        Ok(if self.before.is_empty() { text } else { (self.before + &text).into() })
    }
}

/// quick-xml's reader, for XML whose elements hold either elements or text.
pub(super) struct Cursor<'a> {
    reader: Reader<&'a [u8]>,
    length: usize,
}

impl<'a> Cursor<'a> {
    /// Starts at `offset`, which must lie between elements.
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        let mut reader = Reader::from_reader(&bytes[offset..]);
        // A chunk can close the root element without having opened it.
        reader.config_mut().allow_unmatched_ends = true;
        reader.config_mut().trim_text_start = true;
        Self { reader, length: bytes.len() }
    }

    pub fn offset(&self) -> usize {
        self.length - self.reader.get_ref().len()
    }

    pub fn fault(&self, reason: impl Display) -> Fault {
        Fault { offset: self.offset(), reason: reason.to_string(), is_cut: false }
    }

    pub fn cut(&self) -> Fault {
        Fault { is_cut: true, ..self.fault("it ends inside an element") }
    }

    fn event(&mut self) -> Parsed<Event<'a>> {
        let (start, rest): (usize, &[u8]) = (self.offset(), self.reader.get_ref());
        self.reader.read_event().map_err(|error| match error {
            quick_xml::Error::Syntax(_) if !rest.contains(&b'>') => self.cut(),
            error => Fault { offset: start, ..self.fault(error) },
        })
    }

    pub fn node(&mut self) -> Parsed<Node<'a>> {
        loop {
            let start = self.offset();
            return Ok(match self.event()? {
                Event::Start(tag) => Node::Open(tag),
                Event::Empty(tag) => Node::Empty(tag),
                Event::End(tag) => Node::Close(tag),
                Event::Eof => Node::End,
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) => {
                    return Err(Fault { offset: start, ..self.fault("text stands where an element should") });
                }
            });
        }
    }

    /// Calls `visit` for each child of the open element, with whether the child is itself still open.
    pub fn children(
        &mut self,
        mut visit: impl FnMut(&mut Self, &BytesStart<'a>, bool) -> Parsed<()>,
    ) -> Parsed<()> {
        loop {
            match self.node()? {
                Node::Open(tag) => visit(self, &tag, true)?,
                Node::Empty(tag) => visit(self, &tag, false)?,
                Node::Close(_) => return Ok(()),
                Node::End => return Err(self.cut()),
            }
        }
    }

    /// The text of an element. It is taken in one span: an event for each entity would double the time.
    pub fn content(&mut self, is_open: bool) -> Parsed<Content<'a>> {
        if !is_open {
            return Ok(Content::default());
        }
        let (mut before, mut depth) = (String::new(), 0);
        loop {
            let offset = self.offset();
            let content = Content { before, escaped: self.take_text(), offset };
            before = match self.event()? {
                Event::End(_) if depth == 0 => return Ok(content),
                // Dumps edited by hand leave tags such as <ref> unescaped. They are part of the wikitext.
                Event::Start(tag) if name(&tag) != "page" => {
                    depth += 1;
                    content.unescape()?.into_owned() + "<" + &tag + ">"
                }
                Event::End(tag) => {
                    depth -= 1;
                    content.unescape()?.into_owned() + "</" + &tag + ">"
                }
                Event::Empty(tag) => content.unescape()?.into_owned() + "<" + &tag + "/>",
                Event::CData(data) => content.unescape()?.into_owned() + &data.xml10_content(),
                Event::Comment(_) | Event::PI(_) => content.unescape()?.into_owned(),
                Event::Eof => return Err(self.cut()),
                _ => return Err(self.fault("the next page begins inside this one's text")),
            };
        }
    }

    pub fn text(&mut self, is_open: bool) -> Parsed<Cow<'a, str>> {
        self.content(is_open)?.unescape()
    }

    pub fn number<T: FromStr + Default>(&mut self, is_open: bool) -> Parsed<T> {
        match self.text(is_open)?.trim() {
            "" => Ok(T::default()),
            digits => {
                digits.parse().map_err(|_| self.fault(format_args!("\"{digits:.40}\" is not a number")))
            }
        }
    }

    pub fn attribute(&self, tag: &BytesStart<'_>, name: &str) -> Parsed<Option<String>> {
        let attribute = tag.try_get_attribute(name).map_err(|error| self.fault(error))?;
        let value = attribute
            .map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0).map(Cow::into_owned));
        value.transpose().map_err(|error| self.fault(error))
    }

    /// Passes over the rest of an element.
    pub fn skip(&mut self, is_open: bool) -> Parsed<()> {
        let mut depth = usize::from(is_open);
        while depth > 0 {
            self.take_text();
            match self.event()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(self.cut()),
                _ => {}
            }
        }
        Ok(())
    }

    fn take_text(&mut self) -> &'a [u8] {
        let rest: &'a [u8] = self.reader.get_ref();
        let text = &rest[..memchr::memchr(b'<', rest).unwrap_or(rest.len())];
        self.reader.stream().consume(text.len());
        text
    }
}

pub(super) fn name<'t>(tag: &'t BytesStart<'_>) -> &'t str {
    tag.local_name().into_inner()
}
