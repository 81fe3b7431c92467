//! `tick` and `advance`.

use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, count};
use counterfoil_commands::{
    Date,
    supplier::watchlist::{self, RemoteChanged},
};
use counterfoil_ledger::Digest;
use counterfoil_runtime::{Given, ports};
use serde::Serialize;

use crate::{context::Context, desk::Desk, mailroom};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The day to stop on
    #[arg(long, value_name = "DATE")]
    to: Date,
}

/// What a look at the outside world came to.
#[derive(Default, Serialize)]
pub struct Round {
    date: Date,
    mail_received: usize,
    /// The parts that could not be asked.
    pub troubles: Vec<String>,
}

/// Ticks, takes in the mail, and asks a remote screener whether its lists have changed.
pub fn make_round(desk: &mut Desk, cx: &Context) -> Result<Round> {
    desk.writer.tick()?;
    // Holds that have just fallen due wait for no mailbox.
    desk.sweep(cx)?;
    let (parts, mut round) = (desk.writer.parts()?, Round { date: desk.writer.book()?.today, ..Round::default() });
    let size_before = desk.writer.machine().size();
    match parts.screener.map(ports::yente).transpose()?.map(|mut yente| yente.version()) {
        Some(Ok(version)) => {
            let version = Digest::of(version.as_bytes());
            if watchlist::in_force(&desk.writer.machine().state)?.remote != Some(version) {
                desk.writer.give(Given::new(watchlist::CASE, "screener", &RemoteChanged { version })?)?;
            }
        }
        Some(Err(failure)) => {
            round.troubles.push(format!("The screener could not be asked for its version: {}.", failure.message))
        }
        None => {}
    }
    if let Some(url) = parts.mail.inbox {
        match mailroom::collect(desk, cx, &mut *ports::inbox(&url)?)? {
            Ok(count) => round.mail_received = count,
            Err(failure) => round.troubles.push(format!("The mailbox could not be read: {}.", failure.message)),
        }
    }
    if desk.writer.machine().size() > size_before {
        desk.sweep(cx)?;
    }
    Ok(round)
}

pub fn tick(cx: &mut Context) -> Result<Exit> {
    finish(Desk::open(cx)?, cx)
}

pub fn advance(Arguments { to }: Arguments, cx: &mut Context) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    let from = desk.writer.book()?.today;
    let bar = cx.console.progress("Advancing", (to - from).unsigned_abs());
    while let date = desk.writer.advance_toward(to)?
        && date < to
    {
        desk.writer.sweep(&mut desk.ports, &|_, _| ())?;
        bar.set_position((date - from).unsigned_abs());
    }
    drop(bar);
    finish(desk, cx)
}

/// These commands answer for the whole outbox, so that cron hears of an old dead letter.
fn finish(mut desk: Desk, cx: &mut Context) -> Result<Exit> {
    desk.answerable_from = 0;
    let round = make_round(&mut desk, cx)?;
    let mut lines = vec![format!("It is {}.", round.date)];
    lines.extend((round.mail_received > 0).then(|| format!("Took in {}.", count(round.mail_received, "mail"))));
    lines.extend(round.troubles.iter().cloned());
    let exit = desk.report(cx, &round, lines)?;
    Ok(if round.troubles.is_empty() { exit } else { Exit::Incomplete })
}
