use anyhow::Result;
use clap::{Args, Subcommand};
use counterfoil_audit::{Exit, Problem, count, instant, table};
use counterfoil_commands::effects::{Effect, Retry};
use counterfoil_projections::outbox::{Outgoing, Progress};
use serde_json::json;

use crate::{context::Context, desk::Desk};

#[derive(Args, Debug)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List dead letters, what waits, and mail that was written but not sent
    List,
    /// Try now, with a fresh count of attempts
    Retry {
        /// As the list gives them [default: all that have failed]
        #[arg(value_name = "ENTRY")]
        entries: Vec<u64>,
    },
}

pub fn run(Arguments { command }: Arguments, cx: &mut Context) -> Result<Exit> {
    let Some(Command::Retry { entries }) = command else { return list(cx) };
    let mut desk = Desk::open(cx)?;
    desk.writer.tick()?;
    let mut effects: Vec<_> =
        desk.writer.machine().state.rows::<Effect>("")?.into_iter().map(|(_, effect)| effect).collect();
    if let Some(unknown) = entries.iter().find(|&&entry| effects.iter().all(|effect| effect.position != entry)) {
        return Err(Problem::new(format!("entry {unknown} is neither waiting nor dead"))
            .hint("`counterfoil outbox` lists what is")
            .into());
    }
    effects.retain(|effect| if entries.is_empty() { effect.failures > 0 } else { entries.contains(&effect.position) });
    for effect in &effects {
        desk.give(&effect.case, &Retry { effect: effect.position }, [])?;
    }
    desk.answerable_from = 0;
    desk.finish(
        cx,
        &json!({ "retried": effects.len() }),
        vec![format!("Tried {} again.", count(effects.len(), "effect"))],
    )
}

fn list(cx: &mut Context) -> Result<Exit> {
    let items = cx.reader().read(&mut cx.console, |book, _| Ok(book.outbox()?))?;
    let number = |state| items.iter().filter(|item| item.state == state).count();
    let (dead, waiting, written) =
        (number(Progress::Dead), number(Progress::Waiting), number(Progress::WrittenNotSent));
    cx.console.report_any(&items, || {
        let mut lines = table(["entry", "supplier", "what", "state"], items.iter().map(row));
        lines.push(format!("{}, {waiting} waiting, and {written} written, not sent.", count(dead, "dead letter")));
        lines.extend((dead > 0).then(|| "`counterfoil outbox retry` tries them again.".to_owned()));
        lines
    })?;
    Ok(Exit::Done)
}

fn row(item: &Outgoing) -> [String; 4] {
    let error = item
        .error
        .as_ref()
        .map(|error| format!(" after {}: {error}", count(item.failures, "failure")))
        .unwrap_or_default();
    let next = item.next_attempt.map(|time| format!("; next try at {}", instant(time))).unwrap_or_default();
    [item.position.to_string(), item.name.clone(), item.what.clone(), format!("{}{error}{next}", item.state)]
}
