use serde::Deserialize;

use crate::{Error, Facts, Letters, Point, Retries, Rule, error::Mistake, rule::WrittenRule};

const MAX_BYTES: usize = 1 << 20;
const MAX_RULES: usize = 1_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    rule: Vec<WrittenRule>,
    outbox: Retries,
    letters: Letters,
}

/// A rulebook that has been checked.
#[derive(Debug)]
pub struct Catalog {
    /// In the file's order.
    pub rules: Vec<Rule>,
    pub outbox: Retries,
    pub letters: Letters,
}

/// What a point's rules make of some facts.
#[derive(Debug, Default)]
pub struct Ruling<'a> {
    pub fired: Vec<&'a Rule>,
    /// The rules whose conditions could not be evaluated. Those that restrict are also among `fired`.
    pub failed: Vec<&'a Rule>,
}

impl<'a> Ruling<'a> {
    /// The first rule that asks for `outcome`.
    pub fn asks(&self, outcome: &str) -> Option<&'a Rule> {
        self.fired.iter().copied().find(|rule| rule.outcome.name == outcome)
    }
}

impl Catalog {
    /// Parses a catalog, and checks each rule against the point that it names.
    pub fn parse(text: &str, points: &[&'static Point]) -> Result<Self, Error> {
        Self::check(text, points).map_err(|mistake| mistake.within(text))
    }

    fn check(text: &str, points: &[&'static Point]) -> Result<Self, Mistake> {
        if text.len() > MAX_BYTES {
            return Err(Mistake::at(0, format!("a catalog holds at most {MAX_BYTES} bytes")));
        }
        let written: Written = toml::from_str(text)
            .map_err(|error| Mistake::at(error.span().map_or(0, |span| span.start), error.message()))?;
        written.letters.check()?;
        let mut rules: Vec<Rule> = vec![];
        for rule in written.rule {
            let (id, offset) = (rule.id.get_ref(), rule.id.span().start);
            if rules.len() == MAX_RULES {
                return Err(Mistake::at(offset, format!("a catalog holds at most {MAX_RULES} rules")));
            }
            if rules.iter().any(|earlier| earlier.id == *id) {
                return Err(Mistake::at(offset, format!("an earlier rule has the id `{id}`")));
            }
            rules.push(Rule::check(rule, points, text)?);
        }
        Ok(Self { rules, outbox: written.outbox, letters: written.letters })
    }

    /// Each point and required outcome that has no rule. `parse` lets these pass, because an old catalog must still
    /// load when later releases have added points.
    pub fn gaps(&self, points: &[&'static Point]) -> Vec<(&'static str, &'static str)> {
        let required = points.iter().flat_map(|&point| point.outcomes.iter().map(move |outcome| (point, outcome)));
        required
            .filter(|(point, outcome)| outcome.is_required && self.rules_for(point, outcome.name).next().is_none())
            .map(|(point, outcome)| (point.name, outcome.name))
            .collect()
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub fn rules_at(&self, point: &Point) -> impl Iterator<Item = &Rule> + use<'_> {
        let name = point.name;
        self.rules.iter().filter(move |rule| rule.point.name == name)
    }

    pub fn rules_for(&self, point: &Point, outcome: &'static str) -> impl Iterator<Item = &Rule> + use<'_> {
        self.rules_at(point).filter(move |rule| rule.outcome.name == outcome)
    }

    /// Evaluates every rule of `point`.
    pub fn apply(&self, point: &Point, facts: &Facts) -> Ruling<'_> {
        let mut ruling = Ruling::default();
        for rule in self.rules_at(point) {
            let holds = rule.condition.holds(facts);
            if holds.is_none() {
                ruling.failed.push(rule);
            }
            if holds.unwrap_or(rule.outcome.restricts) {
                ruling.fired.push(rule);
            }
        }
        ruling
    }

    /// Each count of days at `point`, with each number that a rule compares it with.
    pub fn thresholds(&self, point: &Point) -> impl Iterator<Item = (&'static str, i64)> + use<'_> {
        self.rules_at(point).flat_map(|rule| rule.condition.reads.thresholds.iter().copied())
    }
}
