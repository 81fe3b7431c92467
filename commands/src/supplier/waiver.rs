//! Setting one insurance requirement aside, for a time.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{Supplier, Waiver, concerned, insurance, release};
use crate::{
    At, Date, Decision, Event, Input, Refusal, Registry, Result, State,
    approvals::{self, Proposed},
    book,
    error::require,
    people,
};

#[derive(Debug, Serialize, Deserialize)]
pub struct AskWaiver {
    pub terms: Waive,
    /// A private blob.
    pub reason: Digest,
}

impl Input for AskWaiver {
    fn decide(self, cx: &mut Decision) -> Result<()> {
        people::acting(cx)?;
        cx.require_blob(self.reason)?;
        let (catalog, today) = (cx.catalog()?, cx.today()?);
        let applies = catalog.requirements_of(concerned(cx)?.tier).any(|known| *known.id == self.terms.requirement);
        require(applies, "no such requirement applies to this supplier")?;
        let latest = today.plus(catalog.waivers.longest_days.into());
        if !(today..=latest).contains(&self.terms.until) {
            return cx.refuse(Refusal::WaiverOutOfRange { latest });
        }
        approvals::propose(cx, cx.case, cx.input, &[cx.actor], &self.terms)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Waive {
    pub requirement: String,
    pub until: Date,
}

impl Proposed for Waive {
    const NAME: &'static str = "waive";

    fn still_stands(&self, state: &State, _: &str) -> Result<bool> {
        Ok(book::of(state)?.today <= self.until)
    }

    fn approved(self, cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
        let waiver = Waiver { requirement: self.requirement, from: cx.today()?, until: self.until };
        let waived = cx.emit(case, cause, Waived { waiver })?;
        release::resume(cx, case, waived)?;
        insurance::assess(cx, case, waived)
    }
}

/// It replaces any earlier waiver of the requirement.
#[derive(Debug, Serialize, Deserialize)]
pub struct Waived {
    pub waiver: Waiver,
}

impl Event for Waived {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { insurance, .. }| {
            insurance.waivers.retain(|(earlier, _)| earlier.requirement != self.waiver.requirement);
            insurance.waivers.push((self.waiver.clone(), at.position));
        })
    }
}

kinds!(AskWaiver = "waiver.ask", Waived = "waiver.granted");

pub(super) fn register(registry: &mut Registry) {
    registry.input::<AskWaiver>().proposal::<Waive>().event::<Waived>();
}
