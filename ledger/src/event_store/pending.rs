use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use serde::Serialize;

use super::group_commit::Shared;
use crate::{Digest, Entry, Result};

/// Says that a step is durable, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Receipt {
    /// The position of the step's input.
    pub position: u64,
    /// The id of the step's input.
    pub id: Digest,
    /// The version of the input's case after the step: the one to expect next.
    pub case_version: u64,
}

/// A step that has its place in the log, and may not be durable yet. Tell nobody of it before it is.
#[must_use = "a staged step is durable only after a wait or a sync"]
pub struct Pending {
    shared: Arc<Shared>,
    entries: Vec<Entry<'static>>,
    is_repeat: bool,
}

impl Pending {
    pub(super) fn new(shared: Arc<Shared>, entries: Vec<Entry<'static>>, is_repeat: bool) -> Self {
        Self { shared, entries, is_repeat }
    }

    /// The input, and then its events.
    pub fn entries(&self) -> &[Entry<'static>] {
        &self.entries
    }

    /// The same, for a caller that will [`sync`](crate::EventStore::sync) later.
    pub fn into_entries(self) -> Vec<Entry<'static>> {
        self.entries
    }

    /// Whether an earlier step had made the same claim, so that nothing was added.
    pub fn is_repeat(&self) -> bool {
        self.is_repeat
    }

    /// Blocks until the step is durable.
    pub fn wait(self) -> Result<Receipt> {
        self.shared.wait(self.size()).map(|()| self.receipt())
    }

    fn size(&self) -> u64 {
        self.entries[0].position + self.entries.len() as u64
    }

    fn receipt(&self) -> Receipt {
        let input = &self.entries[0];
        let last = self.entries.iter().rfind(|entry| entry.case == input.case).unwrap_or(input);
        Receipt { position: input.position, id: input.id, case_version: last.case_version }
    }
}

impl Future for Pending {
    type Output = Result<Receipt>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.shared.poll(self.size(), context.waker(), false).map_ok(|()| self.receipt())
    }
}
