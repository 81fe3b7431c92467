use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, Problem};
use counterfoil_ledger::Identity;
use serde_json::json;

use crate::{context::Context, desk::Desk};

#[derive(Args, Debug)]
pub struct Arguments {
    /// Where to write the signed note [default: seals/SIZE.seal in the book]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { out }: Arguments, cx: &mut Context) -> Result<Exit> {
    let (mut desk, store) = (Desk::open(cx)?, cx.reader().store()?);
    desk.sweep(cx)?;
    let bar = cx.console.progress("Replaying before sealing", 3 * store.size_bytes()?);
    let seal = desk.writer.seal(&desk.actor, &|bytes| bar.inc(bytes))?;
    drop((bar, desk));

    let (digest, size, key) = (seal.digest(), seal.size(), Identity::read(&*store)?.verifier_key().to_string());
    let path = out.map_or_else(|| cx.folder.join(format!("seals/{size}.seal")), |out| cx.host.directory.join(out));
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, seal.to_string()));
    written.map_err(|error| {
        let problem = Problem::new(format!("the book is sealed, but {} could not be written: {error}", path.display()));
        problem.exit(Exit::Incomplete).hint("run `seal` again with another --out, which gives the same note")
    })?;
    let file = path.to_string_lossy();
    cx.console.report(
        &json!({ "digest": digest, "size": size, "key": key, "file": file, "note": seal.to_string() }),
        || {
            vec![
                format!("Sealed {size} entries."),
                format!("digest  {digest}"),
                format!("key     {key}"),
                format!("note    {file}"),
                "Keep a copy of the note where the book's writer cannot change it: only such a copy shows a rewrite."
                    .to_owned(),
            ]
        },
    )?;
    Ok(Exit::Done)
}
