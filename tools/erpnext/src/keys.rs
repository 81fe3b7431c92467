//! The fields that tie a record to an effect.

use counterfoil_connectors::Failure;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{ErpNext, api::unless};

/// Unique. On a Supplier it has the supplier's key, and elsewhere the effect's id.
pub const KEY_FIELD: &str = "custom_counterfoil_key";
/// On a Supplier, the id of the effect that last set its standing.
pub const STANDING_FIELD: &str = "custom_counterfoil_standing";
/// One record of this type queues one mail.
pub const MAIL_DOCTYPE: &str = "Counterfoil Mail";

/// The types that Counterfoil writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Doctype {
    Supplier,
    File,
    Mail,
    Order,
    Transfer,
    Invoice,
}

impl Doctype {
    pub const ALL: [Self; 6] = [Self::Supplier, Self::File, Self::Mail, Self::Order, Self::Transfer, Self::Invoice];

    pub fn name(self) -> &'static str {
        match self {
            Self::Supplier => "Supplier",
            Self::File => "File",
            Self::Mail => MAIL_DOCTYPE,
            Self::Order => "Purchase Order",
            Self::Transfer => "Stock Entry",
            Self::Invoice => "Purchase Invoice",
        }
    }

    pub fn key_fields(self) -> &'static [&'static str] {
        if self == Self::Supplier { &[KEY_FIELD, STANDING_FIELD] } else { &[KEY_FIELD] }
    }
}

#[derive(Deserialize)]
pub struct Keyed {
    pub name: String,
    docstatus: u8,
}

impl Keyed {
    pub fn is_draft(&self) -> bool {
        self.docstatus == 0
    }
}

impl ErpNext {
    /// ERPNext drops a field that it does not know from a write, but refuses it in a filter.
    pub(crate) fn probe(&mut self, doctype: Doctype) -> Result<(), Failure> {
        if self.probed.contains(&doctype) {
            return Ok(());
        }
        let filters: Vec<_> = doctype.key_fields().iter().map(|field| [field, "=", "probe"]).collect();
        let rows = self.api.rows::<Value>(doctype.name(), &json!({ "filters": filters }));
        if unless(&["DataError", "DoesNotExistError"], rows)?.is_none() {
            let name = doctype.name();
            return Err(Failure::rejected(format!("{name} lacks Counterfoil's key fields; create them first")));
        }
        self.probed.insert(doctype);
        Ok(())
    }

    pub(crate) fn keyed<T: DeserializeOwned>(
        &mut self,
        doctype: Doctype,
        key: &str,
        fields: &[&str],
    ) -> Result<Option<T>, Failure> {
        self.probe(doctype)?;
        let mut rows =
            self.api.rows(doctype.name(), &json!({ "fields": fields, "filters": [[KEY_FIELD, "=", key]] }))?;
        if rows.len() > 1 {
            return Err(Failure::rejected(format!("several {} records have the key {key}", doctype.name())));
        }
        Ok(rows.pop())
    }

    pub(crate) fn begun(&mut self, doctype: Doctype, key: &str) -> Result<Option<Keyed>, Failure> {
        self.keyed(doctype, key, &["name", "docstatus"])
    }

    /// A draft is half a write. A record that a person has since cancelled was a whole one.
    pub(crate) fn finished(&mut self, doctype: Doctype, key: &str) -> Result<Option<String>, Failure> {
        let needs_submitting = matches!(doctype, Doctype::Order | Doctype::Transfer);
        Ok(self.begun(doctype, key)?.filter(|one| !(needs_submitting && one.is_draft())).map(|one| one.name))
    }

    pub(crate) fn insert(&mut self, doctype: Doctype, key: &str, mut document: Value) -> Result<String, Failure> {
        self.probe(doctype)?;
        document[KEY_FIELD] = key.into();
        Ok(self.api.insert(doctype.name(), &document)?)
    }
}
