//! `hold`, `release`, `retire` and `reinstate`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use counterfoil_audit::Exit;
use counterfoil_commands::{
    Input, Message, Refusal,
    approvals::{self, Verdict},
    people::Person,
    supplier::{
        Blocks,
        holds::{AskRelease, PlaceByHand},
        retirement::{AskReinstatement, Retire},
    },
};
use counterfoil_ledger::Digest;

use super::approve;
use crate::{
    context::{Context, words},
    desk::{Desk, Outcome, Receipt},
};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The supplier's name, id or case
    pub name: String,
    /// Why. A reviewer will read it
    #[arg(long, value_parser = words)]
    pub reason: String,
}

#[derive(Args, Debug)]
pub struct HoldArguments {
    #[command(flatten)]
    about: Arguments,
    /// What the hold stops
    #[arg(long, default_value = "purchases")]
    blocks: Scope,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scope {
    /// New orders and invoices
    Purchases,
    Payments,
    Everything,
}

pub fn hold(HoldArguments { about, blocks }: HoldArguments, cx: &mut Context) -> Result<Exit> {
    let blocks = match blocks {
        Scope::Purchases => Blocks::Purchases,
        Scope::Payments => Blocks::Payments,
        Scope::Everything => Blocks::Everything,
    };
    restrict(about, cx, "held by hand", |reason| PlaceByHand { blocks, reason })
}

pub fn retire(about: Arguments, cx: &mut Context) -> Result<Exit> {
    restrict(about, cx, "retired", |reason| Retire { reason })
}

pub fn release(about: Arguments, cx: &mut Context) -> Result<Exit> {
    relax(Desk::open(cx)?, about, cx, "has no hold to lift, or its release is already proposed", |reason| AskRelease {
        reason,
    })
}

pub fn reinstate(about: Arguments, cx: &mut Context) -> Result<Exit> {
    relax(Desk::open(cx)?, about, cx, "is not retired, or its reinstatement is already proposed", |reason| {
        AskReinstatement { reason }
    })
}

fn restrict<I: Input>(about: Arguments, cx: &mut Context, state: &str, input: impl Fn(Digest) -> I) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    let ((case, name), reason) = (desk.supplier(&about.name)?, desk.writer.private(&about.reason)?);
    let receipt = Receipt::of(&desk.give(&case, &input(reason.address()), [reason])?, Outcome::Accepted)?;
    let when = if receipt.outcome == Outcome::Unchanged { "was already" } else { "is now" };
    desk.finish_with(cx, &receipt, &format!("{name} {when} {state}."))
}

/// Opens a proposal. A book's only person signs it at once; otherwise it waits for someone else.
pub fn relax<I: Input>(
    mut desk: Desk,
    about: Arguments,
    cx: &mut Context,
    needless: &str,
    input: impl FnOnce(Digest) -> I,
) -> Result<Exit> {
    let ((case, name), reason) = (desk.supplier(&about.name)?, desk.writer.private(&about.reason)?);
    // Without their key, anyone could propose in another's name and then approve in their own.
    let key = desk.own_key(cx)?;
    let step = desk.give(&case, &input(reason.address()), [reason])?;
    let receipt = Receipt::of(&step, Outcome::Parked)?;
    let Some(proposal) = step.iter().find(|entry| entry.kind == approvals::Opened::KIND) else {
        let mut lines = vec![receipt.line(&format!("{name} {needless}."))];
        if let Some(Refusal::NeedsEvidence { .. }) = receipt.refusal {
            lines.push(format!("`counterfoil why {case}` says what would release it."));
        }
        return Ok(desk.finish(cx, &receipt, lines)?.max(receipt.exit()));
    };
    if desk.writer.machine().state.rows::<Person>("")?.len() == 1 {
        return approve::sign(
            desk,
            cx,
            &key,
            (&case, proposal.position, proposal.id),
            Verdict::Approve,
            Some(about.reason),
        );
    }
    desk.finish_with(
        cx,
        &receipt,
        &format!("Parked: another person must run `counterfoil approve {}`.", proposal.position),
    )
}
