//! The headings of appendix sections in each language.

use std::sync::LazyLock;

use dumpmill_site::Site;
use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Always,
    /// The heading also names ordinary sections, as "Sources" does in an article on a river.
    WithoutProse,
}

type Headings = HashMap<String, Certainty>;

static LANGUAGES: LazyLock<HashMap<&str, Headings>> = LazyLock::new(|| {
    let mut languages: HashMap<&str, Headings> = HashMap::new();
    let rows = include_str!("../../data/appendices.txt").lines().filter_map(|line| line.split_once(" = "));
    for (code, headings) in rows {
        languages.entry(code).or_default().extend(headings.split(" | ").map(|heading| {
            match heading.strip_suffix('?') {
                Some(heading) => (heading.to_lowercase(), Certainty::WithoutProse),
                None => (heading.to_lowercase(), Certainty::Always),
            }
        }));
    }
    languages
});

/// The appendix headings of a wiki's language and of those it borrows from.
pub struct Appendices(Vec<&'static Headings>);

impl Appendices {
    const LONGEST: usize = 96;

    pub fn of(site: &Site) -> Self {
        let mut codes: Vec<&str> = site.languages().filter(|code| LANGUAGES.contains_key(code)).collect();
        codes.dedup();
        // English comes last, and stays out where it can: French "Citations" are quotations.
        codes.truncate(codes.len().max(2) - 1);
        Self(codes.into_iter().chain(["*"]).filter_map(|code| LANGUAGES.get(code)).collect())
    }

    pub fn find(&self, title: &str) -> Option<Certainty> {
        let title = Some(title.trim_end_matches([':', '.', ' ']))
            .filter(|title| title.len() <= Self::LONGEST)?
            .to_lowercase();
        self.0.iter().find_map(|headings| headings.get(&title).copied())
    }
}
