//! What has not reached the outside world.

use std::fmt;

use counterfoil_commands::{
    effects::{Action, Effect, Failed},
    read,
    supplier::actions::RequestRenewal,
};
use counterfoil_ledger::Time;
use serde::Serialize;

use crate::{Result, Snapshot, story::Teller, views::UnsentMail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Progress {
    #[serde(rename = "dead")]
    Dead,
    #[serde(rename = "waiting")]
    Waiting,
    #[serde(rename = "written, not sent")]
    WrittenNotSent,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Serialize)]
pub struct Outgoing {
    /// Of the entry that requested it, or that recorded the mail as written.
    pub position: u64,
    pub case: String,
    pub name: String,
    pub action: String,
    pub what: String,
    pub state: Progress,
    pub failures: u32,
    #[serde(skip)]
    pub next_attempt: Option<Time>,
    /// The far side's last words.
    pub error: Option<String>,
}

impl Snapshot<'_> {
    /// Dead letters, then what waits, then mail that only reached a folder.
    pub fn outbox(&self) -> Result<Vec<Outgoing>> {
        let (teller, mut items) = (Teller::new(*self, &[])?, vec![]);
        for (_, effect) in self.state().rows::<Effect>("")? {
            let failure = effect.last_failure.map(|position| self.log.entry(position)).transpose()?;
            let failure = failure.map(|entry| read::<Failed>(&entry)).transpose()?.flatten();
            items.push(Outgoing {
                position: effect.position,
                case: effect.case.clone(),
                name: self.title(&effect.case)?,
                action: effect.request.action.clone(),
                what: teller.task(&effect.request)?,
                state: if effect.due.is_some() { Progress::Waiting } else { Progress::Dead },
                failures: effect.failures,
                next_attempt: effect.due.filter(|_| effect.failures > 0),
                error: failure.map(|failure| self.text(failure.message)).transpose()?,
            });
        }
        for (case, mail) in self.state().rows::<UnsentMail>("")? {
            items.push(Outgoing {
                position: mail.position,
                name: self.title(&case)?,
                case,
                action: RequestRenewal::NAME.to_owned(),
                what: format!("the reminder of {}", mail.on),
                state: Progress::WrittenNotSent,
                failures: 0,
                next_attempt: None,
                error: None,
            });
        }
        items.sort_by_key(|item| (item.state, item.position));
        Ok(items)
    }
}
