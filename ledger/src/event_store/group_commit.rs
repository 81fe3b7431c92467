//! Signs and syncs whatever is queued, one commit at a time.
//!
//! A thread that waits while the disk is idle writes the commit itself, which spares a lone writer two changes of
//! thread. Whoever arrives meanwhile, and every async task, is served by the committer thread.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Poll, Wake, Waker},
    thread::{self, Thread},
};

use foldhash::HashMap;
use parking_lot::{Condvar, Mutex, MutexGuard, RwLock};

use crate::{Appender, Blob, Digest, Error, Identity, Log, Result, SecretKey};

#[derive(Default)]
pub struct Queue {
    pub entries: Vec<Vec<u8>>,
    pub blobs: Vec<Blob>,
    pub size_bytes: usize,
}

pub struct State {
    /// Includes the entries that are queued or being written.
    pub log: Log,
    pub queue: Queue,
    pub unwritten_blobs: HashMap<Digest, Blob>,
    pub failure: Option<String>,
    /// Taken out while a commit is being written.
    appender: Option<Box<dyn Appender>>,
    waiters: Vec<Waiter>,
}

/// Waits for the log to be durable up to `size`.
struct Waiter {
    size: u64,
    waker: Waker,
    /// Unlike a task, a thread cannot be cancelled, so it can be relied on to wake others.
    is_thread: bool,
}

impl State {
    pub fn check_running(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), |failure| Err(Error::Stopped(failure)))
    }

    pub fn blob(&self, address: Digest) -> Result<Blob> {
        self.unwritten_blobs.get(&address).cloned().map_or_else(|| self.log.blob(address), Ok)
    }
}

pub struct Shared {
    pub state: Mutex<State>,
    /// Shared by those who stage, and taken alone to stop them.
    pub staging: RwLock<()>,
    pub identity: Identity,
    /// Notified after each commit, and on stopping.
    pub committed: Condvar,
    has_waiters: Condvar,
    durable_size: AtomicU64,
    /// Served waiters, left for the first thread among them to wake.
    relay: Mutex<Vec<Waiter>>,
    key: SecretKey,
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

impl Shared {
    pub fn new(log: Log, appender: Box<dyn Appender>, key: SecretKey) -> Self {
        let (identity, durable_size) = (log.identity, log.size().into());
        let state = Mutex::new(State {
            log,
            queue: Queue::default(),
            unwritten_blobs: HashMap::default(),
            failure: None,
            appender: Some(appender),
            waiters: vec![],
        });
        Self {
            state,
            staging: RwLock::new(()),
            identity,
            committed: Condvar::new(),
            has_waiters: Condvar::new(),
            durable_size,
            relay: Mutex::default(),
            key,
        }
    }

    pub fn durable_size(&self) -> u64 {
        self.durable_size.load(Ordering::Acquire)
    }

    /// Whether the first `size` entries are durable. If not yet, `waker` is woken when that changes.
    pub fn poll(&self, size: u64, waker: &Waker, is_thread: bool) -> Poll<Result<()>> {
        if self.durable_size() >= size {
            return Poll::Ready(Ok(()));
        }
        let mut state = self.state.lock();
        if self.durable_size() >= size {
            return Poll::Ready(Ok(()));
        }
        state.check_running()?;
        state.waiters.push(Waiter { size, waker: waker.clone(), is_thread });
        if state.appender.is_some() {
            self.has_waiters.notify_one();
        }
        Poll::Pending
    }

    /// Blocks until the first `size` entries are durable.
    pub fn wait(&self, size: u64) -> Result<()> {
        let mut state = self.state.lock();
        if self.durable_size() < size && state.waiters.is_empty() {
            self.commit(&mut state);
            if !state.waiters.is_empty() {
                self.has_waiters.notify_one();
            }
        }
        drop(state);
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        loop {
            if let Poll::Ready(result) = self.poll(size, &waker, true) {
                let others = mem::take(&mut *self.relay.lock());
                others.into_iter().for_each(|waiter| waiter.waker.wake());
                return result;
            }
            thread::park();
        }
    }

    /// The state, at a moment when all of its log is durable.
    pub fn settled(&self) -> Result<MutexGuard<'_, State>> {
        // Nothing is staged meanwhile, or busy writers could keep the log unsettled for ever.
        let _gate = self.staging.write();
        let size = self.state.lock().log.size();
        self.wait(size)?;
        let state = self.state.lock();
        state.check_running()?;
        Ok(state)
    }

    /// Writes the queue, unless another thread is writing. Steps may be staged meanwhile.
    fn commit(&self, state: &mut MutexGuard<State>) {
        if state.failure.is_some() || state.queue.entries.is_empty() {
            return;
        }
        let Some(mut appender) = state.appender.take() else { return };
        let (Queue { entries, blobs, .. }, tip) = (mem::take(&mut state.queue), state.log.tip);
        let written = MutexGuard::unlocked(state, || {
            let signature = self.key.sign(&self.identity.commit_message(tip.size, tip.last_id));
            appender.append(&blobs, &entries, &signature)
        });
        state.appender = Some(appender);
        let served_size = if written.is_ok() { tip.size } else { u64::MAX };
        let mut served: Vec<_> = state.waiters.extract_if(.., |waiter| waiter.size <= served_size).collect();
        // Waking dozens of threads takes as long as a sync, so one of them does it while the next commit is written.
        // The others are handed over before the new size shows, so that it cannot leave without them.
        if let Some(index) = served.iter().position(|waiter| waiter.is_thread) {
            let first = served.swap_remove(index);
            self.relay.lock().extend(mem::replace(&mut served, vec![first]));
        }
        match written {
            Ok((start, offsets)) => {
                state.log.index.place(start.position, &offsets);
                state.log.last_commit = start;
                blobs.iter().for_each(|blob| drop(state.unwritten_blobs.remove(&blob.address())));
                self.durable_size.store(tip.size, Ordering::Release);
            }
            Err(error) => state.failure = Some(error.to_string()),
        }
        self.committed.notify_all();
        MutexGuard::unlocked(state, || served.into_iter().for_each(|waiter| waiter.waker.wake()));
    }

    /// The committer thread.
    pub fn serve_waiters(&self) {
        let mut state = self.state.lock();
        while state.failure.is_none() {
            if state.waiters.is_empty() || state.appender.is_none() {
                self.has_waiters.wait(&mut state);
            } else {
                self.commit(&mut state);
            }
        }
        mem::take(&mut state.waiters).into_iter().for_each(|waiter| waiter.waker.wake());
    }

    /// Writes what is still queued, and refuses anything more.
    pub fn stop(&self) {
        let mut state = self.settled().unwrap_or_else(|_| self.state.lock());
        state.failure.get_or_insert_with(|| "the store was closed".into());
        self.has_waiters.notify_all();
    }

    /// Gives up the cache and the writer's lock, though a `Pending` may keep the rest alive.
    pub fn release(&self) {
        let mut state = self.state.lock();
        state.log.index.cache = None;
        state.appender = None;
    }
}
