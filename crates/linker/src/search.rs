//! Finds the aliases in a text, and chooses among them.

use std::ops::Range;

use dumpmill_task::Result;
use fst::raw::{Fst, Output};

use crate::index::{Candidate, Entry};
use crate::{Index, Word, composed, for_each_word};

/// A run of words that is an alias.
pub(crate) struct Span<'a> {
    pub words: Range<usize>,
    pub entry: Entry<'a>,
    offset: u64,
}

/// Searches one text after another, reusing its buffers.
pub(crate) struct Search<'a> {
    index: &'a Index,
    transducer: Fst<&'a [u8]>,
    normalized: String,
    /// Each word of the text, and its place in `normalized`.
    words: Vec<(Word, Range<usize>)>,
    pub spans: Vec<Span<'a>>,
    /// The answer: candidates, each with the number of its span.
    pub chosen: Vec<(Candidate, usize)>,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index) -> Result<Self> {
        let (normalized, words, spans, chosen) = Default::default();
        Ok(Self { index, transducer: index.transducer()?, normalized, words, spans, chosen })
    }

    pub fn alias(&self, span: &Span<'_>) -> &str {
        &self.normalized[self.words[span.words.start].1.start..self.words[span.words.end - 1].1.end]
    }

    /// The span's bytes in the text as it was given.
    pub fn place(&self, span: &Span<'_>) -> Range<usize> {
        self.words[span.words.start].0.start..self.words[span.words.end - 1].0.end
    }

    /// Chooses the `top` best candidates of all the aliases in a query.
    pub fn rank(&mut self, query: &str, top: usize) -> Result<()> {
        self.find_spans(&composed(query))?;
        self.spans.sort_by_key(|span| span.offset);
        self.spans.dedup_by_key(|span| span.offset);
        // Each span's candidates are in order already, so only the heads need comparing.
        while self.chosen.len() < top {
            let heads =
                self.spans.iter().zip(0..).filter_map(|(span, number)| Some((span.entry.best()?, number)));
            let Some((best, number)) = heads.min_by(|a, b| b.0.score.total_cmp(&a.0.score)) else { break };
            self.spans[number].entry.candidates.split_off_first();
            self.index.fetch_title(&best);
            self.chosen.push((best, number));
        }
        Ok(())
    }

    /// Chooses the mentions, each with its best candidate, that have the greatest weight and do not overlap.
    pub fn annotate(&mut self, text: &str, least_link_probability: f64) -> Result<()> {
        self.find_spans(text)?;
        // The best weight from each word on, and the span that begins there to reach it.
        let mut best: Vec<(f64, Option<usize>)> = vec![(0.0, None); self.words.len() + 1];
        let mut spans = self.spans.iter().enumerate().rev().peekable();
        for word in (0..self.words.len()).rev() {
            best[word].0 = best[word + 1].0;
            while let Some((number, span)) = spans.next_if(|(_, span)| span.words.start == word) {
                let probability = span.entry.link_probability;
                // Squaring makes a whole name outweigh its parts, which are often linked more readily.
                let weight =
                    (span.words.len() as f64).powi(2) * probability.max(1e-9) + best[span.words.end].0;
                let is_mention =
                    probability >= least_link_probability && !text[self.place(span)].contains('\n');
                if is_mention && weight > best[word].0 {
                    best[word] = (weight, Some(number));
                }
            }
        }
        let mut word = 0;
        while let Some(&(_, choice)) = best.get(word) {
            word += 1;
            if let Some(number) = choice {
                let span = &self.spans[number];
                self.chosen.extend(span.entry.best().map(|best| (best, number)));
                word = span.words.end;
            }
        }
        Ok(())
    }

    /// Lists the spans by their first word, then by their last.
    fn find_spans(&mut self, text: &str) -> Result<()> {
        let Self { normalized, words, .. } = self;
        normalized.clear();
        words.clear();
        for_each_word(text, |word| words.push((word, word.append_to(text, normalized, 0))));
        self.spans.clear();
        self.chosen.clear();
        (0..self.words.len()).try_for_each(|first| self.find_spans_from(first))
    }

    fn find_spans_from(&mut self, first: usize) -> Result<()> {
        let (mut node, mut output) = (self.transducer.root(), Output::zero());
        let start = self.words[first].1.start;
        let rest = &self.normalized.as_bytes()[start..];
        // The word in which so many bytes end, if they end where it does.
        let word_ending = |length: usize| {
            let near = &self.words[first..self.words.len().min(first + length)];
            near.binary_search_by_key(&(start + length), |(_, place)| place.end).ok().map(|word| first + word)
        };
        for (&byte, length) in rest.iter().zip(1..) {
            let Some(found) = node.find_input(byte) else { break };
            let transition = node.transition(found);
            (node, output) = (self.transducer.node(transition.addr), output.cat(transition.out));
            // Only a key that no other extends can be shorter than its alias.
            if node.is_final() && (node.is_empty() || word_ending(length).is_some()) {
                let offset = output.cat(node.final_output()).value();
                let entry = self.index.entry(offset)?;
                let last = word_ending(entry.alias.len()).filter(|_| rest.starts_with(entry.alias));
                self.spans.extend(last.map(|last| Span { words: first..last + 1, entry, offset }));
            }
        }
        Ok(())
    }
}
