use serde::{Deserialize, Serialize};

use crate::{Refusal, agents::Setback};

/// A reason for a person to look. Documents count from 0, in the order in which they were given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Doubt {
    #[error("no text could be read from it, so it was not screened either")]
    Unread { document: usize },
    #[error(
        "it seems to be a certificate, but the insured, a policy number and both dates were not all found by their labels"
    )]
    Unlabelled { document: usize },
    #[error("it contradicts itself, or a coverage in it could not be read whole")]
    Contradictory { document: usize },
    #[error("as it was read, {refusal}, but the reading may be wrong")]
    MaybeMisread { document: usize, refusal: Refusal },
    #[error("its term is unusually long, so a digit of the scan may have been misread")]
    LongTerm { document: usize },
    #[error("the evidence agent and the reader of labels disagree on its {field}")]
    ReadersDisagree { document: usize, field: String },
    #[error("a person has rejected it before")]
    RejectedBefore { document: usize },
    #[error("the {agent} agent {setback}")]
    AgentFailed { agent: String, setback: Setback },
    #[error("it came by mail from an address that is not the supplier's, or that was forged")]
    UnknownSender,
    #[error("the supplier has a near match on a sanctions list that nobody has settled")]
    NearMatch,
    #[error("the compliance agent objects, though the requirements are met")]
    ComplianceObjects,
    #[error("no certificate or waiver covers today for the requirement {requirement}")]
    Unmet { requirement: String },
    #[error("the catalog asks for a person's confirmation of {command}")]
    Confirmation { command: String },
}

impl Doubt {
    pub fn document(&self) -> Option<usize> {
        match *self {
            Self::Unread { document }
            | Self::Unlabelled { document }
            | Self::Contradictory { document }
            | Self::MaybeMisread { document, .. }
            | Self::LongTerm { document }
            | Self::ReadersDisagree { document, .. }
            | Self::RejectedBefore { document } => Some(document),
            _ => None,
        }
    }
}
