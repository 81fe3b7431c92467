use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use counterfoil_audit::Exit;
use counterfoil_commands::supplier::bank::{Account, CallBack, ReportChange};

use super::hold;
use crate::{
    context::{Context, words},
    desk::{Desk, Outcome, Receipt},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Report new bank details. Payments are held at once. A document that gives new details does the same
    Change {
        #[command(flatten)]
        about: hold::Arguments,
        /// An IBAN, or an account number
        #[arg(long, value_parser = |typed: &str| counterfoil_intake::typed_account(typed).ok_or("it is not an account"))]
        account: Account,
    },
    /// Record a call to the supplier, on a number that you already had. A second person must then approve
    Callback {
        /// The supplier's name, id or case
        name: String,
        /// What the supplier said of the change
        #[arg(long)]
        result: Answer,
        /// Whom you called, and where the number came from
        #[arg(long, value_parser = words)]
        note: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Answer {
    Confirmed,
    Denied,
}

impl Command {
    pub fn run(self, cx: &mut Context) -> Result<Exit> {
        let mut desk = Desk::open(cx)?;
        let (step, done) = match self {
            Self::Change { about, account } => {
                let (case, blobs) = (
                    desk.supplier(&about.name)?.0,
                    [desk.writer.private(&account)?, desk.writer.private(&about.reason)?],
                );
                let step =
                    desk.give(&case, &ReportChange { account: blobs[0].address(), reason: blobs[1].address() }, blobs)?;
                let done = if step.len() > 1 {
                    "Payments wait for `counterfoil bank callback`."
                } else {
                    "That account is already known."
                };
                (step, done)
            }
            Self::Callback { name, result, note } => {
                desk.own_key(cx)?;
                let (case, note) = (desk.supplier(&name)?.0, desk.writer.private(&note)?);
                let call = CallBack { is_confirmed: result == Answer::Confirmed, note: note.address() };
                (
                    desk.give(&case, &call, [note])?,
                    "The call is recorded. Payments resume once another person approves.",
                )
            }
        };
        desk.finish_with(cx, &Receipt::of(&step, Outcome::Parked)?, done)
    }
}
