//! `queue`, `approve` and `reject`.

use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, Problem, count, entry_named, wrapped};
use counterfoil_commands::{
    Message,
    approvals::{self, Settled, Sign, Verdict},
};
use counterfoil_ledger::{Blob, Digest, SecretKey};
use counterfoil_projections::{Snapshot, queue::Waiting};

use crate::{
    context::{Context, words},
    desk::{Desk, Outcome, Receipt, find},
};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The proposal's entry, as `queue` lists it, or the supplier that it is about
    proposal: String,
    /// Why. It is signed with the verdict
    #[arg(long, value_parser = words)]
    reason: Option<String>,
}

pub fn queue(cx: &mut Context) -> Result<Exit> {
    let queue = cx.reader().read(&mut cx.console, |book, _| Ok(book.queue()?))?;
    cx.console.report_any(&queue, || {
        let mut lines = vec![];
        for Waiting { position, since, name, what, by, reasons, .. } in &queue {
            let by = if by.is_empty() { "policy".to_owned() } else { by.join(" and ") };
            lines.push(format!("{position}  {name}: {what}? Proposed by {by} on {since}."));
            lines.extend(reasons.iter().map(|reason| wrapped("    ", reason)));
        }
        lines.push(format!("{} waiting for a person.", count(queue.len(), "proposal")));
        lines
    })?;
    Ok(Exit::Done)
}

pub fn run(Arguments { proposal, reason }: Arguments, verdict: Verdict, cx: &mut Context) -> Result<Exit> {
    let desk = Desk::open(cx)?;
    let (key, (case, position, id)) = (desk.own_key(cx)?, desk.writer.read(|book| proposal_named(book, &proposal))?);
    sign(desk, cx, &key, (&case, position, id), verdict, reason)
}

/// A proposal that is closed can still be named, so that signing it is a recorded refusal.
pub fn proposal_named(book: Snapshot, typed: &str) -> Result<(String, u64, Digest)> {
    if let Some(entry) = entry_named(book, typed)?.filter(|entry| entry.kind == approvals::Opened::KIND) {
        return Ok((entry.case.into_owned(), entry.position, entry.id));
    }
    // An applicant can have the name of a supplier, and is then the one with something to decide.
    let mut cases: Vec<_> = book.namesakes(typed)?.iter().map(|listing| listing.case.clone()).collect();
    if cases.is_empty() {
        cases.push(book.find_supplier(typed)?);
    }
    let open = cases.iter().map(|case| approvals::open_in(book.state(), case)).collect::<Result<Vec<_>, _>>()?;
    match open.concat().as_slice() {
        [only] => Ok((only.case.clone(), only.position, only.id)),
        open => {
            let problem = Problem::new(format!("{typed} has {}", count(open.len(), "open proposal")));
            Err(problem.hint("give an entry that `counterfoil queue` lists").into())
        }
    }
}

pub fn sign(
    mut desk: Desk,
    cx: &mut Context,
    key: &SecretKey,
    (case, proposal, id): (&str, u64, Digest),
    verdict: Verdict,
    reason: Option<String>,
) -> Result<Exit> {
    let words = reason.map(|reason| desk.writer.private(&reason)).transpose()?;
    let reason = words.as_ref().map(Blob::address);
    let signature = key.sign(&approvals::message(desk.writer.book()?.id, id, verdict, reason));
    let step = desk.give(case, &Sign { proposal, verdict, reason, signature }, words)?;
    let (outcome, done) = match find::<Settled>(&step)? {
        Some(Settled { is_self_approved: true, .. }) => {
            (Outcome::Approved, "Signed: self-approved, as the book's only person.")
        }
        _ if verdict == Verdict::Approve => (Outcome::Approved, "Approved and signed."),
        _ => (Outcome::Rejected, "Rejected and signed."),
    };
    desk.finish_with(cx, &Receipt::of(&step, outcome)?, done)
}
