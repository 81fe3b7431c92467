use counterfoil_commands::Date;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no supplier is called {name:?}")]
    NoSuchSupplier { name: String, suggestions: Vec<String> },
    #[error("{name:?} could be any of {} suppliers", candidates.len())]
    Ambiguous { name: String, candidates: Vec<String> },
    #[error("{what} was not on file yet on {day}")]
    NotYet { what: String, day: Date },
    #[error(transparent)]
    Core(#[from] counterfoil_commands::Error),
}

impl From<counterfoil_ledger::Error> for Error {
    fn from(error: counterfoil_ledger::Error) -> Self {
        Self::Core(error.into())
    }
}
