//! Rewrites text in plain letters, and remembers where each came from.

use std::{iter, ops::Range};

use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::skeleton;

const LONGEST_ENTITY_BYTES: usize = 34;
/// A tag's length must fit in a byte.
const LONGEST_TAG_BYTES: usize = 255;
const INVISIBLE: char = '\0';
/// Unicode gives most of these no look-alike.
const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡxʏᴢ";

pub struct Folded {
    pub text: String,
    /// Offsets in `text` and in the source, from which the two run in step.
    anchors: Vec<(usize, usize)>,
    /// What each anchor's own replacement stands for, in bytes of `text` and of the source.
    lengths: Vec<(u8, u8)>,
}

impl Folded {
    pub fn new(source: &str) -> Self {
        Self::decoding(source, escape)
    }

    /// As a browser would show it, with words whole that tags had split.
    pub fn without_tags(source: &str) -> Self {
        Self::decoding(source, |text| escape(text).or_else(|| Some((INVISIBLE, tag_bytes(text)?))))
    }

    /// `decode` gives the character that a text begins with, and how many bytes spell it.
    fn decoding(source: &str, decode: impl Fn(&str) -> Option<(char, usize)>) -> Self {
        let mut folded = Self { text: String::with_capacity(source.len()), anchors: vec![], lengths: vec![] };
        let mut known = HashMap::<char, String>::default();
        let mut rest = source;
        loop {
            let plain_bytes = rest.bytes().position(|byte| !is_plain(byte)).unwrap_or(rest.len());
            folded.text.push_str(&rest[..plain_bytes]);
            rest = &rest[plain_bytes..];
            let Some(first) = rest.chars().next() else { return folded };
            let (letter, source_bytes) = decode(rest).unwrap_or((first, first.len_utf8()));
            let replacement = known.entry(letter).or_insert_with(|| plain(letter));
            folded.anchors.push((folded.text.len(), source.len() - rest.len()));
            folded.lengths.push((replacement.len() as u8, source_bytes as u8));
            folded.text.push_str(replacement);
            rest = &rest[source_bytes..];
        }
    }

    /// The whole characters of the source that gave a range of `text`, which must not be empty.
    pub fn source_range(&self, range: Range<usize>) -> Range<usize> {
        self.origin(range.start).start..self.origin(range.end - 1).end
    }

    fn origin(&self, byte: usize) -> Range<usize> {
        let Some(index) = self.anchors.partition_point(|(start, _)| *start <= byte).checked_sub(1) else {
            return byte..byte + 1;
        };
        let ((start, source_start), (bytes, source_bytes)) = (self.anchors[index], self.lengths[index]);
        let source_end = source_start + usize::from(source_bytes);
        match (byte - start).checked_sub(bytes.into()) {
            Some(beyond) => source_end + beyond..source_end + beyond + 1,
            None => source_start..source_end,
        }
    }
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' '..=b'~') && !matches!(byte, b'&' | b'%' | b'<')
}

fn escape(text: &str) -> Option<(char, usize)> {
    entity(text).or_else(|| percent_encoded(text))
}

fn percent_encoded(text: &str) -> Option<(char, usize)> {
    let byte = u8::from_str_radix(text.strip_prefix('%')?.get(..2)?, 16).ok()?;
    (byte.is_ascii() && !text.starts_with("%+")).then_some((byte.into(), 3))
}

fn tag_bytes(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('<')?.as_bytes();
    let end = inside.iter().take(LONGEST_TAG_BYTES - 1).position(|byte| matches!(byte, b'<' | b'>'))?;
    (inside[end] == b'>').then_some(end + 2)
}

fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.strip_prefix('&')?.bytes().take(LONGEST_ENTITY_BYTES).position(|byte| byte == b';')? + 2;
    let decoded = html_escape::decode_html_entities(&text[..end]);
    let mut letters = decoded.chars();
    letters.next().filter(|_| letters.next().is_none()).map(|letter| (letter, end))
}

/// The ASCII character that an invisible tag character stands for.
pub fn untag(letter: char) -> Option<char> {
    matches!(letter, '\u{e0020}'..='\u{e007e}').then(|| char::from(letter as u8))
}

/// What a character reads as: nothing if it is invisible, and ASCII if it looks like ASCII.
pub fn plain(letter: char) -> String {
    match untag(letter).unwrap_or(letter) {
        '\u{85}' | '\u{2028}' | '\u{2029}' => "\n".into(),
        control if control.is_control() && !control.is_whitespace() => String::new(),
        ascii if ascii.is_ascii() => ascii.into(),
        '“' | '”' | '„' | '«' | '»' => "\"".into(),
        '—' | '–' => " - ".into(),
        '。' => ". ".into(),
        'ß' => "ss".into(),
        other => match iter::zip(SMALL_CAPITALS.chars(), 'a'..='z').find(|(small, _)| *small == other) {
            Some((_, ascii)) => ascii.into(),
            None => iter::once(other).nfkd().filter(|part| !is_combining_mark(*part)).map(look_alike).collect(),
        },
    }
}

/// Tries both cases, so that a Russian word folds alike however it is capitalised.
fn look_alike(letter: char) -> String {
    if letter.is_ascii() {
        return letter.into();
    }
    let shape = |form: &str| {
        let shape: String = skeleton(form).filter(|part| !is_combining_mark(*part)).collect();
        match shape.as_str() {
            // The skeleton writes "m" as "rn", and "I" as "l".
            "rn" => Some("m".into()),
            "l" if letter.is_uppercase() => Some("I".into()),
            _ => (shape.is_ascii() && !shape.contains(|part: char| part.is_ascii_digit())).then_some(shape),
        }
    };
    let lower = letter.to_lowercase().to_string();
    shape(&letter.to_string())
        .or_else(|| shape(&lower))
        .or_else(|| shape(&letter.to_uppercase().to_string()))
        .unwrap_or(lower)
}
