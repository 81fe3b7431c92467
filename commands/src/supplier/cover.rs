//! What is known of a supplier's insurance, and what that comes to on a given day.

use counterfoil_catalog::{Catalog, Requirement};
use serde::{Deserialize, Serialize};

use super::{Period, Supplier, actions::Delivery};
use crate::Date;

/// The reminders that were raised about one expiry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chase {
    pub expiry: Option<Date>,
    pub reminders: u32,
    pub last: Date,
    pub delivery: Delivery,
}

/// One requirement, set aside for a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiver {
    pub requirement: String,
    pub from: Date,
    pub until: Date,
}

/// Each fact comes with the position of the entry that recorded it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Insurance {
    /// An expiry from an imported list.
    pub declared: Option<(Date, u64)>,
    pub periods: Vec<(Period, u64)>,
    pub waivers: Vec<(Waiver, u64)>,
    pub chase: Option<Chase>,
    /// A release is due, and waits for something other than a date.
    pub is_release_deferred: bool,
}

/// What a stretch of cover rests on, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Declared,
    Waiver,
    Certificate,
    NotRequired,
}

/// Where insurance stands on one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The last day of unbroken cover, which may be past.
    pub expiry: Date,
    /// What `expiry` rests on, and the entry that it comes from.
    pub basis: Basis,
    pub evidence: u64,
    /// The best that covers the day itself.
    pub today: Option<Basis>,
}

impl Position {
    pub fn is_verified(&self) -> bool {
        self.today >= Some(Basis::Certificate)
    }

    /// Whether a hold could be released.
    pub fn is_verified_or_waived(&self) -> bool {
        self.today >= Some(Basis::Waiver)
    }
}

impl Insurance {
    /// A period with the same coverage and expiry as an earlier one corrects it.
    pub fn add(&mut self, periods: &[Period], evidence: u64) {
        let is_corrected =
            |known: &Period| periods.iter().any(|new| (new.coverage, new.expires) == (known.coverage, known.expires));
        self.periods.retain(|(known, _)| !is_corrected(known));
        self.periods.extend(periods.iter().map(|period| (period.clone(), evidence)));
    }

    /// `None` if no date is known for `requirement`, or none that has begun.
    pub fn against(&self, requirement: &Requirement, day: Date) -> Option<Position> {
        let shown = self.periods.iter().filter(|(period, _)| *requirement.coverage == *period.coverage.name());
        // A certificate governs from its first day, whatever a list declared.
        let declared_until = shown.clone().map(|(period, _)| period.effective.plus(-1)).min().unwrap_or(Date::LAST);
        let declared = self.declared.filter(|_| day <= declared_until);
        let declared =
            declared.map(|(expires, entry)| (Date::FIRST, expires.min(declared_until), Basis::Declared, entry));
        let certified = shown.filter(|(period, _)| period.lacks(requirement).is_none());
        let waived = self.waivers.iter().filter(|(waiver, _)| waiver.requirement == *requirement.id);
        let mut stretches: Vec<_> = (declared.into_iter())
            .chain(certified.map(|(period, entry)| (period.effective, period.expires, Basis::Certificate, *entry)))
            .chain(waived.map(|(waiver, entry)| (waiver.from, waiver.until, Basis::Waiver, *entry)))
            .collect();
        stretches.sort();

        let today =
            stretches.iter().filter(|(from, to, ..)| (from..=to).contains(&&day)).map(|&(.., basis, _)| basis).max();
        let mut position: Option<Position> = None;
        for (from, expiry, basis, evidence) in stretches {
            let continues = position.is_some_and(|known| known.expiry >= day && from <= known.expiry.plus(1));
            if (from <= day || continues) && position.is_none_or(|known| expiry > known.expiry) {
                position = Some(Position { expiry, basis, evidence, today });
            }
        }
        position
    }

    /// The chase that concerns `expiry`. A new expiry starts a new one.
    pub fn chase_of(&self, expiry: Option<Date>) -> Option<&Chase> {
        self.chase.as_ref().filter(|chase| chase.expiry == expiry)
    }

    /// Every date that could be an expiry.
    pub(super) fn ends(&self) -> impl Iterator<Item = Date> {
        let ends = self.periods.iter().flat_map(|(period, _)| [period.effective.plus(-1), period.expires]);
        ends.chain(self.declared.map(|(expires, _)| expires)).chain(self.waivers.iter().map(|(waiver, _)| waiver.until))
    }
}

impl Supplier {
    /// All requirements together: the earliest expiry governs. `None` if one has no date, unless another has lapsed.
    pub fn cover(&self, day: Date, catalog: &Catalog) -> Option<Position> {
        let basis = Basis::NotRequired;
        let (mut all, mut is_undated) =
            (Position { expiry: Date::LAST, basis, evidence: 0, today: Some(basis) }, false);
        for requirement in catalog.requirements_of(self.tier) {
            let one = self.insurance.against(requirement, day);
            let today = all.today.min(one.and_then(|one| one.today));
            all = Position { today, ..one.filter(|one| one.expiry <= all.expiry).unwrap_or(all) };
            is_undated |= one.is_none();
        }
        (!is_undated || all.expiry < day).then_some(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::supplier::Coverage;

    #[test]
    fn cover_runs_to_the_first_gap() {
        let catalog = Catalog::parse(counterfoil_catalog::DEFAULT, &crate::registry().vocabulary).unwrap();
        let day = |number| Date::default().plus(number);
        // Declared expiry, certified periods, the day asked about; then the expiry, and whether the day is verified.
        for (declared, periods, asked, expected) in [
            (None, vec![], 5, None),
            (Some(10), vec![], 5, Some((10, false))),
            (None, vec![(8, 20)], 5, None),
            (Some(10), vec![(11, 20)], 5, Some((20, false))),
            (Some(10), vec![(13, 20)], 5, Some((10, false))),
            (Some(10), vec![(13, 20)], 12, Some((10, false))),
            (Some(10), vec![(13, 20)], 13, Some((20, true))),
            (Some(99), vec![(1, 20)], 5, Some((20, true))),
            (Some(99), vec![(1, 20)], 21, Some((20, false))),
            (None, vec![(31, 40), (1, 30), (2, 10), (42, 50)], 5, Some((40, true))),
        ] {
            let coverage = Coverage::GeneralLiability;
            let period = |&(from, to)| Period {
                coverage,
                effective: day(from),
                expires: day(to),
                limit: None,
                additional_insured: false,
            };
            let mut insurance =
                Insurance { declared: declared.map(|expires| (day(expires), 0)), ..Insurance::default() };
            insurance.add(&periods.iter().map(period).collect::<Vec<_>>(), 0);
            let found = insurance.against(&catalog.requirements[0], day(asked));
            let found = found.map(|position| (position.expiry - day(0), position.is_verified()));
            assert_eq!(found, expected, "{declared:?} {periods:?} on day {asked}");
        }
    }
}
