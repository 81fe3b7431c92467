use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::supplier::{
    Supplier,
    certificate::{Accepted, Quarantined, Submit},
};
use counterfoil_ledger::Blob;
use counterfoil_readers::{certificate, dates::Order, text};
use counterfoil_runtime::Given;
use serde::Serialize;

use crate::{
    context::{Context, UserFile},
    desk::{Desk, Outcome, Receipt, find},
};

const LIMIT_MEGABYTES: u64 = 50;

#[derive(Args, Debug)]
pub struct Arguments {
    /// Text that labels the insured, coverage, policy number, effective date and expiration date
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The supplier's name, id or case
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// How to read a date such as 03/04/2027: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    dates: Option<Order>,
}

#[derive(Serialize)]
struct Report<'a> {
    /// Of the document that fared worst.
    #[serde(flatten)]
    receipt: &'a Receipt,
    documents: &'a [Receipt],
    can_buy: bool,
}

pub fn run(Arguments { files, supplier, dates }: Arguments, cx: &mut Context) -> Result<Exit> {
    let mut documents = vec![];
    for path in &files {
        let UserFile { name, bytes } = cx.file(path, LIMIT_MEGABYTES)?;
        let text = text::decode(&bytes).into_owned();
        if text.trim().is_empty() || text.starts_with("%PDF") || text.contains('\0') {
            return Err(Problem::new(format!("{name} is empty, or is not text"))
                .hint("give the certificate as labelled text")
                .into());
        }
        let reading = certificate::read(&text, dates).with_context(|| format!("cannot read {name}"))?;
        documents.push((name, Blob::new(bytes), Blob::new(text.into_bytes()), reading));
    }
    let mut desk = Desk::open(cx)?;
    let (case, _) = desk.supplier(&supplier)?;
    let (mut receipts, mut lines) = (vec![], vec![]);
    for (name, file, text, reading) in documents {
        let (file_name, profile) =
            (desk.writer.private(&name)?, desk.writer.machine().state.row::<Supplier>(&case)?.profile);
        let reader = certificate::READER.to_owned();
        let submit =
            Submit { file: file.address(), file_name: file_name.address(), text: text.address(), reader, reading };
        let step = desk
            .writer
            .give(Given::new(&case, &desk.actor, &submit)?.with([file, file_name, text]).naming([profile]))?;
        let (outcome, done) = match find::<Accepted>(&step)? {
            Some(Accepted { periods, .. }) if !periods.is_empty() => (Outcome::Accepted, "Accepted."),
            _ => (Outcome::Unchanged, "It shows nothing new."),
        };
        let mut receipt = Receipt::of(&step, outcome)?;
        if let Some(Quarantined { refusal }) = find(&step)? {
            receipt = receipt.refused(Outcome::Quarantined, refusal);
        }
        lines.push(format!("{name}: {}", receipt.line(done)));
        receipts.push(receipt);
    }
    let standing = desk.writer.read(|book| book.standing(&case, book.machine.book()?.today))?;
    lines.push(standing.verdict());
    let worst = receipts.iter().max_by_key(|receipt| receipt.outcome).context("no file was given")?;
    Ok(desk
        .finish(cx, &Report { receipt: worst, documents: &receipts, can_buy: standing.can_buy }, lines)?
        .max(worst.exit()))
}
