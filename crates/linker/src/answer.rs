//! Answers queries, as lines of text or as columns.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dumpmill_task::Result;
use serde::{Deserialize, Serialize};

use crate::Index;
use crate::search::Search;

/// What is asked of each query.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// Whether to give the best mentions that do not overlap, instead of all spans' candidates.
    pub annotate: bool,
    /// The most candidates for one query.
    pub top: usize,
    /// The least link probability of a mention.
    pub min_link_probability: f64,
    /// Whether lines are JSON, instead of tab-separated values.
    pub json: bool,
    /// The number by which the lines of mentions refer to the first query.
    pub first_line: usize,
}

/// Answers in a form that is cheap to make objects of.
#[derive(Default)]
pub struct Columns {
    /// For each candidate its query's number, score, commonness and link probability and, if it is a
    /// mention, its start and end in UTF-16 units.
    pub numbers: Vec<f64>,
    /// For each candidate its alias and its entity, each followed by a line feed.
    pub texts: String,
}

/// One candidate of one query.
struct Hit<'a> {
    query: usize,
    alias: &'a str,
    entity: &'a str,
    /// The score, the commonness and the link probability.
    figures: [f64; 3],
    /// A mention's start, end and text.
    mention: Option<(usize, usize, &'a str)>,
}

impl Index {
    /// Appends a line for each candidate. Offsets count code points.
    pub fn write_lines(&self, queries: &[String], request: &Request, out: &mut Vec<u8>) -> Result<()> {
        let count = |text: &str| text.chars().count();
        let (mut query, mut probability) = (None, None);
        self.for_each_hit(queries, request, count, |hit| {
            let mut line = Line::begin(out, request.json);
            match hit.mention {
                // A long text must not be repeated with each of its mentions.
                Some(_) => line.value("line", request.first_line + hit.query)?,
                None => {
                    line.repeat(&mut query, hit.query as u64, |line| line.text("query", &queries[hit.query]))?
                }
            }
            line.text("alias", hit.alias)?;
            line.text("entity", hit.entity)?;
            line.value("score", hit.figures[0])?;
            line.value("commonness", hit.figures[1])?;
            line.repeat(&mut probability, hit.figures[2].to_bits(), |line| {
                line.value("linkProbability", hit.figures[2])
            })?;
            if let Some((start, end, mention)) = hit.mention {
                line.value("start", start)?;
                line.value("end", end)?;
                line.text("mention", mention)?;
            }
            line.end();
            Ok(())
        })
    }

    /// The answers, for the API.
    pub fn columns(&self, queries: &[String], request: &Request) -> Result<Columns> {
        let mut columns = Columns::default();
        let count = |text: &str| text.encode_utf16().count();
        self.for_each_hit(queries, request, count, |hit| {
            columns.numbers.push(hit.query as f64);
            columns.numbers.extend(hit.figures);
            if let Some((start, end, _)) = hit.mention {
                columns.numbers.extend([start as f64, end as f64]);
            }
            columns.texts.extend([hit.alias, "\n", hit.entity, "\n"]);
            Ok(())
        })?;
        Ok(columns)
    }

    /// `count` measures text in the units of the offsets.
    fn for_each_hit(
        &self,
        queries: &[String],
        request: &Request,
        count: impl Fn(&str) -> usize,
        mut visit: impl FnMut(Hit<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut search = Search::new(self)?;
        let answer = |(query, text): (usize, &String)| {
            if request.annotate {
                search.annotate(text, request.min_link_probability)?;
            } else {
                search.rank(text, request.top)?;
            }
            let (mut byte, mut offset) = (0, 0);
            let mut advance_to = |next: usize| {
                offset += count(&text[std::mem::replace(&mut byte, next)..next]);
                offset
            };
            search.chosen.iter().try_for_each(|(candidate, span)| {
                let span = &search.spans[*span];
                let place = request.annotate.then(|| search.place(span));
                visit(Hit {
                    query,
                    alias: search.alias(span),
                    entity: self.title(candidate)?,
                    figures: [candidate.score, candidate.commonness, span.entry.link_probability],
                    mention: place
                        .map(|place| (advance_to(place.start), advance_to(place.end), &text[place])),
                })
            })
        };
        // Checking the whole file would make opening slow, and `fst` panics on bytes that it did not write.
        catch_unwind(AssertUnwindSafe(|| queries.iter().enumerate().try_for_each(answer)))
            .unwrap_or_else(|_| Err(self.damaged()))
    }
}

/// Each value is followed by a separator, and the end of the line takes the last one back.
struct Line<'a> {
    out: &'a mut Vec<u8>,
    is_json: bool,
}

impl<'a> Line<'a> {
    #[inline]
    fn begin(out: &'a mut Vec<u8>, is_json: bool) -> Self {
        out.extend(is_json.then_some(b'{'));
        Self { out, is_json }
    }

    #[inline]
    fn end(self) {
        self.out.pop();
        self.out.extend(self.is_json.then_some(b'}'));
        self.out.push(b'\n');
    }

    /// Copies a field from the `last` line that had it, if `key` is the same, and otherwise writes it.
    #[inline(always)]
    fn repeat(
        &mut self,
        last: &mut Option<(u64, Range<usize>)>,
        key: u64,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some((_, field)) = last.as_ref().filter(|(last_key, _)| *last_key == key) {
            self.out.extend_from_within(field.clone());
            self.separate();
        } else {
            let start = self.out.len();
            write(self)?;
            *last = Some((key, start..self.out.len() - 1));
        }
        Ok(())
    }

    #[inline]
    fn separate(&mut self) {
        self.out.push(if self.is_json { b',' } else { b'\t' });
    }

    #[inline(always)]
    fn value(&mut self, name: &str, value: impl Serialize) -> Result<()> {
        if self.is_json {
            self.out.push(b'"');
            self.out.extend_from_slice(name.as_bytes());
            self.out.extend_from_slice(b"\":");
        }
        serde_json::to_writer(&mut *self.out, &value)?;
        self.separate();
        Ok(())
    }

    #[inline(always)]
    fn text(&mut self, name: &str, text: &str) -> Result<()> {
        if self.is_json {
            return self.value(name, text);
        }
        // To an alias a tab is the same as a space, so nothing is lost, and offsets stay right.
        self.out.extend(text.bytes().map(|byte| byte.max(b' ')));
        self.separate();
        Ok(())
    }
}
