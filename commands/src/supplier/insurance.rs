//! Chasing, holding and releasing.
//!
//! The rules apply as if they were evaluated every day. Since they compare counts of days only with constants, a
//! supplier can sleep until the first day on which one of them would do something.

use std::collections::BTreeSet;

use counterfoil_catalog::{Catalog, Fact, Facts, Outcome, Point, Rule, Ruling, Type};
use serde::{Deserialize, Serialize};

use super::{
    Blocks, HoldKind, Supplier,
    actions::{Delivery, RequestRenewal},
    cover::Chase,
    holds::{self, Placed},
};
use crate::{At, Date, Decision, Event, Registry, Result, State, clock, effects, policy};

pub const TIMER: &str = "insurance";
pub const REMIND: &str = "remind";
pub const HOLD: &str = "hold";
pub const RELEASE: &str = "release";

pub static POINT: Point = Point {
    name: "insurance",
    facts: &[
        Fact { name: "has_expiry", ty: Type::Bool, meaning: "an expiry date is on file, declared or certified" },
        Fact {
            name: "days_to_expiry",
            ty: Type::Days,
            meaning: "0 on the last covered day, then negative; 0 if undated",
        },
        Fact { name: "verified", ty: Type::Bool, meaning: "an accepted certificate covers today" },
        Fact { name: "days_on_file", ty: Type::Days, meaning: "days since the supplier entered the book" },
        Fact { name: "tier", ty: Type::Int, meaning: "the risk tier, where 1 is the highest risk; 0 if it has none" },
        Fact { name: "held", ty: Type::Bool, meaning: "an insurance hold is in place" },
        Fact { name: "reminders", ty: Type::Int, meaning: "reminders raised about this expiry" },
        Fact {
            name: "days_since_reminder",
            ty: Type::Days,
            meaning: "days since the last of them; 0 if there is none",
        },
    ],
    outcomes: &[
        Outcome { name: REMIND, restricts: false, is_required: false },
        Outcome { name: HOLD, restricts: true, is_required: true },
        Outcome { name: RELEASE, restricts: false, is_required: true },
    ],
};

/// What the rules make of a supplier on one day.
pub struct Assessment<'a> {
    pub facts: Facts,
    pub ruling: Ruling<'a>,
    expiry: Option<Date>,
    pub remind: Option<&'a Rule>,
    pub hold: Option<&'a Rule>,
    pub release: Option<&'a Rule>,
}

impl<'a> Assessment<'a> {
    pub fn of(supplier: &Supplier, day: Date, catalog: &'a Catalog) -> Self {
        let position = supplier.insurance.on(day);
        let (expiry, is_verified) =
            (position.map(|known| known.expiry), position.is_some_and(|known| known.is_verified));
        let (chase, is_held) = (supplier.insurance.chase_of(expiry), supplier.hold(HoldKind::Insurance).is_some());
        let facts = Facts::default()
            .with("has_expiry", expiry.is_some())
            .with("days_to_expiry", expiry.map_or(0, |expiry| expiry - day))
            .with("verified", is_verified)
            .with("days_on_file", day - supplier.on_file_since)
            .with("tier", supplier.tier.map_or(0, i64::from))
            .with("held", is_held)
            .with("reminders", chase.map_or(0, |chase| i64::from(chase.reminders)))
            .with("days_since_reminder", chase.map_or(0, |chase| day - chase.last));
        let ruling = catalog.apply(&POINT, &facts);
        let remind = ruling.asks(REMIND).filter(|_| chase.is_none_or(|chase| chase.last < day));
        // Whatever a catalog says, only a certificate releases.
        let release = ruling.asks(RELEASE).filter(|_| is_held && is_verified && ruling.asks(HOLD).is_none());
        Self { hold: ruling.asks(HOLD).filter(|_| !is_held), remind, release, expiry, facts, ruling }
    }

    fn acts(&self) -> bool {
        self.remind.or(self.hold).or(self.release).is_some()
    }
}

/// The days after `after` on which some comparison in the rules may come out otherwise than the day before.
fn turning_days(supplier: &Supplier, after: Date, catalog: &Catalog) -> BTreeSet<Date> {
    let insurance = &supplier.insurance;
    let mut days: BTreeSet<_> = insurance.ends().chain([after]).map(|end| end.plus(1)).collect();
    for (fact, number) in catalog.thresholds(&POINT) {
        let mut reaches_it_on = |day: Date| days.extend([day, day.plus(1)]);
        match fact {
            "days_to_expiry" => insurance.ends().for_each(|end| reaches_it_on(end.plus(number.saturating_neg()))),
            "days_on_file" => reaches_it_on(supplier.on_file_since.plus(number)),
            _ => insurance.chase.iter().for_each(|chase| reaches_it_on(chase.last.plus(number))),
        }
    }
    days.retain(|&day| day > after);
    days
}

/// The first day after `after` on which the rules would do what `is_wanted` looks for, if nothing else happens.
pub fn first_day(
    supplier: &Supplier,
    after: Date,
    catalog: &Catalog,
    is_wanted: impl Fn(&Assessment) -> bool,
) -> Option<Date> {
    turning_days(supplier, after, catalog).into_iter().find(|&day| is_wanted(&Assessment::of(supplier, day, catalog)))
}

/// A hold counts from the day on which it fell due, even if no tick came on that day.
fn due_since(supplier: &Supplier, first_unseen: Date, today: Date, catalog: &Catalog) -> Date {
    let unseen = turning_days(supplier, first_unseen.plus(-1), catalog);
    let is_due = |day: &&Date| Assessment::of(supplier, **day, catalog).hold.is_some();
    unseen.range(..=today).rev().take_while(is_due).last().copied().unwrap_or(today)
}

/// Asks the catalog about a supplier whose facts or rules have just changed, and does what it says.
pub(super) fn assess(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    wake(cx, case, cause, cx.today()?)
}

fn wake(cx: &mut Decision, case: &str, cause: u64, due: Date) -> Result<()> {
    let (supplier, today, catalog) = (cx.state().row::<Supplier>(case)?, cx.today()?, cx.catalog()?);
    if supplier.retired.is_some() {
        return clock::set_timer(cx, case, cause, TIMER, None);
    }
    let Assessment { facts, ruling, expiry, remind, hold, release } = Assessment::of(&supplier, today, &catalog);
    let since = if due < today { due_since(&supplier, due, today, &catalog) } else { today };
    let (profile, has_email) = (supplier.profile, supplier.has_email);
    let is_chase_over = supplier.insurance.chase.is_some() && supplier.insurance.chase_of(expiry).is_none();
    drop(supplier);

    let decided = policy::record(cx, case, cause, &POINT, facts, &ruling)?;
    if let Some(rule) = hold {
        let hold = Placed::now(cx, HoldKind::Insurance, Blocks::Purchases, &rule.id)?;
        holds::place(cx, case, decided, Placed { since, ..hold })?;
    }
    if let Some(rule) = release {
        holds::release(cx, case, decided, HoldKind::Insurance, &rule.id)?;
    }
    if is_chase_over {
        end_chase(cx, case, decided)?;
    }
    if let Some(rule) = remind {
        let reminded = cx.emit(case, decided, Reminded { rule: rule.id.clone(), expiry, on: today, has_email })?;
        if has_email {
            effects::request(cx, case, reminded, &RequestRenewal { profile, expiry })?;
        }
    }
    let next = first_day(&*cx.state().row(case)?, today, &catalog, |assessment| assessment.acts());
    clock::set_timer(cx, case, decided, TIMER, next)
}

/// Forgets the reminders so far, and withdraws any that has not left.
pub(super) fn end_chase(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    let ended = cx.emit(case, cause, ChaseEnded {})?;
    effects::withdraw::<RequestRenewal>(cx, case, ended)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reminded {
    pub rule: String,
    pub expiry: Option<Date>,
    pub on: Date,
    pub has_email: bool,
}

impl Event for Reminded {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { insurance, .. }| {
            let reminders = insurance.chase_of(self.expiry).map_or(1, |chase| chase.reminders + 1);
            let delivery = if self.has_email { Delivery::Waiting } else { Delivery::NoAddress };
            insurance.chase = Some(Chase { expiry: self.expiry, reminders, last: self.on, delivery });
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ChaseEnded {}

impl Event for ChaseEnded {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| supplier.insurance.chase = None)
    }
}

kinds!(Reminded = "insurance.reminded", ChaseEnded = "insurance.chase-ended");

pub(super) fn register(registry: &mut Registry) {
    registry.point(&POINT).event::<Reminded>().event::<ChaseEnded>();
    registry.timer(TIMER, wake).review::<Supplier>(assess);
}
