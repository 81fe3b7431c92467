//! `hold`, `release`, `retire` and `reinstate`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use counterfoil_audit::Exit;
use counterfoil_commands::{
    Input,
    approvals::{self, Proposed, Verdict},
    people::Person,
    supplier::{
        Blocks,
        holds::{AskRelease, LiftHold, PlaceByHand},
        retirement::{AskReinstatement, Reinstate, Retire},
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
    name: String,
    /// Why. A reviewer will read it
    #[arg(long, value_parser = words)]
    reason: String,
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
    relax::<LiftHold, _>(about, cx, "is not held", |reason| AskRelease { reason })
}

pub fn reinstate(about: Arguments, cx: &mut Context) -> Result<Exit> {
    relax::<Reinstate, _>(about, cx, "is not retired", |reason| AskReinstatement { reason })
}

fn restrict<I: Input>(about: Arguments, cx: &mut Context, state: &str, input: impl Fn(Digest) -> I) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    let ((case, name), reason) = (desk.supplier(&about.name)?, desk.writer.private(&about.reason)?);
    let receipt = Receipt::of(&desk.give(&case, &input(reason.address()), [reason])?, Outcome::Accepted)?;
    let when = if receipt.outcome == Outcome::Unchanged { "was already" } else { "is now" };
    desk.finish_with(cx, &receipt, &format!("{name} {when} {state}."))
}

/// Opens a proposal. A book's only person signs it at once; otherwise it waits for someone else.
fn relax<P: Proposed, I: Input>(
    about: Arguments,
    cx: &mut Context,
    needless: &str,
    input: impl Fn(Digest) -> I,
) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    let ((case, name), reason) = (desk.supplier(&about.name)?, desk.writer.private(&about.reason)?);
    // Without their key, anyone could propose in another's name and then approve in their own.
    let key = desk.own_key(cx)?;
    let receipt = Receipt::of(&desk.give(&case, &input(reason.address()), [reason])?, Outcome::Parked)?;
    let state = &desk.writer.machine().state;
    let Some(proposal) = approvals::open_in(state, &case)?.into_iter().find(|open| open.terms.name == P::NAME) else {
        if receipt.refusal.is_none() {
            return desk.finish_with(cx, &receipt, &format!("{name} {needless}."));
        }
        let lines = vec![receipt.line(""), format!("`counterfoil why {case}` says what would release it.")];
        return Ok(desk.finish(cx, &receipt, lines)?.max(receipt.exit()));
    };
    if state.rows::<Person>("")?.len() == 1 {
        return approve::sign(
            desk,
            cx,
            &key,
            (&case, proposal.position, proposal.id),
            Verdict::Approve,
            Some(about.reason),
        );
    }
    let waiting = format!("Parked: another person must run `counterfoil approve {}`.", proposal.position);
    desk.finish_with(cx, &Receipt { outcome: Outcome::Parked, ..receipt }, &waiting)
}
