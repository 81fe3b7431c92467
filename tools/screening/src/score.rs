use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) const MATCH_POINTS: u32 = 90;
pub(crate) const NEAR_POINTS: u32 = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    None,
    Near,
    Match,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// From 0 to 100.
    pub points: u32,
    pub band: Band,
    /// A plain clause, such as "the spelling differs".
    pub reason: String,
}

/// A score in the making. Most are thrown away, so the reason is not yet a string.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub points: u32,
    notes: SmallVec<[&'static str; 4]>,
}

impl Tally {
    pub fn full() -> Self {
        Self { points: 100, notes: SmallVec::new() }
    }

    pub fn of(points: u32, note: &'static str) -> Self {
        Self { points, notes: SmallVec::from_slice(&[note]) }
    }

    pub fn set(&mut self, points: u32, note: &'static str) {
        self.points = points.min(100);
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn lose(&mut self, points: u32, note: &'static str) {
        if points > 0 {
            self.set(self.points.saturating_sub(points), note);
        }
    }

    /// Says that the names are the same if nothing is said against that, before other evidence is noted.
    pub fn concluded(self) -> Self {
        if self.notes.is_empty() { Self::of(self.points, "the names are the same") } else { self }
    }

    /// Leaves the decision to a person.
    pub fn doubt(&mut self, note: &'static str) {
        self.set(self.points.min(MATCH_POINTS - 1), note);
    }

    pub fn is_hit(&self) -> bool {
        self.points >= NEAR_POINTS
    }
}

impl From<Tally> for Score {
    fn from(Tally { points, notes }: Tally) -> Self {
        let band = match points {
            MATCH_POINTS.. => Band::Match,
            NEAR_POINTS.. => Band::Near,
            _ => Band::None,
        };
        Self { points, band, reason: notes.join(", and ") }
    }
}
