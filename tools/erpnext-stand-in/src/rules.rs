//! What ERPNext checks, works out and sets off when a document is saved.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    schema,
    site::{Site, number, rows, text},
    thrown::{Outcome, throw},
};

const MAX_DATA_CHARACTERS: usize = 140;

impl Site {
    pub fn validate(&self, doctype: &str, document: &mut Value) -> Outcome<()> {
        if schema::series(doctype).is_some() {
            self.check_links(document)?;
        }
        if document["set_posting_time"] == 0 {
            document["posting_date"] = self.today.clone().into();
        }
        let is_long = |field: &&str| text(&document[field]).chars().count() > MAX_DATA_CHARACTERS;
        if let Some(field) = ["supplier_name", "tax_id", "bill_no", "file_name"].into_iter().find(is_long) {
            return throw("CharacterLengthExceededError", format!("{field} will get truncated"));
        }
        match doctype {
            "Supplier" => supplier(document),
            "Purchase Order" => self.purchase(document),
            "Purchase Invoice" => self.purchase(document).and_then(|()| self.invoice(document)),
            "File" => file(document),
            "DocType" => {
                let autoname = text(&document["autoname"]).replace("field:", "");
                let fields = document["fields"].as_array_mut().into_iter().flatten();
                fields.filter(|field| field["fieldname"] == autoname).for_each(|field| field["unique"] = 1.into());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn check_links(&self, document: &Value) -> Outcome<()> {
        for (field, value) in document.as_object().into_iter().flatten() {
            rows(value).iter().try_for_each(|row| self.check_links(row))?;
            let (Some(doctype), name) = (schema::link(field), text(value)) else { continue };
            if !name.is_empty() && self.get(doctype, name).is_err() {
                return throw("LinkValidationError", format!("Could not find {doctype}: {name}"));
            }
        }
        Ok(())
    }

    fn purchase(&self, document: &mut Value) -> Outcome<()> {
        let name = text(&document["supplier"]);
        let supplier = self.get("Supplier", name)?;
        let is_current = supplier["release_date"].as_str().is_none_or(|last| self.today.as_str() <= last);
        if supplier["on_hold"] == 1 && supplier["hold_type"] != "Payments" && is_current {
            return throw("ValidationError", format!("{name} is blocked so this transaction cannot proceed"));
        }
        for (field, kind, state) in [("disabled", "PartyDisabled", "disabled"), ("is_frozen", "PartyFrozen", "frozen")]
        {
            if supplier[field] == 1 {
                return throw(kind, format!("Supplier {name} is {state}"));
            }
        }
        if rows(&document["items"]).is_empty() {
            return throw("MandatoryError", "Error: Data missing in table: Items");
        }
        let total: f64 = rows(&document["items"]).iter().map(|item| number(&item["qty"]) * number(&item["rate"])).sum();
        document["grand_total"] = total.into();
        Ok(())
    }

    fn invoice(&self, document: &mut Value) -> Outcome<()> {
        if text(&document["bill_date"]) > text(&document["posting_date"]) {
            return throw("ValidationError", "Supplier Invoice Date cannot be greater than Posting Date");
        }
        if let Some(original) = document["amended_from"].as_str()
            && self.get("Purchase Invoice", original)?["docstatus"] != 2
        {
            return throw("ValidationError", format!("{original} cannot be amended because it is not cancelled."));
        }
        let total = number(&document["grand_total"]);
        let base = total * number(&document["conversion_rate"]);
        document["rounded_total"] = total.into();
        for field in ["base_grand_total", "base_rounded_total", "outstanding_amount"] {
            document[field] = base.into();
        }
        Ok(())
    }

    pub fn move_stock(&mut self, doctype: &str, entry: &Value) -> Outcome<()> {
        if doctype != "Stock Entry" || entry["docstatus"] != 1 {
            return Ok(());
        }
        let mut bins = vec![];
        for item in rows(&entry["items"]) {
            for (field, sign) in [("s_warehouse", -1.0), ("t_warehouse", 1.0)] {
                let (code, Some(warehouse)) = (text(&item["item_code"]), item[field].as_str()) else { continue };
                let name = format!("{code} {warehouse}");
                let latest = bins.iter().rfind(|bin: &&Value| bin["name"] == name).or(self.get("Bin", &name).ok());
                let quantity = latest.map_or(0.0, |bin| number(&bin["actual_qty"])) + sign * number(&item["qty"]);
                if quantity < 0.0 {
                    let item = format!(r#"<a href="/app/Form/Item/{code}">Item {code}</a>"#);
                    let lack = format!("<strong>{:.1}</strong> units of {item} needed in {warehouse}", -quantity);
                    return throw("NegativeStockError", lack);
                }
                bins.push(json!({ "name": name, "item_code": code, "warehouse": warehouse, "actual_qty": quantity }));
            }
        }
        for bin in bins {
            self.store("Bin", bin);
        }
        Ok(())
    }

    /// Gives the answer, which for an invoice that was created as submitted is behind what is stored.
    pub fn after_insert(&mut self, doctype: &str, mut document: Value) -> Outcome {
        if doctype == "Purchase Invoice" && document["docstatus"] == 1 {
            self.set(doctype, text(&document["name"]), "status", "Unpaid".into());
            document["outstanding_amount"] = 0.0.into();
        }
        let is_due = |it: &&Value| it["document_type"] == doctype && it["event"] == "New" && it["enabled"] == 1;
        for notification in self.all("Notification").filter(is_due).cloned().collect::<Vec<_>>() {
            let field = text(&notification["recipients"][0]["receiver_by_document_field"]);
            if text(&document[field]).contains('@') {
                let mail = json!({
                    "recipients": document[field],
                    "subject": render(text(&notification["subject"]), &document),
                    "message": render(text(&notification["message"]), &document),
                    "reference_doctype": doctype,
                    "reference_name": document["name"],
                });
                self.insert("Email Queue", &mail)?;
            }
        }
        Ok(document)
    }
}

/// As Frappe's Jinja, it escapes nothing.
fn render(template: &str, document: &Value) -> String {
    let mut pieces = template.split("{{ doc.");
    let head = pieces.next().unwrap_or_default().to_owned();
    let filled = pieces.filter_map(|piece| piece.split_once(" }}"));
    filled.fold(head, |done, (field, rest)| done + text(&document[field]) + rest)
}

fn supplier(document: &mut Value) -> Outcome<()> {
    if text(&document["supplier_name"]).is_empty() {
        return throw("MandatoryError", "Error: Value missing for Supplier: Supplier Name");
    }
    let selects: [(_, &[_]); 2] = [
        ("supplier_type", &["Company", "Individual", "Partnership"]),
        ("hold_type", &["", "All", "Invoices", "Payments"]),
    ];
    if let Some((field, _)) = selects.iter().find(|(field, options)| !options.contains(&text(&document[field]))) {
        return throw("ValidationError", format!(" {field} cannot be {}", document[field]));
    }
    if let Some(address) = document["email_id"].as_str().filter(|it| !it.is_empty() && !it.contains('@')) {
        return throw("InvalidEmailAddressError", format!("{address} is not a valid Email Address"));
    }
    if document["on_hold"] != 1 {
        (document["hold_type"], document["release_date"]) = ("".into(), Value::Null);
    } else if text(&document["hold_type"]).is_empty() {
        document["hold_type"] = "All".into();
    }
    Ok(())
}

/// `content` is kept in base64, so that a test can see what arrived.
fn file(document: &mut Value) -> Outcome<()> {
    if document["decode"] != 1 {
        (document["content"], document["decode"]) =
            (BASE64_STANDARD.encode(text(&document["content"])).into(), 1.into());
    }
    let Ok(bytes) = BASE64_STANDARD.decode(text(&document["content"])) else { return throw("TypeError", "") };
    document["file_size"] = bytes.len().into();
    Ok(())
}
