//! An effect's transitions. Each names the effect by the position of its request.

use counterfoil_ledger::{Digest, Time};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Effect, Port, Precedence};
use crate::{At, Case, Event, Result, State, case};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requested {
    /// The far side keeps this, and is asked for it before anything is sent again.
    pub id: Digest,
    pub action: String,
    pub port: Port,
    pub precedence: Precedence,
    pub detail: Box<RawValue>,
}

impl Event for Requested {
    fn apply(&self, state: &mut State, &At { position, time, case }: &At) -> Result<()> {
        let request = self.clone();
        let effect =
            Effect { case: case.to_owned(), position, request, failures: 0, due: Some(time), last_failure: None };
        state.put(case::key(case, position), effect);
        state.upsert(case, |row: &mut Case| *row.effects.entry(self.action.clone()).or_default() += 1)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Completed {
    pub effect: u64,
}

impl Event for Completed {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.remove::<Effect>(&case::key(at.case, self.effect));
        Ok(())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Replaced {
    pub effect: u64,
}

impl Event for Replaced {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        Completed { effect: self.effect }.apply(state, at)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Postponed {
    pub effect: u64,
    pub failure: u64,
    pub until: Time,
}

impl Event for Postponed {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        count_failure(state, &case::key(at.case, self.effect), self.failure, Some(self.until))
    }
}

/// The effect is now a dead letter.
#[derive(Debug, Serialize, Deserialize)]
pub struct Abandoned {
    pub effect: u64,
    pub failure: u64,
}

impl Event for Abandoned {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        count_failure(state, &case::key(at.case, self.effect), self.failure, None)
    }
}

fn count_failure(state: &mut State, key: &str, failure: u64, due: Option<Time>) -> Result<()> {
    state.update(key, |effect: &mut Effect| {
        (effect.failures, effect.last_failure, effect.due) = (effect.failures + 1, Some(failure), due);
    })
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Revived {
    pub effect: u64,
}

impl Event for Revived {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        let key = case::key(at.case, self.effect);
        state.update(&key, |effect: &mut Effect| (effect.failures, effect.due) = (0, Some(at.time)))
    }
}

kinds! {
    Requested = "effect.requested",
    Completed = "effect.completed",
    Replaced = "effect.replaced",
    Postponed = "effect.postponed",
    Abandoned = "effect.abandoned",
    Revived = "effect.revived",
}
