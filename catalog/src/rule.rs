use serde::Deserialize;
use toml::Spanned;

use crate::{Outcome, Point, condition::Condition, error::Mistake};

/// A `[[rule]]` table as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenRule {
    pub id: Spanned<String>,
    at: Spanned<String>,
    owner: Spanned<String>,
    says: Spanned<String>,
    when: Spanned<String>,
    then: Spanned<String>,
}

/// One rule: at this point, when this holds, ask for this outcome.
#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub point: &'static Point,
    /// Who answers for it.
    pub owner: String,
    /// What it means, in a plain sentence.
    pub says: String,
    /// The condition's source.
    pub when: String,
    pub outcome: &'static Outcome,
    pub(crate) condition: Condition,
}

impl Rule {
    pub(crate) fn check(written: WrittenRule, points: &[&'static Point], text: &str) -> Result<Self, Mistake> {
        let WrittenRule { id, at, owner, says, when, then } = written;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !(1..=64).contains(&id.get_ref().len()) || !id.get_ref().chars().all(is_plain) {
            return Err(Mistake::at(id.span().start, "an id is 1 to 64 letters, digits, hyphens, dots or underscores"));
        }
        if let Some(empty) = [&owner, &says].into_iter().find(|field| field.get_ref().trim().is_empty()) {
            return Err(Mistake::at(empty.span().start, "every rule needs an owner and a sentence"));
        }
        let point = named(&at, "decision point", points.iter().copied(), |point| point.name)?;
        let outcome = named(&then, "outcome", point.outcomes.iter(), |outcome| outcome.name)?;
        let condition = Condition::compile(when.get_ref(), point).map_err(|mistake| {
            // With escapes in it, the condition does not stand in the file as it is, and its start must do.
            let inside = text.get(when.span()).and_then(|quoted| quoted.find(when.get_ref().as_str()));
            let offset = when.span().start + inside.map_or(0, |start| start + mistake.offset);
            Mistake::at(offset, format!("in rule {}: {}", id.get_ref(), mistake.message))
        })?;
        let [id, owner, says, when] = [id, owner, says, when].map(Spanned::into_inner);
        Ok(Self { id, point, owner, says, when, outcome, condition })
    }

    /// The facts that the condition reads.
    pub fn reads(&self) -> &[&'static str] {
        &self.condition.reads.facts
    }
}

fn named<T: Copy>(
    name: &Spanned<String>,
    what: &str,
    known: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(T) -> &'static str,
) -> Result<T, Mistake> {
    let found = known.clone().find(|&item| name_of(item) == name.get_ref());
    found.ok_or_else(|| Mistake::unknown(name.span().start, what, name.get_ref(), known.map(name_of)))
}
