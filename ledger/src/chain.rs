//! The rules that bind each entry to the one before it, and reading in order under those rules.

use serde::{Deserialize, Serialize};

use crate::{
    Commit, Cursor, Digest, Entry, Error, FaultKind, Identity, Result, Signature, SpanEnd, Store, Time, merkle,
};

/// The end of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tip {
    pub size: u64,
    pub last_id: Digest,
    pub time: Time,
    pub in_step: bool,
}

impl Tip {
    pub const EMPTY: Self = Self { size: 0, last_id: Digest([0; 32]), time: Time(i64::MIN), in_step: false };

    pub fn after(entry: &Entry) -> Self {
        Self { size: entry.position + 1, last_id: entry.id, time: entry.time, in_step: !entry.ends_step }
    }

    /// Checks that `entry` may come next.
    #[inline]
    pub fn admit(&self, entry: &Entry) -> Result<()> {
        let position = self.size;
        let malformed = |why: &str| Err(FaultKind::MalformedEntry.at(position, why));
        if entry.position != position {
            Err(FaultKind::OutOfOrder.at(position, format!("entry {} stands here", entry.position)))
        } else if entry.previous != self.last_id {
            Err(FaultKind::BrokenChain
                .at(position.saturating_sub(1), "its hash is not the one that the next entry links to"))
        } else if entry.is_input == self.in_step {
            malformed("a step must begin with its input, and have no other")
        } else if entry.time < self.time || (self.in_step && entry.time != self.time) {
            malformed("its time goes back, or differs from its step's")
        } else if entry.cause.is_some_and(|cause| cause >= position) {
            malformed("its cause does not come before it")
        } else if entry.claim.is_some() && !entry.is_input {
            malformed("only an input can claim a key")
        } else {
            Ok(())
        }
    }

    /// Moves over one commit, and shows `visit` each entry with its offset.
    #[inline]
    pub fn extend<E: From<Error>>(
        &mut self,
        commit: &Commit,
        mut visit: impl FnMut(&Entry, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let ids = merkle::leaf_hashes(commit.entries.iter().map(|&(_, bytes)| bytes));
        for (&(offset, bytes), id) in commit.entries.iter().zip(ids) {
            let entry = Entry::decode_hashed(bytes, id).ok_or_else(|| not_an_envelope(self.size))?;
            self.admit(&entry)?;
            *self = Self::after(&entry);
            visit(&entry, offset)?;
        }
        if self.in_step {
            return Err(FaultKind::MalformedEntry.at(self.size - 1, "a commit ends in the middle of a step").into());
        }
        Ok(())
    }
}

pub(crate) fn not_an_envelope(position: u64) -> Error {
    FaultKind::MalformedEntry.at(position, "its bytes are not an envelope")
}

pub(crate) fn wrong_version(position: u64, case: &str, stated: u64, expected: u64) -> Error {
    FaultKind::MalformedEntry.at(position, format!("it is version {stated} of case {case:?}, and should be {expected}"))
}

/// Shows `visit` each commit from `cursor` to the end of the log.
fn each_commit<E: From<Error>>(
    store: &dyn Store,
    mut cursor: Cursor,
    mut visit: impl FnMut(&Commit) -> Result<(), E>,
) -> Result<SpanEnd, E> {
    loop {
        let mut scan = store.scan(cursor)?;
        while let Some(commit) = scan.next_commit()? {
            visit(&commit)?;
        }
        match scan.end().next {
            Some(next) => cursor = next,
            None => return Ok(scan.end()),
        }
    }
}

/// Reads from `cursor`, where the chain stood at `tip`, to the end, and then checks the last signature.
/// Returns the end, and the start of the last commit if there was one to read.
pub(crate) fn follow<E: From<Error>>(
    store: &dyn Store,
    identity: &Identity,
    (cursor, tip): (Cursor, &mut Tip),
    mut visit: impl FnMut(&Entry, u64) -> Result<(), E>,
) -> Result<(Cursor, Option<Cursor>), E> {
    let mut last = None;
    let end = each_commit(store, cursor, |commit| {
        last = Some((commit.start, commit.signature));
        tip.extend(commit, &mut visit)
    })?;
    if let Some((_, signature)) = last {
        check_signature(store, identity, tip, &signature)?;
    }
    Ok((end.cursor, last.map(|(start, _)| start)))
}

/// One signature vouches for all before it. Only if it fails are the others checked, to find where forgery begins.
pub(crate) fn check_signature(store: &dyn Store, identity: &Identity, tip: &Tip, signature: &Signature) -> Result<()> {
    if identity.signed(tip.size, tip.last_id, signature) {
        return Ok(());
    }
    let (mut read, mut signed_size) = (Tip::EMPTY, 0);
    each_commit(store, Cursor::default(), |commit| {
        read.extend(commit, |_, _| Ok::<_, Error>(()))?;
        if read.size < tip.size && identity.signed(read.size, read.last_id, &commit.signature) {
            signed_size = read.size;
        }
        Ok::<_, Error>(())
    })?;
    Err(FaultKind::BadSignature
        .at(signed_size, "no signature of the book's writer covers this entry or those after it"))
}

/// Shows `visit` every entry in order, without building an index.
///
/// The chain is checked on the way and the signature at the end, so rely on what was visited only after `Ok`.
pub fn read_all<E: From<Error>>(store: &dyn Store, mut visit: impl FnMut(&Entry) -> Result<(), E>) -> Result<(), E> {
    let (identity, mut tip) = (Identity::read(store)?, Tip::EMPTY);
    follow(store, &identity, (Cursor::default(), &mut tip), |entry, _| visit(entry)).map(drop)
}
