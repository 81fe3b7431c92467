use serde::Deserialize;
use toml::Spanned;

use crate::{Name, Outcome, Point, condition::Condition, error::Mistake};

/// A `[[rule]]` table as it is written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenRule {
    pub id: Name,
    at: Name,
    owner: Name,
    says: Name,
    when: Spanned<String>,
    then: Name,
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
        for field in [&owner, &says] {
            field.require(!field.trim().is_empty(), "every rule needs an owner and a sentence")?;
        }
        let point = at.find("decision point", points.iter().copied(), |point| point.name)?;
        let outcome = then.find("outcome", point.outcomes.iter(), |outcome| outcome.name)?;
        let condition = Condition::compile(when.get_ref(), point).map_err(|mistake| {
            // With escapes in it, the condition does not stand in the file as it is, and its start must do.
            let inside = text.get(when.span()).and_then(|quoted| quoted.find(when.get_ref().as_str()));
            let offset = when.span().start + inside.map_or(0, |start| start + mistake.offset);
            Mistake::at(offset, format!("in rule {}: {}", &*id, mistake.message))
        })?;
        let [id, owner, says, when] = [&*id, &owner, &says, when.get_ref()].map(str::to_owned);
        Ok(Self { id, point, owner, says, when, outcome, condition })
    }

    /// The facts that the condition reads.
    pub fn reads(&self) -> &[&'static str] {
        &self.condition.reads.facts
    }
}
