use std::process::ExitCode;

use clap::Parser;
use counterfoil::{Arguments, Host};
use tracing::Level;

fn main() -> ExitCode {
    let level = std::env::var("COUNTERFOIL_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::WARN);
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).with_target(false).init();
    Arguments::parse().run(&mut Host::of_this_machine(), &mut std::io::stdout()).into()
}
