//! Answers queries, as lines of TSV or as JSON.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dumpmill_task::Result;
use serde::{Deserialize, Serialize};

use crate::Index;
use crate::search::Search;

/// How answers are written.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Layout {
    /// A line of tab-separated values for each candidate. Offsets count code points.
    Tsv,
    /// A line of JSON for each candidate. Offsets count code points.
    Jsonl,
    /// One JSON array, with an array of candidates for each query. Offsets count UTF-16 units.
    Arrays,
}

/// What is asked of each query.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// How to write the answers.
    pub layout: Layout,
    /// Whether to give the best mentions that do not overlap, instead of all spans' candidates.
    pub annotate: bool,
    /// The most candidates for one query.
    pub top: usize,
    /// The least link probability of a mention.
    pub min_link_probability: f64,
    /// The number by which mentions refer to the first query.
    pub first_line: u64,
}

impl Index {
    /// The answers to `queries`, in their order.
    pub fn answer(&self, queries: &[String], request: &Request) -> Result<Vec<u8>> {
        // Checking the whole file would make opening slow, and `fst` panics on bytes that it did not write.
        catch_unwind(AssertUnwindSafe(|| self.write_answers(queries, request)))
            .unwrap_or_else(|_| Err(self.damaged()))
    }

    fn write_answers(&self, queries: &[String], request: &Request) -> Result<Vec<u8>> {
        let mut search = Search::new(self)?;
        let mut out = Rows { layout: request.layout, bytes: Vec::new() };
        out.open_array();
        for (query, line) in queries.iter().zip(request.first_line..) {
            if request.annotate {
                search.annotate(query, request.min_link_probability)?;
            } else {
                search.rank(query, request.top)?;
            }
            out.open_array();
            let mut offsets =
                Offsets { text: query, in_utf16: request.layout == Layout::Arrays, byte: 0, count: 0 };
            for (candidate, span) in &search.chosen {
                let span = &search.spans[*span];
                out.open_row();
                match request.layout {
                    Layout::Arrays => {}
                    // A long text must not be repeated with each of its mentions.
                    _ if request.annotate => out.value("line", line)?,
                    _ => out.text("query", query)?,
                }
                out.text("alias", search.alias(span))?;
                out.text("entity", self.title(candidate)?)?;
                out.value("score", candidate.score)?;
                out.value("commonness", candidate.commonness)?;
                out.value("linkProbability", span.entry.link_probability)?;
                if request.annotate {
                    let place = search.place(span);
                    out.value("start", offsets.advance_to(place.start))?;
                    out.value("end", offsets.advance_to(place.end))?;
                    out.text("mention", &query[place])?;
                }
                out.close_row();
            }
            out.close_array();
        }
        out.close_array();
        out.bytes.pop_if(|last| *last == b',');
        Ok(out.bytes)
    }
}

/// Turns ascending byte offsets into counts of characters.
struct Offsets<'a> {
    text: &'a str,
    in_utf16: bool,
    byte: usize,
    count: usize,
}

impl Offsets<'_> {
    fn advance_to(&mut self, byte: usize) -> usize {
        let passed = &self.text[std::mem::replace(&mut self.byte, byte)..byte];
        self.count += if self.in_utf16 { passed.encode_utf16().count() } else { passed.chars().count() };
        self.count
    }
}

/// Each value is followed by a separator, and whatever closes a row or an array takes the last one back.
struct Rows {
    layout: Layout,
    bytes: Vec<u8>,
}

impl Rows {
    fn open_array(&mut self) {
        if self.layout == Layout::Arrays {
            self.bytes.push(b'[');
        }
    }

    fn close_array(&mut self) {
        if self.layout == Layout::Arrays {
            self.bytes.pop_if(|last| *last == b',');
            self.bytes.extend_from_slice(b"],");
        }
    }

    fn open_row(&mut self) {
        if self.layout != Layout::Tsv {
            self.bytes.push(b'{');
        }
    }

    fn close_row(&mut self) {
        self.bytes.pop();
        self.bytes.extend_from_slice(match self.layout {
            Layout::Tsv => b"\n",
            Layout::Jsonl => b"}\n",
            Layout::Arrays => b"},",
        });
    }

    #[inline]
    fn value(&mut self, name: &str, value: impl Serialize) -> Result<()> {
        if self.layout != Layout::Tsv {
            self.bytes.push(b'"');
            self.bytes.extend_from_slice(name.as_bytes());
            self.bytes.extend_from_slice(b"\":");
        }
        serde_json::to_writer(&mut self.bytes, &value)?;
        self.bytes.push(if self.layout == Layout::Tsv { b'\t' } else { b',' });
        Ok(())
    }

    #[inline]
    fn text(&mut self, name: &str, text: &str) -> Result<()> {
        if self.layout != Layout::Tsv {
            return self.value(name, text);
        }
        // To an alias a tab is the same as a space, so nothing is lost, and offsets stay right.
        self.bytes.extend(text.bytes().map(|byte| byte.max(b' ')));
        self.bytes.push(b'\t');
        Ok(())
    }
}
