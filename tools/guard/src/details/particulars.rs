//! What a supplier says of itself on a form or in a letter.

use super::{
    accounts::{self, Account},
    labels::{self, Kind},
    layout::Layout,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Particulars {
    pub email: Option<String>,
    pub tax_id: Option<String>,
    pub country: Option<String>,
    /// Those marked as old or closed come first, and the rest in the order of the text.
    pub accounts: Vec<Account>,
}

/// The first labelled value of each kind, and every bank account.
pub fn particulars(text: &str) -> Particulars {
    let layout = Layout::new(text);
    let fields = labels::fields(&layout);
    let first = |kind| fields.iter().find(|field| field.kind == kind).map(|field| &text[field.value.clone()]);
    Particulars {
        email: first(Kind::Email).map(str::to_owned),
        // Forms put each digit in a box, and a sole trader's tax id is a social security number.
        tax_id: first(Kind::TaxId).or_else(|| first(Kind::SocialSecurity)).map(|id| id.replace(' ', "")),
        country: first(Kind::Country).map(str::to_owned),
        accounts: accounts::find(&layout, &fields),
    }
}
