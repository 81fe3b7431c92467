//! A text as lines of cells, so that a value can be found beside or below its label.
//!
//! Everything is matched against a plain copy: lower-case ASCII, with every byte in its place. Patterns for it compile
//! many times faster than those for any script and case, and a slice of it is a span of the original.

use std::ops::Range;

use counterfoil_commands::quote::Span;
use counterfoil_readers::text;

/// The width of each column of a table that has separators in place of alignment.
const SEPARATED_WIDTH: usize = 1_000;
/// How far, in bytes, words can be from what they speak of.
const REACH: usize = 400;

/// A character of several bytes becomes as many of one stand-in: `^` for £, `{` for €, and `~` for a letter.
pub fn plain_copy(text: &str) -> String {
    let stand_in = |c: char| match c {
        '\n' | '\x0c' | '\t' => c,
        '\r' | '*' | '_' | '`' | '^' | '{' | '~' => ' ',
        ' '..='~' => c.to_ascii_lowercase(),
        '£' => '^',
        '€' => '{',
        '：' => ':',
        '│' | '┃' | '║' => '|',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{2010}'..='\u{2015}' | '−' | '•' | '·' | '▪' | '●' | '→' | '\u{2500}'..='\u{257f}' => '-',
        '✓' | '✔' | '☑' | '☒' | '✗' | '✘' | '×' => '+',
        _ if c.is_whitespace() || text::is_invisible(c) => ' ',
        _ => '~',
    };
    let mut plain = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let ends_line = c == '\r' && !text[at + 1..].starts_with('\n');
        plain.extend(std::iter::repeat_n(if ends_line { '\n' } else { stand_in(c) }, c.len_utf8()));
    }
    plain
}

#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub words: &'a str,
    pub columns: Range<usize>,
}

impl Cell<'_> {
    /// How many columns lie between them; the more they overlap, the further below zero.
    pub fn distance(&self, columns: &Range<usize>) -> isize {
        self.columns.start.max(columns.start) as isize - self.columns.end.min(columns.end) as isize
    }
}

pub struct Line<'a> {
    pub words: &'a str,
    pub cells: Vec<Cell<'a>>,
    /// Whether bars, tabs or commas part its cells.
    pub is_separated: bool,
    pub follows_gap: bool,
}

/// Only the lines that say something.
pub struct Sheet<'a> {
    text: &'a str,
    pub plain: &'a str,
    pub lines: Vec<Line<'a>>,
}

fn cells<'a>(line: &'a str, original: &str, separator: Option<char>) -> Vec<Cell<'a>> {
    let trimmed = |words: &'a str| words.trim_start_matches([' ', '#', '>']).trim_end();
    if let Some(separator) = separator {
        let pieces = line.trim_start_matches(' ').trim_start_matches('|').split(separator).map(trimmed).enumerate();
        let cell = |(index, words)| Cell { words, columns: index * SEPARATED_WIDTH..(index + 1) * SEPARATED_WIDTH - 1 };
        return pieces.filter(|(_, words)| !words.is_empty()).map(cell).collect();
    }
    let mut found: Vec<(Range<usize>, Range<usize>)> = vec![];
    for (column, (at, c)) in original.char_indices().enumerate().filter(|(_, (_, c))| !c.is_whitespace() && *c != '|') {
        match found.last_mut() {
            Some((bytes, columns)) if column <= columns.end + 1 => {
                (bytes.end, columns.end) = (at + c.len_utf8(), column + 1)
            }
            _ => found.push((at..at + c.len_utf8(), column..column + 1)),
        }
    }
    let cells = found.into_iter().map(|(bytes, columns)| Cell { words: trimmed(&line[bytes]), columns });
    cells.filter(|cell| !cell.words.is_empty()).collect()
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str, plain: &'a str) -> Self {
        let (mut lines, mut follows_gap) = (vec![], false);
        for words in plain.split(['\n', '\x0c']) {
            if !words.contains(|c: char| c.is_ascii_alphanumeric() || "~+".contains(c)) || words.contains("+--") {
                follows_gap |= words.trim().is_empty();
                continue;
            }
            let (Span(start, end), bare) = (Span::of(words, plain), words.trim());
            // A lone bar among aligned columns is a scan's noise.
            let has_bars =
                (bare.starts_with('|') && bare.ends_with('|')) || (bare.contains(" | ") && !bare.contains("     "));
            let is_tight_comma = |three: &[u8]| {
                three[1] == b',' && three[2] != b' ' && !(three[0].is_ascii_digit() && three[2].is_ascii_digit())
            };
            let has_commas = bare.as_bytes().windows(3).any(is_tight_comma)
                && bare.matches(',').count() > 2
                && !bare.contains(", ")
                && !bare.contains("  ");
            let separator = [(has_bars, '|'), (bare.contains('\t'), '\t'), (has_commas, ',')]
                .into_iter()
                .find_map(|(has, mark)| has.then_some(mark));
            let cells = cells(words, &text[start..end], separator);
            lines.push(Line { words, cells, is_separated: separator.is_some(), follows_gap });
            follows_gap = false;
        }
        Self { text, plain, lines }
    }

    pub fn start(&self, part: &str) -> usize {
        Span::of(part, self.plain).0
    }

    pub fn end(&self, part: &str) -> usize {
        self.start(part) + part.len()
    }

    pub fn span(&self, part: &str) -> Span {
        Span(self.text.floor_char_boundary(self.start(part)), self.text.ceil_char_boundary(self.end(part)))
    }

    /// The same words as the document has them.
    pub fn original(&self, part: &str) -> &'a str {
        let Span(start, end) = self.span(part);
        &self.text[start..end]
    }

    pub fn contains(&self, outer: &str, part: &str) -> bool {
        (self.start(outer)..self.end(outer)).contains(&self.start(part))
    }

    /// From the start of `first` to the end of `last`.
    pub fn join(&self, first: &str, last: &str) -> &'a str {
        &self.plain[self.start(first)..self.end(last).max(self.start(first))]
    }

    pub fn before(&self, part: &str, most: usize) -> &'a str {
        &self.plain[self.start(part).saturating_sub(most)..self.start(part)]
    }

    pub fn after(&self, part: &str, most: usize) -> &'a str {
        &self.plain[self.end(part)..self.plain.len().min(self.end(part) + most)]
    }

    pub fn line_of(&self, part: &str) -> usize {
        self.lines.partition_point(|line| self.start(line.words) <= self.start(part)).saturating_sub(1)
    }

    /// The cell in which `part` begins, and those after it on its line.
    pub fn cells_from(&self, part: &str) -> &[Cell<'a>] {
        let cells = self.lines.get(self.line_of(part)).map_or(&[][..], |line| &line.cells);
        &cells[cells.partition_point(|cell| self.end(cell.words) <= self.start(part))..]
    }

    pub fn begins_cell(&self, part: &str) -> bool {
        self.cells_from(part).first().is_some_and(|cell| {
            let lead = &self.plain[self.start(cell.words).min(self.start(part))..self.start(part)];
            lead.len() < 8 && lead.trim_matches(|c: char| !c.is_ascii_alphabetic()).len() <= 1
        })
    }

    /// The labels that `pattern` finds at the start of a cell, or after another label and its value.
    pub fn labels(&self, pattern: &regex::Regex) -> Vec<&'a str> {
        let found = pattern.captures_iter(self.plain).filter_map(|found| Some(found.get(1)?.as_str()));
        let follows_another = |label: &str| {
            let lead = self.before(label, 120).rsplit('\n').next().unwrap_or_default();
            let is_qualified =
                plain!(r"\b(add[a-z'.]*|sum|self|other|co|not|previous|prior|of|holder)[- ]+$").is_match(lead);
            self.has_colon(label) && lead.contains(':') && !is_qualified
        };
        found.filter(|label| self.begins_cell(label) || follows_another(label)).take(crate::MAX_MENTIONS + 1).collect()
    }

    pub fn has_colon(&self, label: &str) -> bool {
        self.after(label, 6).trim_start_matches([' ', '.']).starts_with(':')
    }

    pub fn columns(&self, part: &str) -> Range<usize> {
        let Some(cell) = self.cells_from(part).first() else { return 0..0 };
        let start =
            (cell.columns.start + self.start(part).saturating_sub(self.start(cell.words))).min(cell.columns.end);
        start..(start + part.len()).min(cell.columns.end)
    }

    /// The cell that lines up with `part`, this many lines further down.
    pub fn aligned(&self, part: &str, down: isize) -> Option<&'a str> {
        let (line, columns) = (self.lines.get(self.line_of(part).checked_add_signed(down)?)?, self.columns(part));
        let nearest = line.cells.iter().take(64).min_by_key(|cell| cell.distance(&columns));
        nearest.filter(|cell| cell.distance(&columns) <= 0).map(|cell| cell.words)
    }

    /// What a label could introduce: the rest of its cell, or else the cell beside it and then the one below.
    pub fn values_of(&self, label: &str) -> Vec<&'a str> {
        let cells = self.cells_from(&label[label.trim_end().len().saturating_sub(1)..]);
        let Some(own) = cells.first() else { return vec![] };
        let bare = |words: &'a str| words.trim_start_matches([' ', ':', '=', '-', '.', '#']);
        let rest = bare(&self.plain[self.end(label).min(self.end(own.words))..self.end(own.words)]);
        if !rest.is_empty() {
            return vec![rest];
        }
        let beside = cells[1..].iter().map(|cell| bare(cell.words)).find(|words| !words.is_empty());
        let next = self.lines.get(self.line_of(own.words) + 1).and_then(|line| line.cells.first());
        let below = self.aligned(own.words, 1).or(next.filter(|_| beside.is_none()).map(|cell| cell.words));
        beside.into_iter().chain(below).collect()
    }

    /// Whether line `index` carries on the sentence of the line before.
    fn is_wrapped(&self, index: usize) -> bool {
        let (Some(above), Some(line)) = (index.checked_sub(1).map(|above| &self.lines[above]), self.lines.get(index))
        else {
            return false;
        };
        let words = line.words.trim_start();
        let head = &words[..words.len().min(32)];
        let is_lower = self.original(head).starts_with(char::is_lowercase);
        let is_item = head.starts_with('-') || head.contains(": ") || line.cells.len() > 1 || above.cells.len() > 1;
        let is_full = above.words.trim().len() > 55 && !above.words.trim_end().ends_with(':');
        // Justified or widely spaced prose has gaps like a table's, but goes on in lower case.
        (is_lower && is_full && !head.contains(": ")) || (!line.follows_gap && !is_item && (is_full || is_lower))
    }

    /// The sentence, or the item of a list, in which `part` stands.
    pub fn sentence(&self, part: &str) -> &'a str {
        let is_break = |at: &usize| match self.plain.as_bytes()[*at] {
            b'\n' | b'\x0c' => !self.is_wrapped(self.line_of(&self.plain[*at..]) + 1),
            b'.' | b'?' | b'!' => {
                let word = self.before(&self.plain[*at..], 8).rsplit([' ', '.', '(', '\n']).next().unwrap_or_default();
                let is_short = (word.len() < 2 && word.parse::<u8>().is_err())
                    || ["no", "inc", "ltd", "co", "corp", "st", "pty", "exp", "eff"].contains(&word);
                !is_short && self.plain[at + 1..].starts_with(char::is_whitespace)
            }
            _ => false,
        };
        let (least, most) = (self.start(part).saturating_sub(REACH), self.plain.len().min(self.end(part) + REACH));
        let start = (least..self.start(part)).rev().find(is_break).map_or(least, |at| at + 1);
        &self.plain[start..(self.end(part)..most).find(is_break).unwrap_or(most)]
    }

    /// The words of its sentence that come before `part`.
    pub fn lead(&self, part: &str) -> &'a str {
        &self.plain[self.start(self.sentence(part))..self.start(part)]
    }
}
