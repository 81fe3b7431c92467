use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use crate::Digest;

/// The result of a ledger operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a ledger operation did not happen.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message is its documentation")]
pub enum Error {
    #[error("{0}")]
    Fault(Fault),
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error("there is no book at {0}")]
    NoBook(String),
    #[error("there is already a book at {0}")]
    BookExists(String),
    #[error("the book has format version {0}, which this program does not know")]
    UnknownFormat(u32),
    #[error("another program is writing to the book")]
    Locked,
    #[error("this key is not the book's writer key")]
    NotTheWriter,
    #[error("the writer has stopped, because a write to the book failed: {0}")]
    Stopped(String),
    #[error("case {case} is at version {actual}, not {expected}")]
    StaleVersion { case: String, expected: u64, actual: u64 },
    #[error("entry {first} already claimed this idempotency key, for other content")]
    ClaimTaken { first: u64 },
    #[error("the step cannot be stored: {0}")]
    InvalidStep(String),
    #[error("the book has no entry {0}")]
    NoSuchEntry(u64),
    #[error("blob {0} is missing")]
    MissingBlob(Digest),
    #[error("blob {0} no longer matches its address")]
    DamagedBlob(Digest),
    #[error("not a signed checkpoint: {0}")]
    InvalidNote(&'static str),
    #[error("not a verifier key of the form NAME+HASH+KEY")]
    InvalidVerifierKey,
    #[error("the cache failed: {0}")]
    Cache(String),
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}

/// Evidence that a book is not what was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// The first entry that cannot be trusted.
    pub position: u64,
    /// What was found, as a sentence.
    pub detail: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at entry {}: {}", self.kind.code(), self.position, self.detail)
    }
}

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Stored bytes do not match their checksum.
    DamagedLog,
    /// A segment file is gone.
    MissingSegment,
    /// An entry breaks a rule of the envelope.
    MalformedEntry,
    /// An entry stands at another position than the one it states.
    OutOfOrder,
    /// An entry's hash is not what the next entry links to.
    BrokenChain,
    /// A commit is not signed by the book's writer.
    BadSignature,
    /// A blob that an entry names is gone.
    MissingBlob,
    /// A blob no longer hashes to its address.
    DamagedBlob,
    /// The book is shorter than its seal says.
    CutTail,
    /// The book's entries are not those that were sealed.
    Rewritten,
    /// The seal's own signature does not hold.
    BadSeal,
    /// The book is signed by another key than the trusted one.
    WrongKey,
}

impl FaultKind {
    /// A stable name for reports.
    pub fn code(self) -> &'static str {
        match self {
            Self::DamagedLog => "damaged-log",
            Self::MissingSegment => "missing-segment",
            Self::MalformedEntry => "malformed-entry",
            Self::OutOfOrder => "out-of-order",
            Self::BrokenChain => "broken-chain",
            Self::BadSignature => "bad-signature",
            Self::MissingBlob => "missing-blob",
            Self::DamagedBlob => "damaged-blob",
            Self::CutTail => "cut-tail",
            Self::Rewritten => "rewritten",
            Self::BadSeal => "bad-seal",
            Self::WrongKey => "wrong-key",
        }
    }

    /// A fault of this kind, as an error.
    #[cold]
    pub fn at(self, position: u64, detail: impl Into<String>) -> Error {
        Error::Fault(Fault { kind: self, position, detail: detail.into() })
    }
}
