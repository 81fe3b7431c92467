//! `tick` and `advance`.

use anyhow::Result;
use clap::Args;
use counterfoil_audit::Exit;
use counterfoil_commands::Date;
use serde_json::json;

use crate::{context::Context, desk::Desk};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The day to stop on
    #[arg(long, value_name = "DATE")]
    to: Date,
}

pub fn tick(cx: &mut Context) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    desk.writer.tick()?;
    finish(desk, cx)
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
    let date = desk.writer.book()?.today;
    desk.finish(cx, &json!({ "date": date }), vec![format!("It is {date}.")])
}
