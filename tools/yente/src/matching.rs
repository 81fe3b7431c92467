//! The question put to `/match`, and its answer.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_connectors::Failure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::not_understood;

/// yente's own threshold for a match.
const MATCH_SCORE: f64 = 0.7;
const NEAR_SCORE: f64 = 0.5;
/// yente drops a result that scores exactly its cutoff.
const CUTOFF: f64 = 0.49;
/// More than this would not help the person who must look.
const MAX_HITS: usize = 20;
/// The first finds anyone, but only the second knows that "Surname, Given" is the same name as "Given Surname".
const SCHEMAS: [&str; 2] = ["LegalEntity", "Person"];

/// Sets, since yente keeps the values in no fixed order.
type Properties = BTreeMap<String, BTreeSet<String>>;

/// By default yente drops all that is not a match. The bands are logic-v2's, so the server's default is not trusted.
pub fn parameters() -> String {
    format!("algorithm=logic-v2&threshold={CUTOFF}&cutoff={CUTOFF}&limit={MAX_HITS}")
}

pub struct Query(Properties);

impl Query {
    pub fn new(name: &str, country: Option<&str>, tax_id: Option<&str>) -> Self {
        let given = [("name", Some(name)), ("country", country), ("taxNumber", tax_id)];
        Self(given.into_iter().filter_map(|(key, value)| Some((key.into(), [value?.into()].into()))).collect())
    }

    pub fn body(&self) -> Value {
        let queries = SCHEMAS.map(|schema| (schema, json!({ "schema": schema, "properties": self.0 })));
        json!({ "queries": BTreeMap::from(queries) })
    }

    /// yente drops a property that it does not know, and then finds nobody. It also tidies values, and drops a country
    /// that it cannot place, which can only raise scores.
    fn is_echoed_by(&self, echo: &Properties) -> bool {
        self.0.keys().all(|key| key == "country" || echo.get(key).is_some_and(|values| !values.is_empty()))
    }
}

#[derive(Deserialize)]
pub struct Matches {
    responses: BTreeMap<String, Response>,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
    query: Echo,
    results: Vec<Found>,
    total: Total,
}

#[derive(Deserialize)]
struct Echo {
    schema: String,
    properties: Properties,
}

#[derive(Deserialize)]
struct Total {
    value: usize,
}

impl Matches {
    /// Each entity that was hit, with its best score, best first.
    pub fn answering(mut self, asked: &Query) -> Result<Vec<Found>, Failure> {
        let mut hits = vec![];
        for schema in SCHEMAS {
            let response = self.responses.remove(schema).filter(|response| response.status == 200);
            let Response { query, results, total, .. } = response.ok_or_else(|| not_understood("a query failed"))?;
            if query.schema != schema || !asked.is_echoed_by(&query.properties) {
                // Not unavailable, which would hold up every other supplier.
                return Err(Failure::rejected("it dropped a part of the query, so its answer proves nothing"));
            }
            if results.len() < total.value.min(MAX_HITS) {
                return Err(not_understood("it counts more hits than it lists"));
            }
            if !results.iter().all(|found| (0.0..=1.0).contains(&found.score)) {
                return Err(not_understood("a score is not between 0 and 1"));
            }
            hits.extend(results);
        }
        hits.sort_by(|one, other| other.score.total_cmp(&one.score).then(one.entity.id.cmp(&other.entity.id)));
        let mut seen = BTreeSet::new();
        hits.retain(|found| found.score >= NEAR_SCORE && seen.insert(found.entity.id.clone()));
        hits.truncate(MAX_HITS);
        Ok(hits)
    }
}

#[derive(Deserialize)]
pub struct Found {
    #[serde(flatten)]
    pub entity: Entity,
    /// Not part of the entry: yente picks it from among the names.
    caption: String,
    score: f64,
    explanations: BTreeMap<String, Feature>,
}

/// Only what stays the same while the listing does, so that a cleared match stays cleared.
#[derive(Serialize, Deserialize)]
pub struct Entity {
    id: String,
    schema: String,
    properties: Properties,
    #[serde(default)]
    datasets: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Feature {
    score: f64,
    detail: Option<String>,
}

impl Found {
    pub fn points(&self) -> u32 {
        (self.score * 100.0).round() as u32
    }

    pub fn is_match(&self) -> bool {
        self.score >= MATCH_SCORE
    }

    pub fn reason(&self, list: &str) -> String {
        let counted = self.explanations.iter().filter(|(_, feature)| feature.score != 0.0);
        let why = counted.map(|(name, Feature { score, detail })| {
            let detail = detail.as_ref().map(|detail| format!(" ({detail:.300})")).unwrap_or_default();
            format!(", {} {score:.2}{detail}", name.replace('_', " "))
        });
        format!("\"{}\" ({}) in {list}{}", self.caption, self.entity.id, why.collect::<String>())
    }
}
