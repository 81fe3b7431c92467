use std::process::ExitCode;

use clap::Parser;
use counterfoil::{Arguments, Host};
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

fn main() -> ExitCode {
    let level = std::env::var("COUNTERFOIL_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::WARN);
    // Libraries trace whole requests and replies, which can hold a key or a document.
    let own = Targets::new().with_target("counterfoil", level);
    tracing_subscriber::registry().with(fmt::layer().with_writer(std::io::stderr).with_target(false)).with(own).init();
    Arguments::parse().run(&mut Host::of_this_machine(), &mut std::io::stdout()).into()
}
