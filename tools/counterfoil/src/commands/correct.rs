use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, Problem, count};
use counterfoil_commands::{
    Date,
    supplier::{
        Coverage, Period,
        reading::Limit,
        submission::{self, Doubt, Phase, conclusion::Correct},
    },
};

use super::{approve::proposal_named, config};
use crate::{
    context::{Context, words},
    desk::{Desk, Outcome, Receipt},
};

#[derive(Args, Debug)]
pub struct Arguments {
    /// The proposal's entry, as `queue` lists it, or the supplier that it is about
    proposal: String,
    /// Which of its documents, counting from 1 [default: the one in doubt]
    #[arg(long, value_name = "NUMBER")]
    document: Option<usize>,
    #[arg(long, default_value = "general-liability", value_parser = coverage)]
    coverage: Coverage,
    /// [default: as it was read]
    #[arg(long, value_name = "DATE")]
    effective: Option<Date>,
    /// [default: as it was read]
    #[arg(long, value_name = "DATE")]
    expires: Option<Date>,
    /// In whole units [default: as it was read]
    #[arg(long, value_name = "AMOUNT")]
    limit: Option<u64>,
    /// Of the limit [default: the book's]
    #[arg(long, value_name = "CODE", requires = "limit", value_parser = config::currency)]
    currency: Option<String>,
    /// [default: as it was read]
    #[arg(long, value_name = "true|false")]
    additional_insured: Option<bool>,
    /// Where you saw it. A reviewer will read this
    #[arg(long, value_parser = words)]
    reason: String,
}

fn coverage(typed: &str) -> Result<Coverage, String> {
    let found = Coverage::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed.replace([' ', '_'], "-")));
    found
        .map(|&(_, coverage)| coverage)
        .ok_or_else(|| format!("give one of {}", Coverage::NAMED.map(|(name, _)| name).join(", ")))
}

pub fn run(given: Arguments, cx: &mut Context) -> Result<Exit> {
    let mut desk = Desk::open(cx)?;
    desk.own_key(cx)?;
    let (case, position, _) = desk.writer.read(|book| proposal_named(book, &given.proposal))?;
    // A parked submission's proposal follows the entry that parked it, with no other submission's in between.
    let parked_at =
        |open: &submission::Submission| if let Phase::Parked(entry) = open.phase { Some(entry) } else { None };
    let open = submission::open_in(&desk.writer.machine().state, &case)?.into_iter();
    let parked =
        open.filter(|open| parked_at(open).is_some_and(|entry| entry < position)).max_by_key(|open| parked_at(open));
    let parked = parked.ok_or_else(|| {
        Problem::new("that proposal is not about a document").hint("`counterfoil queue` lists what waits")
    })?;

    let doubted: Vec<_> = parked.doubts.iter().filter_map(Doubt::document).collect();
    let is_meant = |paper: &&submission::Paper| match given.document {
        Some(number) => paper.document + 1 == number,
        None if doubted.is_empty() => paper.reading.is_certificate || parked.papers.len() == 1,
        None => doubted.contains(&paper.document),
    };
    let [paper] = parked.papers.iter().filter(is_meant).collect::<Vec<_>>()[..] else {
        let problem =
            Problem::new(format!("it is not clear which of its {} is meant", count(parked.papers.len(), "document")));
        return Err(problem.hint("give --document NUMBER, counting as they were given").into());
    };
    let read =
        paper.periods.iter().filter(|period| period.coverage == given.coverage).max_by_key(|period| period.expires);
    let (Some(effective), Some(expires)) =
        (given.effective.or(read.map(|one| one.effective)), given.expires.or(read.map(|one| one.expires)))
    else {
        return Err(Problem::new(format!("no {} dates were read from it", given.coverage))
            .hint("give both --effective and --expires")
            .into());
    };
    let currency = Some(given.currency.unwrap_or(desk.writer.book()?.settings.currency.clone()));
    let limit = given.limit.map(|amount| Limit { amount, currency }).or(read.and_then(|one| one.limit.clone()));
    let additional_insured = given.additional_insured.unwrap_or(read.is_some_and(|one| one.additional_insured));
    let (period, reason) = (
        Period { coverage: given.coverage, effective, expires, limit, additional_insured },
        desk.writer.private(&given.reason)?,
    );
    let correct = Correct { submission: parked.position, document: paper.document, period, reason: reason.address() };
    let receipt = Receipt::of(&desk.give(&case, &correct, [reason])?, Outcome::Parked)?;
    desk.finish_with(
        cx,
        &receipt,
        &format!("Corrected: {} from {effective} through {expires}. It still needs an approval.", given.coverage),
    )
}
