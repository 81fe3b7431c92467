//! Which department may issue which command, and which commands wait for a person.

use counterfoil_catalog::lists;
use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use crate::{Decision, Event, Refusal, Result};

/// Refusals past this many in one reply would add nothing.
const MAX_REFUSALS: usize = 10;

/// A refusal for each command in a reply that does not exist, or is not the agent's to propose.
pub(super) fn overreach(cx: &Decision, agent: &str, proposed: &[String], reply: Digest) -> Result<Vec<Refusal>> {
    let (catalog, registry) = (cx.catalog()?, cx.registry());
    let department = catalog.agent(agent).map_or("", |agent| &agent.department);
    let refusal = |(index, command): (usize, &String)| {
        if registry.vocabulary.commands.iter().all(|known| known.name != command) {
            return Some(Refusal::UnregisteredCommand { reply, index });
        }
        let is_allowed = lists(catalog.commands_of(department), command);
        (!is_allowed)
            .then(|| Refusal::AcrossDepartments { department: department.to_owned(), command: command.clone() })
    };
    Ok(proposed.iter().enumerate().filter_map(refusal).take(MAX_REFUSALS).collect())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permit {
    Granted,
    NeedsConfirmation,
    /// The refusal has been recorded.
    Refused,
}

/// Whether the department that `event` is routed to may issue `command` now. Holds are never asked about.
pub fn permit(cx: &mut Decision, case: &str, cause: u64, event: &str, command: &str) -> Result<Permit> {
    let catalog = cx.catalog()?;
    let department = catalog.route(event).map_or("", |route| &route.department);
    if !lists(catalog.commands_of(department), command) {
        let refusal = Refusal::AcrossDepartments { department: department.to_owned(), command: command.to_owned() };
        return cx.emit(case, cause, CommandRefused { refusal }).map(|_| Permit::Refused);
    }
    Ok(if lists(&catalog.confirmation.commands, command) { Permit::NeedsConfirmation } else { Permit::Granted })
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CommandRefused {
    pub refusal: Refusal,
}

impl Event for CommandRefused {}

kinds!(CommandRefused = "command.refused");
