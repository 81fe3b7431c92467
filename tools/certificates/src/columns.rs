//! What the headings of a table say that its columns hold.

use crate::{
    kinds,
    sheet::{Cell, Line},
};

const MAX_COLUMNS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Other,
    Additional,
    Period,
    Expires,
    Effective,
    Limit,
    Insurer,
    Kind,
    Policy,
}

pub struct Column<'a> {
    pub heading: Cell<'a>,
    /// All the lines of its heading.
    title: String,
    pub holds: Holds,
}

fn holds(title: &str) -> Holds {
    use Holds::*;
    let headings = plain!(
        r"(?x)^(?: ([\ -~]*(?:retro|issue|cancel|premium|deductible|subr|waiver|prior|previous|ltr|naic)[\ -~]*
            |excess)
        | (add[!-~]*\ ins[\ -~]*|ai|addl)
        | ((?:policy\ |coverage\ |cover\ |insurance\ )?(?:period|term|dates)\b[\ -~]*|(?:policy\ )?
            (?:eff|from|start|incep)[\ -~]*\b(?:exp|to\b|end)[\ -~]*|effective\ dates|valid(?:ity)?|in\ force)
        | ((?:policy\ |cover\w*\ |date\ of\ )?(?:exp(?:ir\w+)?|ends?|to|until|through|renewal|renews
            |valid\ (?:to|until|through))\b[\ -~]{0,22})
        | ((?:policy\ |cover\w*\ |date\ of\ )?(?:eff(?:ective)?|starts?|from|inception|commence\w*|begins
            |valid\ from)\b[\ -~]{0,22})
        | ([a-z\ .]{0,16}(?:limits?|sum\ insured|amount|occurrence|aggregate)\b[\ -~]{0,30}|indemnity)
        | (insurers?(?:\ name)?|carrier|underwriter|(?:insurance\ |insuring\ )?company)
        | ((?:type|class|line|kind)(?:\ of\ \w+)?|(?:coverages?|cover|insurance|policy)\ 
            (?:type|line|class|section|part|description)|coverages?|cover|insurance|section|description|product|risk)
        | (pol(?:icy|\.)(?:\ ?(?:number|no|num|\#|ref\w*|id))?|number|reference) )[.:\ ]*$"
    );
    let found = headings.captures(title).and_then(|found| found.iter().skip(1).position(|group| group.is_some()));
    found.map_or(Other, |index| [Other, Additional, Period, Expires, Effective, Limit, Insurer, Kind, Policy][index])
}

fn is_wordy(line: &Line) -> bool {
    line.cells.len() <= MAX_COLUMNS
        && line.cells.iter().all(|cell| cell.words.len() < 50 && !cell.words.contains(|c: char| c.is_ascii_digit()))
}

/// The columns whose headings begin on the first of `lines`, and how many lines the headings take.
pub fn header<'a>(lines: &[Line<'a>]) -> Option<(Vec<Column<'a>>, usize)> {
    let first = lines.first().filter(|line| line.cells.len() >= 2 && is_wordy(line))?;
    first.cells.iter().find(|cell| holds(cell.words) != Holds::Other)?;
    let is_heading = |line: &&Line| {
        is_wordy(line)
            && !line.follows_gap
            && !line.cells.iter().any(|cell| kinds::is_known(cell.words) || cell.words.ends_with(':'))
    };
    let height = 1 + lines[1..].iter().take(2).take_while(is_heading).count();
    if first.cells.iter().any(|cell| kinds::is_known(cell.words)) {
        return None;
    }
    let mut columns: Vec<Column> = vec![];
    for line in &lines[..height] {
        // A heading over two others, as "Period" over "From" and "To", gives way to them.
        columns
            .retain(|column| line.cells.iter().filter(|cell| cell.distance(&column.heading.columns) < 0).count() < 2);
        for cell in &line.cells {
            let is_half = matches!(holds(cell.words), Holds::Effective | Holds::Expires);
            match columns.iter_mut().find(|column| cell.distance(&column.heading.columns) < 0) {
                Some(column) if is_half && column.holds == Holds::Period => {
                    (column.title, column.heading) = (cell.words.into(), cell.clone())
                }
                Some(column) => column.title = format!("{} {}", column.title, cell.words),
                None => columns.push(Column { heading: cell.clone(), title: cell.words.into(), holds: Holds::Other }),
            }
        }
        columns.iter_mut().for_each(|column| column.holds = holds(&column.title));
    }
    columns.sort_by_key(|column| column.heading.columns.start);
    let has = |columns: &[Column], wanted: &[Holds]| columns.iter().any(|column| wanted.contains(&column.holds));
    // Beside "Policy number", or with no other candidate, "Policy" heads the coverages.
    if !has(&columns, &[Holds::Kind]) && columns.iter().filter(|column| column.holds == Holds::Policy).count() > 1 {
        columns.iter_mut().find(|column| column.title == "policy")?.holds = Holds::Kind;
    }
    let is_table =
        has(&columns, &[Holds::Kind]) && has(&columns, &[Holds::Policy, Holds::Period, Holds::Expires, Holds::Limit]);
    (is_table && first.cells.iter().all(|cell| !cell.words.contains(": "))).then_some((columns, height))
}
