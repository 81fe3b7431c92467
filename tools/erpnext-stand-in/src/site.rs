//! Documents, saved in Frappe's order: name, then rules, and only then the database's unique indexes.

use std::collections::BTreeMap;

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::{
    schema,
    thrown::{Outcome, throw},
};

#[derive(Default)]
pub struct Site {
    pub today: String,
    pub names_by_series: bool,
    /// By type, then by folded name.
    documents: BTreeMap<String, BTreeMap<String, Value>>,
    /// The last number of each type's series.
    counts: BTreeMap<String, u64>,
    saves: i64,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_default()
}

pub fn rows(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// MariaDB compares text without case or accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { any_ascii::any_ascii(text).to_ascii_lowercase() }
}

/// Takes the fields that `shape` has, and drops the others without a word.
fn assign(document: &mut Value, shape: &Value, given: &Value) {
    for (field, default) in shape.as_object().into_iter().flatten() {
        match (default, given.get(field)) {
            (Value::Array(row), Some(given)) => {
                let each = rows(given).iter().zip(1..).map(|(given, idx)| {
                    let mut made = json!({ "name": format!("row{idx}"), "idx": idx });
                    assign(&mut made, &row[0], given);
                    made
                });
                document[field] = each.collect();
            }
            (_, Some(Value::Null) | None) if document.get(field).is_none() => {
                document[field] = if default.is_array() { json!([]) } else { default.clone() };
            }
            (_, Some(value)) if default.is_f64() => document[field] = number(value).into(),
            (_, Some(value)) => document[field] = value.clone(),
            (_, None) => {}
        }
    }
}

impl Site {
    pub fn new() -> Self {
        let mut site = Self { today: Utc::now().date_naive().to_string(), ..Self::default() };
        for (doctype, master) in schema::masters() {
            site.store(doctype, master);
        }
        site
    }

    pub fn all(&self, doctype: &str) -> impl Iterator<Item = &Value> + use<'_> {
        self.documents.get(doctype).into_iter().flat_map(BTreeMap::values)
    }

    pub fn get(&self, doctype: &str, name: &str) -> Outcome<&Value> {
        let found = self.documents.get(doctype).and_then(|named| named.get(&fold(name)));
        found.map_or_else(|| throw("DoesNotExistError", format!("{doctype} {name} not found")), Ok)
    }

    /// The definitions of the fields that were added to the site.
    pub fn custom_fields(&self, doctype: &str) -> Vec<Value> {
        let mut fields: Vec<_> = self.all("Custom Field").filter(|field| field["dt"] == doctype).cloned().collect();
        if let Ok(custom) = self.get("DocType", doctype) {
            fields.extend_from_slice(rows(&custom["fields"]));
        }
        fields
    }

    /// The fields of a type, with their defaults.
    pub fn shape(&self, doctype: &str) -> Outcome {
        let standard = schema::standard(doctype, &self.today);
        let mut shape = standard.map_or_else(|| self.get("DocType", doctype).map(|_| json!({})), Ok)?;
        shape["docstatus"] = 0.into();
        for field in self.custom_fields(doctype) {
            shape[text(&field["fieldname"])] = Value::Null;
        }
        Ok(shape)
    }

    pub fn store(&mut self, doctype: &str, mut document: Value) -> Value {
        self.saves += 1;
        let time = chrono::NaiveTime::MIN + TimeDelta::hours(12) + TimeDelta::microseconds(self.saves);
        document["modified"] = format!("{} {}", self.today, time.format("%H:%M:%S%.6f")).into();
        if document["creation"].is_null() {
            document["creation"] = document["modified"].clone();
        }
        self.documents.entry(doctype.to_owned()).or_default().insert(fold(text(&document["name"])), document.clone());
        document
    }

    /// Frappe's `db_set`, which runs no rule.
    pub fn set(&mut self, doctype: &str, name: &str, field: &str, value: Value) {
        if let Ok(mut document) = self.get(doctype, name).cloned() {
            document[field] = value;
            self.store(doctype, document);
        }
    }

    pub fn remove(&mut self, doctype: &str, name: &str) -> Outcome<()> {
        self.get(doctype, name)?;
        self.documents.entry(doctype.to_owned()).or_default().remove(&fold(name));
        Ok(())
    }

    /// `None` if the name comes from a series.
    fn own_name(&self, doctype: &str, document: &Value, given: &Value) -> Option<String> {
        let autoname = self.get("DocType", doctype).ok().and_then(|it| text(&it["autoname"]).strip_prefix("field:"));
        let name = match doctype {
            _ if given["name"].is_string() => &given["name"],
            "Supplier" if !self.names_by_series => &document["supplier_name"],
            "Custom Field" => return Some(format!("{}-{}", text(&document["dt"]), text(&document["fieldname"]))),
            "Purchase Invoice" => return Some(format!("{}-1", document["amended_from"].as_str()?)),
            _ => &document[autoname?],
        };
        name.as_str().map(|name| name.trim().to_owned())
    }

    pub fn insert(&mut self, doctype: &str, given: &Value) -> Outcome {
        let mut document = json!({});
        assign(&mut document, &self.shape(doctype)?, given);
        let (own, count) = (self.own_name(doctype, &document, given), self.counts.get(doctype).unwrap_or(&0) + 1);
        let name = own.clone().unwrap_or_else(|| match schema::series(doctype) {
            Some(series) => format!("{series}-{:.4}-{count:05}", self.today),
            None => format!("{count:010x}"),
        });
        if name.contains(['<', '>']) || name.starts_with(&format!("New {doctype}")) {
            return throw("NameError", "There were some errors setting the name");
        }
        document["name"] = name.clone().into();
        self.validate(doctype, &mut document)?;
        if self.get(doctype, &name).is_ok() {
            return throw("DuplicateEntryError", format!("{doctype} <strong>{name}</strong> already exists"));
        }
        self.check_unique(doctype, &document)?;
        self.move_stock(doctype, &document)?;
        if own.is_none() {
            self.counts.insert(doctype.to_owned(), count);
        }
        let document = self.store(doctype, document);
        self.after_insert(doctype, document)
    }

    pub fn update(&mut self, doctype: &str, name: &str, given: &Value) -> Outcome {
        let before = self.get(doctype, name)?.clone();
        let mut document = before.clone();
        assign(&mut document, &self.shape(doctype)?, given);
        if given.get("modified").is_some_and(|modified| *modified != before["modified"]) {
            return throw("TimestampMismatchError", "Error: Document has been modified after you have opened it");
        }
        match [&before, &document].map(|one| one["docstatus"].as_u64().unwrap_or(0)) {
            [0, 0 | 1] => self.validate(doctype, &mut document)?,
            [1, 1] => self.check_after_submit(doctype, &before, &document)?,
            [1, 2] => document["status"] = "Cancelled".into(),
            [2, _] => return throw("ValidationError", "Cannot edit cancelled document"),
            _ => return throw("DocstatusTransitionError", "Cannot change docstatus"),
        }
        self.check_unique(doctype, &document)?;
        if before["docstatus"] == 0 && document["docstatus"] == 1 {
            self.move_stock(doctype, &document)?;
            document["status"] = if doctype == "Purchase Order" { "To Receive and Bill" } else { "Unpaid" }.into();
        }
        Ok(self.store(doctype, document))
    }

    fn check_unique(&self, doctype: &str, document: &Value) -> Outcome<()> {
        for field in self.custom_fields(doctype).iter().filter(|field| field["unique"] == 1) {
            let (name, label) = (text(&field["fieldname"]), text(&field["label"]));
            let value = text(&document[name]);
            let is_rival = |it: &Value| text(&it[name]).eq_ignore_ascii_case(value) && it["name"] != document["name"];
            if !value.is_empty() && self.all(doctype).any(is_rival) {
                return throw("UniqueValidationError", format!("{label} must be unique"));
            }
        }
        Ok(())
    }

    fn check_after_submit(&self, doctype: &str, before: &Value, after: &Value) -> Outcome<()> {
        let custom = self.custom_fields(doctype);
        let is_free = |name: &str| {
            name == "title" || custom.iter().any(|field| field["fieldname"] == name && field["allow_on_submit"] == 1)
        };
        match after.as_object().into_iter().flatten().find(|(name, value)| before[name] != **value && !is_free(name)) {
            Some((name, _)) => throw(
                "UpdateAfterSubmitError",
                format!(" Not allowed to change <strong>{name}</strong> after submission"),
            ),
            None => Ok(()),
        }
    }
}
