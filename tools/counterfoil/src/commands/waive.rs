use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::{
    Date,
    supplier::{
        Supplier,
        waiver::{AskWaiver, Waive},
    },
};

use super::hold;
use crate::{context::Context, desk::Desk};

#[derive(Args, Debug)]
#[group(id = "waiving")]
pub struct Arguments {
    #[command(flatten)]
    about: hold::Arguments,
    /// Its id in the catalog [default: the only one that applies]
    #[arg(long, value_name = "ID")]
    requirement: Option<String>,
    /// The waiver's last day
    #[arg(long, value_name = "DATE")]
    until: Date,
}

pub fn run(Arguments { about, requirement, until }: Arguments, cx: &mut Context) -> Result<Exit> {
    let desk = Desk::open(cx)?;
    let machine = desk.writer.machine();
    let (catalog, tier) =
        (machine.catalog(desk.writer.blobs())?, machine.state.row::<Supplier>(&desk.supplier(&about.name)?.0)?.tier);
    let ids: Vec<_> = catalog.requirements_of(tier).map(|known| known.id.to_string()).collect();
    let chosen = requirement.or_else(|| ids.first().filter(|_| ids.len() == 1).cloned()).filter(|id| ids.contains(id));
    let unclear = || {
        Problem::new("a waiver covers one requirement of the supplier's")
            .hint(format!("give --requirement, from: {}", ids.join(", ")))
    };
    let requirement = chosen.ok_or_else(unclear)?;
    hold::relax(desk, about, cx, "already has that waiver proposed", |reason| AskWaiver {
        terms: Waive { requirement, until },
        reason,
    })
}
