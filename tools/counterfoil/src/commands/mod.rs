//! One file for each command, or for each few that belong together.

mod approve;
mod bank;
mod catalog;
mod clock;
mod config;
mod connect;
mod correct;
mod demo;
mod doctor;
mod grade;
mod hold;
mod import;
mod init;
mod link;
mod outbox;
mod people;
mod read;
mod rebuild;
mod reconcile;
mod sandbox;
mod screen;
mod seal;
mod serve;
mod submit;
mod waive;

use anyhow::Result;
use clap::Subcommand;
use counterfoil_audit::{Exit, ReadCommand};
use counterfoil_commands::approvals::Verdict;

pub use self::submit::submission;
use crate::context::{Context, PARSER_COMMAND};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run a year's story in a new book, then seal and replay it
    Demo(demo::Arguments),
    /// Run the graded scenarios, on the rule-based default or on a model
    Grade(grade::Arguments),
    /// Start a book
    Init(init::Arguments),
    /// Show or set the company, currency and time zone
    Config(config::Arguments),
    /// Bring in a list from CSV or xlsx files
    #[command(subcommand)]
    Import(import::Command),
    /// Use a real part in place of an embedded default
    #[command(subcommand)]
    Connect(connect::Command),
    /// Take on a new supplier, from its packet
    Onboard(submit::OnboardArguments),
    /// Give a known supplier's documents, such as a renewed certificate
    Submit(submit::SubmitArguments),
    /// Show what the readers and the screen find in a file. It needs no book
    Read(submit::Files),
    /// Screen names against the book's lists, or try the matcher on pairs of names
    Screen(screen::Arguments),
    #[command(name = PARSER_COMMAND, hide = true)]
    Parse,
    #[command(flatten)]
    Audit(ReadCommand),
    /// Hold a supplier by hand
    Hold(hold::HoldArguments),
    /// Lift a manual hold, or clear a false sanctions match. It takes a signature
    Release(hold::Arguments),
    /// Set one insurance requirement aside for a time. It takes a signature
    Waive(waive::Arguments),
    /// Deal with a change of bank details
    #[command(subcommand)]
    Bank(bank::Command),
    /// End business with a supplier
    Retire(hold::Arguments),
    /// Take a retired supplier on again. It takes a signature
    Reinstate(hold::Arguments),
    /// List what waits for a person
    Queue,
    /// Sign a proposal, and carry it out
    Approve(approve::Arguments),
    /// Sign a proposal's rejection
    Reject(approve::Arguments),
    /// Say what a parked document really shows
    Correct(correct::Arguments),
    /// List or enrol the people who may act
    People(people::Arguments),
    /// Show, check, compare or activate the rulebook
    #[command(subcommand)]
    Catalog(catalog::Command),
    /// Do what is due and take in the mail, once. For cron
    Tick,
    /// Move a simulated clock, doing what falls due on the way
    Advance(clock::Arguments),
    /// Keep the clock, the mailbox and the outbox going
    Serve(serve::Arguments),
    /// List what has not reached the ERP or a supplier, or try it again
    Outbox(outbox::Arguments),
    /// Compare the ledger with the ERP, record what bypassed it, and put lifted holds back
    Reconcile(reconcile::Arguments),
    /// Settle which of the ERP's suppliers one of ours is
    Link(link::Arguments),
    /// Check each connected part, without changing anything
    Doctor,
    /// Use the sandbox ERP as a buyer would
    #[command(subcommand)]
    Sandbox(sandbox::Command),
    /// Seal the book, and write the signed note
    Seal(seal::Arguments),
    /// Build the projections again from the log
    Rebuild(rebuild::Arguments),
}

impl Command {
    pub fn run(self, cx: &mut Context) -> Result<Exit> {
        match self {
            Self::Demo(arguments) => demo::run(arguments, cx),
            Self::Grade(arguments) => grade::run(arguments, cx),
            Self::Init(arguments) => init::run(arguments, cx),
            Self::Config(arguments) => config::run(arguments, cx),
            Self::Import(command) => command.run(cx),
            Self::Connect(command) => command.run(cx),
            Self::Onboard(arguments) => submit::onboard(arguments, cx),
            Self::Submit(arguments) => submit::submit(arguments, cx),
            Self::Read(files) => read::run(files, cx),
            Self::Screen(arguments) => screen::run(arguments, cx),
            Self::Parse => {
                Ok(counterfoil_intake::serve_one(std::io::stdin().lock(), cx.console.raw()).map(|()| Exit::Done)?)
            }
            Self::Waive(arguments) => waive::run(arguments, cx),
            Self::Bank(command) => command.run(cx),
            Self::Correct(arguments) => correct::run(arguments, cx),
            Self::Audit(command) => command.run(&cx.reader(), &mut cx.console),
            Self::Hold(arguments) => hold::hold(arguments, cx),
            Self::Release(arguments) => hold::release(arguments, cx),
            Self::Retire(arguments) => hold::retire(arguments, cx),
            Self::Reinstate(arguments) => hold::reinstate(arguments, cx),
            Self::Queue => approve::queue(cx),
            Self::Approve(arguments) => approve::run(arguments, Verdict::Approve, cx),
            Self::Reject(arguments) => approve::run(arguments, Verdict::Reject, cx),
            Self::People(arguments) => people::run(arguments, cx),
            Self::Catalog(command) => command.run(cx),
            Self::Tick => clock::tick(cx),
            Self::Advance(arguments) => clock::advance(arguments, cx),
            Self::Serve(arguments) => serve::run(arguments, cx),
            Self::Outbox(arguments) => outbox::run(arguments, cx),
            Self::Reconcile(arguments) => reconcile::run(arguments, cx),
            Self::Link(arguments) => link::run(arguments, cx),
            Self::Doctor => doctor::run(cx),
            Self::Sandbox(command) => command.run(cx),
            Self::Seal(arguments) => seal::run(arguments, cx),
            Self::Rebuild(arguments) => rebuild::run(arguments, cx),
        }
    }
}
