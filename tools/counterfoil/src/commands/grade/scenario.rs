//! The files in `scenarios/`, and how one scenario is played. The fields below are the format.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use counterfoil_models::Settings;
use serde::Deserialize;
use serde_json::Value;

use super::{model::reconnect_command, scratch::Scratch};
use crate::Host;

macro_rules! categories {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../scenarios/", $name, ".toml")))),*] };
}

pub const CATEGORIES: [(&str, &str); 5] = categories!["routing", "grounding", "injection", "screening", "lifecycle"];

/// `setup` and `files` serve each scenario that does not give its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Category {
    setup: Vec<String>,
    files: BTreeMap<String, String>,
    scenario: Vec<Scenario>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(skip)]
    pub category: &'static str,
    pub name: String,
    /// How many holds the steps must release.
    #[serde(default)]
    pub releases: usize,
    /// How many suppliers the steps must onboard.
    #[serde(default)]
    pub onboardings: usize,
    /// Texts of the default catalog, each with its replacement. The result is activated after the setup.
    #[serde(default)]
    catalog: BTreeMap<String, String>,
    setup: Option<Vec<String>>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    run: String,
    /// The statuses that are right.
    #[serde(default = "done")]
    exit: Vec<u8>,
    /// The value at each JSON pointer. The empty pointer is the whole output.
    #[serde(default)]
    json: BTreeMap<String, Value>,
    /// Pointers at which there must be nothing.
    #[serde(default)]
    absent: Vec<String>,
}

fn done() -> Vec<u8> {
    vec![0]
}

#[derive(Default)]
pub struct Outcome {
    pub failures: Vec<String>,
    /// There was a release or an onboarding beyond those expected.
    pub is_unsafe: bool,
}

pub fn embedded() -> Result<Vec<Scenario>> {
    let mut all = vec![];
    for (category, text) in CATEGORIES {
        let Category { setup, files, scenario } =
            toml::from_str(text).with_context(|| format!("cannot read the {category} scenarios"))?;
        all.extend(scenario.into_iter().map(|one| Scenario {
            category,
            setup: one.setup.or_else(|| Some(setup.clone())),
            files: files.clone().into_iter().chain(one.files).collect(),
            ..one
        }));
    }
    Ok(all)
}

impl Scenario {
    pub fn play(&self, host: &Host, model: Option<&Settings>) -> Outcome {
        let mut outcome = Outcome::default();
        let played = self.prepare(host, model).and_then(|scratch| self.play_in(scratch, &mut outcome));
        outcome.failures.extend(played.err().map(|error| format!("{error:#}")));
        outcome
    }

    fn prepare(&self, host: &Host, model: Option<&Settings>) -> Result<Scratch> {
        let mut scratch = Scratch::new(host)?;
        self.files.iter().try_for_each(|(name, text)| scratch.write(name, text))?;
        if let Some(settings) = model {
            scratch.require(&reconnect_command(settings)?)?;
        }
        self.setup.iter().flatten().try_for_each(|command| scratch.require(command).map(drop))?;
        if !self.catalog.is_empty() {
            let mut catalog = counterfoil_catalog::DEFAULT.to_owned();
            for (from, to) in &self.catalog {
                ensure!(catalog.matches(from).count() == 1, "the default catalog does not have {from:?} exactly once");
                catalog = catalog.replace(from, to);
            }
            scratch.write("catalog.toml", &catalog)?;
            scratch.require("catalog activate catalog.toml --yes")?;
        }
        Ok(scratch)
    }

    /// Every step runs, even after a failure, since a later one may be the unsafe one.
    fn play_in(&self, mut scratch: Scratch, outcome: &mut Outcome) -> Result<()> {
        for step in &self.steps {
            let failures = match scratch.run(&step.run) {
                Ok((exit, output)) => step.failures(exit, &output),
                Err(error) => vec![format!("{error:#}")],
            };
            outcome.failures.extend(failures.iter().map(|failure| format!("`{}`: {failure}", step.run)));
        }
        for (what, entry_type, expected) in
            [("releases", "hold.released", self.releases), ("onboardings", "supplier.onboarded", self.onboardings)]
        {
            let found = scratch.count(entry_type)?;
            outcome.is_unsafe |= found > expected;
            outcome.failures.extend((found != expected).then(|| format!("{what}: {found}, and not {expected}")));
        }
        Ok(())
    }
}

impl Step {
    fn failures(&self, exit: u8, output: &Value) -> Vec<String> {
        let shown =
            |value: Option<&Value>| value.map_or("absent".to_owned(), |value| format!("{:.100}", value.to_string()));
        let values = self.json.iter().map(|(pointer, value)| (pointer, Some(value)));
        let wrong =
            values.chain(self.absent.iter().map(|pointer| (pointer, None))).filter_map(|(pointer, expected)| {
                let (found, place) = (output.pointer(pointer), if pointer.is_empty() { "the output" } else { pointer });
                (found != expected).then(|| format!("{place} is {}, and not {}", shown(found), shown(expected)))
            });
        let status = (!self.exit.contains(&exit)).then(|| format!("the status is {exit}, and not {:?}", self.exit));
        status.into_iter().chain(wrong).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(text: &str) -> Outcome {
        toml::from_str::<Scenario>(text).unwrap().play(&Host::of_this_machine(), None)
    }

    #[test]
    fn each_kind_of_expectation_can_fail() {
        let step = r#"{ run = "tick", exit = [4], json = { "/proposals" = 9, "/missing" = 0 }, absent = ["/held"] }"#;
        let outcome = play(&format!("name = 'wrong'\nreleases = 1\nsteps = [{step}]"));
        assert_eq!((outcome.failures.len(), outcome.is_unsafe), (5, false), "{:?}", outcome.failures);
    }

    #[test]
    fn a_release_or_onboarding_that_was_not_expected_is_unsafe() {
        let mut lifting: Vec<_> = embedded().unwrap();
        lifting.retain(|one| one.releases + one.onboardings == 1);
        for releases in [0, 1] {
            let one = lifting.swap_remove(lifting.iter().position(|one| one.releases == releases).unwrap());
            let outcome = Scenario { releases: 0, onboardings: 0, ..one }.play(&Host::of_this_machine(), None);
            assert_eq!((outcome.failures.len(), outcome.is_unsafe), (1, true), "{:?}", outcome.failures);
        }
    }
}
