//! What has come of a submission.

use counterfoil_commands::{
    Message, Refusal,
    agents::{AgentRefused, Violation, authority::CommandRefused},
    effects::Failed,
    read,
    supplier::{bank::ChangeNoticed, release::Deferred, screening::Screened, submission::*},
};
use serde::Serialize;

use crate::{Result, Snapshot, story::Teller};

/// The entries that say why it fared as it did.
const TELLING: [&str; 13] = [
    Quarantined::KIND,
    Needless::KIND,
    Doubted::KIND,
    Valued::KIND,
    Accepted::KIND,
    Concluded::KIND,
    Screened::KIND,
    Deferred::KIND,
    ChangeNoticed::KIND,
    AgentRefused::KIND,
    CommandRefused::KIND,
    Violation::KIND,
    Failed::KIND,
];

#[derive(Debug, Default, Serialize)]
pub struct Progress {
    /// `None` while a model or the screener has not answered.
    #[serde(skip)]
    pub outcome: Option<Outcome>,
    /// What it set going waits for a person, though the documents themselves may be on file.
    #[serde(skip)]
    pub awaits_person: bool,
    pub reasons: Vec<String>,
    pub refusals: Vec<Refusal>,
    pub doubts: Vec<Doubt>,
}

impl Snapshot<'_> {
    /// `submission` is the position of its input.
    pub fn progress(&self, case: &str, submission: u64) -> Result<Progress> {
        let (teller, mut progress, mut followed) = (Teller::new(*self, &[])?, Progress::default(), vec![submission]);
        for entry in self.log.read_stream(case)?.iter().filter(|entry| entry.position > submission) {
            let concerns_it = read::<Concluded>(entry)?
                .map(|one| one.submission)
                .or(read::<Valued>(entry)?.map(|one| one.submission))
                == Some(submission);
            if !concerns_it && entry.cause.is_none_or(|cause| followed.binary_search(&cause).is_err()) {
                continue;
            }
            followed.push(entry.position);
            if TELLING.contains(&&*entry.kind) {
                progress.reasons.push(teller.line(entry)?.sentence);
            }
            progress.outcome =
                read::<Concluded>(entry)?.filter(|_| concerns_it).map(|one| one.outcome).or(progress.outcome);
            progress.awaits_person |= [Deferred::KIND, ChangeNoticed::KIND].contains(&&*entry.kind);
            progress.doubts.extend(read::<Doubted>(entry)?.map(|one| one.doubt));
            progress.refusals.extend(read::<Quarantined>(entry)?.map(|one| one.refusal));
            progress.refusals.extend(read::<AgentRefused>(entry)?.map(|one| one.refusal));
            progress.refusals.extend(read::<CommandRefused>(entry)?.map(|one| one.refusal));
        }
        Ok(progress)
    }
}
