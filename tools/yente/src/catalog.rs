//! What `/catalog` says is indexed.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_connectors::Failure;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Catalog {
    datasets: Vec<Dataset>,
}

#[derive(Deserialize)]
struct Dataset {
    name: String,
    #[serde(default)]
    children: Vec<String>,
    index_version: Option<String>,
    index_current: bool,
}

pub struct Index {
    pub version: String,
    pub is_current: bool,
}

impl Catalog {
    /// A dataset may be indexed by itself, within a larger collection, or in parts. Every source in it must be.
    pub fn index(&self, name: &str) -> Result<Index, Failure> {
        let by_name: BTreeMap<_, _> = self.datasets.iter().map(|dataset| (dataset.name.as_str(), dataset)).collect();
        if !by_name.contains_key(name) {
            return Err(Failure::rejected(format!("it has no dataset named {name}")));
        }
        let (wanted, mut covered) = (sources(&by_name, name), BTreeSet::new());
        let (mut versions, mut is_current) = (vec![], true);
        for dataset in by_name.values() {
            let Some(version) = dataset.index_version.as_deref() else { continue };
            let held = sources(&by_name, &dataset.name);
            if !held.is_disjoint(&wanted) {
                covered.extend(held);
                versions.push(version);
                is_current &= dataset.index_current;
            }
        }
        if versions.is_empty() || !wanted.is_subset(&covered) {
            let missing = wanted.difference(&covered).next().unwrap_or(&name);
            return Err(Failure::unavailable(format!("it has not indexed {missing:.100}")));
        }
        Ok(Index { version: versions.join("+"), is_current })
    }
}

/// The datasets at or under `name` that are not collections.
fn sources<'a>(by_name: &BTreeMap<&str, &'a Dataset>, name: &'a str) -> BTreeSet<&'a str> {
    let (mut pending, mut seen, mut sources) = (vec![name], BTreeSet::from([name]), BTreeSet::new());
    while let Some(name) = pending.pop() {
        match by_name.get(name).filter(|dataset| !dataset.children.is_empty()) {
            Some(collection) => {
                pending.extend(collection.children.iter().map(String::as_str).filter(|child| seen.insert(child)));
            }
            None => sources.extend([name]),
        }
    }
    sources
}
