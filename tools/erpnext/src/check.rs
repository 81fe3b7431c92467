//! What works, and what the credential could do. Every request here is a GET.

use counterfoil_connectors::{
    Failure,
    erp::{Check, Health},
};
use serde_json::json;

use crate::{
    ErpNext, KEY_FIELD, MAIL_DOCTYPE,
    api::{Named, read, unless},
    keys::Doctype,
};

/// What the credential should not be able to do. File is left out: Frappe lets everyone delete their own.
const EXCESS: [(&str, &[(&str, &str)]); 3] = [
    (
        "deleting",
        &[
            ("delete", "Supplier"),
            ("delete", "Purchase Order"),
            ("delete", "Stock Entry"),
            ("delete", "Purchase Invoice"),
        ],
    ),
    (
        "changing permissions",
        &[
            ("write", "Custom DocPerm"),
            ("write", "Role"),
            ("create", "User"),
            ("write", "DocType"),
            ("write", "Custom Field"),
        ],
    ),
    ("paying", &[("create", "Payment Entry"), ("create", "Journal Entry"), ("write", "Bank Account")]),
];

/// The rights that a type needs, and what for. `None` is the supplier workflow, without which nothing works.
fn needs(doctype: Doctype) -> (&'static [&'static str], Option<&'static str>) {
    match doctype {
        Doctype::Supplier => (&["read", "write", "create"], None),
        Doctype::File => (&["read", "create"], None),
        Doctype::Mail => (&["read", "create"], Some("mail through the ERP")),
        Doctype::Order => (&["read", "write", "create", "submit"], Some("reading and placing orders")),
        Doctype::Transfer => (&["read", "write", "create", "submit"], Some("stock transfers")),
        Doctype::Invoice => (&["read", "write", "create", "submit", "cancel"], Some("reading and correcting invoices")),
    }
}

fn lacking(what: String, detail: &str, purpose: Option<&str>) -> Check {
    match purpose {
        Some(purpose) => Check::new(what, Health::Warning, format!("{detail} (needed only for {purpose})")),
        None => Check::new(what, Health::Failed, detail),
    }
}

fn unknown(what: impl Into<String>, failure: &Failure) -> Check {
    Check::new(what, Health::Warning, format!("this could not be found out: {}", failure.message))
}

impl ErpNext {
    pub(crate) fn findings(&mut self) -> Vec<Check> {
        let user = self.api.ask("frappe.auth.get_logged_user", &[]).map_err(Failure::from);
        let mut found = match user.and_then(|answer| read::<String>(&answer["message"])) {
            Ok(user) => vec![Check::new("ERPNext credential", Health::Ok, format!("it is {user}"))],
            Err(failure) => return vec![Check::new("ERPNext credential", Health::Failed, failure.message)],
        };
        self.probed.clear();
        for doctype in Doctype::ALL {
            let (rights, purpose) = needs(doctype);
            found.push(self.check_key(doctype, purpose));
            // A type that does not exist has no rights to ask about.
            if doctype != Doctype::Mail || self.probed.contains(&doctype) {
                found.push(self.check_rights(doctype.name(), rights, purpose));
            }
        }
        found.push(self.check_rights("Bin", &["read"], Some("reading stock")));
        if self.probed.contains(&Doctype::Mail) {
            found.push(self.check_notification());
        }
        let (group, company) = (self.settings.supplier_group.clone(), self.settings.company.clone());
        found.extend(group.map(|group| self.check_setting("Supplier Group", &group, None)));
        found.extend(company.map(|company| self.check_setting("Company", &company, Some("orders and transfers"))));
        found.extend(EXCESS.map(|(what, rights)| self.check_excess(what, rights)));
        found
    }

    fn check_key(&mut self, doctype: Doctype, purpose: Option<&str>) -> Check {
        let what = format!("{} key field", doctype.name());
        if let Err(failure) = self.probe(doctype) {
            return lacking(what, &failure.message, purpose);
        }
        match self.api.meta(doctype.name()) {
            Ok(meta) => {
                let mut fields = meta["fields"].as_array().into_iter().flatten();
                if fields.any(|field| field["fieldname"] == KEY_FIELD && field["unique"] == 1) {
                    return Check::new(what, Health::Ok, "it exists, and is unique");
                }
                lacking(what, "it is not unique; create the key fields again", purpose)
            }
            Err(refusal) => unknown(format!("{what} is unique"), &refusal.failure),
        }
    }

    fn check_rights(&mut self, doctype: &str, rights: &[&str], purpose: Option<&str>) -> Check {
        let what = format!("{doctype} rights");
        let mut missing = vec![];
        for &right in rights {
            match self.api.may(right, doctype) {
                Ok(is_allowed) => missing.extend((!is_allowed).then_some(right)),
                Err(refusal) => return unknown(what, &refusal.failure),
            }
        }
        if missing.is_empty() {
            return Check::new(what, Health::Ok, format!("it may {}", rights.join(", ")));
        }
        lacking(what, &format!("its role lacks {}", missing.join(", ")), purpose)
    }

    fn check_notification(&mut self) -> Check {
        let what = format!("{MAIL_DOCTYPE} notification");
        match unless(&["DoesNotExistError"], self.api.get("Notification", MAIL_DOCTYPE)) {
            Ok(Some(found)) if found["enabled"] == 1 => Check::new(what, Health::Ok, "it is enabled"),
            Ok(_) => lacking(what, "it is missing or disabled; create the key fields again", needs(Doctype::Mail).1),
            Err(refusal) => unknown(what, &refusal.failure),
        }
    }

    fn check_setting(&mut self, doctype: &str, name: &str, purpose: Option<&str>) -> Check {
        match self.api.rows::<Named>(doctype, &json!({ "filters": [["name", "=", name]] })) {
            Ok(rows) if rows.is_empty() => lacking(doctype.to_owned(), &format!("the site has no {name}"), purpose),
            Ok(_) => Check::new(doctype, Health::Ok, format!("the site has {name}")),
            Err(refusal) => unknown(doctype, &refusal.failure),
        }
    }

    fn check_excess(&mut self, what: &str, rights: &[(&str, &str)]) -> Check {
        let (mut held, mut doubt) = (vec![], None);
        for (right, doctype) in rights {
            match self.api.may(right, doctype) {
                Ok(is_allowed) => held.extend(is_allowed.then(|| format!("{right} {doctype}"))),
                Err(refusal) => doubt = Some(refusal.failure),
            }
        }
        match doubt {
            _ if !held.is_empty() => {
                Check::new(what, Health::Warning, format!("it could {}, which it does not need", held.join(", ")))
            }
            Some(failure) => unknown(what, &failure),
            None => {
                let asked: Vec<_> = rights.iter().map(|(right, doctype)| format!("{right} {doctype}")).collect();
                Check::new(what, Health::Ok, format!("it may not {}", asked.join(", ")))
            }
        }
    }
}
