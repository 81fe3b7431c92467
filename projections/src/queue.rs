//! What waits for a person.

use counterfoil_commands::{Date, approvals::Proposal};
use counterfoil_ledger::Digest;
use serde::Serialize;

use crate::{Result, Snapshot, story::Teller};

#[derive(Debug, Serialize)]
pub struct Waiting {
    pub position: u64,
    pub id: Digest,
    pub case: String,
    pub name: String,
    pub kind: String,
    pub what: String,
    /// The person who proposed it, unless policy did.
    pub by: Option<String>,
    pub since: Date,
}

impl Snapshot<'_> {
    /// The open proposals, oldest first.
    pub fn queue(&self) -> Result<Vec<Waiting>> {
        let (teller, mut items) = (Teller::new(*self, &[])?, vec![]);
        for (_, proposal) in self.state().rows::<Proposal>("")? {
            items.push(Waiting {
                position: proposal.position,
                id: proposal.id,
                case: proposal.case.clone(),
                name: self.title(&proposal.case)?,
                kind: proposal.terms.name.clone(),
                what: teller.proposal(&proposal.terms)?,
                by: proposal.terms.author.as_deref().map(|author| self.actor(author)).transpose()?,
                since: teller.date_of(proposal.position),
            });
        }
        items.sort_by_key(|item| item.position);
        Ok(items)
    }
}
