//! One clean document, as the reader of labels has it, held against the supplier and the catalog.

use counterfoil_catalog::Catalog;

use super::{Doubt, door::Document};
use crate::{
    Date, Refusal, names,
    quote::spells,
    supplier::{
        Period, Shortfall, Supplier,
        reading::{CoverageRead, Found, Reading},
    },
};

/// Policies run for a year. In a scan, much more than that is likelier a misread digit.
const LONGEST_SCANNED_TERM_DAYS: i64 = 400;

pub enum Judgement {
    Needless { is_repeat: bool },
    Refused(Refusal),
    Candidate { periods: Vec<Period>, doubt: Option<Doubt> },
}

pub struct Judge<'a> {
    pub supplier: &'a Supplier,
    pub name: &'a str,
    pub catalog: &'a Catalog,
    pub today: Date,
}

impl Judge<'_> {
    pub fn document(&self, document: usize, given: &Document, text: Option<&str>) -> Judgement {
        let doubtful = |periods, doubt| Judgement::Candidate { periods, doubt: Some(doubt) };
        let (reading, supplier) = (&given.reading, self.supplier);
        if supplier.retired.is_some() {
            return Judgement::Refused(Refusal::Retired);
        }
        if [Some(given.file), given.text].iter().flatten().any(|content| supplier.documents.contains(content)) {
            return Judgement::Needless { is_repeat: true };
        }
        let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
            return doubtful(vec![], Doubt::Unread { document });
        };
        if !reading.is_certificate {
            return Judgement::Candidate { periods: vec![], doubt: None };
        }
        let Some(insured) = reading.insured.as_ref().filter(|_| !reading.coverages.is_empty()) else {
            return doubtful(vec![], Doubt::Unlabelled { document });
        };
        if !reading.stands_in(text) {
            return Judgement::Refused(Refusal::Unsupported);
        }
        let periods = reading.periods();
        let is_ours = insured.at.within(text).is_some_and(|insured| names::insures(insured, self.name));
        match if is_ours { self.refusal(&periods) } else { Some(Refusal::WrongInsured) } {
            Some(refusal) if given.is_scan || (reading.is_doubtful && is_ours) => {
                doubtful(periods, Doubt::MaybeMisread { document, refusal })
            }
            Some(refusal) => Judgement::Refused(refusal),
            None if reading.is_doubtful => doubtful(periods, Doubt::Contradictory { document }),
            None if self.is_outdated(&periods) => Judgement::Needless { is_repeat: false },
            None if supplier.rejected.contains(&given.file) => doubtful(periods, Doubt::RejectedBefore { document }),
            None if given.is_scan
                && self.useful(&periods).any(|one| one.expires - one.effective > LONGEST_SCANNED_TERM_DAYS) =>
            {
                doubtful(periods, Doubt::LongTerm { document })
            }
            None => Judgement::Candidate { periods, doubt: None },
        }
    }

    /// The periods that meet some requirement; all of them, for a supplier of whom nothing is required.
    fn useful<'p>(&self, periods: &'p [Period]) -> impl Iterator<Item = &'p Period> {
        let required = || self.catalog.requirements_of(self.supplier.tier);
        periods
            .iter()
            .filter(move |period| required().next().is_none() || required().any(|one| period.lacks(one).is_none()))
    }

    fn refusal(&self, periods: &[Period]) -> Option<Refusal> {
        match self.useful(periods).max_by_key(|period| period.expires) {
            None => {
                let shortfalls =
                    self.catalog.requirements_of(self.supplier.tier).filter_map(|one| Shortfall::of(periods, one));
                Some(Refusal::FallsShort { shortfalls: shortfalls.collect() })
            }
            Some(&Period { effective, expires, .. }) if expires < effective => {
                Some(Refusal::DatesReversed { effective, expires })
            }
            Some(&Period { expires, .. }) => (expires < self.today).then_some(Refusal::Expired { expires }),
        }
    }

    /// Whether later certificates on file already cover every day that these would.
    fn is_outdated(&self, periods: &[Period]) -> bool {
        let is_covered = |period: &Period| {
            let met = self.catalog.requirements_of(self.supplier.tier).filter(|one| period.lacks(one).is_none());
            let later = |day| {
                met.clone().all(|one| {
                    self.supplier
                        .insurance
                        .against(one, day)
                        .is_some_and(|known| known.is_verified() && known.expiry > period.expires)
                })
            };
            period.expires < self.today || (later(period.effective.max(self.today)) && met.clone().next().is_some())
        };
        self.useful(periods).all(is_covered)
    }
}

impl<T> Found<T> {
    fn stands_in(&self, text: &str) -> bool {
        self.at.within(text).and(self.label.within(text)).is_some() && self.label.0 < self.at.0
    }
}

impl Reading {
    /// Whether every value is words of `text` that spell it, and that follow a label.
    fn stands_in(&self, text: &str) -> bool {
        let is_spelt = |date: &Found<Date>| {
            date.stands_in(text) && date.at.within(text).is_some_and(|words| spells(words, date.value))
        };
        let stands =
            |CoverageRead { kind_at, policy, effective, expires, limit, additional_insured, .. }: &CoverageRead| {
                let has_digits = |words: &str| words.contains(|c: char| c.is_ascii_digit());
                let is_limit_there = limit.iter().all(|limit| limit.at.within(text).is_some_and(has_digits));
                let are_marks_there =
                    additional_insured.iter().chain([kind_at]).all(|span| span.within(text).is_some());
                policy.at.within(text).is_some()
                    && is_spelt(effective)
                    && is_spelt(expires)
                    && is_limit_there
                    && are_marks_there
            };
        self.insured.iter().all(|insured| insured.at.within(text).is_some()) && self.coverages.iter().all(stands)
    }

    pub fn periods(&self) -> Vec<Period> {
        let period = |read: &CoverageRead| Period {
            coverage: read.kind,
            effective: read.effective.value,
            expires: read.expires.value,
            limit: read.limit.as_ref().map(|limit| limit.value.clone()),
            additional_insured: read.additional_insured.is_some(),
        };
        self.coverages.iter().map(period).collect()
    }
}
