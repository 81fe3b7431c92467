//! What a book does with a remote screener. The client itself is held to recorded exchanges in its own crate.

use std::sync::Arc;

use axum::{
    Json, Router,
    http::StatusCode,
    routing::{get, post},
};
use parking_lot::Mutex;

use super::*;

#[derive(Default)]
struct Remote {
    is_down: bool,
    /// Each name on its list. Their number is its version.
    listed: Vec<&'static str>,
}

fn serve() -> (String, Arc<Mutex<Remote>>) {
    let remote = Arc::new(Mutex::new(Remote::default()));
    let (for_catalog, for_match) = (remote.clone(), remote.clone());
    let catalog = async move || {
        let version = for_catalog.lock().listed.len().to_string();
        Json(json!({ "datasets": [{ "name": "default", "index_version": version, "index_current": true }] }))
    };
    let matches = async move |Json(asked): Json<Value>| {
        let remote = for_match.lock();
        let answer = |(key, query): (&String, &Value)| {
            let hits = remote.listed.iter().filter(|&&name| query["properties"]["name"][0] == name);
            let hit = |name| json!({ "id": "L-1", "schema": "Company", "caption": name, "properties": { "name": [name] }, "score": 1.0, "explanations": {} });
            let results: Vec<_> = hits.map(hit).collect();
            (
                key.clone(),
                json!({ "status": 200, "query": query, "total": { "value": results.len() }, "results": results }),
            )
        };
        let responses: serde_json::Map<_, _> = asked["queries"].as_object().unwrap().iter().map(answer).collect();
        if remote.is_down { Err(StatusCode::SERVICE_UNAVAILABLE) } else { Ok(Json(json!({ "responses": responses }))) }
    };
    (on_loopback(Router::new().route("/catalog", get(catalog)).route("/match/default", post(matches))), remote)
}

#[test]
fn a_screener_that_is_down_clears_nobody_and_a_new_version_screens_everybody() {
    let ((url, remote), office) = (serve(), Office::with("Acme,,2026-01-01"));
    office.json(&format!("connect screener {url}"));
    assert_eq!(office.json("status Acme")["sanctions"], "clear");

    remote.lock().is_down = true;
    office.certificate("Bolt", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("onboard Bolt certificate.txt")["outcome"], "parked");
    office.certificate("Acme", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("submit certificate.txt --supplier Acme")["outcome"], "parked");
    assert_eq!((&office.json("status Acme")["sanctions"], office.count("effect.failure")), (&json!("unavailable"), 6));

    remote.lock().is_down = false;
    assert_eq!(office.json("advance --to 2027-01-05")["released"], json!(["supplier-1"]));
    assert_eq!(office.json("queue").as_array().unwrap().len(), 1, "the applicant still waits for its person");
    remote.lock().listed.push("Acme");
    office.json("tick");
    assert_eq!(office.holds("Acme"), ["sanctions 2027-01-05"]);
    office.replays();
}
