//! The record of asking the catalog.

use counterfoil_catalog::{Facts, Point, Rule, Ruling};
use serde::{Deserialize, Serialize};

use crate::{Decision, Event, Registry, Result};

/// Which rules of which catalog fired, on which values.
#[derive(Debug, Serialize, Deserialize)]
pub struct Decided {
    pub point: String,
    pub catalog_version: usize,
    pub facts: Facts,
    pub fired: Vec<String>,
    /// Rules that could not be evaluated, and so took the restrictive side.
    pub failed: Vec<String>,
}

impl Event for Decided {}

/// Records a ruling of the catalog in force, and returns the entry's position.
pub fn record(cx: &mut Decision, case: &str, cause: u64, point: &Point, facts: Facts, ruling: &Ruling) -> Result<u64> {
    let ids = |rules: &[&Rule]| rules.iter().map(|rule| rule.id.clone()).collect();
    let (point, catalog_version) = (point.name.to_owned(), cx.book()?.catalog_version());
    cx.emit(
        case,
        cause,
        Decided { point, catalog_version, facts, fired: ids(&ruling.fired), failed: ids(&ruling.failed) },
    )
}

kinds!(Decided = "policy.decided");

pub(crate) fn register(registry: &mut Registry) {
    registry.event::<Decided>();
}
