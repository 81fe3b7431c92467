pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why nothing could be decided. A refusal by policy is not an error: it is the event [`Refused`](crate::Refused).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input makes no sense here. Nothing has changed, and it must not be recorded.
    #[error("{0}")]
    Invalid(String),
    /// A later release wrote the book.
    #[error("the book uses {0}, which this release does not know")]
    Unknown(String),
    /// Stored data is not what this release would have written.
    #[error("{0}")]
    Inconsistent(String),
    #[error(transparent)]
    Ledger(#[from] counterfoil_ledger::Error),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Inconsistent(error.to_string())
    }
}

/// Turns an input away unless `condition` holds.
pub(crate) fn require(condition: bool, otherwise: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Invalid(otherwise.to_owned())) }
}
