//! Lines and their cells, for text whose columns are aligned with spaces.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::pattern;

static CELL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?u:[^\ \t\r\n|]+(?:\ [^\ \t\r\n|]+)*)"));
const COLUMN_SLACK: usize = 3;

/// Words that single spaces join.
pub struct Cell {
    pub range: Range<usize>,
    /// Blank lines are not counted.
    pub line: usize,
    pub columns: Range<usize>,
}

pub struct Layout<'a> {
    pub text: &'a str,
    pub cells: Vec<Cell>,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut cells, mut line, mut column, mut end) = (vec![], 0, 0, 0);
        for cell in CELL.find_iter(text) {
            let gap = &text[end..cell.start()];
            let start = match gap.rsplit_once('\n') {
                Some((_, indent)) => {
                    line += 1;
                    indent.len()
                }
                None => column + gap.len(),
            };
            (column, end) = (start + cell.as_str().chars().count(), cell.end());
            cells.push(Cell { range: cell.range(), line, columns: start..column });
        }
        Self { text, cells }
    }

    /// The cell that holds a byte, or the next one.
    pub fn cell_at(&self, byte: usize) -> Option<&Cell> {
        self.cells.get(self.cells.partition_point(|cell| cell.range.end <= byte))
    }

    pub fn line_at(&self, byte: usize) -> usize {
        self.cell_at(byte).map_or(0, |cell| cell.line)
    }

    pub fn right_of(&self, cell: &Cell) -> Option<&Cell> {
        self.cell_at(cell.range.end).filter(|next| next.line == cell.line)
    }

    /// The cell of another line that stands in this cell's column.
    pub fn in_column(&self, cell: &Cell, line: usize) -> Option<&Cell> {
        let index = self.cells.partition_point(|other| (other.line, other.columns.end) <= (line, cell.columns.start));
        self.cells
            .get(index)
            .filter(|other| other.line == line && other.columns.start < cell.columns.end + COLUMN_SLACK)
    }

    /// Up to `most_bytes` before a place.
    pub fn before(&self, byte: usize, most_bytes: usize) -> &'a str {
        &self.text[self.text.ceil_char_boundary(byte.saturating_sub(most_bytes))..byte]
    }

    /// The start of a range. Looking no further keeps the time linear on a line without end.
    pub fn head(&self, range: Range<usize>) -> &'a str {
        const MOST_BYTES: usize = 120;
        &self.text[range.start..self.text.floor_char_boundary(range.end.min(range.start + MOST_BYTES))]
    }
}
