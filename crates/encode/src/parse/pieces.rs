//! The parts of a field that a column takes: of a URL, and between delimiters.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::layout::{Column, UrlPart};

/// The first `delimiter`'s place. Most are one byte, which `memchr` finds with no setting up.
#[inline]
fn cut<'a>(text: &'a str, delimiter: &str) -> (&'a str, Option<&'a str>) {
    let found = match delimiter.as_bytes() {
        [byte] => memchr::memchr(*byte, text.as_bytes()),
        _ => text.find(delimiter),
    };
    found.map_or((text, None), |at| (&text[..at], Some(&text[at + delimiter.len()..])))
}

#[inline]
fn pieces<'a>(text: &'a str, delimiter: &str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let piece;
        (piece, rest) = cut(rest?, delimiter);
        Some(piece)
    })
}

/// A URL's parts, by RFC 3986, except that `example.org/a` begins with a host.
struct Url<'a> {
    scheme: Option<&'a str>,
    authority: &'a str,
    path: &'a str,
    query: Option<&'a str>,
    fragment: Option<&'a str>,
}

impl<'a> Url<'a> {
    fn new(text: &'a str) -> Self {
        let (rest, fragment) = cut(text, "#");
        let (rest, query) = cut(rest, "?");
        let is_in_scheme = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let (name, after) = rest.split_at(rest.bytes().take_while(|&byte| is_in_scheme(byte)).count());
        let is_port = |after: &str| cut(after, "/").0.parse::<u16>().is_ok();
        let after_scheme = after.strip_prefix(':').filter(|after| !name.is_empty() && !is_port(after));
        let (scheme, rest) = after_scheme.map_or((None, rest), |after| (Some(name), after));
        let (authority, path) = match rest.strip_prefix("//").or(scheme.is_none().then_some(rest)) {
            Some(rest) => rest.split_at(cut(rest, "/").0.len()),
            None => ("", rest),
        };
        Self { scheme, authority, path, query, fragment }
    }

    fn host_and_port(&self) -> (&'a str, &'a str) {
        let address = self.authority.rsplit_once('@').map_or(self.authority, |(_, address)| address);
        // The colons of an IPv6 address stand in brackets.
        address.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((address, ""))
    }

    /// Each parameter's name and value, still escaped.
    fn parameters(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let pairs = pieces(self.query.unwrap_or(""), "&").filter(|pair| !pair.is_empty());
        pairs.map(|pair| cut(pair, "=")).map(|(name, value)| (name, value.unwrap_or("")))
    }
}

/// Escapes that do not spell UTF-8 stay as they are, so that distinct texts stay distinct.
fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    percent_decode_str(text).decode_utf8().unwrap_or(text.into())
}

fn unescape_parameter(text: &str) -> Cow<'_, str> {
    if text.contains('+') { unescape(&text.replace('+', " ")).into_owned().into() } else { unescape(text) }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { text.into() } else { text.to_lowercase().into() }
}

impl Column {
    /// Whether it takes less than the whole field.
    #[inline]
    pub fn takes_part(&self) -> bool {
        self.url.is_some() || self.parameter.is_some() || !self.pick.is_empty()
    }

    /// The one part of `text` that the column takes or splits, if the text has it.
    #[inline]
    pub fn part<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        fn pick<'a>(column: &Column, text: &'a str) -> Option<&'a str> {
            column.pick.iter().try_fold(text, |text, pick| pieces(text, &pick.at).nth(pick.piece))
        }
        if self.url.is_none() && self.parameter.is_none() {
            return pick(self, text).map(Cow::from);
        }
        match self.url_part(&Url::new(text))? {
            Cow::Borrowed(part) => pick(self, part).map(Cow::from),
            Cow::Owned(part) => pick(self, &part).map(|piece| piece.to_owned().into()),
        }
    }

    fn url_part<'a>(&self, url: &Url<'a>) -> Option<Cow<'a, str>> {
        if let Some(wanted) = &self.parameter {
            let found = url.parameters().find(|(name, _)| unescape_parameter(name) == **wanted);
            return found.map(|(_, value)| unescape_parameter(value));
        }
        let stated = |part: &'a str| Some(part).filter(|part| !part.is_empty());
        match self.url? {
            UrlPart::Scheme => url.scheme.map(lower_case),
            UrlPart::Host => stated(url.host_and_port().0).map(lower_case),
            UrlPart::Port => stated(url.host_and_port().1).map(Cow::from),
            UrlPart::Path => stated(url.path).map(unescape),
            UrlPart::Query => url.query.map(Cow::from),
            UrlPart::Fragment => url.fragment.map(unescape),
            UrlPart::Segments | UrlPart::ParameterNames | UrlPart::ParameterValues => None,
        }
    }

    /// Gives `add` each of the pieces that `text` has for a list column.
    #[inline]
    pub fn each_piece(&self, text: &str, mut add: impl FnMut(&str)) {
        let is_kept = |piece: &&str| self.keep_empty || !piece.is_empty();
        if let Some(delimiter) = &self.split {
            if let Some(part) = self.part(text) {
                pieces(&part, delimiter).skip(self.skip_pieces).filter(is_kept).for_each(add);
            }
            return;
        }
        let url = Url::new(text);
        if self.url == Some(UrlPart::Segments) {
            let segments =
                pieces(url.path.strip_prefix('/').unwrap_or(url.path), "/").filter(|_| !url.path.is_empty());
            return segments
                .skip(self.skip_pieces)
                .filter(is_kept)
                .for_each(|segment| add(&unescape(segment)));
        }
        for (name, value) in url.parameters().skip(self.skip_pieces) {
            add(&unescape_parameter(if self.url == Some(UrlPart::ParameterNames) { name } else { value }));
        }
    }
}
