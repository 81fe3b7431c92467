mod summary;
mod watchlist;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::{
    private,
    supplier::{
        self, Supplier,
        import::{self, Details, ImportFile, ImportRow},
    },
};
use counterfoil_importer::{Known, List, Matched, READER, Register};
use counterfoil_ledger::Blob;
use counterfoil_readers::{dates::Order, table::Options};
use counterfoil_runtime::{Given, Writer};

use self::summary::Summary;
use crate::{
    context::{Context, UserFile},
    desk::{Desk, forecast},
};

const LIMIT_MEGABYTES: u64 = 200;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Suppliers: name, and any of id, email, country, tax id, risk tier and insurance expiry
    Suppliers(Arguments),
    /// Sanctions lists: OFAC's CSV files, the UN's XML, FollowTheMoney JSON lines, or a plain list of names
    Watchlist(watchlist::Arguments),
}

#[derive(Args, Debug)]
pub struct Arguments {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Name a field's column, as in "expiry=COI good until"
    #[arg(long = "map", value_name = "FIELD=COLUMN", value_parser = mapping)]
    columns: Vec<(String, String)>,
    /// How to read a date such as 03/04/2027: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    dates: Option<Order>,
    /// The sheet of a workbook to take
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn mapping(typed: &str) -> Result<(String, String), &'static str> {
    typed
        .split_once('=')
        .map(|(field, column)| (field.to_owned(), column.trim().to_owned()))
        .ok_or("write FIELD=COLUMN")
}

/// One file's inputs: its own, and one for each row with news.
type Inputs = (Given, Vec<Given>);

impl Command {
    pub fn run(self, cx: &mut Context) -> Result<Exit> {
        let Arguments { files, columns, dates, sheet, dry_run } = match self {
            Self::Suppliers(arguments) => arguments,
            Self::Watchlist(arguments) => return watchlist::run(arguments, cx),
        };
        let (options, mut lists) = (Options { columns, sheet }, vec![]);
        for path in &files {
            let file = cx.file(path, LIMIT_MEGABYTES)?;
            let list =
                List::read(&file.bytes, &options, dates).with_context(|| format!("cannot import {}", file.name))?;
            if list.candidates.is_empty() {
                let cause = list.skipped.first().map(|first| format!("; line {}: {}", first.line, first.reason));
                return Err(
                    Problem::new(format!("{} has no row to import{}", file.name, cause.unwrap_or_default())).into()
                );
            }
            lists.push((file, list));
        }

        let mut desk = Desk::open(cx)?;
        let (mut register, mut summary, mut inputs) = (register(&desk.writer)?, Summary::default(), vec![]);
        for (file, mut list) in lists {
            let rows = list.candidates.len() + list.skipped.len();
            let matched = register.take(std::mem::take(&mut list.candidates), &mut list.skipped);
            summary.add(&file.name, &list, rows, &matched);
            inputs.extend(inputs_for(&desk, file, (rows, list.skipped.len()), matched)?);
        }

        if dry_run || !cx.yes {
            let news = desk
                .writer
                .rehearse(|writer| give(writer, inputs.clone(), cx, "Previewing").map(|()| writer.news.clone()))?;
            let mut preview = summary.lines();
            preview.push(forecast(&news));
            if dry_run {
                preview.push("Nothing was changed.".to_owned());
                cx.console.report(&summary.previewed(&news), || preview)?;
                return Ok(Exit::Done);
            }
            if news.reaches_outside() || !summary.renamed.is_empty() {
                cx.confirm(&preview)?;
            }
        }
        give(&mut desk.writer, inputs, cx, "Importing")?;
        desk.finish(cx, &summary, summary.lines())
    }
}

fn register(writer: &Writer) -> Result<Register> {
    let mut register = Register::new(writer.book()?.case_namer(supplier::SORT));
    for (case, known) in writer.machine().state.rows::<Supplier>("")? {
        let (profile, expiry) = (private::load(writer.blobs(), known.profile)?, known.insurance.declared);
        register.add(Known { case, profile, tier: known.tier, expiry: expiry.map(|(expires, _)| expires) });
    }
    Ok(register)
}

/// `None` if the file has no news, and so is not worth storing.
fn inputs_for(
    desk: &Desk,
    file: UserFile,
    (rows, skipped): (usize, usize),
    matched: Vec<Matched>,
) -> Result<Option<Inputs>> {
    let row = |Matched { line, supplier: Known { case, profile, tier, expiry }, .. }| {
        let blob = desk.writer.private(&profile)?;
        let details = Details { profile: blob.address(), has_email: profile.email.is_some(), tier };
        Ok(Given::new(&case, &desk.actor, &ImportRow { line, details, expiry })?.with([blob]))
    };
    let news = matched.into_iter().filter(Matched::has_news).map(row).collect::<Result<Vec<_>>>()?;
    let (name, file, reader) = (desk.writer.private(&file.name)?, Blob::new(file.bytes), READER.to_owned());
    let input = ImportFile {
        file: file.address(),
        file_name: name.address(),
        reader,
        rows: rows as u64,
        skipped: skipped as u64,
    };
    let input = Given::new(import::CASE, &desk.actor, &input)?.with([file, name]);
    Ok((!news.is_empty()).then_some((input, news)))
}

fn give(writer: &mut Writer, inputs: Vec<Inputs>, cx: &Context, doing: &'static str) -> Result<()> {
    for (file, rows) in inputs {
        let (cause, bar) = (writer.give(file)?[0].position, cx.console.progress(doing, rows.len() as u64));
        bar.wrap_iter(rows.into_iter()).try_for_each(|row| writer.give(row.caused_by(cause)).map(drop))?;
    }
    Ok(())
}
