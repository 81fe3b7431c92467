//! Time as an input, and the timers that it fires.
//!
//! A tick says which business day it is and when that day ends. No other input is accepted after that moment, or
//! while due work is left, so a hold cannot be avoided by leaving a tick out.

use counterfoil_ledger::Time;
use serde::{Deserialize, Serialize};

use crate::{
    At, Case, Date, Decision, Event, Input, Registry, Result, Row, State, book, error::require, registry::known,
};

pub const CASE: &str = "clock";
pub const ACTOR: &str = "clock";

/// Due work stops once a step has this many events, and the next tick goes on.
const EVENTS_PER_STEP: usize = 2_000;
const HOUR_MS: u64 = 3_600_000;
/// No time zone is further than this from UTC.
const WIDEST_ZONE_MS: u64 = 15 * HOUR_MS;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tick {
    pub date: Date,
    /// The midnight that ends `date` in the book's time zone.
    pub ends: Time,
}

impl Tick {
    pub(crate) fn check(&self, cx: &Decision) -> Result<()> {
        let is_midnight_somewhere = self.ends.0.abs_diff(self.date.end_in_utc().0) <= WIDEST_ZONE_MS;
        // A change of time zone can stretch one day by the width of all zones.
        let is_that_day = cx.time < self.ends && self.ends.0.abs_diff(cx.time.0) <= 24 * HOUR_MS + 2 * WIDEST_ZONE_MS;
        require(is_midnight_somewhere && is_that_day, "a tick's date must be the date of its time")
    }

    pub(crate) fn begin(self, cx: &mut Decision) -> Result<()> {
        cx.emit(CASE, cx.input, DayBegan { date: self.date, ends: self.ends }).map(drop)
    }
}

impl Input for Tick {
    fn decide(self, cx: &mut Decision) -> Result<()> {
        cx.require_case(CASE)?;
        self.check(cx)?;
        let (today, day_ends, review) = cx.book().map(|book| (book.today, book.day_ends, book.review.clone()))?;
        require(self.date >= today, "the date cannot go back")?;
        if (self.date, self.ends) != (today, day_ends) {
            self.begin(cx)?;
        }
        do_due_work(cx, review)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DayBegan {
    pub date: Date,
    pub ends: Time,
}

impl Event for DayBegan {
    fn apply(&self, state: &mut State, _: &At) -> Result<()> {
        book::update(state, |book| (book.today, book.day_ends) = (self.date, self.ends))
    }
}

/// Where a review of every case has got to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewCursor {
    pub topic: String,
    /// The entry that changed it.
    pub cause: u64,
    pub table: String,
    pub next_case: String,
}

/// Looks again at every case that `topic` bears on.
pub(crate) fn review(cx: &mut Decision, topic: &str, cause: u64) -> Result<()> {
    do_due_work(
        cx,
        Some(ReviewCursor { topic: topic.to_owned(), cause, table: String::new(), next_case: String::new() }),
    )
}

fn do_due_work(cx: &mut Decision, review: Option<ReviewCursor>) -> Result<()> {
    let (registry, today) = (cx.registry(), cx.today()?);
    let mut is_behind = false;
    // Timers come first, since a review would move them without their having fired.
    let mut after = String::new();
    while let Some((key, timer)) = next_timer_from(cx.state(), &after)?.filter(|(_, timer)| timer.due <= today) {
        is_behind = cx.event_count() >= EVENTS_PER_STEP;
        if is_behind {
            break;
        }
        let wake = known(&registry.timers, "timer", &timer.name)?;
        let fired = cx.emit(&timer.case, cx.input, TimerFired { timer: timer.name, due: timer.due })?;
        wake(cx, &timer.case, fired, timer.due)?;
        after = key;
    }
    let review = review.map(|cursor| go_on_reviewing(cx, &registry, cursor)).transpose()?.flatten();
    is_behind |= review.is_some();
    if is_behind || cx.book()?.is_behind {
        cx.emit(CASE, cx.input, Backlog { is_behind, review })?;
    }
    Ok(())
}

/// Returns where to go on, if the step is full.
fn go_on_reviewing(cx: &mut Decision, registry: &Registry, from: ReviewCursor) -> Result<Option<ReviewCursor>> {
    for (&(_, table), review) in
        registry.reviews.iter().filter(|((topic, table), _)| *topic == from.topic && **table >= *from.table)
    {
        let mut next_case = if table == from.table { from.next_case.clone() } else { String::new() };
        while let Some(case) = (review.first_case_from)(cx.state(), &next_case)? {
            if cx.event_count() >= EVENTS_PER_STEP {
                return Ok(Some(ReviewCursor { table: table.to_owned(), next_case: case, ..from }));
            }
            (review.revisit)(cx, &case, from.cause)?;
            next_case = case + "\0";
        }
    }
    Ok(None)
}

/// Due work was left for the next tick, or has now been finished.
#[derive(Debug, Serialize, Deserialize)]
pub struct Backlog {
    pub is_behind: bool,
    pub review: Option<ReviewCursor>,
}

impl Event for Backlog {
    fn apply(&self, state: &mut State, _: &At) -> Result<()> {
        book::update(state, |book| (book.is_behind, book.review) = (self.is_behind, self.review.clone()))
    }
}

/// A timer that is set. Keys begin with the date, so the first row is the next one due.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timer {
    pub due: Date,
    pub case: String,
    pub name: String,
}

impl Row for Timer {
    const TABLE: &'static str = "timers";
}

fn next_timer_from(state: &State, key: &str) -> Result<Option<(String, Timer)>> {
    Ok(state.scan::<Timer>("", key).next().transpose()?.map(|(key, timer)| (key, Timer::clone(&timer))))
}

/// The first day on which a timer is due.
pub fn next_due(state: &State) -> Result<Option<Date>> {
    Ok(next_timer_from(state, &book::of(state)?.today.to_string())?.map(|(_, timer)| timer.due))
}

/// Sets, moves or clears a case's timer. It is never due before tomorrow.
pub fn set_timer(cx: &mut Decision, case: &str, cause: u64, name: &str, due: Option<Date>) -> Result<()> {
    let today = cx.today()?;
    let due = due.map(|due| due.max(today.plus(1))).filter(|&due| due > today);
    if cx.state().get::<Case>(case)?.and_then(|case| case.timers.get(name).copied()) != due {
        cx.emit(case, cause, TimerSet { timer: name.to_owned(), due })?;
    }
    Ok(())
}

fn move_timer(state: &mut State, case: &str, name: &str, due: Option<Date>) -> Result<()> {
    let mut was = None;
    state.upsert(case, |row: &mut Case| {
        was = match due {
            Some(due) => row.timers.insert(name.to_owned(), due),
            None => row.timers.remove(name),
        }
    })?;
    let key = |due: Date| format!("{due}/{case}/{name}");
    if let Some(was) = was {
        state.remove::<Timer>(&key(was));
    }
    if let Some(due) = due {
        state.put(key(due), Timer { due, case: case.to_owned(), name: name.to_owned() });
    }
    Ok(())
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TimerSet {
    pub timer: String,
    pub due: Option<Date>,
}

impl Event for TimerSet {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        move_timer(state, at.case, &self.timer, self.due)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TimerFired {
    pub timer: String,
    pub due: Date,
}

impl Event for TimerFired {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        move_timer(state, at.case, &self.timer, None)
    }
}

kinds! {
    Tick = "clock.tick",
    DayBegan = "clock.day-began",
    Backlog = "clock.backlog",
    TimerSet = "timer.set",
    TimerFired = "timer.fired",
}

pub(crate) fn register(registry: &mut Registry) {
    registry.input::<Tick>().event::<DayBegan>().event::<Backlog>();
    registry.table::<Timer>().event::<TimerSet>().event::<TimerFired>();
}
