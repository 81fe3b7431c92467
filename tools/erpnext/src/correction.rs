//! Correcting a purchase invoice.
//!
//! Where that takes two requests, the first checks the version and leaves the effect's id on the invoice. So a later
//! attempt can tell its own unfinished work from a person's change.

use counterfoil_commands::Date;
use counterfoil_connectors::{
    Failure,
    erp::{ErpInvoice, InvoiceField},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ErpNext, KEY_FIELD,
    api::read,
    invoices::{self, INVOICE},
    keys::Doctype,
};

const METHODS: &str = "erpnext.accounts.doctype.purchase_invoice.purchase_invoice";
/// What belongs to a stored record, and not to its copy.
const NOT_COPIED: [&str; 8] = ["name", "owner", "creation", "modified", "modified_by", "docstatus", "status", "parent"];

#[derive(Deserialize)]
struct Hold {
    name: String,
    on_hold: u8,
    release_date: Option<Date>,
}

impl ErpNext {
    pub(crate) fn find_correction(&mut self, key: &str, field: &InvoiceField) -> Result<Option<String>, Failure> {
        let invoice = self.keyed::<Hold>(Doctype::Invoice, key, &["name", "on_hold", "release_date"])?;
        let is_done = |invoice: &Hold| match field {
            InvoiceField::OnHold(true) => invoice.on_hold != 0 && invoice.release_date.is_none(),
            InvoiceField::OnHold(false) => invoice.on_hold == 0,
            _ => true,
        };
        Ok(invoice.filter(is_done).map(|invoice| invoice.name))
    }

    pub(crate) fn correct(
        &mut self,
        key: &str,
        record: &str,
        version: &str,
        field: &InvoiceField,
    ) -> Result<String, Failure> {
        self.probe(Doctype::Invoice)?;
        let stored = self.api.get(INVOICE, record)?;
        // The amendment will carry the key itself, and a key is unique.
        let mark = if matches!(field, InvoiceField::OnHold(_)) { key.to_owned() } else { format!("{key}-cancelled") };
        let is_begun = stored[KEY_FIELD] == mark;
        if !is_begun && (stored["modified"] != version || stored["docstatus"] == 2) {
            return Err(Failure::rejected("the invoice has changed since it was read"));
        }
        if stored["docstatus"] == 0 {
            let mut fields = corrected(json!({ "modified": version }), &stored, field);
            fields[KEY_FIELD] = key.into();
            return Ok(self.api.update(INVOICE, record, &fields)?);
        }
        let mut first = json!({ KEY_FIELD: mark, "modified": version });
        if let &InvoiceField::OnHold(is_held) = field {
            if !is_begun {
                self.api.update(INVOICE, record, &first)?;
            }
            return self.hold_invoice(record, is_held).map(|()| record.to_owned());
        }
        let amendment = self.amendment(&stored, field)?;
        if !is_begun {
            self.check_amendable(&stored, field)?;
            first["docstatus"] = 2.into();
            self.api.update(INVOICE, record, &first)?;
        }
        self.insert(Doctype::Invoice, key, amendment).map_err(|failure| Failure {
            message: format!("{record} is cancelled, and its amendment is still to be made: {}", failure.message),
            ..failure
        })
    }

    /// A submitted invoice's hold can be changed only by these methods.
    fn hold_invoice(&mut self, name: &str, is_held: bool) -> Result<(), Failure> {
        let (method, arguments) = if is_held {
            ("block_invoice", json!({ "name": name, "release_date": null, "hold_comment": "Held by Counterfoil" }))
        } else {
            ("unblock_invoice", json!({ "name": name }))
        };
        Ok(self.api.call(&format!("{METHODS}.{method}"), &arguments)?)
    }

    /// A cancellation cannot be undone, so all that is known to stop the amendment is looked at first.
    fn check_amendable(&mut self, stored: &Value, field: &InvoiceField) -> Result<(), Failure> {
        let invoice = ErpInvoice::from(read::<invoices::Row>(stored)?);
        let limits: [Option<Date>; 2] = read(&json!([stored["posting_date"], stored["due_date"]]))?;
        let obstacle = match field {
            _ if invoice.outstanding_hundredths != invoice.total_hundredths => "the invoice has been paid",
            _ if stored["update_stock"] == 1 => "cancelling the invoice would move stock",
            InvoiceField::Date(date) if limits.iter().flatten().any(|limit| date > limit) => {
                "the date is after the invoice's posting date or due date"
            }
            InvoiceField::Number(number) if number.chars().count() > 140 => "the number is over 140 characters",
            _ if !self.takes_invoices(&invoice.supplier)? => "the supplier is held, frozen or disabled",
            _ if !(self.api.may("create", INVOICE)? && self.api.may("submit", INVOICE)?) => {
                "the credential may not create and submit an invoice"
            }
            _ => return Ok(()),
        };
        Err(Failure::rejected(format!("{obstacle}, so {} was left as it is", invoice.record)))
    }

    fn amendment(&mut self, stored: &Value, field: &InvoiceField) -> Result<Value, Failure> {
        let Hold { name, release_date, .. } = read(stored)?;
        let mut copy = corrected(copy_of(stored), stored, field);
        (copy["amended_from"], copy["docstatus"]) = (name.into(), 1.into());
        // A new invoice may not have a release date that has come.
        if let Some(date) = release_date
            && date <= self.api.today()?
        {
            (copy["on_hold"], copy["release_date"]) = (0.into(), Value::Null);
        }
        Ok(copy)
    }
}

fn corrected(mut fields: Value, stored: &Value, field: &InvoiceField) -> Value {
    // Without this, saving moves the invoice into today's accounts.
    fields["set_posting_time"] = 1.into();
    match field {
        InvoiceField::Number(number) => fields["bill_no"] = json!(number),
        InvoiceField::OnHold(is_held) => {
            (fields["on_hold"], fields["release_date"]) = (u8::from(*is_held).into(), Value::Null);
        }
        InvoiceField::Date(date) => {
            fields["bill_date"] = json!(date);
            // Terms count from this date, so the site must work them out again.
            if stored["payment_terms_template"].as_str().is_some_and(|terms| !terms.is_empty()) {
                (fields["due_date"], fields["payment_schedule"]) = (Value::Null, json!([]));
            }
        }
    }
    fields
}

fn copy_of(stored: &Value) -> Value {
    match stored {
        Value::Array(rows) => rows.iter().map(copy_of).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(name, _)| !NOT_COPIED.contains(&name.as_str()));
            kept.map(|(name, value)| (name.clone(), copy_of(value))).collect()
        }
        other => other.clone(),
    }
}
