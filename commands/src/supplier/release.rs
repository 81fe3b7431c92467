//! What stands between a release that is due and the ERP: a fresh screening, and the catalog's say on `clear-hold`.

use serde::{Deserialize, Serialize};

use super::{
    HoldKind, Supplier, commands, holds, insurance,
    risk::{self, Findings, Subject, Verdict},
    screening::{self, Standing},
};
use crate::{
    At, Date, Decision, Event, Registry, Result, State,
    agents::authority::{self, Permit},
    approvals::{self, Proposed},
};

/// What a release waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    #[error("a person must first look at a near match on a sanctions list")]
    NearMatch,
    #[error("the name could not be screened, so a person must decide")]
    Unscreened,
    #[error("the catalog asks for a person's confirmation")]
    Confirmation,
    #[error("the department may not clear a hold")]
    NoAuthority,
}

/// Releases the insurance hold, or sets going what must come first. `cause` is the ruling that asked for it.
pub(super) fn attempt(cx: &mut Decision, case: &str, cause: u64, rule: &str, is_just_screened: bool) -> Result<()> {
    if !is_just_screened && screening::request(cx, case, cause)? {
        return Ok(());
    }
    let supplier = cx.state().row::<Supplier>(case)?;
    let is_risky = |cx: &mut Decision| {
        Ok::<_, crate::Error>(risk::judge(cx, case, cause, Subject::Supplier, Findings::default())?.0 != Verdict::Pass)
    };
    let obstacle = match (
        authority::permit(cx, case, cause, commands::INSURANCE_DUE, commands::CLEAR_HOLD)?,
        supplier.screening.standing(supplier.profile),
    ) {
        (Permit::Refused, _) => Obstacle::NoAuthority,
        (_, Standing::Near) if supplier.hold(HoldKind::Sanctions).is_some() => Obstacle::NearMatch,
        (_, Standing::Unavailable) if is_risky(cx)? => Obstacle::Unscreened,
        (Permit::NeedsConfirmation, _) => Obstacle::Confirmation,
        (Permit::Granted, _) => return holds::release(cx, case, cause, HoldKind::Insurance, rule),
    };
    let deferred = cx.emit(case, cause, Deferred { obstacle })?;
    let (Obstacle::Unscreened | Obstacle::Confirmation, Some(hold)) = (obstacle, supplier.hold(HoldKind::Insurance))
    else {
        return Ok(());
    };
    let good_until = supplier.cover(cx.today()?, &*cx.catalog()?).map(|cover| cover.expiry).unwrap_or_default();
    let confirm = ConfirmRelease { placed: hold.placed, deferred, rule: rule.to_owned(), good_until, obstacle };
    approvals::lapse::<ConfirmRelease>(cx, case, deferred)?;
    approvals::propose(cx, case, deferred, &[], &confirm)
}

/// Lets a deferred release be tried again, because what it waited for may have changed.
pub(super) fn resume(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    if cx.state().row::<Supplier>(case)?.insurance.is_release_deferred {
        let resumed = cx.emit(case, cause, Resumed {})?;
        approvals::lapse::<ConfirmRelease>(cx, case, resumed)?;
    }
    Ok(())
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConfirmRelease {
    pub placed: u64,
    pub deferred: u64,
    pub rule: String,
    /// The last day of the cover that it rests on.
    pub good_until: Date,
    pub obstacle: Obstacle,
}

impl Proposed for ConfirmRelease {
    const NAME: &'static str = "confirm-release";

    fn still_stands(&self, state: &State, case: &str) -> Result<bool> {
        let is_same_hold =
            state.row::<Supplier>(case)?.hold(HoldKind::Insurance).is_some_and(|hold| hold.placed == self.placed);
        Ok(is_same_hold && crate::book::of(state)?.today <= self.good_until)
    }

    fn approved(self, cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
        cx.emit(case, cause, Resumed {})?;
        holds::release(cx, case, cause, HoldKind::Insurance, &self.rule)?;
        insurance::assess(cx, case, cause)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Deferred {
    pub obstacle: Obstacle,
}

impl Event for Deferred {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| supplier.insurance.is_release_deferred = true)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Resumed {}

impl Event for Resumed {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| supplier.insurance.is_release_deferred = false)
    }
}

kinds!(Deferred = "release.deferred", Resumed = "release.resumed");

pub(super) fn register(registry: &mut Registry) {
    registry.event::<Deferred>().event::<Resumed>().proposal::<ConfirmRelease>();
}
