//! Mail that comes back. What has documents in it is a submission; the rest is noted here, and releases nothing.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{
    Supplier,
    actions::{Delivery, RequestRenewal},
    concerned,
};
use crate::{
    At, Decision, Event, Input, Registry, Result, Row, State,
    approvals::{self, Proposed},
    effects::{self, Port},
};

/// The case of mail that belongs to no supplier.
pub const UNMATCHED: &str = "unmatched-mail";
pub const ACTOR: &str = "mailbox";

/// A message that has been taken in, by its address, so that it is taken only once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taken {
    pub case: String,
}

impl Row for Taken {
    const TABLE: &'static str = "mail";
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Received {
    pub message: Digest,
}

impl Event for Received {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.put(self.message.to_string(), Taken { case: at.case.to_owned() });
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    Bounce,
    AutoReply,
    /// Words, with no document.
    Reply,
    /// It may hold a certificate, but could not be read or matched with a supplier.
    NeedsPerson,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Note {
    pub message: Digest,
    pub sort: Sort,
    /// A private blob that says who sent it, and what was wrong with it.
    pub about: Digest,
}

impl Input for Note {
    fn decide(self, cx: &mut Decision) -> Result<()> {
        cx.require_blob(self.message).and(cx.require_blob(self.about))?;
        let is_chased = cx.case != UNMATCHED && concerned(cx)?.insurance.chase.is_some();
        let received = cx.answer(Received { message: self.message })?;
        match self.sort {
            Sort::Bounce if is_chased => cx.emit(cx.case, received, Bounced {}).map(drop),
            Sort::NeedsPerson => approvals::propose(cx, cx.case, received, &[], &Dismiss { message: self.message }),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Bounced {}

impl Event for Bounced {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |supplier: &mut Supplier| {
            supplier.insurance.chase.iter_mut().for_each(|chase| chase.delivery = Delivery::Bounced)
        })
    }
}

/// Keeps a message in the queue until a person has looked at it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dismiss {
    pub message: Digest,
}

impl Proposed for Dismiss {
    const NAME: &'static str = "dismiss-mail";

    fn still_stands(&self, _: &State, _: &str) -> Result<bool> {
        Ok(true)
    }

    fn approved(self, _: &mut Decision, _: &str, _: u64) -> Result<()> {
        Ok(())
    }
}

/// Sends the last reminder that still matters, if it only reached a folder.
fn send_backlog(cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
    let supplier = cx.state().row::<Supplier>(case)?;
    if let Some(chase) = supplier.insurance.chase.as_ref().filter(|chase| chase.delivery == Delivery::WrittenNotSent) {
        effects::request(cx, case, cause, &RequestRenewal { profile: supplier.profile, expiry: chase.expiry })?;
    }
    Ok(())
}

kinds!(Received = "mail.received", Note = "mail.note", Bounced = "mail.bounced");

pub(super) fn register(registry: &mut Registry) {
    registry.table::<Taken>().event::<Received>().input::<Note>().event::<Bounced>().proposal::<Dismiss>();
    registry.review::<Supplier>(Port::Mail.name(), send_backlog);
}
