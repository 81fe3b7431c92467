//! Documents that arrive together: a new supplier's packet, or a known one's renewal.
//!
//! ```text
//! at the door --- tainted, or nothing but refused certificates ---> quarantined
//!             --- nothing new ------------------------------------> unchanged
//!             --- coordinator, evidence, screening, compliance ---> risk
//! risk --- block ---------------> blocked
//!      --- park, or any doubt --> parked --- corrected ---> parked
//!                                        --- signed ------> approved or rejected
//!      --- otherwise -----------> accepted
//! ```

pub mod compliance;
pub mod conclusion;
pub mod door;
mod doubt;
mod events;
pub mod evidence;
mod judgement;
pub mod routing;

use std::sync::Arc;

use counterfoil_catalog::Role;
use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

pub use self::{doubt::Doubt, events::*};
use super::{Period, reading::Reading, screening};
use crate::{
    Decision, Registry, Result, Row, State,
    agents::{Setback, Task},
    case,
};

/// A submission that is being worked on, or is parked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    /// Of its input.
    pub position: u64,
    /// Counts the supplier's submissions from 1.
    pub number: u64,
    /// The type of event that it is routed as.
    pub event: String,
    pub papers: Vec<Paper>,
    /// The bank accounts that it gives.
    pub accounts: Vec<Digest>,
    pub lookalikes: Vec<door::Lookalike>,
    /// Some document was tainted, and the catalog let the others go on.
    pub had_injection: bool,
    pub specialists: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// The people who have corrected it.
    pub editors: Vec<String>,
    pub phase: Phase,
}

impl Row for Submission {
    const TABLE: &'static str = "submissions";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    WithAgents,
    BeingScreened,
    /// With the position of the entry that parked it.
    Parked(u64),
}

/// A document that got past the door.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paper {
    /// Its place among the input's documents.
    pub document: usize,
    pub file: Digest,
    pub name: Digest,
    /// `None` if it could not be read, and so not screened either.
    pub text: Option<Digest>,
    pub reading: Reading,
    /// What accepting it would put on file.
    pub periods: Vec<Period>,
}

impl Submission {
    pub fn is_packet(&self) -> bool {
        self.event == super::commands::PACKET
    }

    fn record(&self, case: &str) -> String {
        format!("{case}/{}", self.number)
    }
}

pub fn open_in(state: &State, case: &str) -> Result<Vec<Arc<Submission>>> {
    Ok(state.rows(&case::prefix(case))?.into_iter().map(|(_, submission)| submission).collect())
}

fn load(cx: &Decision, submission: u64) -> Result<Arc<Submission>> {
    cx.state().row(&case::key(cx.case, submission))
}

/// Goes on from the paper at index `next`.
fn go_on(cx: &mut Decision, position: u64, next: usize, cause: u64) -> Result<()> {
    let submission = load(cx, position)?;
    let mut unread = submission.papers.iter().enumerate().skip(next);
    if is_wanted(&submission, evidence::ReadCertificate::ROLE)
        && let Some((index, text)) =
            unread.find_map(|(index, paper)| Some((index, paper.text.filter(|_| paper.reading.is_certificate)?)))
    {
        return evidence::ask(cx, &submission, index, text, cause);
    }
    if submission.is_packet() && screening::request(cx, cx.case, cause)? {
        return cx.emit(cx.case, cause, AwaitsScreening { submission: position }).map(drop);
    }
    after_screening(cx, &submission, cause)
}

fn after_screening(cx: &mut Decision, submission: &Submission, cause: u64) -> Result<()> {
    if is_wanted(submission, compliance::Assess::ROLE) {
        compliance::ask(cx, submission, cause)
    } else {
        conclusion::conclude(cx, submission.position, cause)
    }
}

/// Once one agent has failed, a person will decide, and the others would be asked for nothing.
fn is_wanted(submission: &Submission, role: &Role) -> bool {
    let has_failed = submission.doubts.iter().any(|doubt| matches!(doubt, Doubt::AgentFailed { .. }));
    !has_failed && submission.specialists.iter().any(|agent| agent == role.agent)
}

/// An applicant's screening has come back.
pub(super) fn screened(cx: &mut Decision, cause: u64, has_changed: bool) -> Result<()> {
    for submission in open_in(cx.state(), cx.case)? {
        match submission.phase {
            Phase::BeingScreened => {
                let resumed = cx.emit(cx.case, cause, ScreeningCame { submission: submission.position })?;
                after_screening(cx, &submission, resumed)?;
            }
            Phase::Parked(_) if has_changed => conclusion::conclude(cx, submission.position, cause)?,
            _ => {}
        }
    }
    Ok(())
}

fn doubt(cx: &mut Decision, submission: u64, cause: u64, doubt: Doubt) -> Result<u64> {
    if load(cx, submission)?.doubts.contains(&doubt) {
        Ok(cause)
    } else {
        cx.emit(cx.case, cause, Doubted { submission, doubt })
    }
}

fn note_failure<T: Task>(cx: &mut Decision, submission: u64, setback: Setback, cause: u64) -> Result<u64> {
    doubt(cx, submission, cause, Doubt::AgentFailed { agent: T::ROLE.agent.to_owned(), setback })
}

pub(super) fn register(registry: &mut Registry) {
    registry
        .table::<Submission>()
        .input::<door::Submit>()
        .input::<conclusion::Correct>()
        .proposal::<conclusion::Accept>();
    registry.task::<routing::Coordinate>().task::<evidence::ReadCertificate>().task::<compliance::Assess>();
    events::register(registry);
}
