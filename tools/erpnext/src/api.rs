//! Frappe's REST API: documents, lists, methods and errors.

use counterfoil_commands::Date;
use counterfoil_connectors::{Failure, http};
use html5gum::{Token, Tokenizer};
use reqwest::{
    Method,
    header::{ACCEPT, AUTHORIZATION, HeaderValue},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, Reply};

const PAGE_ROWS: usize = 500;

pub struct Api {
    pub endpoint: Endpoint,
    token: Option<String>,
}

/// A failure with Frappe's `exc_type`, which is the only part that every site sends and none translates.
pub struct Refusal {
    pub kind: String,
    pub failure: Failure,
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self { kind: String::new(), failure }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        refusal.failure
    }
}

/// Gives `None` for a refusal of one of these kinds.
pub fn unless<T>(kinds: &[&str], result: Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    match result {
        Err(refusal) if kinds.contains(&refusal.kind.as_str()) => Ok(None),
        other => other.map(Some),
    }
}

pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Failure> {
    T::deserialize(value).map_err(|error| Failure::rejected(format!("its answer is not as ERPNext 15's: {error}")))
}

/// Money comes as a float.
pub fn hundredths(amount: f64) -> i64 {
    (amount * 100.0).round() as i64
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

impl Api {
    pub fn new(url: String, token: Option<String>) -> Self {
        let token = token.map(|typed| match typed.trim().split_once(' ') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("token") => rest.trim().to_owned(),
            _ => typed.trim().to_owned(),
        });
        Self { endpoint: Endpoint::new(url, true), token }
    }

    fn authorization(&self) -> Result<HeaderValue, Failure> {
        let token = self.token.as_deref().ok_or_else(|| Failure::rejected("no API token is set"))?;
        let is_pair = token.split(':').map(str::is_empty).eq([false, false]);
        let header = HeaderValue::from_str(&format!("token {token}")).ok().filter(|_| is_pair);
        let mut header = header.ok_or_else(|| Failure::rejected("the API token is not of the form KEY:SECRET"))?;
        header.set_sensitive(true);
        Ok(header)
    }

    fn request(
        &mut self,
        method: Method,
        path: &[&str],
        query: &[(&str, &str)],
        body: Option<&Value>,
    ) -> Result<Value, Refusal> {
        let (mut url, authorization) = (self.endpoint.url()?, self.authorization()?);
        if let Ok(mut segments) = url.path_segments_mut() {
            // The router drops one final slash, even if it was part of a name.
            let spare = path.last().filter(|name| name.ends_with('/')).map(|_| "");
            segments.pop_if_empty().push("api").extend(path).extend(spare);
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let reply = self.endpoint.send(|client| {
            let request =
                client.request(method, url).header(AUTHORIZATION, authorization).header(ACCEPT, "application/json");
            if let Some(body) = body { request.json(body) } else { request }
        })?;
        match serde_json::from_slice(&reply.body) {
            Ok(answer @ Value::Object(_)) if reply.status.is_success() => Ok(answer),
            _ if reply.status.is_success() => Err(Failure::unavailable("what answered is not ERPNext's API").into()),
            answer => Err(self.refusal(&reply, &answer.unwrap_or_default())),
        }
    }

    fn refusal(&self, reply: &Reply, answer: &Value) -> Refusal {
        let kind = answer["exc_type"].as_str().unwrap_or_default().to_owned();
        let words = match (kind.as_str(), server_messages(answer)) {
            ("AuthenticationError", _) => "the API token is not accepted".to_owned(),
            ("SessionStopped", _) => "the site is in maintenance".to_owned(),
            (_, Some(words)) => words,
            ("", None) => "it gave no reason that ERPNext would give".to_owned(),
            (kind, None) => kind.to_owned(),
        };
        let secrets = self.token.iter().flat_map(|token| token.split(':'));
        let words = secrets.fold(words, |words, secret| words.replace(secret, "[token]"));
        let failure = http::failure(reply.status, &reply.headers, &words);
        // Somebody else saved it at the same moment. The next attempt reads it again.
        let is_passing = ["TimestampMismatchError", "DocumentLockedError"].contains(&kind.as_str());
        Refusal { kind, failure: if is_passing { Failure::unavailable(failure.message) } else { failure } }
    }

    /// The whole answer of a method that changes nothing.
    pub fn ask(&mut self, method: &str, arguments: &[(&str, &str)]) -> Result<Value, Refusal> {
        self.request(Method::GET, &["method", method], arguments, None)
    }

    pub fn call(&mut self, method: &str, arguments: &Value) -> Result<(), Refusal> {
        self.request(Method::POST, &["method", method], &[], Some(arguments)).map(drop)
    }

    pub fn get(&mut self, doctype: &str, name: &str) -> Result<Value, Refusal> {
        Ok(self.request(Method::GET, &["resource", doctype, name], &[], None)?["data"].take())
    }

    /// Gives the new record's name.
    pub fn insert(&mut self, doctype: &str, document: &Value) -> Result<String, Refusal> {
        Ok(read::<Named>(&self.request(Method::POST, &["resource", doctype], &[], Some(document))?["data"])?.name)
    }

    pub fn update(&mut self, doctype: &str, name: &str, fields: &Value) -> Result<String, Refusal> {
        Ok(read::<Named>(&self.request(Method::PUT, &["resource", doctype, name], &[], Some(fields))?["data"])?.name)
    }

    /// One request for a list. `query` has Frappe's parameters.
    pub fn rows<T: DeserializeOwned>(&mut self, doctype: &str, query: &Value) -> Result<Vec<T>, Refusal> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let owned: Vec<_> = query.as_object().into_iter().flatten().map(|(name, value)| (name, text(value))).collect();
        let query: Vec<_> = owned.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        Ok(read(&self.request(Method::GET, &["resource", doctype], &query, None)?["data"])?)
    }

    /// Every page. Each starts after a name, not at a count, so a record that goes meanwhile hides no other.
    pub fn all<T: DeserializeOwned>(&mut self, doctype: &str, mut query: Value) -> Result<Vec<T>, Refusal> {
        let filters = query["filters"].as_array().cloned().unwrap_or_default();
        (query["order_by"], query["limit_page_length"]) = (json!("name asc"), json!(PAGE_ROWS));
        let mut all = vec![];
        loop {
            let page: Vec<Value> = self.rows(doctype, &query)?;
            all.extend(page.iter().map(read).collect::<Result<Vec<T>, _>>()?);
            let Some(last) = page.get(PAGE_ROWS - 1..).and_then(<[_]>::last) else { return Ok(all) };
            let next: Value = filters.iter().cloned().chain([json!(["name", ">", last["name"]])]).collect();
            if next == query["filters"] {
                return Err(Failure::rejected("it gives the same page again").into());
            }
            query["filters"] = next;
        }
    }

    /// Whether the credential's roles allow this, on the type as a whole.
    pub fn may(&mut self, right: &str, doctype: &str) -> Result<bool, Refusal> {
        let arguments = [("doctype", doctype), ("docname", ""), ("perm_type", right)];
        match &self.ask("frappe.client.has_permission", &arguments)?["message"]["has_permission"] {
            Value::Number(flag) => Ok(flag.as_u64() != Some(0)),
            flag => Ok(read(flag)?),
        }
    }

    /// A type's fields and permissions, with the site's own changes.
    pub fn meta(&mut self, doctype: &str) -> Result<Value, Refusal> {
        let answer = self.ask("frappe.desk.form.load.getdoctype", &[("doctype", doctype)])?;
        Ok(answer.pointer("/docs/0").cloned().ok_or_else(|| Failure::rejected("it did not describe the type"))?)
    }

    /// The date by which the site judges a release date.
    pub fn today(&mut self) -> Result<Date, Failure> {
        let zone: String = read(&self.ask("frappe.client.get_time_zone", &[])?["message"]["time_zone"])?;
        let zone: chrono_tz::Tz = zone.parse().map_err(|_| Failure::rejected("its time zone is not known"))?;
        let today = Date::try_from(chrono::Utc::now().with_timezone(&zone).date_naive());
        today.map_err(|error| Failure::rejected(error.to_string()))
    }
}

/// `_server_messages` is a JSON list, of JSON objects, of HTML.
fn server_messages(answer: &Value) -> Option<String> {
    let messages: Vec<String> = serde_json::from_str(answer["_server_messages"].as_str()?).ok()?;
    let messages = messages.iter().filter_map(|message| serde_json::from_str::<Value>(message).ok());
    let sentences: Vec<_> = messages
        .filter(|message| message["alert"].is_null())
        .filter_map(|message| message["message"].as_str().map(plain))
        .collect();
    (!sentences.is_empty()).then(|| sentences.join("; "))
}

fn plain(html: &str) -> String {
    let pieces = Tokenizer::new(html).flatten().map(|token| match token {
        Token::String(text) => String::from_utf8_lossy(&text).into_owned(),
        Token::StartTag(tag) if [&b"br"[..], b"p", b"li", b"div"].contains(&tag.name.as_slice()) => " ".to_owned(),
        _ => String::new(),
    });
    pieces.collect()
}
