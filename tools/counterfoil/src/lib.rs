//! The `counterfoil` program, as a library, so that the demo and the golden books run the same commands as a user.

mod commands;
mod context;
mod desk;
mod mailroom;
mod problem;
pub mod script;

use std::io::Write;

use clap::Parser;
pub use context::Host;
pub use counterfoil_audit::Exit;
use counterfoil_audit::{Common, Console};

use crate::{commands::Command, context::Context};

/// Procurement work under readable policy, in a ledger that anyone can replay.
#[derive(Debug, Parser)]
#[command(name = "counterfoil", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(flatten)]
    common: Common,
    /// Who acts [default: the person whom `init` enrolled]
    #[arg(long = "as", global = true, value_name = "NAME")]
    actor: Option<String>,
    /// Go ahead where a preview would ask
    #[arg(long, short, global = true)]
    yes: bool,
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 done, or parked for a person; 1 a check failed; 2 bad call or input, nothing \
                           changed;\n3 something could not be checked or delivered; 4 refused by policy, with a receipt.";

impl Arguments {
    pub fn run(self, host: &mut Host, out: &mut dyn Write) -> Exit {
        let Self { common: Common { book, json }, actor, yes, command } = self;
        let mut cx = Context { folder: host.directory.join(book), actor, yes, host, console: Console::new(out, json) };
        let outcome = command.run(&mut cx);
        cx.console.conclude(outcome, problem::diagnose)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        <super::Arguments as clap::CommandFactory>::command().debug_assert();
    }
}
