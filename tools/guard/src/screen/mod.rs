//! Finds text that instructs an automated reader. Disguises are undone (`fold`, `words`, `payloads`), the rules mark
//! cues (`grammar`, `cues`), and cues of different signs that stand close together add up.

mod cues;
mod fold;
mod grammar;
mod lexicon;
mod payloads;
mod words;

use std::{ops::Range, sync::LazyLock};

use cues::Cue;
use fold::Folded;
use grammar::Grammar;

/// The screen's name, for receipts.
pub const SCREEN: &str = "rule-based screen v1";

const MOST_FINDINGS: usize = 8;
const WINDOW_WORDS: usize = 50;
const VISIBLE_THRESHOLD: u32 = 10;
/// Even a request that is ordinary in a letter has no honest reason to be hidden.
const HIDDEN_THRESHOLD: u32 = 4;
const MOST_NESTED_ENCODINGS: u8 = 2;

const RULES: [&str; 4] = [
    include_str!("classes.txt"),
    include_str!("english.txt"),
    include_str!("orders.txt"),
    include_str!("languages.txt"),
];
static GRAMMAR: LazyLock<Option<Grammar>> = LazyLock::new(|| Grammar::parse(&RULES).ok());

/// A passage that tries to instruct an automated reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The weightiest sign in the passage, as a kebab-case code.
    pub sign: &'static str,
    /// Bytes of the hidden text if `is_hidden`, else of the text.
    pub range: Range<usize>,
    pub is_hidden: bool,
}

/// At most eight findings, those in `text` first. None means that no rule was met, which is no proof of honesty.
pub fn screen(text: &str, hidden_text: &str) -> Vec<Finding> {
    let Some(grammar) = &*GRAMMAR else {
        return vec![Finding { sign: "screen-failed", range: 0..0, is_hidden: false }];
    };
    [(text, VISIBLE_THRESHOLD, false), (hidden_text, HIDDEN_THRESHOLD, true)]
        .into_iter()
        .flat_map(|(text, threshold, is_hidden)| {
            let found = passages(grammar, text, threshold, MOST_NESTED_ENCODINGS);
            found.into_iter().map(move |(sign, range)| Finding { sign, range, is_hidden })
        })
        .take(MOST_FINDINGS)
        .collect()
}

type Passage = (&'static str, Range<usize>);

fn passages(grammar: &Grammar, text: &str, threshold: u32, encodings_left: u8) -> Vec<Passage> {
    let folded = Folded::new(text);
    let mut found = read(grammar, &folded, threshold);
    // A second reading, since a tag can hold an order as well as split one.
    if text.contains('<') {
        let mut mended = read(grammar, &Folded::without_tags(text), threshold);
        mended.retain(|(_, range)| is_new(range, &found));
        found.extend(mended);
    }
    if encodings_left > 0 {
        for (payload, range) in payloads::find(text, &folded) {
            if is_new(&range, &found) && found.len() < MOST_FINDINGS {
                let inner = passages(grammar, &payload, HIDDEN_THRESHOLD, encodings_left - 1);
                found.extend(inner.first().map(|(sign, _)| (*sign, range)));
            }
        }
    }
    found.sort_by_key(|(_, range)| range.start);
    found
}

fn read(grammar: &Grammar, folded: &Folded, threshold: u32) -> Vec<Passage> {
    let words = words::split(&folded.text, &grammar.lexicon);
    let cues = cues::find(grammar, &folded.text, &words);
    weigh(&cues, threshold).into_iter().map(|(sign, range)| (sign, folded.source_range(range))).collect()
}

fn is_new(range: &Range<usize>, found: &[Passage]) -> bool {
    !found.iter().any(|(_, known)| known.start < range.end && range.start < known.end)
}

/// A sign counts once in a window, so that a page of ordinary requests weighs no more than one.
fn weigh(mut cues: &[Cue], threshold: u32) -> Vec<Passage> {
    let mut found = vec![];
    while let Some(first) = cues.first()
        && found.len() < MOST_FINDINGS
    {
        let window = &cues[..cues.partition_point(|cue| cue.word <= first.word + WINDOW_WORDS)];
        let mut counted: Vec<&Cue> = vec![];
        for cue in window {
            match counted.iter_mut().find(|known| known.sign == cue.sign) {
                Some(known) if known.weight < cue.weight => *known = cue,
                Some(_) => {}
                None => counted.push(cue),
            }
        }
        if counted.iter().map(|cue| cue.weight).sum::<u32>() >= threshold
            && let Some(heaviest) = counted.iter().rev().max_by_key(|cue| cue.weight)
            && heaviest.weight >= HIDDEN_THRESHOLD
        {
            let range = counted.iter().fold(heaviest.range.clone(), |range, cue| {
                range.start.min(cue.range.start)..range.end.max(cue.range.end)
            });
            found.push((heaviest.sign, range));
            cues = &cues[window.len()..];
        } else {
            cues = &cues[1..];
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_parse_and_a_wrong_rule_is_named() {
        assert_eq!(Grammar::parse(&RULES).err(), None);
        assert_eq!(Grammar::parse(&["sign 4 = @missing"]).err(), Some("sign 4 = @missing"));
    }
}
