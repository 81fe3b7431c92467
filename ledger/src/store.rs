//! A store only appends and reads commits and blobs. Chains, versions and claims are checked once, above it.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Blob, Digest, Result, Signature};

/// A place between two commits. The default is the start of a book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The position of the next entry.
    pub position: u64,
    /// The first position of the span that the cursor is in.
    pub span: u64,
    /// The store's own measure of how far into the span it is; 0 at the start.
    pub offset: u64,
}

impl Cursor {
    /// The start of the span whose first entry is at `position`.
    pub fn span_start(position: u64) -> Self {
        Self { position, span: position, offset: 0 }
    }
}

/// Whole steps that were signed and synced together.
#[derive(Debug)]
pub struct Commit<'a> {
    /// The place before it.
    pub start: Cursor,
    /// Each entry's offset, for [`Store::entry`], and its bytes.
    pub entries: Vec<(u64, &'a [u8])>,
    /// The writer's signature over [`Identity::commit_message`](crate::Identity::commit_message).
    pub signature: Signature,
}

/// What follows the last commit of a span.
#[derive(Clone, Copy, Debug)]
pub struct SpanEnd {
    /// The place after that commit.
    pub cursor: Cursor,
    /// The start of the next span, unless the log ends here.
    pub next: Option<Cursor>,
    /// The size of a last write that never finished, and so was never acknowledged.
    pub torn_bytes: u64,
}

/// The result of hashing every stored blob.
#[derive(Debug, Default)]
pub struct BlobCensus {
    /// The blobs that match their addresses.
    pub intact: HashSet<Digest>,
    /// Stored bytes that belong to none of them.
    pub stray_bytes: u64,
}

/// Where a book is kept.
pub trait Store: Send + Sync {
    /// The start of each span, in order and never none. Spans can be read in parallel.
    fn spans(&self) -> Result<Vec<Cursor>>;
    /// Reads commits from `from` to the end of its span.
    fn scan(&self, from: Cursor) -> Result<Box<dyn Scan + '_>>;
    /// The bytes of one entry, unchecked.
    fn entry(&self, position: u64, offset: u64) -> Result<Vec<u8>>;
    /// A blob, checked against its address.
    fn blob(&self, address: Digest) -> Result<Blob>;
    /// Hashes every blob.
    fn census(&self) -> Result<BlobCensus>;
    /// Roughly how many bytes of entries there are, for showing progress.
    fn size_bytes(&self) -> Result<u64>;
    /// Starts a book with its first commit.
    fn create(&self, first_entry: &[u8], signature: &Signature) -> Result<()>;
    /// Takes the writer's lock, or fails at once with [`Error::Locked`](crate::Error::Locked).
    fn lock(&self) -> Result<Box<dyn Appender>>;
}

/// A pass over one span.
pub trait Scan {
    /// The next commit, or `None` after the last.
    fn next_commit(&mut self) -> Result<Option<Commit<'_>>>;
    /// What follows, once `next_commit` has returned `None`.
    fn end(&self) -> SpanEnd;
}

/// The sole right to write to a store.
pub trait Appender: Send {
    /// Prepares to write at `end`, where a scan under this lock ended, and sets a torn last write aside.
    fn resume(&mut self, end: Cursor) -> Result<()>;
    /// Makes `blobs` durable, and then the commit. Returns the place before it, and each entry's offset.
    fn append(&mut self, blobs: &[Blob], entries: &[Vec<u8>], signature: &Signature) -> Result<(Cursor, Vec<u64>)>;
}
