use anyhow::Result;
use clap::{Args, Subcommand, ValueEnum};
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::book::{self, Configure};
use counterfoil_runtime::{
    Given,
    ports::{ErpSettings, Outbound, Parts},
};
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
    let (book, company, parts, today) = cx.reader().read(&mut cx.console, |snapshot, today| {
        let book = snapshot.machine.book()?;
        Ok((
            book.clone(),
            book.settings.company.map(|name| snapshot.text(name)).transpose()?,
            Parts::of(&book, snapshot.log)?,
            today,
        ))
    })?;
    let erp = parts.erp.map_or("sandbox ERP".to_owned(), |erp| match erp {
        ErpSettings::ErpNext(site) => format!("ERPNext at {}", site.url),
        ErpSettings::Webhook { url } => format!("webhook at {url}"),
    });
    let mail = parts.mail.out.map_or("mail folder".to_owned(), |out| match out {
        Outbound::Smtp { url, from } => format!("{url}, from {from}"),
        Outbound::Erp => "the ERP's queue".to_owned(),
    });
    let settings = [
        ("company", company),
        ("currency", Some(book.settings.currency.clone())),
        ("time_zone", Some(book.settings.time_zone.clone())),
        ("erp", Some(erp)),
        ("mail", Some(mail)),
        ("inbox", parts.mail.inbox),
        (
            "model",
            Some(parts.model.map_or("rule-based".to_owned(), |model| format!("{} at {}", model.model, model.url))),
        ),
        (
            "screener",
            Some(parts.screener.map_or("the book's own lists".to_owned(), |yente| format!("yente at {}", yente.url))),
        ),
    ];
    let mut report = json!({ "book": book.id, "date": today, "catalog_version": book.catalog_version() });
    settings.iter().for_each(|(name, value)| report[name] = json!(value));
    let lines = settings
        .iter()
        .map(|(name, value)| format!("{:<11}{}", name.replace('_', "-"), value.as_deref().unwrap_or("(not set)")));
    cx.console.report(&report, || {
        lines.chain([format!("Today is {today}, under catalog version {}.", book.catalog_version())]).collect()
    })?;
    Ok(Exit::Done)
}
