//! A call is counted in the step that allows it, and its tokens when they are known.

use counterfoil_catalog::Budgets;
use serde::{Deserialize, Serialize};

use super::Flaw;
use crate::{At, Case, Date, Decision, Event, Refusal, Result, State, book};

/// What was used in the day or month that begins on `since`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spent {
    since: Date,
    calls: u64,
    tokens: u64,
}

impl Spent {
    fn in_period(self, since: Date) -> Self {
        if self.since == since { self } else { Self { since, calls: 0, tokens: 0 } }
    }

    fn plus(self, calls: u64, tokens: u64) -> Self {
        Self { calls: self.calls + calls, tokens: self.tokens.saturating_add(tokens), ..self }
    }
}

/// A supplier's case lasts for years, so its budget is a month's.
fn month_of(day: Date) -> Date {
    day.plus(1 - i64::from(day.parts()[2]))
}

pub(super) fn exhausted(cx: &Decision, case: &str, budgets: &Budgets) -> Result<Option<Refusal>> {
    let (book, case) = (cx.book()?, cx.state().get::<Case>(case)?.and_then(|case| case.spent).unwrap_or_default());
    let (case, day) = (case.in_period(month_of(book.today)), book.spent.in_period(book.today));
    let uses = [
        ("calls_per_case", case.calls, budgets.calls_per_case),
        ("tokens_per_case", case.tokens, budgets.tokens_per_case),
        ("calls_per_day", day.calls, budgets.calls_per_day),
        ("tokens_per_day", day.tokens, budgets.tokens_per_day),
    ];
    let spent = uses.into_iter().find(|(_, used, allowed)| used >= allowed);
    Ok(spent.map(|(budget, _, allowed)| Refusal::OverBudget { budget: budget.to_owned(), allowed }))
}

fn spend(state: &mut State, case: &str, day: Date, calls: u64, tokens: u64) -> Result<()> {
    state.upsert(case, |case: &mut Case| {
        case.spent = Some(case.spent.unwrap_or_default().in_period(month_of(day)).plus(calls, tokens))
    })?;
    book::update(state, |book| book.spent = book.spent.in_period(day).plus(calls, tokens))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Asked {
    pub agent: String,
    pub version: u32,
    pub on: Date,
}

impl Event for Asked {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        spend(state, at.case, self.on, 1, 0)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Replied {
    pub agent: String,
    pub tokens: u64,
    pub on: Date,
    /// Why the reply was rejected, if it was.
    pub flaw: Option<Flaw>,
}

impl Event for Replied {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        spend(state, at.case, self.on, 0, self.tokens)
    }
}
