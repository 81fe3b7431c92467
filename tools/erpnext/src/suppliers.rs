//! Suppliers and their holds.

use counterfoil_commands::{
    Date,
    supplier::{Blocks, Profile, actions::SetStanding},
};
use counterfoil_connectors::{Failure, erp::ErpSupplier};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ErpNext, KEY_FIELD, STANDING_FIELD,
    api::{read, unless},
    keys::Doctype,
};

const SUPPLIER: &str = "Supplier";
const FIELDS: [&str; 11] = [
    "name",
    "modified",
    "supplier_name",
    "tax_id",
    "on_hold",
    "hold_type",
    "release_date",
    "disabled",
    "is_frozen",
    KEY_FIELD,
    STANDING_FIELD,
];
/// An address makes a Contact, whose name has the supplier's twice and must fit 140 characters.
const MAX_NAME_WITH_CONTACT: usize = 65;

#[derive(Deserialize)]
pub struct Country {
    name: String,
    code: Option<String>,
}

#[derive(Deserialize)]
pub struct Row {
    pub name: String,
    modified: String,
    supplier_name: Option<String>,
    tax_id: Option<String>,
    on_hold: u8,
    hold_type: Option<String>,
    release_date: Option<Date>,
    disabled: u8,
    is_frozen: u8,
    #[serde(rename = "custom_counterfoil_key")]
    key: Option<String>,
    #[serde(rename = "custom_counterfoil_standing")]
    standing: Option<String>,
}

fn hold_type(blocks: Blocks) -> &'static str {
    match blocks {
        Blocks::Purchases => "Invoices",
        Blocks::Payments => "Payments",
        Blocks::Everything => "All",
    }
}

pub fn filled(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

impl Row {
    /// A hold still blocks on its release date.
    fn blocks(&self, today: Date) -> Option<Blocks> {
        let is_held = self.on_hold != 0 && self.release_date.is_none_or(|last| today <= last);
        let kinds = [Blocks::Purchases, Blocks::Payments, Blocks::Everything];
        kinds.into_iter().find(|&blocks| is_held && self.hold_type.as_deref() == Some(hold_type(blocks)))
    }

    fn into_supplier(self, today: Date) -> ErpSupplier {
        ErpSupplier {
            blocks: self.blocks(today),
            name: filled(self.supplier_name).unwrap_or_else(|| self.name.clone()),
            record: self.name,
            tax_id: filled(self.tax_id),
            key: filled(self.key),
            is_disabled: self.disabled != 0,
            has_our_standing: filled(self.standing).is_some(),
        }
    }
}

impl ErpNext {
    pub(crate) fn linked(&mut self, supplier: &str) -> Result<Row, Failure> {
        self.keyed(Doctype::Supplier, supplier, &FIELDS)?.ok_or_else(|| Failure::rejected("it has no such supplier"))
    }

    /// The site's date is asked for only if one of these holds depends on it.
    fn today_for(&mut self, rows: &[Row]) -> Result<Date, Failure> {
        if rows.iter().any(|row| row.release_date.is_some()) { self.api.today() } else { Ok(Date::FIRST) }
    }

    pub(crate) fn read_suppliers(&mut self, key: Option<&str>) -> Result<Vec<ErpSupplier>, Failure> {
        self.probe(Doctype::Supplier)?;
        let rows = match key {
            Some(key) => Vec::from_iter(self.keyed(Doctype::Supplier, key, &FIELDS)?),
            None => self.api.all(SUPPLIER, json!({ "fields": FIELDS }))?,
        };
        let today = self.today_for(&rows)?;
        Ok(rows.into_iter().map(|row| row.into_supplier(today)).collect())
    }

    pub(crate) fn takes_invoices(&mut self, record: &str) -> Result<bool, Failure> {
        let row: Row = read(&self.api.get(SUPPLIER, record)?)?;
        let blocks = row.blocks(self.today_for(std::slice::from_ref(&row))?);
        Ok(row.disabled == 0 && row.is_frozen == 0 && matches!(blocks, None | Some(Blocks::Payments)))
    }

    /// The site's name for a country that is given by name or by ISO code.
    fn country(&mut self, typed: &str) -> Result<Option<String>, Failure> {
        if self.countries.is_none() {
            let listed = self.api.all("Country", json!({ "fields": ["name", "code"] }));
            self.countries = Some(unless(&["PermissionError"], listed)?.unwrap_or_default());
        }
        let letters: String = typed.chars().filter(|letter| letter.is_alphabetic()).collect();
        let code = letters.parse::<celes::Country>().ok().map(|country| country.alpha2.to_lowercase());
        let known = || self.countries.iter().flatten();
        let by_name = known().find(|one| one.name.eq_ignore_ascii_case(typed.trim()));
        Ok(by_name.or_else(|| known().find(|one| code.is_some() && one.code == code)).map(|one| one.name.clone()))
    }

    pub(crate) fn create_supplier(&mut self, key: &str, profile: &Profile) -> Result<String, Failure> {
        self.probe(Doctype::Supplier)?;
        let country = profile.country.as_deref().map(|typed| self.country(typed)).transpose()?.flatten();
        let mut supplier = json!({
            KEY_FIELD: key,
            "supplier_name": profile.name,
            "supplier_type": "Company",
            "supplier_group": self.settings.supplier_group,
            // Left out or null, it would become the site's own country.
            "country": country.unwrap_or_default(),
            "tax_id": profile.tax_id,
            "email_id": profile.email.as_ref().filter(|_| profile.name.chars().count() <= MAX_NAME_WITH_CONTACT),
        });
        loop {
            let refusal = match self.api.insert(SUPPLIER, &supplier) {
                Ok(record) => return Ok(record),
                Err(refusal) => refusal,
            };
            match refusal.kind.as_str() {
                // The Contact is a convenience: letters go to the address in the book.
                "InvalidEmailAddressError" | "PermissionError" if !supplier["email_id"].is_null() => {
                    supplier["email_id"] = Value::Null;
                }
                "DuplicateEntryError" | "NameError" if supplier.get("name").is_none() => {
                    supplier["name"] = self.spare_name(key, &profile.name)?.into();
                }
                _ => return Err(refusal.failure),
            }
        }
    }

    /// For a site that names records after suppliers, when a namesake has that name or it is not allowed.
    fn spare_name(&mut self, key: &str, name: &str) -> Result<String, Failure> {
        let query = json!({ "fields": FIELDS, "filters": [["name", "=", name.trim()]] });
        let theirs = self.api.rows::<Row>(SUPPLIER, &query)?.pop().and_then(|namesake| filled(namesake.key));
        // Nobody was asked whether that is the same supplier, and a hold on a second record would stop nothing.
        if theirs.is_some_and(|theirs| theirs.split('-').next() != key.split('-').next()) {
            return Err(Failure::rejected(format!("{name} exists, and is linked to another book")));
        }
        Ok(key.to_owned())
    }

    pub(crate) fn link_supplier(&mut self, key: &str, record: &str) -> Result<String, Failure> {
        self.probe(Doctype::Supplier)?;
        let Row { name, modified, key: theirs, .. } = read(&self.api.get(SUPPLIER, record)?)?;
        if filled(theirs).is_some_and(|theirs| theirs != key) {
            return Err(Failure::rejected(format!("{name} is linked to another supplier")));
        }
        Ok(self.api.update(SUPPLIER, &name, &json!({ KEY_FIELD: key, "modified": modified }))?)
    }

    pub(crate) fn find_standing(&mut self, key: &str, supplier: &str) -> Result<Option<String>, Failure> {
        let row = self.keyed::<Row>(Doctype::Supplier, supplier, &FIELDS)?;
        Ok(row.filter(|row| row.standing.as_deref() == Some(key)).map(|row| row.name))
    }

    pub(crate) fn set_standing(&mut self, key: &str, supplier: &str, to: &SetStanding) -> Result<String, Failure> {
        let Row { name, modified, .. } = self.linked(supplier)?;
        let fields = json!({
            STANDING_FIELD: key,
            "on_hold": u8::from(to.blocks.is_some()),
            "hold_type": to.blocks.map_or("", hold_type),
            // An old date would be kept, and a hold blocks nothing after it.
            "release_date": null,
            "disabled": u8::from(to.is_retired),
            // A request that timed out and arrives late must not undo a newer standing.
            "modified": modified,
        });
        Ok(self.api.update(SUPPLIER, &name, &fields)?)
    }
}
