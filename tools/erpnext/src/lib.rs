//! Connectors to real ERPs: [`ErpNext`] over its REST API, and a signed [`Webhook`] for any other.

mod api;
mod check;
mod correction;
mod documents;
mod endpoint;
mod invoices;
mod keys;
mod orders;
mod setup;
mod suppliers;
mod webhook;

use std::{collections::HashSet, time::Duration};

use counterfoil_commands::Date;
use counterfoil_connectors::{
    Failure,
    erp::{Change, Check, Erp, ErpInvoice, ErpOrder, ErpReader, ErpSupplier, Stock, Write},
};
use serde::{Deserialize, Serialize};

use self::{api::Api, keys::Doctype};
pub use self::{
    keys::{KEY_FIELD, MAIL_DOCTYPE, STANDING_FIELD},
    webhook::Webhook,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub url: String,
    /// Without it, the site's only company, or else its default.
    pub company: Option<String>,
    /// For the suppliers that Counterfoil creates.
    pub supplier_group: Option<String>,
}

pub struct ErpNext {
    settings: Settings,
    api: Api,
    /// The types whose key fields have been seen.
    probed: HashSet<Doctype>,
    countries: Option<Vec<suppliers::Country>>,
}

impl ErpNext {
    /// `token` is `KEY:SECRET`. Nothing is sent, or checked, before the first use.
    pub fn new(settings: Settings, token: Option<String>) -> Self {
        Self { api: Api::new(settings.url.clone(), token), settings, probed: HashSet::new(), countries: None }
    }

    /// How long one request may take.
    pub fn with_time_limit(mut self, time_limit: Duration) -> Self {
        self.api.endpoint.time_limit = time_limit;
        self
    }
}

impl Erp for ErpNext {
    fn name(&self) -> String {
        "ERPNext".to_owned()
    }

    fn find(&mut self, Write { key, change }: &Write) -> Result<Option<String>, Failure> {
        let key = &key.to_string();
        match change {
            Change::Create { supplier, .. } | Change::Link { supplier, .. } => {
                self.finished(Doctype::Supplier, supplier)
            }
            Change::SetStanding { supplier, .. } => self.find_standing(key, supplier),
            Change::Attach { .. } => self.finished(Doctype::File, key),
            Change::Mail { .. } => self.finished(Doctype::Mail, key),
            Change::Order { .. } => self.finished(Doctype::Order, key),
            Change::Transfer { .. } => self.finished(Doctype::Transfer, key),
            Change::CorrectInvoice { field, .. } => self.find_correction(key, field),
        }
    }

    fn write(&mut self, Write { key, change }: &Write) -> Result<String, Failure> {
        let key = &key.to_string();
        match change {
            Change::Create { supplier, profile } => self.create_supplier(supplier, profile),
            Change::Link { supplier, record } => self.link_supplier(supplier, record),
            Change::SetStanding { supplier, standing } => self.set_standing(key, supplier, standing),
            Change::Attach { supplier, name, file } => self.attach(key, supplier, name, file),
            Change::Mail { supplier, to, subject, body } => self.mail(key, supplier, to, subject, body),
            Change::Order { supplier, date, needed_by, currency, lines } => {
                self.order(key, supplier, [*date, *needed_by], currency, lines)
            }
            Change::Transfer { date, sku, quantity, from, to } => self.transfer(key, *date, sku, *quantity, [from, to]),
            Change::CorrectInvoice { record, version, field } => self.correct(key, record, version, field),
        }
    }

    fn reader(&mut self) -> Option<&mut dyn ErpReader> {
        Some(self)
    }

    fn check(&mut self) -> Vec<Check> {
        self.findings()
    }
}

impl ErpReader for ErpNext {
    fn suppliers(&mut self) -> Result<Vec<ErpSupplier>, Failure> {
        self.read_suppliers(None)
    }

    fn supplier(&mut self, key: &str) -> Result<Option<ErpSupplier>, Failure> {
        Ok(self.read_suppliers(Some(key))?.pop())
    }

    fn orders(&mut self, since: Date) -> Result<Vec<ErpOrder>, Failure> {
        self.read_orders(since)
    }

    fn invoices(&mut self, since: Date) -> Result<Vec<ErpInvoice>, Failure> {
        self.read_invoices(since)
    }

    fn stock(&mut self) -> Result<Vec<Stock>, Failure> {
        self.read_stock()
    }
}
