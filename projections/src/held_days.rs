use counterfoil_commands::{
    Date, read,
    supplier::{
        Blocks,
        erp::{Bypassed, Discrepancy},
        holds::{Placed, Released},
    },
};

use crate::{Result, Snapshot};

/// When a supplier could not be bought from.
pub struct HeldDays {
    /// The day on which each hold was placed, and that of its release.
    holds: Vec<(Date, Option<Date>)>,
    /// The days on which a hold was found to have been lifted by hand.
    lifted: Vec<Date>,
}

impl HeldDays {
    /// An ERP gives an order's day and not its hour. So the day of a release never counts, and the day on which a
    /// hold was placed counts only if it was lifted by hand that day, or `is_lifted_now`.
    pub fn include(&self, day: Date, is_lifted_now: bool) -> bool {
        let is_breached = is_lifted_now || self.lifted.contains(&day);
        self.holds
            .iter()
            .any(|&(from, to)| (from < day || (from == day && is_breached)) && to.is_none_or(|to| day < to))
    }
}

impl Snapshot<'_> {
    pub fn held_days(&self, case: &str) -> Result<HeldDays> {
        let (calendar, mut open, mut days) = (self.calendar()?, vec![], HeldDays { holds: vec![], lifted: vec![] });
        for entry in self.log.read_stream(case)? {
            let today = calendar.date_of(entry.position);
            if let Some(Placed { kind, blocks: Blocks::Purchases | Blocks::Everything, since, .. }) = read(&entry)? {
                // A hold that fell due before it was placed counts from its first midnight.
                open.push((kind, if since < today { since.plus(-1) } else { today }));
            } else if let Some(Released { kind, .. }) = read(&entry)? {
                days.holds.extend(open.extract_if(.., |(held, _)| *held == kind).map(|(_, from)| (from, Some(today))));
            } else if let Some(Bypassed { discrepancy: Discrepancy::HoldLifted { .. } }) = read(&entry)? {
                days.lifted.push(today);
            }
        }
        days.holds.extend(open.into_iter().map(|(_, from)| (from, None)));
        Ok(days)
    }
}
