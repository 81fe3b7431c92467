//! `/api/method/NAME`.

use serde_json::{Value, json};

use crate::{
    site::{Site, text},
    thrown::{Outcome, throw},
    users::User,
};

const INVOICE: &str = "Purchase Invoice";

pub fn call(site: &mut Site, user: User, method: &str, given: &Value) -> Outcome {
    if user == User::Guest {
        return throw("PermissionError", "You are not permitted to access this resource.");
    }
    let (doctype, name) = (text(&given["doctype"]), text(&given["name"]));
    let message = match method {
        "frappe.auth.get_logged_user" => user.name().into(),
        "frappe.client.get_time_zone" => json!({ "time_zone": "UTC" }),
        "frappe.client.has_permission" => {
            site.shape(doctype)?;
            match given["docname"].as_str() {
                None => return throw("TypeError", ""),
                Some("") => {}
                Some(name) => drop(site.get(doctype, name)?),
            }
            json!({ "has_permission": user.may(site, text(&given["perm_type"]), doctype) })
        }
        "frappe.desk.form.load.getdoctype" => {
            site.shape(doctype)?;
            let rules = [User::Counterfoil, User::Supplier, User::Buyer].map(|user| {
                let [write, email] = ["write", "email"].map(|right| u8::from(user.may(site, right, doctype)));
                json!({ "role": user.role(), "permlevel": 0, "write": write, "email": email })
            });
            return Ok(json!({ "docs": [{ "fields": site.custom_fields(doctype), "permissions": rules }] }));
        }
        "erpnext.accounts.doctype.purchase_invoice.purchase_invoice.block_invoice" => {
            let Some(release_date) = given.get("release_date") else { return throw("TypeError", "") };
            site.set(INVOICE, name, "on_hold", 1.into());
            site.set(INVOICE, name, "hold_comment", given["hold_comment"].clone());
            site.set(INVOICE, name, "release_date", release_date.clone());
            return Ok(json!({}));
        }
        "erpnext.accounts.doctype.purchase_invoice.purchase_invoice.unblock_invoice" => {
            site.set(INVOICE, name, "on_hold", 0.into());
            site.set(INVOICE, name, "release_date", Value::Null);
            return Ok(json!({}));
        }
        "upload_file" => {
            let file = json!({
                "file_name": given["filename"],
                "content": given["file"],
                "is_private": u8::from(given["is_private"] == "1"),
                "attached_to_doctype": doctype,
                "attached_to_name": given["docname"],
            });
            site.insert("File", &file)?
        }
        "frappe.core.doctype.communication.email.make" => {
            user.must(site, "email", doctype)?;
            let mut mail = json!({ "reference_doctype": doctype, "reference_name": name, "message": given["content"] });
            for field in ["subject", "content", "recipients"] {
                mail[field] = given[field].clone();
            }
            mail["communication"] = site.insert("Communication", &mail)?["name"].take();
            site.insert("Email Queue", &mail)?;
            json!({ "name": mail["communication"] })
        }
        "frappe.desk.form.load.get_communications" => {
            user.must(site, "read", doctype)?;
            site.all("Communication").filter(|one| one["reference_name"] == name).cloned().collect()
        }
        _ => return throw("ValidationError", format!("Failed to get method for command {method}")),
    };
    Ok(json!({ "message": message }))
}

/// The parts of a multipart form of text.
pub fn form(body: &str) -> Value {
    let quoted = |head: &str, key: &str| Some(head.split_once(key)?.1.split('"').next()?.to_owned());
    let parts = body.split(body.lines().next().unwrap_or("--")).filter_map(|part| part.split_once("\r\n\r\n"));
    let mut fields = json!({});
    for (head, content) in parts {
        fields[quoted(head, " name=\"").unwrap_or_default()] = content.strip_suffix("\r\n").into();
        if let Some(name) = quoted(head, " filename=\"") {
            fields["filename"] = name.into();
        }
    }
    fields
}
