//! Attachments and mail.

use base64::{Engine, prelude::BASE64_STANDARD};
use counterfoil_connectors::Failure;
use counterfoil_ledger::Blob;
use serde_json::json;

use crate::{ErpNext, keys::Doctype};

/// The site stores a name of 140 characters, and may add a suffix.
const MAX_FILE_NAME_BYTES: usize = 100;

impl ErpNext {
    pub(crate) fn attach(&mut self, key: &str, supplier: &str, name: &str, file: &Blob) -> Result<String, Failure> {
        let file = json!({
            "file_name": file_name(name),
            "content": BASE64_STANDARD.encode(file.bytes()),
            "decode": 1,
            "is_private": 1,
            "attached_to_doctype": "Supplier",
            // The site would accept a supplier that does not exist.
            "attached_to_name": self.linked(supplier)?.name,
        });
        self.insert(Doctype::File, key, file)
    }

    pub(crate) fn mail(
        &mut self,
        key: &str,
        supplier: &str,
        to: &str,
        subject: &str,
        body: &str,
    ) -> Result<String, Failure> {
        // The Notification would pass over a missing address in silence, and write to each of several.
        if !to.contains('@') || to.contains([',', ';', '\n', '\r']) {
            return Err(Failure::rejected("the supplier does not have exactly one mail address"));
        }
        let mail = json!({
            "supplier": self.linked(supplier)?.name,
            "recipient": to.trim(),
            "subject": subject_line(subject),
            "body": as_html(body),
        });
        self.insert(Doctype::Mail, key, mail)
    }
}

/// A name that is safe in a path and in a URL. A long one keeps its end, where the extension is.
fn file_name(name: &str) -> String {
    let name = name.trim().replace(|letter: char| letter.is_control() || r#"/\%?#<>""#.contains(letter), "_");
    let end = name[name.ceil_char_boundary(name.len().saturating_sub(MAX_FILE_NAME_BYTES))..].trim_start_matches('.');
    if end.is_empty() { "attachment" } else { end }.to_owned()
}

/// A subject goes into a header, where an entity would show, and also unescaped into the message's HTML.
fn subject_line(subject: &str) -> String {
    subject.replace(char::is_control, " ").replace('<', "‹").replace('>', "›")
}

/// Text that neither HTML nor Jinja takes for anything else.
fn as_html(text: &str) -> String {
    let escaped = html_escape::encode_text(text).replace('{', "&#123;").replace('}', "&#125;");
    format!("<p>{}</p>", escaped.lines().collect::<Vec<_>>().join("<br>\n"))
}
