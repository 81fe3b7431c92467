//! Who may do what.

use crate::{
    StandIn,
    site::Site,
    thrown::{Outcome, throw},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    Guest,
    Admin,
    Counterfoil,
    Supplier,
    Buyer,
}

impl User {
    pub fn of(authorization: Option<&str>) -> Outcome<Self> {
        match authorization.and_then(|header| header.strip_prefix("token ")) {
            None => Ok(Self::Guest),
            Some(StandIn::ADMIN_TOKEN) => Ok(Self::Admin),
            Some(StandIn::TOKEN) => Ok(Self::Counterfoil),
            Some(StandIn::SUPPLIER_TOKEN) => Ok(Self::Supplier),
            Some(StandIn::BUYER_TOKEN) => Ok(Self::Buyer),
            Some(_) => throw("AuthenticationError", ""),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Guest => "Guest",
            Self::Admin => "Administrator",
            Self::Counterfoil => "counterfoil@example.com",
            Self::Supplier => "supplier-bot@example.com",
            Self::Buyer => "buyer-bot@example.com",
        }
    }

    pub fn role(self) -> &'static str {
        match self {
            Self::Guest => "Guest",
            Self::Admin => "System Manager",
            Self::Counterfoil => "Counterfoil",
            Self::Supplier => "Outbox Supplier",
            Self::Buyer => "Outbox Buyer",
        }
    }

    pub fn may(self, site: &Site, right: &str, doctype: &str) -> bool {
        if let Ok(custom) = site.get("DocType", doctype) {
            let mut rules = custom["permissions"].as_array().into_iter().flatten();
            // A right that a rule leaves out is granted.
            return self == Self::Admin || rules.any(|rule| rule["role"] == self.role() && rule[right] != 0);
        }
        let rights: &[&str] = match (self, doctype) {
            (Self::Admin, _) => return true,
            (Self::Guest, _) => &[],
            (_, "File") => &["read", "write", "create", "delete"],
            (_, "Country" | "Communication") => &["read"],
            (Self::Counterfoil | Self::Supplier, "Supplier") => &["read", "write", "create", "email"],
            (Self::Counterfoil, "Purchase Invoice") => &["read", "write", "create", "submit", "cancel"],
            (Self::Supplier, _) => &[],
            (_, "Purchase Order" | "Stock Entry" | "Purchase Invoice") => &["read", "write", "create", "submit"],
            (_, "Supplier" | "Bin" | "Company" | "Item" | "Supplier Group") => &["read"],
            _ => &[],
        };
        rights.contains(&right)
    }

    pub fn must(self, site: &Site, right: &str, doctype: &str) -> Outcome<()> {
        if self.may(site, right, doctype) {
            return Ok(());
        }
        let (user, lack) = (self.name(), "does not have doctype access via role permission for document");
        throw("PermissionError", format!("User <strong>{user}</strong> {lack} <strong>{doctype}</strong>"))
    }
}
