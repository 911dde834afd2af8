//! Triple patterns. Every search is a walk over pairs, and over some of each pair's triples.

use std::ops::Range;

use crate::Hdt;
use crate::bits::partition_point;

/// Which pairs a walk visits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairs {
    /// Consecutive ones.
    Stored,
    /// Those that the index lists for a Y.
    ByY(u64),
    /// Those that the index lists for a Z.
    ByZ(u64),
}

/// The id triples that fit a pattern. It borrows nothing, so each step is given the file.
#[derive(Clone)]
pub struct Matches {
    source: Pairs,
    /// The pairs, or entries of the index, that are still to visit.
    places: Range<u64>,
    /// What the source does not see to.
    wanted_y: Option<u64>,
    wanted_z: Option<u64>,
    /// In a walk over consecutive pairs, the next one's X and first triple.
    next_x: u64,
    next_triple: u64,
    /// The current pair's X and Y, and its triples that are still to give.
    pair: [u64; 2],
    triples: Range<u64>,
}

impl Hdt {
    /// Searches by the ids of subject, predicate and object. The id 0 matches nothing.
    pub fn search(&self, pattern: [Option<u64>; 3]) -> Matches {
        let triples = &self.triples;
        let [x, y, z] = triples.roles.map(|role| pattern[role as usize]);
        let stored = |places, y, z| Matches::new(self, Pairs::Stored, places, y, z);
        if pattern.contains(&Some(0)) || triples.zs.len() == 0 {
            return stored(0..0, None, None);
        }
        match (x, y, z, &self.index) {
            (Some(x), Some(y), ..) => stored(triples.ys.find(triples.pairs_by_x.group(x - 1), y), None, z),
            (Some(x), None, ..) => stored(triples.pairs_by_x.group(x - 1), None, z),
            (None, _, Some(z), Some(index)) => {
                let mut places = index.by_z.groups.group(z - 1);
                if let Some(y) = y {
                    let y_at = |place| triples.ys.get(index.by_z.pairs.get(place));
                    places.start = partition_point(places.clone(), |place| y_at(place) < y);
                    places.end = partition_point(places.clone(), |place| y_at(place) <= y);
                }
                Matches::new(self, Pairs::ByZ(z), places, None, None)
            }
            (None, Some(y), None, Some(index)) => {
                Matches::new(self, Pairs::ByY(y), index.by_y.groups.group(y - 1), None, None)
            }
            (None, ..) => stored(0..triples.ys.len(), y, z),
        }
    }

    /// Whether a pattern with terms in these places has to read every triple, for want of an index.
    pub fn must_scan(&self, is_bound: [bool; 3]) -> bool {
        self.index.is_none() && is_bound.contains(&true) && !is_bound[self.triples.roles[0] as usize]
    }
}

impl Matches {
    fn new(
        hdt: &Hdt,
        source: Pairs,
        places: Range<u64>,
        wanted_y: Option<u64>,
        wanted_z: Option<u64>,
    ) -> Self {
        let mut matches = Self {
            source,
            places,
            wanted_y,
            wanted_z,
            next_x: 0,
            next_triple: 0,
            pair: [0; 2],
            triples: 0..0,
        };
        if source == Pairs::Stored {
            matches.move_to(hdt, matches.places.start);
        }
        matches
    }

    fn move_to(&mut self, hdt: &Hdt, pair: u64) {
        self.places.start = pair;
        self.next_x = hdt.triples.pairs_by_x.group_of(pair) + 1;
        self.next_triple = hdt.triples.triples_by_pair.start_of(pair);
    }

    /// The next triple, as subject, predicate and object.
    #[inline]
    pub fn next(&mut self, hdt: &Hdt) -> Option<[u64; 3]> {
        while self.triples.is_empty() {
            self.next_pair(hdt)?;
        }
        let place = self.triples.next()?;
        let z = if let Pairs::ByZ(z) = self.source { z } else { hdt.triples.zs.get(place) };
        let mut triple = [0; 3];
        for (role, id) in hdt.triples.roles.into_iter().zip([self.pair[0], self.pair[1], z]) {
            triple[role as usize] = id;
        }
        Some(triple)
    }

    #[inline]
    fn next_pair(&mut self, hdt: &Hdt) -> Option<()> {
        let stored = &hdt.triples;
        let place = self.places.next()?;
        let listed = |pair| [stored.pairs_by_x.group_of(pair) + 1, stored.ys.get(pair)];
        (self.pair, self.triples) = match self.source {
            Pairs::Stored => {
                let (x, y) = (self.next_x, stored.ys.get(place));
                let all = stored.triples_by_pair.group_from(self.next_triple, place);
                self.next_x += u64::from(stored.pairs_by_x.ends_group(place));
                self.next_triple = all.end;
                let fitting = match self.wanted_z {
                    _ if self.wanted_y.is_some_and(|wanted| wanted != y) => 0..0,
                    Some(z) => stored.zs.find(all, z),
                    None => all,
                };
                ([x, y], fitting)
            }
            Pairs::ByY(_) => {
                let pair = hdt.index.as_ref()?.by_y.pairs.get(place);
                (listed(pair), stored.triples_by_pair.group(pair))
            }
            Pairs::ByZ(_) => (listed(hdt.index.as_ref()?.by_z.pairs.get(place)), 0..1),
        };
        Some(())
    }

    /// Passes over up to `count` triples, and says how many there were.
    pub fn skip(&mut self, hdt: &Hdt, count: u64) -> u64 {
        let mut left = count - advance(&mut self.triples, count);
        let groups = &hdt.triples.triples_by_pair;
        match (self.source, &hdt.index) {
            _ if left == 0 || self.places.is_empty() => {}
            (Pairs::ByZ(_), _) => left -= advance(&mut self.places, left),
            (Pairs::Stored, _) if self.wanted_y.or(self.wanted_z).is_none() => {
                let from = self.next_triple;
                let to = from.saturating_add(left).min(groups.start_of(self.places.end));
                self.move_to(hdt, groups.group_of(to));
                left -= self.next_triple - from;
            }
            (Pairs::ByY(y), Some(index))
                if index.counts_triples && left >= index.count(y) && self.pair == [0; 2] =>
            {
                left -= index.count(y);
                self.places.start = self.places.end;
            }
            _ => {}
        }
        while left > 0 && self.next_pair(hdt).is_some() {
            left -= advance(&mut self.triples, left);
        }
        count - left
    }
}

fn advance(range: &mut Range<u64>, most: u64) -> u64 {
    let steps = range.end.saturating_sub(range.start).min(most);
    range.start += steps;
    steps
}
