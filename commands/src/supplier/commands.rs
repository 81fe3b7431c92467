//! The names by which a catalog speaks of this workflow.

use counterfoil_catalog::{Command, Vocabulary};

use super::Coverage;

pub const CREATE_SUPPLIER: &str = "create-supplier";
pub const ATTACH_EVIDENCE: &str = "attach-evidence";
pub const REQUEST_RENEWAL: &str = "request-renewal";
pub const APPLY_HOLD: &str = "apply-hold";
pub const CLEAR_HOLD: &str = "clear-hold";

/// A new supplier's documents.
pub const PACKET: &str = "packet";
/// Documents of a known supplier, with a certificate among them.
pub const CERTIFICATE: &str = "certificate";
pub const OTHER_DOCUMENT: &str = "other-document";
/// The insurance rules ask for a reminder or a release.
pub const INSURANCE_DUE: &str = "insurance-due";

pub const SUBMISSION: &str = "submission";
pub const DOCUMENT_TEXT: &str = "document-text";
pub const FINDINGS: &str = "findings";

pub(super) fn register(words: &mut Vocabulary) {
    let commands = [CREATE_SUPPLIER, ATTACH_EVIDENCE, REQUEST_RENEWAL, APPLY_HOLD, CLEAR_HOLD];
    words.commands.extend(commands.map(|name| Command { name, restricts: name == APPLY_HOLD }));
    words.events.extend([PACKET, CERTIFICATE, OTHER_DOCUMENT, INSURANCE_DUE]);
    words.data.extend([SUBMISSION, DOCUMENT_TEXT, FINDINGS]);
    words.coverages.extend(Coverage::NAMED.map(|(name, _)| name));
}
