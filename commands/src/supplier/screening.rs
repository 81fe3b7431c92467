//! Screening a name against the sanctions lists, and what follows from a hit.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{
    Blocks, HoldKind, Stage, Supplier,
    holds::{self, BY_HAND, Placed},
    insurance, release,
    risk::{self, Findings, Subject, Verdict},
    submission, watchlist,
};
use crate::{
    At, Decision, Event, Registry, Result, State,
    approvals::{self, Proposed},
    clock,
    effects::{self, Action, Port},
};

const RETRY_TIMER: &str = "screening";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// A private blob with the list's entry. Its address changes when the entry does.
    pub entry: Digest,
    /// A private blob with what matched, and why it scored as it did.
    pub reason: Digest,
    pub score: u32,
    /// Otherwise it is a near match.
    pub is_match: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Screening {
    /// Of the lists that the last answer was about.
    pub list_version: Option<u64>,
    pub hits: Vec<Hit>,
    /// The last attempt got no answer.
    pub is_unavailable: bool,
    /// The false matches that a person has cleared: an entry of a list, and the profile that it was not.
    pub cleared: Vec<(Digest, Digest)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    NotScreened,
    Clear,
    Unavailable,
    Near,
    Match,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotScreened => "not-screened",
            Self::Clear => "clear",
            Self::Unavailable => "unavailable",
            Self::Near => "near",
            Self::Match => "match",
        }
    }
}

impl Screening {
    pub fn open_hits(&self, profile: Digest) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| !self.cleared.contains(&(hit.entry, profile)))
    }

    pub fn standing(&self, profile: Digest) -> Standing {
        match self.open_hits(profile).map(|hit| hit.is_match).max() {
            Some(true) => Standing::Match,
            Some(false) => Standing::Near,
            None if self.is_unavailable => Standing::Unavailable,
            None => self.list_version.map_or(Standing::NotScreened, |_| Standing::Clear),
        }
    }
}

/// Asks for the supplier to be screened. False if the book has nothing to screen against.
pub(super) fn request(cx: &mut Decision, case: &str, cause: u64) -> Result<bool> {
    let (list_version, has_lists) =
        watchlist::in_force(cx.state()).map(|known| (known.version, !known.lists.is_empty()))?;
    let can_screen = has_lists || cx.book()?.parts.contains_key(&Port::Screener);
    if can_screen {
        let profile = cx.state().row::<Supplier>(case)?.profile;
        effects::request(cx, case, cause, &Screen { profile, list_version })?;
    }
    Ok(can_screen)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Screen {
    pub profile: Digest,
    pub list_version: u64,
}

impl Action for Screen {
    const NAME: &'static str = "screen-name";
    const PORT: Port = Port::Screener;
    const REPLACES_EARLIER: bool = true;
    type Answer = Vec<Hit>;

    fn answered(self, hits: Vec<Hit>, cx: &mut Decision, cause: u64) -> Result<()> {
        hits.iter().try_for_each(|hit| cx.require_blob(hit.entry).and(cx.require_blob(hit.reason)))?;
        record(cx, cause, Screened { list_version: self.list_version, hits: Some(hits) })
    }

    fn unanswered(self, cx: &mut Decision, cause: u64) -> Result<()> {
        record(cx, cause, Screened { list_version: self.list_version, hits: None })
    }
}

fn record(cx: &mut Decision, cause: u64, screened: Screened) -> Result<()> {
    let case = cx.case;
    let outcome = |cx: &Decision| {
        cx.state().row::<Supplier>(case).map(|one| (one.screening.standing(one.profile), ClearMatch::of(&one)))
    };
    let (before, retry) = (outcome(cx)?, screened.hits.is_none().then(|| cx.today()).transpose()?);
    let screened = cx.emit(case, cause, screened)?;
    clock::set_timer(cx, case, screened, RETRY_TIMER, retry)?;
    let (standing, clearing) = outcome(cx)?;
    let has_changed = (standing, &clearing) != (before.0, &before.1);
    if has_changed {
        approvals::lapse_stale(cx, case, screened)?;
    }
    let supplier = cx.state().row::<Supplier>(case)?;
    if supplier.stage != Stage::Active {
        return submission::screened(cx, screened, has_changed);
    }
    if has_changed {
        release::resume(cx, case, screened)?;
        if !clearing.entries.is_empty()
            && let (Verdict::Park(rule) | Verdict::Block(rule), decided) =
                risk::judge(cx, case, screened, Subject::Supplier, Findings::default())?
        {
            if supplier.hold(HoldKind::Sanctions).is_none() {
                holds::place(cx, case, decided, Placed::now(cx, HoldKind::Sanctions, Blocks::Everything, &rule)?)?;
            }
            approvals::propose(cx, case, decided, &[], &clearing)?;
        } else if supplier.hold(HoldKind::Sanctions).is_some() && standing == Standing::Clear {
            approvals::propose(cx, case, screened, &[], &clearing)?;
        }
    }
    if supplier.hold(HoldKind::Insurance).is_some() {
        insurance::assess_after_screening(cx, case, screened)
    } else {
        Ok(())
    }
}

/// `hits` is absent if the screener could not be reached. That is never taken for clear.
#[derive(Debug, Serialize, Deserialize)]
pub struct Screened {
    pub list_version: u64,
    pub hits: Option<Vec<Hit>>,
}

impl Event for Screened {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { screening, .. }| {
            screening.is_unavailable = self.hits.is_none();
            if let Some(hits) = &self.hits {
                (screening.list_version, screening.hits) = (Some(self.list_version), hits.clone());
            }
        })
    }
}

/// To find that the supplier is none of these entries, and lift any sanctions hold.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClearMatch {
    pub profile: Digest,
    pub entries: Vec<Digest>,
}

impl ClearMatch {
    pub(super) fn of(supplier: &Supplier) -> Self {
        let entries = supplier.screening.open_hits(supplier.profile).map(|hit| hit.entry).collect();
        Self { profile: supplier.profile, entries }
    }
}

impl Proposed for ClearMatch {
    const NAME: &'static str = "clear-match";

    fn still_stands(&self, state: &State, case: &str) -> Result<bool> {
        Ok(Self::of(&*state.row(case)?) == *self)
    }

    fn approved(self, cx: &mut Decision, case: &str, cause: u64) -> Result<()> {
        let cleared = cx.emit(case, cause, Cleared { profile: self.profile, entries: self.entries })?;
        if cx.state().row::<Supplier>(case)?.hold(HoldKind::Sanctions).is_some() {
            release::resume(cx, case, cleared)?;
            holds::release(cx, case, cleared, HoldKind::Sanctions, BY_HAND)?;
            insurance::assess(cx, case, cleared)?;
        }
        Ok(())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cleared {
    pub profile: Digest,
    pub entries: Vec<Digest>,
}

impl Event for Cleared {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        let pairs = self.entries.iter().map(|&entry| (entry, self.profile));
        state.update(at.case, |supplier: &mut Supplier| supplier.screening.cleared.extend(pairs))
    }
}

kinds!(Screened = "screening.recorded", Cleared = "screening.cleared");

pub(super) fn register(registry: &mut Registry) {
    registry.action::<Screen>().event::<Screened>().event::<Cleared>().proposal::<ClearMatch>().point(&risk::POINT);
    registry.timer(RETRY_TIMER, |cx, case, cause, _| request(cx, case, cause).map(drop));
}
