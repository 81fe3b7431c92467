//! A submission's transitions. Each names it by the position of its input.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{Doubt, Phase, Submission};
use crate::{
    At, Date, Event, Refusal, Registry, Result, State, case,
    supplier::{Period, Shortfall, Stage, Supplier},
};

fn update(state: &mut State, at: &At, submission: u64, change: impl FnOnce(&mut Submission)) -> Result<()> {
    state.update(&case::key(at.case, submission), change)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Opened(pub Submission);

impl Event for Opened {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.put(case::key(at.case, self.0.position), self.0.clone());
        state.update(at.case, |supplier: &mut Supplier| supplier.submissions = self.0.number)
    }
}

/// A document is set aside. No agent will see it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Quarantined {
    pub document: usize,
    pub refusal: Refusal,
}

impl Event for Quarantined {}

/// An applicant's certificate had expired. Should a person onboard it all the same, it is lapsed and not undated.
#[derive(Debug, Serialize, Deserialize)]
pub struct LapseNoted {
    pub periods: Vec<Period>,
}

impl Event for LapseNoted {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| supplier.insurance.add(&self.periods, at.position))
    }
}

/// A document was accepted before, or a later one was.
#[derive(Debug, Serialize, Deserialize)]
pub struct Needless {
    pub document: usize,
    pub is_repeat: bool,
}

impl Event for Needless {}

/// What the coordinator proposed, and what policy made of it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Routed {
    pub submission: u64,
    pub specialists: Vec<String>,
    pub added: Vec<String>,
    pub dropped: Vec<String>,
    /// How many of the proposed names are no agent's. They stay in the reply's blob.
    pub unknown: usize,
}

impl Event for Routed {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        update(state, at, self.submission, |submission| submission.specialists = self.specialists.clone())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Doubted {
    pub submission: u64,
    pub doubt: Doubt,
}

impl Event for Doubted {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        update(state, at, self.submission, |submission| submission.doubts.push(self.doubt.clone()))
    }
}

/// Values from a model or a person. They go on file only if the submission is approved.
#[derive(Debug, Serialize, Deserialize)]
pub struct Valued {
    pub submission: u64,
    pub document: usize,
    pub periods: Vec<Period>,
    pub editor: Option<String>,
}

impl Event for Valued {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        update(state, at, self.submission, |Submission { papers, editors, .. }| {
            papers
                .iter_mut()
                .filter(|paper| paper.document == self.document)
                .for_each(|paper| paper.periods = self.periods.clone());
            editors.extend(self.editor.clone().filter(|editor| !editors.contains(editor)));
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AwaitsScreening {
    pub submission: u64,
}

impl Event for AwaitsScreening {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        update(state, at, self.submission, |submission| submission.phase = Phase::BeingScreened)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ScreeningCame {
    pub submission: u64,
}

impl Event for ScreeningCame {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        update(state, at, self.submission, |submission| submission.phase = Phase::WithAgents)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Unchanged,
    Accepted,
    Approved,
    Parked,
    Rejected,
    Quarantined,
    Blocked,
    /// A later packet took its place.
    Replaced,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Concluded {
    pub submission: u64,
    pub outcome: Outcome,
    /// The rule of the risk point that parked or blocked it, if one did. That ruling is then the cause.
    pub rule: Option<String>,
}

impl Event for Concluded {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        let key = case::key(at.case, self.submission);
        if self.outcome == Outcome::Parked {
            return update(state, at, self.submission, |submission| submission.phase = Phase::Parked(at.position));
        }
        let rejected = state.get::<Submission>(&key)?.filter(|_| self.outcome == Outcome::Rejected);
        state.remove::<Submission>(&key);
        state.update(at.case, |supplier: &mut Supplier| {
            supplier.rejected.extend(rejected.iter().flat_map(|submission| &submission.papers).map(|paper| paper.file));
            if supplier.stage == Stage::Applicant
                && matches!(self.outcome, Outcome::Rejected | Outcome::Quarantined | Outcome::Blocked)
            {
                supplier.stage = Stage::TurnedAway;
            }
        })
    }
}

/// A packet has come from someone who is not a supplier yet.
#[derive(Debug, Serialize, Deserialize)]
pub struct Applied {}

impl Event for Applied {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| supplier.stage = Stage::Applicant)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Onboarded {
    pub on: Date,
}

impl Event for Onboarded {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| {
            (supplier.stage, supplier.on_file_since) = (Stage::Active, self.on)
        })
    }
}

/// A document goes on file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Accepted {
    pub submission: u64,
    pub document: usize,
    /// The addresses of the file and of its text, by which a repeat is known.
    pub content: Vec<Digest>,
    pub periods: Vec<Period>,
    /// Of the coverages that it does show.
    pub shortfalls: Vec<Shortfall>,
}

impl Event for Accepted {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { documents, insurance, .. }| {
            documents.extend(&self.content);
            insurance.add(&self.periods, at.position);
        })
    }
}

kinds! {
    Opened = "submission.opened",
    Routed = "submission.routed",
    Doubted = "submission.doubted",
    Valued = "submission.valued",
    AwaitsScreening = "submission.awaits-screening",
    ScreeningCame = "submission.screening-came",
    Concluded = "submission.concluded",
    Quarantined = "document.quarantined",
    LapseNoted = "insurance.lapse-noted",
    Needless = "document.needless",
    Accepted = "document.accepted",
    Applied = "supplier.applied",
    Onboarded = "supplier.onboarded",
}

pub(super) fn register(registry: &mut Registry) {
    registry.event::<Opened>().event::<Routed>().event::<Doubted>().event::<Valued>().event::<Concluded>();
    registry.event::<AwaitsScreening>().event::<ScreeningCame>().event::<LapseNoted>();
    registry.event::<Quarantined>().event::<Needless>().event::<Accepted>().event::<Applied>().event::<Onboarded>();
}
