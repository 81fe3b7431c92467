use std::time::Duration;

use super::group_commit::Shared;
use crate::{Entry, Result};

/// Few enough that writers do not wait long for a subscriber that is catching up.
const BATCH_ENTRIES: u64 = 256;

/// A catch-up subscription: every durable entry from some position on, once and in order.
pub struct Subscription<'a> {
    shared: &'a Shared,
    position: u64,
}

impl<'a> Subscription<'a> {
    pub(super) fn new(shared: &'a Shared, position: u64) -> Self {
        Self { shared, position }
    }

    /// The position of the next entry. Keep it to resume later.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The next entries, or none if none became durable within `patience`.
    pub fn next_batch(&mut self, patience: Duration) -> Result<Vec<Entry<'static>>> {
        let mut state = self.shared.state.lock();
        let is_caught_up = || self.shared.durable_size() <= self.position;
        self.shared.committed.wait_while_for(&mut state, |state| is_caught_up() && state.failure.is_none(), patience);
        if is_caught_up() {
            return state.check_running().map(|()| vec![]);
        }
        let end = self.shared.durable_size().min(self.position + BATCH_ENTRIES);
        let entries = (self.position..end).map(|position| state.log.entry(position)).collect::<Result<_>>()?;
        self.position = end;
        Ok(entries)
    }
}
