//! The names that workflows give a meaning to. A catalog may use no others.

use std::ops::Deref;

use serde::Deserialize;
use toml::Spanned;

use crate::{Point, error::Mistake};

#[derive(Debug, Default)]
pub struct Vocabulary {
    pub points: Vec<&'static Point>,
    pub commands: Vec<Command>,
    pub roles: Vec<&'static Role>,
    /// What can be routed.
    pub events: Vec<&'static str>,
    /// What an agent could be shown.
    pub data: Vec<&'static str>,
    pub coverages: Vec<&'static str>,
}

/// Something that a department may be allowed to do.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    pub name: &'static str,
    /// It never waits for a person.
    pub restricts: bool,
}

/// A part that an agent plays in a workflow, with the names of its schemas.
#[derive(Debug)]
pub struct Role {
    pub agent: &'static str,
    pub takes: &'static str,
    pub gives: &'static str,
}

/// A word of the catalog, which remembers where it stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Spanned<String>")]
pub struct Name {
    text: String,
    pub(crate) offset: usize,
}

impl From<Spanned<String>> for Name {
    fn from(word: Spanned<String>) -> Self {
        Self { offset: word.span().start, text: word.into_inner() }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Name {
    /// The one of `known` that it names.
    pub(crate) fn find<'a, T: Copy>(
        &self,
        what: &str,
        known: impl Iterator<Item = T> + Clone,
        name_of: impl Fn(T) -> &'a str,
    ) -> Result<T, Mistake> {
        let found = known.clone().find(|&item| name_of(item) == self.text);
        found.ok_or_else(|| Mistake::unknown(self.offset, what, self, known.map(name_of)))
    }

    pub(crate) fn among(&self, what: &str, known: &[&str]) -> Result<(), Mistake> {
        self.find(what, known.iter().copied(), |name| name).map(drop)
    }

    pub(crate) fn require(&self, condition: bool, otherwise: &str) -> Result<(), Mistake> {
        if condition { Ok(()) } else { Err(Mistake::at(self.offset, otherwise)) }
    }
}

/// Ids are stored in entries and typed in commands, so they are short, plain and unlike each other.
pub(crate) fn check_ids<'a>(what: &str, ids: impl Iterator<Item = &'a Name>) -> Result<(), Mistake> {
    let mut seen = std::collections::BTreeSet::new();
    for id in ids {
        let is_plain =
            (1..=64).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        id.require(is_plain, "an id is 1 to 64 letters, digits, hyphens, dots or underscores")?;
        id.require(seen.insert(&**id), &format!("an earlier {what} has the id `{}`", &**id))?;
    }
    Ok(())
}
