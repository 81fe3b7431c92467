//! What is known of a supplier's insurance, and what that comes to on a given day.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::actions::Delivery;
use crate::Date;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    GeneralLiability,
    Automobile,
    Umbrella,
    WorkersCompensation,
    ProfessionalLiability,
    Cyber,
    Other,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GeneralLiability => "general liability",
            Self::Automobile => "automobile",
            Self::Umbrella => "umbrella",
            Self::WorkersCompensation => "workers' compensation",
            Self::ProfessionalLiability => "professional liability",
            Self::Cyber => "cyber",
            Self::Other => "other",
        })
    }
}

/// Days that a certificate shows to be covered, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub coverage: Coverage,
    pub effective: Date,
    pub expires: Date,
}

/// The reminders that were raised about one expiry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chase {
    pub expiry: Option<Date>,
    pub reminders: u32,
    pub last: Date,
    pub delivery: Delivery,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Insurance {
    /// An expiry from an imported list, with the position of the entry that recorded it.
    pub declared: Option<(Date, u64)>,
    /// Each with the position of the entry that accepted it, in order of their first days.
    pub periods: Vec<(Period, u64)>,
    pub chase: Option<Chase>,
}

/// Where a supplier's insurance stands on one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The last day of unbroken cover, which may be past.
    pub expiry: Date,
    /// Whether a certificate covers the day itself.
    pub is_verified: bool,
    /// Whether only an imported list gives `expiry`.
    pub is_declared: bool,
    /// The entry that `expiry` comes from.
    pub evidence: u64,
}

impl Insurance {
    pub fn add(&mut self, period: Period, evidence: u64) {
        let place = self.periods.partition_point(|(known, _)| known.effective <= period.effective);
        self.periods.insert(place, (period, evidence));
    }

    /// `None` if no date is known, or none that has begun.
    pub fn on(&self, day: Date) -> Option<Position> {
        let periods = self.periods.iter().filter(|(period, _)| period.coverage == Coverage::GeneralLiability);
        // A certificate governs from its first day, whatever a list declared.
        let certified_from = periods.clone().next().map(|(period, _)| period.effective);
        let mut position = self.declared.filter(|_| certified_from.is_none_or(|first| day < first)).map(|declared| {
            let expiry = certified_from.map_or(declared.0, |first| declared.0.min(first.plus(-1)));
            Position { expiry, is_verified: false, is_declared: true, evidence: declared.1 }
        });
        let mut is_verified = false;
        for &(period, evidence) in periods {
            let continues =
                position.is_some_and(|known| known.expiry >= day && period.effective <= known.expiry.plus(1));
            is_verified |= (period.effective..=period.expires).contains(&day);
            if (period.effective <= day || continues) && position.is_none_or(|known| period.expires > known.expiry) {
                position = Some(Position { expiry: period.expires, is_verified, is_declared: false, evidence });
            }
        }
        position.map(|position| Position { is_verified, ..position })
    }

    /// The chase that concerns `expiry`. A new expiry starts a new one.
    pub fn chase_of(&self, expiry: Option<Date>) -> Option<&Chase> {
        self.chase.as_ref().filter(|chase| chase.expiry == expiry)
    }

    /// Every date that could be an expiry.
    pub(super) fn ends(&self) -> impl Iterator<Item = Date> {
        let ends = self.periods.iter().flat_map(|(period, _)| [period.effective.plus(-1), period.expires]);
        ends.chain(self.declared.map(|(expires, _)| expires))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cover_runs_to_the_first_gap() {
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
            (None, vec![(1, 30), (2, 10), (31, 40), (42, 50)], 5, Some((40, true))),
        ] {
            let period =
                |&(from, to)| Period { coverage: Coverage::GeneralLiability, effective: day(from), expires: day(to) };
            let insurance = Insurance {
                declared: declared.map(|expires| (day(expires), 0)),
                periods: periods.iter().map(|ends| (period(ends), 0)).collect(),
                ..Insurance::default()
            };
            let found = insurance.on(day(asked)).map(|position| (position.expiry - day(0), position.is_verified));
            assert_eq!(found, expected, "{declared:?} {periods:?} on day {asked}");
        }
    }
}
