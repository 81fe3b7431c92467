//! What the commands that write have in common: a person at an open book, and the report of what followed.

use anyhow::Result;
use counterfoil_audit::{Exit, Problem, count};
use counterfoil_commands::{
    Input, Refusal, Refused,
    approvals::Proposal,
    effects::Effect,
    names,
    people::{FOUNDER, Person},
    private, read,
};
use counterfoil_ledger::{Blob, Digest, Entry, SecretKey};
use counterfoil_projections::News;
use counterfoil_runtime::{Given, Writer, ports::Ports};
use serde::Serialize;

use crate::context::Context;

/// Longer lists are cut short on screen. `--json` has them whole.
pub const LISTED: usize = 10;

pub struct Desk {
    pub writer: Writer,
    pub ports: Ports,
    /// The case of the person who acts.
    pub actor: String,
    /// Effects from this position on are this command's to deliver.
    pub answerable_from: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Unchanged,
    Accepted,
    Approved,
    Rejected,
    Parked,
    /// A model or the screener has not answered yet.
    Pending,
    Quarantined,
    Blocked,
    Refused,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Where an input was recorded, and what came of it.
#[derive(Clone, Debug, Serialize)]
pub struct Receipt {
    pub receipt: Digest,
    pub position: u64,
    pub case: String,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

impl Receipt {
    /// `outcome` holds if the step has events and none of them is a refusal.
    pub fn of(step: &[Entry], outcome: Outcome) -> Result<Self> {
        let Entry { id, position, case, .. } = &step[0];
        let outcome = if step.len() == 1 { Outcome::Unchanged } else { outcome };
        let receipt =
            Self { receipt: *id, position: *position, case: case.to_string(), outcome, reason: None, refusal: None };
        Ok(match find(step)? {
            Some(Refused { refusal }) => receipt.refused(Outcome::Refused, refusal),
            None => receipt,
        })
    }

    pub fn refused(self, outcome: Outcome, refusal: Refusal) -> Self {
        Self { outcome, reason: Some(refusal.to_string()), refusal: Some(refusal), ..self }
    }

    /// `done` is what to say if nothing was refused.
    pub fn line(&self, done: &str) -> String {
        let said = self.reason.as_ref().map_or(done.to_owned(), |reason| format!("Refused: {reason}."));
        format!("{said} (receipt {}, entry {})", self.receipt.short(), self.position)
    }

    pub fn exit(&self) -> Exit {
        if matches!(self.outcome, Outcome::Quarantined | Outcome::Blocked | Outcome::Refused) {
            Exit::Refused
        } else {
            Exit::Done
        }
    }
}

/// The first entry of a type in a step.
pub fn find<M: counterfoil_commands::Message>(step: &[Entry]) -> Result<Option<M>> {
    Ok(step.iter().find_map(|entry| read(entry).transpose()).transpose()?)
}

impl Desk {
    /// Takes the writer's lock. Nothing is written until something is given.
    pub fn open(cx: &mut Context) -> Result<Self> {
        let bar = cx.console.progress("Opening", cx.reader().store()?.size_bytes()?);
        let writer = Writer::open(&cx.folder, cx.world()?, &|bytes| bar.inc(bytes))?;
        cx.console.is_simulated = writer.book()?.is_simulated;
        let mut desk = Self {
            answerable_from: writer.machine().size(),
            actor: FOUNDER.to_owned(),
            ports: writer.ports(&cx.folder)?,
            writer,
        };
        if let Some(typed) = &cx.actor {
            let unknown =
                Problem::new(format!("nobody called {typed:?} is enrolled")).hint("`counterfoil people` lists who is");
            desk.actor = desk.person_named(typed)?.ok_or(unknown)?;
        }
        Ok(desk)
    }

    pub fn person_named(&self, typed: &str) -> Result<Option<String>> {
        for (case, person) in self.writer.machine().state.rows::<Person>("")? {
            if case == typed
                || names::key(&private::load::<String>(self.writer.blobs(), person.name)?) == names::key(typed)
            {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// The private key of the person who acts.
    pub fn own_key(&self, cx: &Context) -> Result<SecretKey> {
        let person = self.writer.machine().state.row::<Person>(&self.actor)?;
        Ok(cx.world()?.keys.load(person.key, &private::load::<String>(self.writer.blobs(), person.name)?)?)
    }

    /// The supplier's case, and its name as the book has it.
    pub fn supplier(&self, typed: &str) -> Result<(String, String)> {
        self.writer.read(|book| {
            let case = book.find_supplier(typed)?;
            Ok((case.clone(), book.title(&case)?))
        })
    }

    pub fn give(
        &mut self,
        case: &str,
        input: &impl Input,
        blobs: impl IntoIterator<Item = Blob>,
    ) -> Result<Vec<Entry<'static>>> {
        Ok(self.writer.give(Given::new(case, &self.actor, input)?.with(blobs))?)
    }

    /// Carries out the effects that are due.
    pub fn sweep(&mut self, cx: &Context) -> Result<()> {
        let bar = cx.console.progress("Delivering", 0);
        Ok(self.writer.sweep(&mut self.ports, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        })?)
    }

    /// Carries out the effects, then reports `result` or `lines`, and after them all that followed.
    pub fn finish(mut self, cx: &mut Context, result: &impl Serialize, lines: Vec<String>) -> Result<Exit> {
        self.sweep(cx)?;
        self.report(cx, result, lines)
    }

    /// The same, for a command that has swept already.
    pub fn report(mut self, cx: &mut Context, result: &impl Serialize, mut lines: Vec<String>) -> Result<Exit> {
        #[derive(Serialize)]
        struct Report<T> {
            #[serde(flatten)]
            result: T,
            #[serde(flatten)]
            news: News,
            undelivered: usize,
        }
        let left = self.writer.machine().state.rows::<Effect>("")?;
        let undelivered = left.iter().filter(|(_, effect)| effect.position >= self.answerable_from).count();
        let news = std::mem::take(&mut self.writer.news);
        lines.extend(self.news_in_words(&news, cx)?);
        if news.proposals > 0
            && let waiting @ 1.. = self.writer.machine().state.rows::<Proposal>("")?.len()
        {
            lines.push(format!("{} for a person: see `counterfoil queue`.", count(waiting, "proposal")));
        }
        if !left.is_empty() {
            lines.push(format!(
                "Not delivered: {} in the outbox. `counterfoil outbox` says why.",
                count(left.len(), "effect")
            ));
        }
        drop(self);
        cx.console.report(&Report { result, news, undelivered }, || lines)?;
        Ok(if undelivered > 0 { Exit::Incomplete } else { Exit::Done })
    }

    /// The same for a command that gave one input.
    pub fn finish_with(self, cx: &mut Context, receipt: &Receipt, done: &str) -> Result<Exit> {
        Ok(self.finish(cx, receipt, vec![receipt.line(done)])?.max(receipt.exit()))
    }

    fn news_in_words(&self, news: &News, cx: &Context) -> Result<Vec<String>> {
        let title = |case: &str| self.writer.read(|book| book.title(case));
        let mut lines = vec![];
        for hold in news.held.iter().take(LISTED) {
            lines.push(format!(
                "Held {} from {} ({} hold, rule {}).",
                title(&hold.case)?,
                hold.since,
                hold.kind,
                hold.rule
            ));
        }
        lines.extend(more(news.held.len(), "held; `counterfoil status --held` lists them"));
        for case in news.released.iter().take(LISTED) {
            lines.push(format!("Released a hold on {}.", title(case)?));
        }
        lines.extend(more(news.released.len(), "released"));
        let folder = cx.folder.join("mail");
        for (number, fate) in [
            (news.mail_sent, "sent".to_owned()),
            (news.mail_written_not_sent, format!("written, not sent: see {}", folder.display())),
            (news.reminders_without_address, "not written, for want of an email address".to_owned()),
        ] {
            lines.extend((number > 0).then(|| format!("{} {fate}.", count(number, "reminder"))));
        }
        Ok(lines)
    }
}

/// The line that ends a list which was cut short.
pub fn more(total: usize, what: &str) -> Option<String> {
    (total > LISTED).then(|| format!("... and {} more {what}.", total - LISTED))
}

/// What a rehearsal came to.
pub fn forecast(news: &News) -> String {
    let (held, released) = (count(news.held.len(), "hold"), news.released.len());
    format!("This would place {held}, release {released} and raise {} by mail.", count(news.reminders, "reminder"))
}
