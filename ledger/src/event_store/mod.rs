//! The writing side of a book.

mod group_commit;
mod pending;
mod sequence;
mod subscription;

use std::{sync::Arc, thread::JoinHandle};

use self::group_commit::Shared;
pub use self::{
    pending::{Pending, Receipt},
    subscription::Subscription,
};
use crate::{
    Appender, Blob, Cache, Digest, Entry, Error, Identity, Log, Result, SecretKey, Step, Store, Time, chain::Tip,
};

/// The writer's lock, taken ahead of opening so that a caller can wait for it or open its cache under it.
pub struct WriteLock(Box<dyn Appender>);

impl WriteLock {
    /// Takes the lock, or fails at once with [`Error::Locked`].
    pub fn take(store: &dyn Store) -> Result<Self> {
        store.lock().map(Self)
    }
}

/// The one writer of a book. Any number of threads and tasks may share it: steps that arrive during a sync are
/// signed and synced together in the next.
///
/// If a write or a sync fails, this and every later call gives [`Error::Stopped`]. Open the book again to learn
/// what reached the disk.
pub struct EventStore {
    shared: Arc<Shared>,
    committer: Option<JoinHandle<()>>,
}

impl EventStore {
    /// Starts a book, and opens it without a cache. `nonce` should be random: it makes the book's id its own.
    pub fn create(store: Arc<dyn Store>, key: SecretKey, nonce: [u8; 32], time: Time) -> Result<Self> {
        let step = Step::new(time, Identity::draft(nonce, key.public())?);
        let mut first = sequence::entry(step.input, &Tip::EMPTY, time, 1);
        first.ends_step = true;
        let bytes = first.encode();
        store.create(&bytes, &key.sign(&Identity::of(&first)?.commit_message(1, first.id)))?;
        Self::open(store, None, key)
    }

    /// Opens a book for writing, and sets a torn last write aside.
    pub fn open(store: Arc<dyn Store>, cache: Option<Arc<dyn Cache>>, key: SecretKey) -> Result<Self> {
        let lock = WriteLock::take(&*store)?;
        Self::from_log(lock, Log::open(store, cache)?, key)
    }

    /// Writes to a log that was opened after `lock` was taken.
    pub fn from_log(WriteLock(mut appender): WriteLock, log: Log, key: SecretKey) -> Result<Self> {
        if key.public() != log.identity.writer {
            return Err(Error::NotTheWriter);
        }
        appender.resume(log.end)?;
        let shared = Arc::new(Shared::new(log, appender, key));
        let for_thread = shared.clone();
        let committer = std::thread::Builder::new().name("committer".into()).spawn(move || for_thread.serve_waiters());
        Ok(Self { shared, committer: Some(committer.map_err(|error| Error::Stopped(error.to_string()))?) })
    }

    /// Which book this is.
    pub fn identity(&self) -> Identity {
        self.shared.identity
    }

    /// Appends a step, and returns once it is durable.
    ///
    /// A step that repeats a claim with the same content gets the first receipt. With other content it is refused
    /// ([`Error::ClaimTaken`]), as is one whose expected version is stale ([`Error::StaleVersion`]).
    pub fn append(&self, step: Step) -> Result<Receipt> {
        self.stage(step)?.wait()
    }

    /// Checks a step as [`append`](Self::append) does and gives it its place, without waiting for the disk. Stage
    /// many and wait for the last to write them as one commit, or `.await` the result in an async task.
    pub fn stage(&self, step: Step) -> Result<Pending> {
        step.check()?;
        sequence::stage(&self.shared, step)
    }

    /// Returns once everything staged so far is durable.
    pub fn sync(&self) -> Result<()> {
        self.shared.settled().map(drop)
    }

    /// Runs `read` on the log, once everything staged is durable. Appends wait meanwhile.
    pub fn with_log<T, E: From<Error>>(&self, read: impl FnOnce(&mut Log) -> Result<T, E>) -> Result<T, E> {
        read(&mut self.shared.settled()?.log)
    }

    /// A case's entries in order.
    pub fn read_stream(&self, case: &str) -> Result<Vec<Entry<'static>>> {
        self.with_log(|log| log.read_stream(case))
    }

    /// A blob that is stored or staged.
    pub fn blob(&self, address: Digest) -> Result<Blob> {
        self.shared.state.lock().blob(address)
    }

    /// Delivers the entries from `position` on: first those stored, then new ones as they become durable.
    pub fn subscribe(&self, position: u64) -> Subscription<'_> {
        Subscription::new(&self.shared, position)
    }

    /// Makes everything durable, saves the index to the cache, and gives up the lock. Merely dropping the store
    /// loses nothing that was acknowledged, but the next opening reads more of the log.
    pub fn close(self) -> Result<()> {
        self.with_log(|log| log.save(&mut std::iter::empty()))
    }
}

impl Drop for EventStore {
    fn drop(&mut self) {
        self.shared.stop();
        self.committer.take().map(JoinHandle::join);
        self.shared.release();
    }
}
