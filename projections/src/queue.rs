//! What waits for a person.

use counterfoil_commands::{
    Date,
    approvals::{Proposal, Proposed},
    supplier::submission::conclusion::Accept,
};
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
    /// The people who proposed or edited it; none, if policy did.
    pub by: Vec<String>,
    /// What a person needs to know to decide.
    pub reasons: Vec<String>,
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
                by: proposal.terms.authors.iter().map(|author| self.actor(author)).collect::<Result<_>>()?,
                reasons: self.reasons_for(&proposal, &teller)?,
                since: teller.date_of(proposal.position),
            });
        }
        items.sort_by_key(|item| item.position);
        Ok(items)
    }

    fn reasons_for(&self, proposal: &Proposal, teller: &Teller) -> Result<Vec<String>> {
        if proposal.terms.name == Accept::NAME {
            return Ok(self.progress(&proposal.case, proposal.terms.read::<Accept>()?.submission)?.reasons);
        }
        let causes = teller.causes(proposal.position)?;
        let lines = causes.iter().rev().skip(1).map(|entry| teller.line(entry)).collect::<Result<Vec<_>>>()?;
        Ok(lines.into_iter().filter(|line| !line.is_detail).take(1).map(|line| line.sentence).collect())
    }
}
