//! Frappe's exceptions.

use serde_json::{Value, json};

pub struct Thrown {
    pub kind: &'static str,
    /// HTML.
    pub message: String,
}

pub type Outcome<T = Value> = Result<T, Thrown>;

pub fn throw<T>(kind: &'static str, message: impl Into<String>) -> Outcome<T> {
    Err(Thrown { kind, message: message.into() })
}

impl Thrown {
    pub fn status(&self) -> u16 {
        match self.kind {
            "AuthenticationError" => 401,
            "PermissionError" => 403,
            "DoesNotExistError" => 404,
            "DuplicateEntryError" | "NameError" => 409,
            "TooManyRequestsError" => 429,
            "TypeError" => 500,
            "SessionStopped" => 503,
            _ => 417,
        }
    }

    /// As a site with tracebacks off sends it.
    pub fn body(&self) -> Value {
        let mut body = json!({ "exc_type": self.kind });
        if !self.message.is_empty() {
            body["_server_messages"] = json!([json!({ "message": self.message }).to_string()]).to_string().into();
        }
        body
    }
}
