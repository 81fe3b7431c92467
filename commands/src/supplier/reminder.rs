//! Asking a supplier for a certificate.

use serde::{Deserialize, Serialize};

use super::{
    Chase, Supplier,
    actions::{Delivery, RequestRenewal},
    commands,
};
use crate::{
    At, Date, Decision, Event, Registry, Result, State,
    agents::authority::{self, Permit},
    approvals::{self, Proposed},
    effects,
};

/// `cause` is the ruling that asked for it.
pub(super) fn raise(cx: &mut Decision, case: &str, cause: u64, rule: &str, expiry: Option<Date>) -> Result<()> {
    let has_email = cx.state().row::<Supplier>(case)?.has_email;
    let permit = has_email
        .then(|| authority::permit(cx, case, cause, commands::INSURANCE_DUE, commands::REQUEST_RENEWAL))
        .transpose()?;
    let delivery = match permit {
        None => Delivery::NoAddress,
        Some(Permit::Granted) => Delivery::Waiting,
        Some(_) => Delivery::Withheld,
    };
    let reminded = cx.emit(case, cause, Reminded { rule: rule.to_owned(), expiry, on: cx.today()?, delivery })?;
    match permit {
        Some(Permit::Granted) => SendReminder { expiry }.approved(cx, case, reminded),
        Some(Permit::NeedsConfirmation) => approvals::propose(cx, case, reminded, &[], &SendReminder { expiry }),
        _ => Ok(()),
    }
}

/// Forgets the reminders so far, and withdraws any that has not left.
pub(super) fn end_chase(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    let ended = cx.emit(case, cause, ChaseEnded {})?;
    approvals::lapse::<SendReminder>(cx, case, ended)?;
    effects::withdraw::<RequestRenewal>(cx, case, ended)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SendReminder {
    pub expiry: Option<Date>,
}

impl Proposed for SendReminder {
    const NAME: &'static str = "send-reminder";

    fn still_stands(&self, state: &State, case: &str) -> Result<bool> {
        Ok(state.row::<Supplier>(case)?.insurance.chase_of(self.expiry).is_some())
    }

    fn approved(self, cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
        let profile = cx.state().row::<Supplier>(case)?.profile;
        effects::request(cx, case, cause, &RequestRenewal { profile, expiry: self.expiry }).map(drop)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reminded {
    pub rule: String,
    pub expiry: Option<Date>,
    pub on: Date,
    pub delivery: Delivery,
}

impl Event for Reminded {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { insurance, .. }| {
            let reminders = insurance.chase_of(self.expiry).map_or(1, |chase| chase.reminders + 1);
            insurance.chase = Some(Chase { expiry: self.expiry, reminders, last: self.on, delivery: self.delivery });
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
    registry.event::<Reminded>().event::<ChaseEnded>().proposal::<SendReminder>();
}
