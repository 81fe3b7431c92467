use serde::{Deserialize, Serialize};

use crate::{Date, Event, supplier::HoldKind};

/// Why policy said no. Each is named after what was wrong, and displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Refusal {
    #[error("the proposal is no longer open")]
    ProposalClosed,
    #[error("what the proposal rested on has changed since it was made")]
    ProposalStale,
    #[error("the signature is not that person's")]
    ForgedSignature,
    #[error("nobody may approve their own proposal")]
    SelfApproval,
    #[error("a book's only person must give a reason for approving their own proposal")]
    ReasonMissing,
    #[error("a hold of the kind {kind} is lifted by evidence, and not by hand")]
    NeedsEvidence { kind: HoldKind },
    #[error("the supplier is retired")]
    Retired,
    #[error("the document does not give the insured, and a coverage with its policy number and both dates")]
    NotACertificate,
    #[error("a value that was read does not stand in the document")]
    Unsupported,
    #[error("the certificate insures someone else")]
    WrongInsured,
    #[error("the certificate shows no general liability coverage")]
    WrongCoverage,
    #[error("the certificate expires on {expires}, before it takes effect on {effective}")]
    DatesReversed { effective: Date, expires: Date },
    #[error("the certificate had already expired, on {expires}")]
    Expired { expires: Date },
}

/// Policy turned an input down.
#[derive(Debug, Serialize, Deserialize)]
pub struct Refused {
    pub refusal: Refusal,
}

impl Event for Refused {}

kinds!(Refused = "input.refused");
