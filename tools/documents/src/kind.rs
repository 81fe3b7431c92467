//! What a file is, by its content, and who reads it.

use counterfoil_readers::{Error, Result, text};

use crate::{MAX_MEGABYTES, MAX_PAGES, Method, Part, docx, html, mail, pdf, scan};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pdf,
    Image,
    Zip,
    Mail,
    Html,
    Text,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > MAX_MEGABYTES << 20 {
            return Err(
                Error::new(format!("it is larger than {MAX_MEGABYTES} MB")).hint("split it, or make it smaller")
            );
        }
        let head = &bytes[..bytes.len().min(1 << 16)];
        let start = String::from_utf8_lossy(head).to_ascii_lowercase();
        let start = start.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let is_binary = |c: char| c.is_control() && !c.is_whitespace();
        match head {
            _ if start.is_empty() && head.len() == bytes.len() => {
                Err(Error::new("it is empty").hint("ask for it again"))
            }
            [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'I', b'I', 42, 0, ..]
            | [b'M', b'M', 0, 42, ..] => Ok(Self::Image),
            [b'P', b'K', 3, 4, ..] => Ok(Self::Zip),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(Error::new("it is an encrypted or old Office file")
                .hint("save it as PDF, docx or .eml, without a password")),
            _ if is_mail(start) => Ok(Self::Mail),
            // Viewers allow a kilobyte of junk before the header.
            _ if start.starts_with("%pdf-") || head.windows(7).take(1024).any(|mark| mark == b"%PDF-1.") => {
                Ok(Self::Pdf)
            }
            _ if ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.starts_with(tag)) => {
                Ok(Self::Html)
            }
            _ if start.starts_with("{\\rtf") => Err(unknown()),
            _ if text::decode(head).chars().filter(|&c| is_binary(c)).count() * 50 > head.len() => Err(unknown()),
            _ => Ok(Self::Text),
        }
    }
}

fn is_mail(start: &str) -> bool {
    let lines = start.lines().skip_while(|line| line.starts_with("from ")).take_while(|line| !line.is_empty());
    let (mut has_sender, mut has_more) = (false, false);
    for line in lines.filter(|line| !line.starts_with([' ', '\t'])) {
        match line.split_once(':') {
            Some(("from", value)) => has_sender |= value.contains('@'),
            Some(("mime-version" | "message-id" | "received" | "content-type", _)) => {
                (has_sender, has_more) = (true, true)
            }
            Some(("subject" | "to" | "date", _)) => has_more = true,
            Some((name, _)) if !name.contains(' ') => {}
            _ => break,
        }
    }
    has_sender && has_more
}

pub fn unknown() -> Error {
    Error::new("it is not a kind of file that can be read").hint("send a PDF, PNG, JPEG, TIFF, docx, text or .eml file")
}

pub fn broken(kind: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is a broken {kind}: {cause}")).hint("ask for another copy")
}

pub fn check_pages(count: usize) -> Result<()> {
    if count > MAX_PAGES {
        return Err(Error::new(format!("it has more than {MAX_PAGES} pages")).hint("send only the pages that matter"));
    }
    Ok(())
}

/// The file's parts. The first is the file itself, still without its name and bytes. It lies `depth` messages deep.
pub fn read(bytes: &[u8], depth: usize) -> Result<Vec<Part>> {
    let mut part = match Kind::of(bytes)? {
        Kind::Mail => return mail::read(bytes, depth),
        Kind::Pdf => pdf::read(bytes)?,
        Kind::Image => scan::read(bytes)?,
        Kind::Zip => docx::read(bytes)?,
        Kind::Html => html::read(&text::decode(bytes)),
        Kind::Text => Part { text: text::decode(bytes).into_owned(), ..Part::empty(Method::Text) },
    };
    if part.text.chars().all(|c| c.is_whitespace() || text::is_invisible(c)) {
        part.unread.get_or_insert_with(|| "no text was found in it".into());
    }
    Ok(vec![part])
}
