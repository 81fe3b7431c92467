use anyhow::Result;
use clap::{Args, Subcommand};
use counterfoil_audit::{Exit, Problem, table};
use counterfoil_commands::people::{self, Enrol, Person};
use counterfoil_ledger::{PublicKey, SecretKey};
use hex::FromHex;
use serde::Serialize;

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
    /// List them
    List,
    /// Enrol a person. From then on, nobody can approve their own proposal
    Add {
        #[arg(value_parser = words)]
        name: String,
        /// Their Ed25519 public key, in hex [default: make a key here]
        #[arg(long, value_parser = |digits: &str| FromHex::from_hex(digits).map(PublicKey))]
        key: Option<PublicKey>,
    },
}

pub fn run(Arguments { command }: Arguments, cx: &mut Context) -> Result<Exit> {
    let Some(Command::Add { name, key }) = command else { return list(cx) };
    let mut desk = Desk::open(cx)?;
    if let Some(case) = desk.person_named(&name)? {
        return Err(Problem::new(format!("{name} is already enrolled, as {case}")).into());
    }
    let (keys, mut done) = (cx.world()?.keys, format!("{name} is enrolled."));
    let key = match key {
        Some(key) => key,
        None => {
            let secret = SecretKey::from_seed((cx.host.random)()?);
            keys.keep(&secret)?;
            done +=
                &format!(" Hand them their private key, {}, and keep no copy.", keys.path(secret.public()).display());
            secret.public()
        }
    };
    let (case, name) = (desk.writer.book()?.next_case(people::SORT), desk.writer.private(&name)?);
    let step = desk.give(&case, &Enrol { person: Person { name: name.address(), key } }, [name])?;
    desk.finish_with(cx, &Receipt::of(&step, Outcome::Accepted)?, &done)
}

fn list(cx: &mut Context) -> Result<Exit> {
    #[derive(Serialize)]
    struct Listed {
        case: String,
        name: String,
        key: PublicKey,
    }
    let people = cx.reader().read(&mut cx.console, |book, _| {
        let people = book.state().rows::<Person>("")?.into_iter();
        people
            .map(|(case, person)| Ok(Listed { case, name: book.text(person.name)?, key: person.key }))
            .collect::<Result<Vec<_>>>()
    })?;
    let rows = people.iter().map(|person| [person.case.clone(), person.name.clone(), person.key.to_string()]);
    cx.console.report_any(&people, || table(["case", "name", "public key"], rows))?;
    Ok(Exit::Done)
}
