//! An ERP's records. Money is an integer of hundredths.

use counterfoil_commands::{Date, supplier::Blocks};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ErpSupplier {
    pub record: String,
    pub name: String,
    pub tax_id: Option<String>,
    /// Counterfoil's key, if it has one.
    pub key: Option<String>,
    /// What the ERP would really block today. A hold whose release date has passed blocks nothing.
    pub blocks: Option<Blocks>,
    pub is_disabled: bool,
    /// Whether Counterfoil has ever set its standing.
    pub has_our_standing: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub sku: String,
    pub quantity: u64,
    pub unit_price_hundredths: i64,
    /// The warehouse that receives it.
    pub site: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErpOrder {
    pub record: String,
    /// The supplier's record.
    pub supplier: String,
    /// The day on which it was entered, which a buyer cannot set back.
    pub entered: Date,
    pub date: Date,
    pub currency: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErpInvoice {
    pub record: String,
    /// Changes whenever the record does.
    pub version: String,
    /// The supplier's record.
    pub supplier: String,
    /// The supplier's own number for it.
    pub number: Option<String>,
    pub date: Date,
    pub currency: String,
    pub total_hundredths: i64,
    pub outstanding_hundredths: i64,
}

/// What a correction may set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InvoiceField {
    Number(String),
    Date(Date),
    /// Whether its payment is blocked.
    OnHold(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stock {
    pub sku: String,
    pub site: String,
    pub quantity: i64,
}

/// One finding of `doctor`.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub what: String,
    pub health: Health,
    /// What was found, and what to do about it.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// It works, but could do more than it needs to, or lacks what only some workflows need.
    Warning,
    Failed,
}

impl Check {
    pub fn new(what: impl Into<String>, health: Health, detail: impl Into<String>) -> Self {
        Self { what: what.into(), health, detail: detail.into() }
    }
}
