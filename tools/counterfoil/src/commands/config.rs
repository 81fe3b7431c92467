use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::{
    book::{self, Configure},
    effects::Port,
    private,
};
use counterfoil_models::Settings;
use counterfoil_runtime::Given;
use serde_json::json;

use crate::{
    context::{Context, words},
    desk::{Desk, Outcome, Receipt},
};

#[derive(Args, Debug)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print the settings
    Show,
    /// Change one. The change is an entry
    Set {
        setting: Setting,
        #[arg(value_parser = words)]
        value: String,
    },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Setting {
    Company,
    Currency,
    #[value(alias = "timezone", alias = "time_zone")]
    TimeZone,
}

pub fn currency(typed: &str) -> Result<String, Problem> {
    let is_code = typed.len() == 3 && typed.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_code
        .then(|| typed.to_ascii_uppercase())
        .ok_or_else(|| Problem::new("a currency is a code of three letters, such as EUR"))
}

pub fn time_zone(typed: &str) -> Result<String, Problem> {
    let known = chrono_tz::TZ_VARIANTS.iter().map(|zone| zone.name()).find(|name| name.eq_ignore_ascii_case(typed));
    known.map(str::to_owned).ok_or_else(|| Problem::new("a time zone is a name such as Europe/Berlin or UTC"))
}

pub fn run(Arguments { command }: Arguments, cx: &mut Context) -> Result<Exit> {
    let Some(Command::Set { setting, value }) = command else { return show(cx) };
    let mut desk = Desk::open(cx)?;
    let (mut settings, mut name) = (desk.writer.book()?.settings.clone(), None);
    match setting {
        Setting::Company => settings.company = Some(name.insert(desk.writer.private(&value)?).address()),
        Setting::Currency => settings.currency = currency(&value)?,
        Setting::TimeZone => settings.time_zone = time_zone(&value)?,
    }
    let company = settings.company;
    let step =
        desk.writer.give(Given::new(book::CASE, &desk.actor, &Configure { settings })?.with(name).naming(company))?;
    desk.finish_with(cx, &Receipt::of(&step, Outcome::Accepted)?, "The setting is changed.")
}

fn show(cx: &mut Context) -> Result<Exit> {
    let (book, company, model, today) = cx.reader().read(&mut cx.console, |snapshot, today| {
        let book = snapshot.machine.book()?;
        let model = book
            .parts
            .get(&Port::Model)
            .map(|&settings| private::load::<Settings>(snapshot.log, settings))
            .transpose()?;
        let model = model.map_or("rule-based".to_owned(), |Settings { model, url, .. }| format!("{model} at {url}"));
        Ok((book.clone(), book.settings.company.map(|name| snapshot.text(name)).transpose()?, model, today))
    })?;
    let (book::Settings { currency, time_zone, .. }, version) = (&book.settings, book.catalog_version());
    let report = json!({
        "book": book.id, "company": company, "currency": currency, "time_zone": time_zone, "date": today,
        "catalog_version": version, "erp": "sandbox ERP", "mail": "mail folder", "model": model,
    });
    cx.console.report(&report, || {
        vec![
            format!("company    {}", company.as_deref().unwrap_or("(not set)")),
            format!("currency   {currency}"),
            format!("time-zone  {time_zone}"),
            format!("model      {model}"),
            format!("Today is {today}, under catalog version {version}, with the sandbox ERP and the mail folder."),
        ]
    })?;
    Ok(Exit::Done)
}
