//! Finds the first field in which a recorded event differs from the derived one.
//!
//! `verify` has already pinned the rest of the envelope (position, link, time, case version, step marks), and equal
//! fields encode to equal bytes.

use std::fmt;

use counterfoil_ledger::{Draft, Entry};
use serde::Serialize;
use serde_json::{Value, json};

/// Where a book stops being what the deciders would have written.
#[derive(Clone, Debug, Serialize)]
pub struct Divergence {
    pub position: u64,
    pub case: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// Such as `type` or `body.facts.days_to_expiry`.
    pub field: String,
    pub recorded: Value,
    pub derived: Value,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, case, kind, field, recorded, derived } = self;
        let shown = |value: &Value| if value.is_null() { "nothing".to_owned() } else { value.to_string() };
        let (recorded, derived) = (shown(recorded), shown(derived));
        write!(
            f,
            "entry {position} ({kind} in {case}) differs in `{field}`: the book has {recorded}, and replay gives {derived}"
        )
    }
}

fn at(entry: &Entry, field: impl Into<String>, recorded: Value, derived: Value) -> Divergence {
    let (case, kind) = (entry.case.to_string(), entry.kind.to_string());
    Divergence { position: entry.position, case, kind, field: field.into(), recorded, derived }
}

pub fn event(entry: &Entry, derived: Option<&Draft>) -> Option<Divergence> {
    let Some(draft) = derived else { return Some(at(entry, "type", json!(entry.kind), Value::Null)) };
    if draft.says_the_same_as(entry) && draft.actor == entry.actor && draft.cause == entry.cause {
        return None;
    }
    let parsed = |body: &str| serde_json::from_str(body).unwrap_or(Value::Null);
    let fields = [
        ("type", json!(entry.kind), json!(draft.kind)),
        ("case", json!(entry.case), json!(draft.case)),
        ("schema", json!(entry.schema), json!(draft.schema)),
        ("body", parsed(&entry.body), parsed(&draft.body)),
        ("actor", json!(entry.actor), json!(draft.actor)),
        ("cause", json!(entry.cause), json!(draft.cause)),
        ("blobs", json!(entry.blobs), json!(draft.blobs)),
    ];
    let first =
        fields.iter().find_map(|(name, recorded, derived)| first_difference((*name).to_owned(), recorded, derived));
    // The same JSON can be spelt in other bytes.
    let (field, recorded, derived) = first.unwrap_or_else(|| ("body".into(), json!(entry.body), json!(draft.body)));
    Some(at(entry, field, recorded, derived))
}

fn first_difference(path: String, recorded: &Value, derived: &Value) -> Option<(String, Value, Value)> {
    match (recorded, derived) {
        _ if recorded == derived => None,
        (Value::Object(ours), Value::Object(theirs)) => {
            let mut keys = ours.keys().chain(theirs.keys());
            keys.find_map(|key| first_difference(format!("{path}.{key}"), &recorded[key], &derived[key]))
        }
        _ => Some((path, recorded.clone(), derived.clone())),
    }
}

/// The step ended at `last`, and `left_out` should have followed.
pub fn missing(last: &Entry, left_out: &Draft) -> Divergence {
    let (position, case, kind) = (last.position + 1, left_out.case.clone(), left_out.kind.to_string());
    Divergence { position, case, field: "type".into(), recorded: Value::Null, derived: json!(kind), kind }
}

/// No writer would have recorded this input.
pub fn unacceptable(entry: &Entry, why: String) -> Divergence {
    at(entry, "input", json!("accepted"), json!(format!("turned away: {why}")))
}
