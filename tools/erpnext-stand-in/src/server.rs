//! Routes, and the faults between a request and its answer.

use std::{io, net::TcpListener, sync::Arc};

use axum::{
    Json, Router,
    extract::{self, DefaultBodyLimit, Path, State},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
    routing::any,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::{
    Fault,
    lists::{self, Query},
    methods,
    site::{Site, text},
    thrown::{Outcome, Thrown, throw},
    users::User,
};

/// gunicorn's limit on a request line.
const MAX_URL_BYTES: usize = 4_094;

pub struct Planned {
    pub skipped: usize,
    pub counts_reads: bool,
    pub fault: Fault,
}

pub struct Shared {
    pub site: Site,
    pub planned: Option<Planned>,
    pub is_in_maintenance: bool,
    pub requests: Vec<String>,
}

impl Shared {
    pub fn new(site: Site) -> Self {
        Self { site, planned: None, is_in_maintenance: false, requests: vec![] }
    }

    fn fault_for(&mut self, method: &Method) -> Option<Fault> {
        if self.is_in_maintenance {
            return Some(Fault::Maintenance);
        }
        let planned = self.planned.as_mut().filter(|planned| planned.counts_reads || method != Method::GET)?;
        if planned.skipped > 0 {
            planned.skipped -= 1;
            return None;
        }
        self.planned.take().map(|planned| planned.fault)
    }
}

pub fn serve(listener: TcpListener, shared: Arc<Mutex<Shared>>, stopped: oneshot::Receiver<()>) -> io::Result<()> {
    let routes = Router::new().route("/{*path}", any(handle)).layer(DefaultBodyLimit::max(25 << 20)).with_state(shared);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).into_future());
        // The sender is only ever dropped.
        stopped.await.or(Ok(()))
    })
}

impl IntoResponse for Thrown {
    fn into_response(self) -> Response {
        (StatusCode::from_u16(self.status()).unwrap_or_default(), Json(self.body())).into_response()
    }
}

async fn handle(
    State(shared): State<Arc<Mutex<Shared>>>,
    (method, uri, headers): (Method, Uri, HeaderMap),
    Path(path): Path<String>,
    extract::Query(query): extract::Query<Query>,
    body: String,
) -> Response {
    if uri.to_string().len() > MAX_URL_BYTES {
        return StatusCode::BAD_REQUEST.into_response();
    }
    let fault = {
        let mut shared = shared.lock();
        shared.requests.push(format!("{method} /{path}"));
        shared.fault_for(&method)
    };
    let refusal = |kind| Thrown { kind, message: String::new() };
    match fault {
        Some(Fault::Maintenance) => return refusal("SessionStopped").into_response(),
        Some(Fault::TooManyRequests(seconds)) => {
            return ([(header::RETRY_AFTER, seconds.to_string())], refusal("TooManyRequestsError")).into_response();
        }
        _ => {}
    }
    let user = User::of(headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()));
    let given = match serde_json::from_str(&body) {
        Ok(given @ Value::Object(_)) => given,
        _ if body.is_empty() => json!(query),
        _ => methods::form(&body),
    };
    let answer = user.and_then(|user| route(&mut shared.lock().site, user, &method, &path, &query, &given));
    match fault {
        // Unwinding ends the connection's task, and this way of starting it prints nothing.
        Some(Fault::DropAnswer) => std::panic::resume_unwind(Box::new(())),
        Some(Fault::TimeOut) => std::future::pending().await,
        Some(Fault::AfterCommit(hook)) => tokio::task::spawn_blocking(hook).await.expect("the hook returns"),
        _ => {}
    }
    answer.into_response()
}

fn route(site: &mut Site, user: User, method: &Method, path: &str, query: &Query, given: &Value) -> Outcome<Response> {
    let path = path.strip_suffix('/').unwrap_or(path);
    let answer = match path.splitn(4, '/').collect::<Vec<_>>()[..] {
        ["api", "method", name] => methods::call(site, user, name, given)?,
        ["api", "resource", doctype] if method == Method::GET => {
            site.shape(doctype)?;
            user.must(site, "read", doctype)?;
            // Only those with a mail account see a Communication in a list.
            let is_hidden = doctype == "Communication" && user != User::Admin;
            json!({ "data": if is_hidden { json!([]) } else { lists::list(site, doctype, query)? } })
        }
        ["api", "resource", doctype] if method == Method::POST => {
            user.must(site, "create", doctype)?;
            may_change_status(site, user, doctype, given)?;
            json!({ "data": site.insert(doctype, given)? })
        }
        ["api", "resource", doctype, name] => json!({ "data": document(site, user, method, [doctype, name], given)? }),
        ["private", "files", name] => {
            user.must(site, "read", "File")?;
            let file = site.all("File").find(|file| file["file_name"] == name);
            let bytes = file.and_then(|file| BASE64_STANDARD.decode(text(&file["content"])).ok());
            return bytes.map_or_else(|| throw("DoesNotExistError", ""), |bytes| Ok(bytes.into_response()));
        }
        _ => return throw("DoesNotExistError", ""),
    };
    Ok(Json(answer).into_response())
}

fn document(site: &mut Site, user: User, method: &Method, [doctype, name]: [&str; 2], given: &Value) -> Outcome {
    let stored = site.get(doctype, name)?.clone();
    match *method {
        Method::GET => user.must(site, "read", doctype).map(|()| stored),
        Method::PUT => {
            user.must(site, "write", doctype)?;
            may_change_status(site, user, doctype, given)?;
            site.update(doctype, name, given)
        }
        Method::DELETE => {
            user.must(site, "delete", doctype)?;
            site.remove(doctype, name).map(|()| "ok".into())
        }
        _ => throw("DoesNotExistError", ""),
    }
}

fn may_change_status(site: &Site, user: User, doctype: &str, given: &Value) -> Outcome<()> {
    match given["docstatus"].as_u64() {
        Some(1) => user.must(site, "submit", doctype),
        Some(2) => user.must(site, "cancel", doctype),
        _ => Ok(()),
    }
}
