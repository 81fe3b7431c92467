//! Rebuilds rows and columns, so that a form can be read by position from its text alone.

/// Words further apart than this many times their size are in different columns.
const COLUMN_GAP: f64 = 0.85;
const WORD_GAP: f64 = 0.14;
const MAX_COLUMNS: f64 = 320.0;

/// Some characters and where they stand. `middle` grows down the page, and `size` is the font's.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub middle: f64,
    pub size: f64,
}

impl Piece {
    pub fn overlaps(&self, other: &Self) -> bool {
        let shared = self.right.min(other.right) - self.left.max(other.left);
        shared > 0.4 * self.size.min(other.size) && (self.middle - other.middle).abs() < 0.6 * self.size.max(other.size)
    }

    fn width(&self) -> usize {
        self.text.chars().count()
    }
}

/// Joins each piece to the one before it, if it carries on from there at a height that differs by at most `rise` sizes.
pub fn phrases(pieces: impl IntoIterator<Item = Piece>, rise: f64) -> Vec<Piece> {
    let (mut phrases, mut is_spaced) = (Vec::<Piece>::new(), false);
    for piece in pieces {
        if piece.text.trim().is_empty() {
            is_spaced = true;
            continue;
        }
        let gap = |last: &Piece| (piece.left - last.right) / last.size.min(piece.size);
        match phrases.last_mut() {
            Some(last)
                if (last.middle - piece.middle).abs() <= rise * last.size
                    && (-0.4..COLUMN_GAP).contains(&gap(last)) =>
            {
                if gap(last) > WORD_GAP || (is_spaced && gap(last) > 0.03) {
                    last.text.push(' ');
                }
                last.text.push_str(&piece.text);
                last.right = piece.right;
            }
            _ => phrases.push(piece),
        }
        is_spaced = false;
    }
    phrases
}

/// Joins the pieces that are nearest in height first, so that a value stays with the label that it is level with.
fn rows(mut pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    pieces.sort_by(|a, b| a.middle.total_cmp(&b.middle).then(a.left.total_cmp(&b.left)));
    let mut seams: Vec<_> =
        (1..pieces.len()).map(|index| (pieces[index].middle - pieces[index - 1].middle, index)).collect();
    seams.sort_by(|a, b| a.0.total_cmp(&b.0));
    // For the first and the last piece of each row, the index of the other.
    let mut other_end: Vec<_> = (0..pieces.len()).collect();
    for (_, seam) in seams {
        let (first, last) = (other_end[seam - 1], other_end[seam]);
        let (upper, lower) = (&pieces[first..seam], &pieces[seam..=last]);
        let (top, bottom) = (&pieces[first], &pieces[last]);
        let is_level =
            bottom.middle - top.middle < 0.65 * top.size.max(bottom.size).min(1.5 * top.size.min(bottom.size));
        let collides = || upper.iter().any(|a| lower.iter().any(|b| a.overlaps(b) && a.text != b.text));
        if is_level && last - first < MAX_COLUMNS as usize && !collides() {
            (other_end[first], other_end[last]) = (last, first);
        }
    }
    let (mut rows, mut first) = (vec![], 0);
    while let Some(&last) = other_end.get(first) {
        let mut row = pieces[first..=last].to_vec();
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        // Bold type is sometimes made by printing twice.
        row.dedup_by(|a, b| a.text == b.text && a.overlaps(b));
        rows.push(phrases(row, 1.0));
        first = last + 1;
    }
    rows
}

/// One page. A character's column is in proportion to its place, and columns are at least two spaces apart.
pub fn page(pieces: Vec<Piece>) -> String {
    let rows = rows(phrases(pieces, 0.3));
    let all = || rows.iter().flatten();
    let margin = all().map(|piece| piece.left).fold(f64::INFINITY, f64::min);
    let span = all().map(|piece| piece.right - margin).fold(1.0, f64::max);
    let usual =
        all().map(|piece| piece.right - piece.left).sum::<f64>() / all().map(Piece::width).sum::<usize>() as f64;
    // The widest character at which no phrase pushes its neighbour out of line.
    let neighbours = rows.iter().flat_map(|row| row.windows(2));
    let fitting = neighbours.map(|pair| (pair[1].left - pair[0].left) / (pair[0].width() + 2) as f64);
    let unit = fitting.fold(usual, f64::min).max(usual * 0.55).max(span / MAX_COLUMNS);

    let (mut text, mut above) = (String::new(), f64::INFINITY);
    for row in &rows {
        if row[0].middle - above > 1.9 * row[0].size {
            text.push('\n');
        }
        above = row[0].middle;
        let mut end = 0;
        for piece in row {
            let column = (((piece.left - margin) / unit).round().min(MAX_COLUMNS) as usize).max(if end == 0 {
                0
            } else {
                end + 2
            });
            text.extend(std::iter::repeat_n(' ', column - end));
            text.push_str(&piece.text);
            end = column + piece.width();
        }
        text.push('\n');
    }
    text
}

/// A table's row as in Markdown. A cell of several lines goes on in the same column of the next lines.
pub fn table_row(cells: &[String]) -> String {
    if let [only] = cells {
        return format!("{}\n", only.trim());
    }
    let mut cells: Vec<_> =
        cells.iter().map(|cell| cell.lines().map(str::trim).filter(|line| !line.is_empty())).collect();
    let mut text = String::new();
    loop {
        let line: Vec<_> = cells.iter_mut().map(|cell| cell.next().unwrap_or_default()).collect();
        if line.iter().all(|cell| cell.is_empty()) {
            return text;
        }
        text.push_str(&format!("| {} |\n", line.join(" | ")));
    }
}
