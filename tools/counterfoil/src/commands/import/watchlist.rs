use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, count};
use counterfoil_commands::supplier::watchlist::{self, ImportLists, Watchlist};
use counterfoil_ledger::Blob;
use counterfoil_screening::{Listed, read_lists};
use serde_json::json;

use super::LIMIT_MEGABYTES;
use crate::{
    context::Context,
    desk::{Desk, LISTED, more},
};

const ENTRIES_PER_CHUNK: usize = 5_000;

#[derive(Args, Debug)]
pub struct Arguments {
    /// Give a set's files together, as with OFAC's sdn.csv, alt.csv and add.csv
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show what the files hold, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn chunk(entries: &[Listed]) -> Result<Blob> {
    let lines = entries.iter().map(|entry| Ok(serde_json::to_string(entry)? + "\n"));
    Ok(Blob::new(lines.collect::<Result<String>>()?.into_bytes()))
}

pub fn run(Arguments { files, dry_run }: Arguments, cx: &mut Context) -> Result<Exit> {
    let files = files.iter().map(|path| cx.file(path, LIMIT_MEGABYTES)).collect::<Result<Vec<_>>>()?;
    let read = read_lists(&files.iter().map(|file| (file.name.as_str(), file.bytes.as_slice())).collect::<Vec<_>>())?;
    let mut desk = Desk::open(cx)?;
    let in_force = watchlist::in_force(&desk.writer.machine().state)?;

    let (mut lists, mut blobs, mut lines, mut skipped, mut has_shrunk) = (vec![], vec![], vec![], vec![], false);
    for list in &read {
        let chunks = list.entries.chunks(ENTRIES_PER_CHUNK).map(chunk).collect::<Result<Vec<_>>>()?;
        let new = Watchlist {
            source: list.source.clone(),
            entries: list.entries.len() as u64,
            chunks: chunks.iter().map(Blob::address).collect(),
        };
        let earlier = in_force.lists.iter().find(|known| known.source == new.source);
        let change = earlier.map_or("new".to_owned(), |known| {
            if *known == new { "unchanged".into() } else { format!("in place of {}", known.entries) }
        });
        lines.push(format!(
            "{}: {} ({change}), {} skipped.",
            new.source,
            count(new.entries, "entry"),
            list.skipped.len()
        ));
        lines
            .extend(list.skipped.iter().take(LISTED).map(|(line, reason)| format!("  Skipped line {line}: {reason}.")));
        lines.extend(more(list.skipped.len(), "skipped"));
        skipped.extend(
            list.skipped.iter().map(|(line, reason)| json!({ "source": list.source, "line": line, "reason": reason })),
        );
        has_shrunk |= earlier.is_some_and(|known| new.entries < known.entries / 2);
        if earlier != Some(&new) {
            lists.push(new);
            blobs.extend(chunks);
        }
    }
    let (entries, new) =
        (read.iter().map(|list| list.entries.len()).sum::<usize>(), lists.iter().map(|list| list.entries).sum::<u64>());
    let sources: Vec<_> =
        read.iter().map(|list| json!({ "source": list.source, "entries": list.entries.len() })).collect();
    let report = json!({ "rows": entries + skipped.len(), "new": new, "skipped": skipped, "lists": sources });
    if dry_run {
        cx.console.report(&report, || lines)?;
        return Ok(Exit::Done);
    }
    // Holds never wait, so only a list that has lost most of its entries is asked about.
    if has_shrunk {
        cx.confirm(&[lines.as_slice(), &["That is under half of what the list had.".to_owned()]].concat())?;
    }
    if !lists.is_empty() {
        let files: Vec<_> = files.into_iter().map(|file| Blob::new(file.bytes)).collect();
        let import = ImportLists { files: files.iter().map(Blob::address).collect(), lists };
        desk.give(watchlist::CASE, &import, files.into_iter().chain(blobs))?;
        lines.push("Every supplier is screened again.".to_owned());
    }
    desk.finish(cx, &report, lines)
}
