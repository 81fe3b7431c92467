//! What a reader found in a certificate of insurance, and where.

use serde::{Deserialize, Serialize};

use super::Coverage;
use crate::{Date, quote::Span};

/// A value, the words that it was read from, and the label, heading or phrase that says what they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found<T = ()> {
    pub value: T,
    pub at: Span,
    /// It begins before `at`.
    pub label: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// Whether the document presents itself as evidence of insurance, whatever could be read from it.
    pub is_certificate: bool,
    pub insured: Option<Found>,
    pub insurers: Vec<Found>,
    pub coverages: Vec<CoverageRead>,
    /// The document gives two values for one thing, or a coverage with dates could not be read whole.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageRead {
    pub kind: Coverage,
    /// The words that name the coverage.
    pub kind_at: Span,
    pub policy: Found,
    pub effective: Found<Date>,
    pub expires: Found<Date>,
    /// For each occurrence, accident or claim; the aggregate only if there is no other.
    pub limit: Option<Found<Limit>>,
    /// The mark or the words that make the holder an additional insured.
    pub additional_insured: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    /// In whole units.
    pub amount: u64,
    /// An ISO 4217 code, `$` if the document does not say which dollar, or nothing if it names no currency.
    pub currency: Option<String>,
}
