//! Files as they arrive become text: PDF, scans and photos, docx, HTML, plain text and mail.
//!
//! What a person would not see is kept apart from what they would, and whatever could not be read says so.

mod docx;
mod html;
mod ink;
mod kind;
mod layout;
mod mail;
mod pdf;
mod process;
mod scan;

use serde::{Deserialize, Serialize};

pub use process::{Parser, serve_one};

pub const MAX_MEGABYTES: u64 = 50;
pub const MAX_PAGES: usize = 2_000;

/// A file, a message or one of its attachments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What a person sees. PDFs and scans keep their layout, with a form feed between pages.
    pub text: String,
    /// What a person does not see. It is for screening, and no value may be read from it.
    pub hidden_text: String,
    pub method: Method,
    /// Why some or all of the part is missing from `text`.
    pub unread: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Text,
    Docx,
    Pdf,
    /// At least one page was recognised from pixels, so a character may be wrong.
    Ocr,
    Mail,
}

impl Part {
    fn empty(method: Method) -> Self {
        let blank = String::new;
        Self { name: blank(), bytes: vec![], text: blank(), hidden_text: blank(), method, unread: None }
    }

    fn hide(&mut self, words: &str) {
        if !words.trim().is_empty() {
            self.hidden_text.push_str(words.trim());
            self.hidden_text.push('\n');
        }
    }
}
