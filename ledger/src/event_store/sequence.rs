//! Gives steps their places in the log. Versions and claims are checked here and nowhere else.

use std::sync::Arc;

use parking_lot::MutexGuard;

use super::{
    Pending,
    group_commit::{Shared, State},
};
use crate::{Digest, Draft, Entry, Error, Result, Step, Time, chain::Tip};

/// Bounds the memory of a caller that stages without waiting, and with it the size of a commit.
const MAX_QUEUED_BYTES: usize = 4 << 20;

/// `draft` as the entry after `tip`.
pub fn entry(draft: Draft, tip: &Tip, time: Time, case_version: u64) -> Entry<'static> {
    let Draft { case, kind, schema, actor, cause, blobs, body } = draft;
    Entry {
        id: Digest::default(),
        position: tip.size,
        previous: tip.last_id,
        time,
        case: case.into(),
        case_version,
        cause,
        actor,
        is_input: !tip.in_step,
        ends_step: false,
        claim: None,
        blobs,
        kind,
        schema,
        body: body.into(),
    }
}

pub fn stage(shared: &Arc<Shared>, step: Step) -> Result<Pending> {
    let gate = shared.staging.read();
    let mut state = shared.state.lock();
    while state.queue.size_bytes >= MAX_QUEUED_BYTES {
        let size = state.log.size();
        MutexGuard::unlocked(&mut state, || shared.wait(size))?;
    }
    state.check_running()?;
    if let Some(first) = step.claim.map(|claim| state.log.index.claim(claim)).transpose()?.flatten() {
        drop((state, gate));
        return repeat(shared, &step, first);
    }
    admit(&state, &step)?;
    let entries = enqueue(&mut state, step).inspect_err(|error| state.failure = Some(error.to_string()))?;
    Ok(Pending::new(shared.clone(), entries, false))
}

fn repeat(shared: &Arc<Shared>, step: &Step, first: u64) -> Result<Pending> {
    let entries = shared.settled()?.log.read_step(first)?;
    let is_same = entries.len() == 1 + step.events.len()
        && step.drafts().zip(&entries).all(|(draft, entry)| draft.says_the_same_as(entry));
    if is_same { Ok(Pending::new(shared.clone(), entries, true)) } else { Err(Error::ClaimTaken { first }) }
}

/// Every refusal comes here, before anything has changed.
fn admit(state: &State, step: &Step) -> Result<()> {
    if let Some(expected) = step.expected_version {
        let actual = state.log.version(&step.input.case)?;
        if actual != expected {
            return Err(Error::StaleVersion { case: step.input.case.clone(), expected, actual });
        }
    }
    for (draft, position) in step.drafts().zip(state.log.size()..) {
        if draft.cause.is_some_and(|cause| cause >= position) {
            return Err(Error::InvalidStep(format!("the cause of {} does not come before it", draft.kind)));
        }
        for &address in &draft.blobs {
            if !step.blobs.iter().any(|blob| blob.address() == address) {
                state.blob(address)?;
            }
        }
    }
    Ok(())
}

fn enqueue(state: &mut State, step: Step) -> Result<Vec<Entry<'static>>> {
    let State { log, queue, unwritten_blobs, .. } = state;
    for blob in step.blobs.iter().filter(|blob| step.drafts().any(|draft| draft.blobs.contains(&blob.address()))) {
        if unwritten_blobs.insert(blob.address(), blob.clone()).is_none() {
            queue.size_bytes += blob.bytes().len();
            queue.blobs.push(blob.clone());
        }
    }
    let (time, count, mut claim) = (step.time.max(log.tip.time), 1 + step.events.len(), step.claim);
    let mut entries = Vec::with_capacity(count);
    for draft in std::iter::once(step.input).chain(step.events) {
        let head = log.index.head(&draft.case)?;
        let mut entry = entry(draft, &log.tip, time, head.0 + 1);
        (entry.claim, entry.ends_step) = (claim.take(), entries.len() + 1 == count);
        let bytes = entry.encode();
        queue.size_bytes += bytes.len();
        queue.entries.push(bytes);
        log.index.push(&entry, head, 0);
        log.tip = Tip::after(&entry);
        entries.push(entry);
    }
    Ok(entries)
}
