//! Values that a reader found in a document, and the checks that they really stand there.

use serde::{Deserialize, Serialize};

use crate::Date;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A range of bytes in a document's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub usize, pub usize);

impl Span {
    /// Where `part`, which is a slice of `text`, stands in it.
    pub fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        Self(start, start + part.len())
    }

    /// The quoted words, unless there are none.
    pub fn within(self, text: &str) -> Option<&str> {
        text.get(self.0..self.1).filter(|words| !words.trim().is_empty())
    }
}

/// Where `words` stand in `text`, whatever white space is between them, and not as part of a longer word or number.
pub fn locate(words: &str, text: &str) -> Option<Span> {
    let mut words = words.split_whitespace();
    let first = words.next()?;
    let joins = |before: Option<char>, after: Option<char>| {
        before.zip(after).is_some_and(|(a, b)| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
    };
    let is_edge = |at: usize| !joins(text[..at].chars().next_back(), text[at..].chars().next());
    text.match_indices(first).filter(|&(start, _)| is_edge(start)).find_map(|(start, _)| {
        let rest = words.clone().try_fold(&text[start + first.len()..], |rest, word| {
            rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix(word)
        })?;
        Some(Span(start, text.len() - rest.len())).filter(|span| is_edge(span.1))
    })
}

/// Whether `words` are some spelling of `date`.
pub fn spells(words: &str, date: Date) -> bool {
    let (words, [year, month, day]) = (words.to_ascii_lowercase(), date.parts());
    let numbers: Vec<u32> = words.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect();
    let mut names = words.split(|c: char| !c.is_ascii_alphabetic());
    let named = names.find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
    let spellings = |written: u32| match named {
        Some(index) if index as u32 + 1 == month => vec![vec![day, written], vec![year, day]],
        Some(_) => vec![],
        None => vec![
            vec![day, month, written],
            vec![month, day, written],
            vec![year, month, day],
            vec![year * 10_000 + month * 100 + day],
        ],
    };
    [year, year % 100].into_iter().flat_map(spellings).any(|spelling| numbers.starts_with(&spelling))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_whole_and_across_lines() {
        let text = "Policy 11/12/2027,\n  Acme   Mutual";
        assert_eq!(locate("2027, Acme Mutual", text), Some(Span(13, text.len())));
        assert_eq!(["1/12/2027", "Acme Mut", "AcmeMutual", " "].map(|words| locate(words, text)), [None; 4]);
    }

    #[test]
    fn a_quote_supports_only_a_date_that_it_spells() {
        let supports = |text| spells(text, Date::new(2028, 3, 4).unwrap());
        for text in ["2028-03-04", "04.03.28", "3/4/2028 12:01 AM", "March 4th, 2028", "4-MAR-28", "20280304"] {
            assert!(supports(text), "{text}");
        }
        for text in ["2028-04-03", "3 April 2028", "4 March 2027", "March 2028", "14/03/2028", " "] {
            assert!(!supports(text), "{text}");
        }
    }
}
