//! Agents, the departments that they act for, and the routes that bring them work.

use serde::Deserialize;

use crate::{Catalog, Name, Vocabulary, error::Mistake, vocabulary::check_ids};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Department {
    pub id: Name,
    /// The commands that it may issue.
    pub may: Vec<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub id: Name,
    pub owner: Name,
    pub version: u32,
    pub department: Name,
    pub takes: Name,
    pub gives: Name,
    /// The data that it may be shown.
    pub sees: Vec<Name>,
    pub max_output_tokens: u32,
    pub prompt: String,
}

/// Who deals with one type of event.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub event: Name,
    /// Its commands are issued in this department's name.
    pub department: Name,
    /// Specialists that run whatever the coordinator proposes.
    #[serde(default)]
    pub required: Vec<Name>,
    /// Specialists that run if it proposes them.
    #[serde(default)]
    pub optional: Vec<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Confirmation {
    /// These wait for a person's signature.
    pub commands: Vec<Name>,
}

/// How much the agents may use.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budgets {
    pub calls_per_case: u64,
    pub tokens_per_case: u64,
    pub calls_per_day: u64,
    pub tokens_per_day: u64,
}

/// Whether `name` is in a list of the catalog.
pub fn lists(names: &[Name], name: &str) -> bool {
    names.iter().any(|listed| **listed == *name)
}

impl Catalog {
    pub fn agent(&self, id: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| *agent.id == *id)
    }

    pub fn route(&self, event: &str) -> Option<&Route> {
        self.routes.iter().find(|route| *route.event == *event)
    }

    /// The commands that a department may issue.
    pub fn commands_of(&self, department: &str) -> &[Name] {
        self.departments.iter().find(|known| *known.id == *department).map_or(&[], |known| &known.may)
    }

    pub(crate) fn check_fleet(&self, words: &Vocabulary) -> Result<(), Mistake> {
        let command = |name: &Name| {
            let is_approval =
                ["approv", "reject", "sign", "waive"].iter().any(|start| name.to_lowercase().starts_with(start));
            name.require(
                !is_approval,
                "only a person's own signature approves; no department or agent can be given that power",
            )?;
            name.find("command", words.commands.iter(), |command| command.name)
        };
        let department = |name: &Name| name.find("department", self.departments.iter(), |known| &known.id).map(drop);

        check_ids("department", self.departments.iter().map(|department| &department.id))?;
        self.departments.iter().flat_map(|department| &department.may).try_for_each(|name| command(name).map(drop))?;
        for name in &self.confirmation.commands {
            name.require(!command(name)?.restricts, "a hold never waits for a person")?;
        }
        check_ids("agent", self.agents.iter().map(|agent| &agent.id))?;
        for agent in &self.agents {
            let role = agent.id.find("agent", words.roles.iter(), |role| role.agent)?;
            agent.takes.among("schema", &[role.takes]).and(agent.gives.among("schema", &[role.gives]))?;
            agent.owner.require(!agent.owner.trim().is_empty(), "every agent needs an owner")?;
            department(&agent.department)?;
            agent.sees.iter().try_for_each(|name| name.among("data", &words.data))?;
        }
        check_ids("route", self.routes.iter().map(|route| &route.event))?;
        for route in &self.routes {
            route.event.among("event", &words.events).and(department(&route.department))?;
            for name in route.required.iter().chain(&route.optional) {
                name.find("agent", self.agents.iter(), |agent| &agent.id)?;
            }
        }
        Ok(())
    }
}
