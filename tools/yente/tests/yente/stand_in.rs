//! Plays back exchanges recorded from yente 5.5.0, with only the list's path changed.
//!
//! It had indexed `fixtures/list.jsonl` as `made_up`. `unloaded` was never indexed, the collection `lists` holds the
//! first, and `partial` holds both. By April every entity had been seen again, and `made-3` had gained an address.

use std::{net::TcpListener, thread};

use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode, Uri},
};
use serde::Deserialize;
use serde_json::{Value, json};

pub const MARCH: &str = include_str!("fixtures/march.jsonl");
pub const APRIL: &str = include_str!("fixtures/april.jsonl");
pub const TOKEN: &str = "fern-lantern-41";

#[derive(Clone, Deserialize)]
pub struct Exchange {
    path: String,
    request: Value,
    pub status: u16,
    pub answer: Value,
}

/// Returns its URL. It answers only the very requests that were recorded, and `damage` may change each screening.
pub fn serve(recording: &str, damage: impl Fn(&mut Exchange)) -> String {
    let mut exchanges: Vec<Exchange> = recording.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    exchanges.iter_mut().filter(|exchange| exchange.path.starts_with("/match")).for_each(damage);
    let answer = move |uri: Uri, headers: HeaderMap, body: String| async move {
        let (request, token) = (serde_json::from_str::<Value>(&body).unwrap_or_default(), &headers["authorization"]);
        if *token != format!("Bearer {TOKEN}") {
            return (StatusCode::UNAUTHORIZED, Json(json!(format!("{token:?} is wrong"))));
        }
        let recorded = exchanges.iter().find(|one| one.path == uri.to_string() && one.request == request).unwrap();
        (StatusCode::from_u16(recorded.status).unwrap(), Json(recorded.answer.clone()))
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    thread::spawn(|| {
        counterfoil_connectors::http::runtime().unwrap().block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), Router::new().fallback(answer)).await
        })
    });
    url
}
