//! Reading purchase invoices.

use counterfoil_commands::Date;
use counterfoil_connectors::{Failure, erp::ErpInvoice};
use serde::Deserialize;
use serde_json::json;

use crate::{ErpNext, api::hundredths, suppliers::filled};

pub const INVOICE: &str = "Purchase Invoice";
const FIELDS: [&str; 13] = [
    "name",
    "modified",
    "supplier",
    "bill_no",
    "bill_date",
    "posting_date",
    "currency",
    "party_account_currency",
    "grand_total",
    "rounded_total",
    "base_grand_total",
    "base_rounded_total",
    "outstanding_amount",
];

#[derive(Deserialize)]
pub struct Row {
    name: String,
    modified: String,
    supplier: String,
    bill_no: Option<String>,
    bill_date: Option<Date>,
    posting_date: Date,
    currency: String,
    party_account_currency: Option<String>,
    grand_total: f64,
    rounded_total: f64,
    base_grand_total: f64,
    base_rounded_total: f64,
    outstanding_amount: f64,
}

impl From<Row> for ErpInvoice {
    fn from(row: Row) -> Self {
        // What is owed is the rounded total, which is zero on a site that does not round.
        let owed = |rounded: f64, exact: f64| if rounded == 0.0 { exact } else { rounded };
        let (total, base) =
            (owed(row.rounded_total, row.grand_total), owed(row.base_rounded_total, row.base_grand_total));
        // The outstanding amount is in the currency of the payable account.
        let is_in_base = filled(row.party_account_currency).is_some_and(|account| account != row.currency);
        let outstanding =
            if is_in_base && base != 0.0 { row.outstanding_amount / base * total } else { row.outstanding_amount };
        Self {
            record: row.name,
            version: row.modified,
            supplier: row.supplier,
            number: filled(row.bill_no),
            date: row.bill_date.unwrap_or(row.posting_date),
            currency: row.currency,
            total_hundredths: hundredths(total),
            outstanding_hundredths: hundredths(outstanding),
        }
    }
}

impl ErpNext {
    pub(crate) fn read_invoices(&mut self, since: Date) -> Result<Vec<ErpInvoice>, Failure> {
        let query = json!({ "fields": FIELDS, "filters": [["docstatus", "<", 2], ["posting_date", ">=", since]] });
        Ok(self.api.all::<Row>(INVOICE, query)?.into_iter().map(ErpInvoice::from).collect())
    }
}
