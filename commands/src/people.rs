//! The people who may act on a book. Each is a case, such as `person-1`, and that name is their actor in entries.

use std::sync::Arc;

use counterfoil_ledger::{Digest, PublicKey};
use serde::{Deserialize, Serialize};

use crate::{At, Decision, Error, Event, Input, Registry, Result, Row, State, book, error::require};

pub const SORT: &str = "person";
/// The person who opened the book.
pub const FOUNDER: &str = "person-1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    /// A private blob.
    pub name: Digest,
    /// Checks their approvals.
    pub key: PublicKey,
}

impl Row for Person {
    const TABLE: &'static str = "people";
}

/// The person who gave the input.
pub fn acting(cx: &Decision) -> Result<Arc<Person>> {
    cx.state().get(cx.actor)?.ok_or_else(|| Error::Invalid("only an enrolled person can do this".into()))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Enrol {
    pub person: Person,
}

impl Enrol {
    pub(crate) fn check(&self, cx: &Decision) -> Result<()> {
        cx.require_blob(self.person.name)?;
        let is_new = cx.state().rows::<Person>("")?.iter().all(|(_, known)| known.key != self.person.key);
        require(is_new, "someone already has that key")
    }

    pub(crate) fn enrol(self, cx: &mut Decision) -> Result<()> {
        let case = cx.book()?.next_case(SORT);
        cx.emit(&case, cx.input, Enrolled { person: self.person }).map(drop)
    }
}

impl Input for Enrol {
    fn decide(self, cx: &mut Decision) -> Result<()> {
        cx.require_case(&cx.book()?.next_case(SORT))?;
        acting(cx)?;
        self.check(cx)?;
        self.enrol(cx)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Enrolled {
    pub person: Person,
}

impl Event for Enrolled {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.put(at.case, self.person.clone());
        book::count_case(state, SORT)
    }
}

kinds!(Enrol = "person.enrol", Enrolled = "person.enrolled");

pub(crate) fn register(registry: &mut Registry) {
    registry.table::<Person>().input::<Enrol>().event::<Enrolled>();
}
