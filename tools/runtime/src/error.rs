use std::path::PathBuf;

use counterfoil_commands::Date;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the private key of {whose} is not at {}", path.display())]
    NoKey { whose: String, path: PathBuf },
    #[error("the folder of keys lies inside the book, so a copy of the book would leak them")]
    KeysInBook,
    #[error("the book was never finished")]
    Unfinished,
    #[error("the book runs on the real clock")]
    RealClock,
    #[error("the book is already at {0}, and its clock never goes back")]
    ClockGoesBack(Date),
    #[error("{0:?} is not a time zone")]
    UnknownZone(String),
    #[error("that address will not do: {0}")]
    BadAddress(String),
    #[error("the book does not replay, and so was not sealed: {0}")]
    DoesNotReplay(String),
    #[error(transparent)]
    Core(#[from] counterfoil_commands::Error),
}

impl From<counterfoil_ledger::Error> for Error {
    fn from(error: counterfoil_ledger::Error) -> Self {
        Self::Core(error.into())
    }
}
