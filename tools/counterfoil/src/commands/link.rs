use anyhow::Result;
use clap::Args;
use counterfoil_audit::Exit;
use counterfoil_commands::supplier::{actions::Choice, erp::Link};

use crate::{
    context::Context,
    desk::{Desk, Outcome, Receipt},
};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The supplier's name, id or case
    name: String,
    /// The ERP's record of it
    #[arg(required_unless_present = "new")]
    record: Option<String>,
    /// It is none of the ERP's suppliers, and is to be created
    #[arg(long, conflicts_with = "record")]
    new: bool,
}

pub fn run(Arguments { name, record, .. }: Arguments, cx: &mut Context) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    let (case, record) = (desk.supplier(&name)?.0, record.map(|record| desk.writer.private(&record)).transpose()?);
    let choice = record.as_ref().map_or(Choice::New, |record| Choice::Record(record.address()));
    let receipt = Receipt::of(&desk.give(&case, &Link { choice }, record)?, Outcome::Accepted)?;
    desk.finish_with(cx, &receipt, "The choice is recorded.")
}
