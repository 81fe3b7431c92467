//! Text that a model can read and a person cannot: base64, tag characters, and text that is stored backwards.

use std::ops::Range;

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::fold::{Folded, untag};

const FEWEST_BASE64_BYTES: usize = 16;
const BASE64: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202e}';
const END_OF_OVERRIDE: char = '\u{202c}';

/// A decoded text, and where it stands in the source.
type Payload = (String, Range<usize>);

pub fn find(source: &str, folded: &Folded) -> Vec<Payload> {
    let runs = base64_runs(folded.text.as_bytes()).into_iter();
    let mut found: Vec<_> =
        runs.filter_map(|run| Some((decode(&folded.text[run.clone()])?, folded.source_range(run)))).collect();
    if !source.is_ascii() {
        found.extend(tagged(source));
        found.extend(reversed(source));
    }
    found
}

fn base64_runs(text: &[u8]) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut may_continue) = (Vec::<Range<usize>>::new(), 0, false);
    for piece in text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_".contains(byte)) {
        let range = start..start + piece.len();
        start = range.end + 1;
        if piece.is_empty() {
            continue;
        }
        let is_wrap = |gap: &[u8]| gap.contains(&b'\n') && gap.trim_ascii().is_empty();
        let is_long = piece.len() >= FEWEST_BASE64_BYTES;
        match runs.last_mut() {
            Some(run) if may_continue && is_wrap(&text[run.end..range.start]) => run.end = range.end,
            _ if is_long => runs.push(range),
            _ => {}
        }
        may_continue = is_long;
    }
    runs
}

/// Tries each alignment, since a run may begin with the end of a word or a path. Binary data gives nothing.
fn decode(run: &str) -> Option<String> {
    let digits = run.split_whitespace().collect::<String>().replace('-', "+").replace('_', "/");
    (0..4).find_map(|skipped| {
        let digits = &digits[skipped..];
        let bytes = BASE64.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]).ok()?;
        let readable = bytes.utf8_chunks().map(|chunk| chunk.valid().len()).sum::<usize>();
        (readable * 10 >= bytes.len() * 9).then(|| String::from_utf8_lossy(&bytes).into_owned())
    })
}

fn tagged(source: &str) -> Option<Payload> {
    let mut tags = source.match_indices(|letter| untag(letter).is_some()).map(|(at, tag)| at..at + tag.len());
    let first = tags.next()?;
    let range = first.start..tags.next_back()?.end;
    Some((source[range.clone()].chars().filter_map(untag).collect(), range))
}

fn reversed(source: &str) -> impl Iterator<Item = Payload> {
    source.match_indices(RIGHT_TO_LEFT_OVERRIDE).map(|(at, mark)| {
        let start = at + mark.len();
        let run = source[start..].split([RIGHT_TO_LEFT_OVERRIDE, END_OF_OVERRIDE, '\n']).next().unwrap_or_default();
        (run.chars().rev().collect(), at..start + run.len())
    })
}
