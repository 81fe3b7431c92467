//! What any ERP must do, apart from how it is reached.

mod linking;
mod port;
mod records;

use counterfoil_commands::{
    Date,
    supplier::{Profile, actions::SetStanding},
};
use counterfoil_ledger::{Blob, Digest};

pub use self::{
    linking::{Candidates, Link},
    port::{ErpPort, supplier_key},
    records::*,
};
use crate::Failure;

pub struct Write {
    /// The effect's id, which the ERP keeps with the record.
    pub key: Digest,
    pub change: Change,
}

/// `supplier` is always Counterfoil's own key for it, which the ERP keeps with the supplier's record.
pub enum Change {
    Create {
        supplier: String,
        profile: Profile,
    },
    /// Gives the key to a supplier that the ERP already has, and changes nothing else.
    Link {
        supplier: String,
        record: String,
    },
    Attach {
        supplier: String,
        name: String,
        file: Blob,
    },
    SetStanding {
        supplier: String,
        standing: SetStanding,
    },
    /// Through the ERP's own queue.
    Mail {
        supplier: String,
        to: String,
        subject: String,
        body: String,
    },
    Order {
        supplier: String,
        date: Date,
        needed_by: Date,
        currency: String,
        lines: Vec<Line>,
    },
    Transfer {
        date: Date,
        sku: String,
        quantity: u64,
        from: String,
        to: String,
    },
    /// Only if the invoice is still at `version`, and never by cancelling one that is paid in whole or in part.
    CorrectInvoice {
        record: String,
        version: String,
        field: InvoiceField,
    },
}

pub trait Erp: Send {
    /// How the ledger names it.
    fn name(&self) -> String;

    /// The name of the record, if this write has already been carried out in full.
    fn find(&mut self, write: &Write) -> Result<Option<String>, Failure>;

    /// Carries a write out, or finishes one that was begun, and gives the name of the record.
    fn write(&mut self, write: &Write) -> Result<String, Failure>;

    /// Makes what was written durable.
    fn settle(&mut self) -> Result<(), Failure> {
        Ok(())
    }

    /// `None` if this ERP can only be written to.
    fn reader(&mut self) -> Option<&mut dyn ErpReader>;

    /// Finds out what works and what the credential could do, without doing any of it.
    fn check(&mut self) -> Vec<Check>;
}

/// Each method gives every record, however many pages that takes.
pub trait ErpReader {
    fn suppliers(&mut self) -> Result<Vec<ErpSupplier>, Failure>;
    /// The supplier that has this key.
    fn supplier(&mut self, key: &str) -> Result<Option<ErpSupplier>, Failure>;
    /// Submitted purchase orders that are dated, or were entered, on or after `since`.
    fn orders(&mut self, since: Date) -> Result<Vec<ErpOrder>, Failure>;
    /// Purchase invoices that are not cancelled, posted on or after `since`.
    fn invoices(&mut self, since: Date) -> Result<Vec<ErpInvoice>, Failure>;
    fn stock(&mut self) -> Result<Vec<Stock>, Failure>;
}
