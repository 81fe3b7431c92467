//! `submit` and `onboard`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use counterfoil_audit::{Exit, Problem};
use counterfoil_commands::supplier::{
    self, Profile, Stage, Supplier,
    import::Details,
    submission::{
        self,
        door::{Applicant, Document, Submit},
    },
};
use counterfoil_intake::{MAX_MEGABYTES, Received};
use counterfoil_ledger::Blob;
use counterfoil_projections::progress::Progress;
use counterfoil_readers::dates::Order;
use counterfoil_runtime::Given;
use serde::Serialize;

use crate::{
    context::{Context, UserFile, words},
    desk::{Desk, Outcome, Receipt},
};

#[derive(Args, Debug)]
pub struct Files {
    /// PDF, a scan or photo, docx, text, Markdown, or a mail as .eml
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to read a date such as 03/04/2027: dmy or mdy
    #[arg(long, value_name = "ORDER")]
    dates: Option<Order>,
}

#[derive(Args, Debug)]
pub struct SubmitArguments {
    #[command(flatten)]
    files: Files,
    /// The supplier's name, id or case
    #[arg(long, value_name = "NAME")]
    supplier: String,
}

#[derive(Args, Debug)]
pub struct OnboardArguments {
    /// The new supplier's legal name
    #[arg(value_parser = words)]
    name: String,
    #[command(flatten)]
    files: Files,
    /// Where reminders go [default: what its packet gives]
    #[arg(long, value_parser = |typed: &str| counterfoil_importer::email(typed).ok_or("it is not an email address"))]
    email: Option<String>,
    /// [default: what its packet gives]
    #[arg(long, value_parser = words)]
    tax_id: Option<String>,
    /// [default: what its packet gives]
    #[arg(long, value_parser = words)]
    country: Option<String>,
    /// Its risk tier, where 1 is the highest risk
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=9))]
    tier: Option<u8>,
}

impl Files {
    /// All are read before anything is recorded, so that one bad file changes nothing.
    pub fn receive(&self, cx: &Context) -> Result<Vec<Received>> {
        let mut all = vec![];
        for path in &self.files {
            let UserFile { name, bytes } = cx.file(path, MAX_MEGABYTES)?;
            let receive = || {
                let mut parts = counterfoil_intake::receive(&cx.host.parser, &name, &bytes, self.dates)?;
                parts.iter_mut().find_map(|part| part.ambiguous_dates.take()).map_or(Ok(parts), Err)
            };
            all.extend(receive().with_context(|| format!("cannot read {name}"))?);
        }
        Ok(all)
    }
}

pub fn submit(SubmitArguments { files, supplier }: SubmitArguments, cx: &mut Context) -> Result<Exit> {
    let received = files.receive(cx)?;
    let desk = Desk::open(cx)?;
    let (case, name) = desk.supplier(&supplier)?;
    let known = desk.writer.machine().state.row::<Supplier>(&case)?;
    if known.stage != Stage::Active {
        return Err(Problem::new(format!("{name} has not been onboarded"))
            .hint("give its whole packet to `counterfoil onboard`")
            .into());
    }
    let (submit, blobs) = submission(&desk, received, !known.accounts.is_empty())?;
    let given = Given::new(&case, &desk.actor, &submit)?.with(blobs).naming([known.profile]);
    follow(desk, cx, &case, given)
}

pub fn onboard(
    OnboardArguments { name, files, email, tax_id, country, tier }: OnboardArguments,
    cx: &mut Context,
) -> Result<Exit> {
    let received = files.receive(cx)?;
    // A certificate's address and numbers are the broker's.
    let own = || received.iter().filter(|one| !one.reading.is_certificate).filter_map(|one| one.particulars.as_ref());
    let profile = Profile {
        id: None,
        email: email.or_else(|| own().find_map(|found| counterfoil_importer::email(found.email.as_ref()?))),
        country: country.or_else(|| own().find_map(|found| found.country.clone())),
        tax_id: tax_id.or_else(|| own().find_map(|found| found.tax_id.clone())),
        name,
    };
    let desk = Desk::open(cx)?;
    let ((mut submit, blobs), state) = (submission(&desk, received, true)?, &desk.writer.machine().state);

    let mut case = desk.writer.book()?.next_case(supplier::SORT);
    for namesake in desk.writer.read(|book| book.namesakes(&profile.name))? {
        let known = state.row::<Supplier>(&namesake.case)?;
        if known.stage != Stage::Active {
            case.clone_from(&namesake.case);
        } else if submit.documents.iter().all(|document| known.documents.contains(&document.file)) {
            // The same packet again is a repeat, and not a second supplier.
            let given = Given::new(&namesake.case, &desk.actor, &submit)?.with(blobs).naming([known.profile]);
            return follow(desk, cx, &namesake.case, given);
        }
    }
    let accounts: Vec<_> = submit.documents.iter().flat_map(|document| document.accounts.clone()).collect();
    let (lookalikes, blob) =
        (desk.writer.read(|book| book.lookalikes(&case, &profile, &accounts))?, desk.writer.private(&profile)?);
    let details = Details { profile: blob.address(), has_email: profile.email.is_some(), tier };
    submit.applicant = Some(Applicant { details, lookalikes });
    let given = Given::new(&case, &desk.actor, &submit)?.with(blobs).with([blob]);
    follow(desk, cx, &case, given)
}

pub fn submission(desk: &Desk, received: Vec<Received>, expects_accounts: bool) -> Result<(Submit, Vec<Blob>)> {
    let tools = counterfoil_intake::tools(&received);
    let documents =
        received.into_iter().map(|one| one.into_document(expects_accounts, |value| desk.writer.private(&value)));
    let (documents, blobs): (Vec<Document>, Vec<Vec<Blob>>) = documents.collect::<Result<_, _>>()?;
    Ok((Submit { applicant: None, mail: None, documents, tools }, blobs.concat()))
}

/// Gives the input, lets the agents work, and reports what came of it.
fn follow(mut desk: Desk, cx: &mut Context, case: &str, given: Given) -> Result<Exit> {
    #[derive(Serialize)]
    struct Report {
        #[serde(flatten)]
        receipt: Receipt,
        #[serde(flatten)]
        progress: Progress,
        can_buy: bool,
    }
    let step = desk.writer.give(given)?;
    desk.sweep(cx)?;
    let (progress, standing) = desk.writer.read(|book| {
        anyhow::Ok((book.progress(case, step[0].position)?, book.standing(case, book.machine.book()?.today)?))
    })?;
    let outcome = match progress.outcome {
        None => Outcome::Pending,
        Some(submission::Outcome::Quarantined) => Outcome::Quarantined,
        Some(submission::Outcome::Blocked) => Outcome::Blocked,
        Some(submission::Outcome::Accepted) if !progress.awaits_person => Outcome::Accepted,
        Some(submission::Outcome::Unchanged) if !progress.awaits_person => Outcome::Unchanged,
        Some(_) => Outcome::Parked,
    };
    let mut receipt = Receipt::of(&step, outcome)?;
    if let (Some(refusal), Exit::Refused) = (progress.refusals.last(), receipt.exit()) {
        receipt = receipt.refused(outcome, refusal.clone());
    }
    let mut lines = progress.reasons.clone();
    lines.extend([
        format!("Outcome: {outcome} (receipt {}, entry {}).", receipt.receipt.short(), receipt.position),
        standing.verdict(),
    ]);
    if standing.stage != Stage::TurnedAway && !desk.writer.machine().state.row::<Supplier>(case)?.has_email {
        lines.push("It has no email address, so it cannot be reminded. An import with one adds it.".to_owned());
    }
    let exit = receipt.exit();
    Ok(desk.report(cx, &Report { receipt, progress, can_buy: standing.can_buy }, lines)?.max(exit))
}
