//! What an administrator adds to a site, once.

use std::collections::BTreeSet;

use counterfoil_connectors::Failure;
use serde_json::{Value, json};

use crate::{
    ErpNext, KEY_FIELD, MAIL_DOCTYPE,
    api::{read, unless},
    keys::Doctype,
};

/// Roles that a site gives out by itself.
const AUTOMATIC_ROLES: [&str; 4] = ["All", "Guest", "Desk User", "Administrator"];

impl ErpNext {
    /// Adds whatever is missing, and says what that was. It needs a System Manager's token.
    pub fn create_key_fields(&mut self) -> Result<Vec<String>, Failure> {
        if !self.api.may("create", "Custom Field")? {
            return Err(Failure::rejected("creating the key fields needs the token of a System Manager"));
        }
        let mut made = vec![];
        for doctype in Doctype::ALL.into_iter().filter(|&doctype| doctype != Doctype::Mail) {
            for &field in doctype.key_fields() {
                made.extend(self.add_field(doctype, field)?);
            }
        }
        made.extend(self.add_mail_doctype()?);
        made.extend(self.add_notification()?);
        Ok(made)
    }

    fn existing(&mut self, doctype: &str, name: &str) -> Result<Option<Value>, Failure> {
        Ok(unless(&["DoesNotExistError"], self.api.get(doctype, name))?)
    }

    fn add_field(&mut self, doctype: Doctype, field: &str) -> Result<Option<String>, Failure> {
        let (name, is_key) = (format!("{}-{field}", doctype.name()), field == KEY_FIELD);
        let what = format!("the field {field} on {}", doctype.name());
        match self.existing("Custom Field", &name)? {
            Some(found) if is_key && found["unique"] != 1 => {
                self.api.update("Custom Field", &name, &json!({ "unique": 1 }))?;
                Ok(Some(format!("{what}, now unique")))
            }
            Some(_) => Ok(None),
            None => {
                // It is not read-only: a person who amends a record must be able to clear the copied key.
                let definition = json!({
                    "dt": doctype.name(),
                    "fieldname": field,
                    "label": if is_key { "Counterfoil Key" } else { "Counterfoil Standing" },
                    "fieldtype": "Data",
                    "insert_after": "append",
                    "unique": u8::from(is_key),
                    "no_copy": 1,
                    "print_hide": 1,
                    "allow_on_submit": u8::from(doctype == Doctype::Invoice),
                });
                self.api.insert("Custom Field", &definition)?;
                Ok(Some(what))
            }
        }
    }

    /// The roles that can already write to a supplier by mail, so that nobody gains a power.
    fn mailing_roles(&mut self) -> Result<BTreeSet<String>, Failure> {
        let rules: Vec<Value> = read(&self.api.meta("Supplier")?["permissions"])?;
        let mailing = rules.iter().filter(|rule| rule["write"] == 1 && rule["email"] == 1 && rule["permlevel"] == 0);
        let roles = mailing.filter_map(|rule| rule["role"].as_str()).filter(|role| !AUTOMATIC_ROLES.contains(role));
        Ok(roles.chain(["System Manager"]).map(str::to_owned).collect())
    }

    fn add_mail_doctype(&mut self) -> Result<Option<String>, Failure> {
        let existing = self.existing("DocType", MAIL_DOCTYPE)?;
        let mut rules =
            existing.as_ref().and_then(|found| found["permissions"].as_array()).cloned().unwrap_or_default();
        let mut roles = self.mailing_roles()?;
        roles.retain(|role| !rules.iter().any(|rule| rule["role"] == *role));
        rules.extend(roles.iter().map(
            |role| json!({ "role": role, "read": 1, "create": 1, "write": 0, "delete": 0, "share": 0, "export": 0 }),
        ));
        let roles = Vec::from_iter(roles).join(", ");
        if existing.is_some() {
            if roles.is_empty() {
                return Ok(None);
            }
            self.api.update("DocType", MAIL_DOCTYPE, &json!({ "permissions": rules }))?;
            return Ok(Some(format!("the use of {MAIL_DOCTYPE} by {roles}")));
        }
        let definition = json!({
            "name": MAIL_DOCTYPE,
            "module": "Buying",
            "custom": 1,
            "autoname": format!("field:{KEY_FIELD}"),
            "fields": [
                { "fieldname": KEY_FIELD, "label": "Counterfoil Key", "fieldtype": "Data", "reqd": 1 },
                { "fieldname": "supplier", "label": "Supplier", "fieldtype": "Data" },
                { "fieldname": "recipient", "label": "To", "fieldtype": "Data", "options": "Email" },
                { "fieldname": "subject", "label": "Subject", "fieldtype": "Small Text" },
                { "fieldname": "body", "label": "Body", "fieldtype": "Text" },
            ],
            "permissions": rules,
        });
        self.api.insert("DocType", &definition)?;
        Ok(Some(format!("the type {MAIL_DOCTYPE}, for {roles}")))
    }

    /// The templates are fixed. A letter's words reach them only as values, which Jinja does not evaluate.
    fn add_notification(&mut self) -> Result<Option<String>, Failure> {
        let what = format!("the notification {MAIL_DOCTYPE}");
        match self.existing("Notification", MAIL_DOCTYPE)? {
            Some(found) if found["enabled"] == 1 => Ok(None),
            Some(_) => {
                self.api.update("Notification", MAIL_DOCTYPE, &json!({ "enabled": 1 }))?;
                Ok(Some(format!("{what}, now enabled")))
            }
            None => {
                let definition = json!({
                    "name": MAIL_DOCTYPE,
                    "__newname": MAIL_DOCTYPE,
                    "enabled": 1,
                    "channel": "Email",
                    "document_type": MAIL_DOCTYPE,
                    "event": "New",
                    "subject": "{{ doc.subject }}",
                    "message": "{{ doc.body }}",
                    "recipients": [{ "receiver_by_document_field": "recipient" }],
                });
                self.api.insert("Notification", &definition)?;
                Ok(Some(what))
            }
        }
    }
}
