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

/// A value, and the words that it was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quoted<T> {
    pub value: T,
    pub at: Span,
}

impl Quoted<Date> {
    /// Whether the quoted words are some spelling of this date.
    pub fn is_supported_by(&self, text: &str) -> bool {
        let Some(words) = self.at.within(text).map(str::to_ascii_lowercase) else { return false };
        let [year, month, day] = self.value.parts();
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_supports_only_a_date_that_it_spells() {
        let supports = |text: &str| {
            Quoted { value: Date::new(2028, 3, 4).unwrap(), at: Span(0, text.len()) }.is_supported_by(text)
        };
        for text in ["2028-03-04", "04.03.28", "3/4/2028 12:01 AM", "March 4th, 2028", "4-MAR-28", "20280304"] {
            assert!(supports(text), "{text}");
        }
        for text in ["2028-04-03", "3 April 2028", "4 March 2027", "March 2028", "14/03/2028", " "] {
            assert!(!supports(text), "{text}");
        }
    }
}
