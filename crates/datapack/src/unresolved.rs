//! Why a link, a redirect or a click reaches no entity.

use dumpmill_task::Task;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unresolved {
    MissingPage,
    OtherNamespace,
    OtherWiki,
    BrokenRedirect,
    RedirectLoop,
    Disambiguation,
    SelfLink,
    DuplicatePage,
}

const REASONS: [(Unresolved, &str); 8] = [
    (Unresolved::MissingPage, "missingPage"),
    (Unresolved::OtherNamespace, "otherNamespace"),
    (Unresolved::OtherWiki, "otherWiki"),
    (Unresolved::BrokenRedirect, "brokenRedirect"),
    (Unresolved::RedirectLoop, "redirectLoop"),
    (Unresolved::Disambiguation, "disambiguation"),
    (Unresolved::SelfLink, "selfLink"),
    (Unresolved::DuplicatePage, "duplicatePage"),
];

impl Unresolved {
    /// The reason as a number that no page or node has.
    pub const fn code(self) -> u32 {
        u32::MAX - self as u32
    }

    /// A page's or a node's number, or the reason that stands in its place.
    #[inline]
    pub fn decode(number: u32) -> Result<u32, Self> {
        REASONS.get(!number as usize).map_or(Ok(number), |&(reason, _)| Err(reason))
    }
}

/// How many things were kept, and how many were dropped for each reason.
#[derive(Default)]
pub struct Fates {
    kept: u64,
    dropped: [u64; REASONS.len()],
}

impl Fates {
    #[inline]
    pub fn note<T>(&mut self, fate: Result<T, Unresolved>) -> Option<T> {
        match fate {
            Ok(_) => self.kept += 1,
            Err(reason) => self.dropped[reason as usize] += 1,
        }
        fate.ok()
    }

    /// Adds to the report's `datapack.<subject>`.
    pub fn report(&self, task: &Task, subject: &str) {
        task.count(&format!("datapack.{subject}.kept"), self.kept);
        for (&count, (_, reason)) in self.dropped.iter().zip(REASONS).filter(|&(&count, _)| count > 0) {
            task.count(&format!("datapack.{subject}.dropped.{reason}"), count);
        }
    }
}
