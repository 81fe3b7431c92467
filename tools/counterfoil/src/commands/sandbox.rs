use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use counterfoil_audit::{Exit, Problem, count, table};
use counterfoil_commands::effects::Trouble;
use counterfoil_connectors::{
    Failure,
    sandbox::{Record, Sandbox},
};
use serde_json::json;

use crate::context::Context;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Place a purchase order. The sandbox ERP refuses one for a supplier that it has on hold
    Order {
        /// The supplier's name, id or case
        name: String,
    },
    /// List its suppliers, or one
    Show { name: Option<String> },
    /// Begin or end a simulated outage
    Outage { switch: Switch },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

fn unanswered(failure: Failure) -> Problem {
    Problem::new(format!("the sandbox ERP did not answer: {}", failure.message)).exit(Exit::Incomplete)
}

impl Command {
    pub fn run(self, cx: &mut Context) -> Result<Exit> {
        let (reader, mut sandbox) = (cx.reader(), Sandbox::of_book(&cx.folder));
        let mut case = |name: &str| reader.read(&mut cx.console, |book, _| Ok(book.find_supplier(name)?));
        reader.store()?;
        match self {
            Self::Order { name } => match sandbox.order(&case(&name)?) {
                Ok(order) => {
                    let report = json!({ "outcome": "accepted", "order": order });
                    cx.console.report(&report, || vec![format!("The sandbox ERP took the order, as {order}.")])?;
                }
                Err(Failure { trouble: Trouble::Rejected, message, .. }) => {
                    let report = json!({ "outcome": "blocked", "reason": message });
                    cx.console.report(&report, || vec![format!("The sandbox ERP refused the order: {message}.")])?;
                    return Ok(Exit::Refused);
                }
                Err(failure) => return Err(unanswered(failure).into()),
            },
            Self::Show { name } => {
                let records: Vec<_> = match name {
                    Some(name) => vec![sandbox.supplier(&case(&name)?).map_err(unanswered)?],
                    None => sandbox.suppliers().map_err(unanswered)?.collect(),
                };
                cx.console.report_any(&records, || {
                    let mut lines =
                        table(["record", "supplier", "blocked", "files", "orders"], records.iter().copied().map(row));
                    lines.push(format!("{} in the sandbox ERP.", count(records.len(), "supplier")));
                    lines
                })?;
            }
            Self::Outage { switch } => {
                let is_down = switch == Switch::On;
                sandbox.set_outage(is_down)?;
                let said = format!("The sandbox ERP is {}.", if is_down { "down" } else { "up" });
                cx.console.report(&json!({ "outage": is_down }), || vec![said])?;
            }
        }
        Ok(Exit::Done)
    }
}

fn row(Record { record, name, blocks, is_disabled, attachments, orders }: &Record) -> [String; 5] {
    let blocked =
        if *is_disabled { "disabled".to_owned() } else { blocks.map_or("no".to_owned(), |blocks| blocks.to_string()) };
    [record.clone(), name.clone(), blocked, attachments.len().to_string(), orders.len().to_string()]
}
