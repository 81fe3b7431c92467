//! One thing that a document says about a policy, before it is known which policy that is.

use counterfoil_commands::supplier::{Coverage, reading::Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Kind(Coverage),
    Policy,
    Effective,
    Expires,
    Limit(Basis),
    Additional,
}

/// What a limit is for, the most useful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Each,
    Unsaid,
    Aggregate,
}

#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub role: Role,
    /// Empty if a label or column has no value that can be read. Nothing else may then fill its place.
    pub words: &'a str,
    pub label: &'a str,
    /// Whether a label or column gives its role, and not a phrase.
    pub is_labelled: bool,
    pub limit: Option<Limit>,
}

impl<'a> Mention<'a> {
    pub fn labelled(role: Role, words: &'a str, label: &'a str) -> Self {
        Self { role, words, label, is_labelled: true, limit: None }
    }

    pub fn blank(role: Role, label: &'a str) -> Self {
        Self::labelled(role, &label[label.len()..], label)
    }

    pub fn is_kind(&self) -> bool {
        matches!(self.role, Role::Kind(_))
    }

    pub fn is_date(&self) -> bool {
        matches!(self.role, Role::Effective | Role::Expires)
    }
}

/// What is said about one policy, or about one coverage under it.
pub type Group<'a> = Vec<Mention<'a>>;

/// A table or form, which nothing else reads again.
pub struct Table<'a> {
    pub words: &'a str,
    pub rows: Vec<Group<'a>>,
    pub insurers: Vec<Named<'a>>,
}

#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'a str,
    pub label: &'a str,
}
