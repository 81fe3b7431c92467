//! Tables with a heading for each column and a row for each coverage.

use crate::{
    columns::{Column, Holds, header},
    kinds, limits,
    mention::{Group, Mention, Named, Role, Table},
    numbers, parties, periods,
    sheet::{Line, Sheet},
};

/// For each column, its words on one line or on all the lines of a row.
type Row<'a> = Vec<Vec<&'a str>>;

/// The line's words by column, unless the table has ended.
fn split<'a>(sheet: &Sheet<'a>, line: &Line<'a>, columns: &[Column<'a>]) -> Option<Row<'a>> {
    let mut row = vec![vec![]; columns.len()];
    for cell in &line.cells {
        // Narrow columns may leave only one space before a date.
        let dates = if line.is_separated { vec![] } else { periods::dates(sheet, cell.words) };
        let mut cuts: Vec<_> = dates.iter().flat_map(|date| [sheet.start(date), sheet.end(date)]).collect();
        cuts.insert(0, sheet.start(cell.words));
        cuts.push(sheet.end(cell.words));
        for words in cuts.windows(2).map(|cut| sheet.plain[cut[0]..cut[1]].trim()).filter(|words| !words.is_empty()) {
            let place = sheet.columns(words);
            let index = if line.cells.len() == columns.len() && cell.words == words && !line.is_separated {
                line.cells.iter().position(|other| other.columns == cell.columns)?
            } else {
                (0..columns.len()).min_by_key(|&index| columns[index].heading.distance(&place))?
            };
            row[index].push(words);
        }
        let covered = columns.iter().filter(|column| column.heading.distance(&cell.columns) < 0).count();
        let is_note =
            cell.words.contains(": ") || cell.words.ends_with(':') || cell.words.ends_with('.') || covered > 1;
        if is_note && !line.is_separated && cell.columns.start <= columns[0].heading.columns.end && line.cells.len() < 3
        {
            return None;
        }
    }
    Some(row)
}

fn cells<'a, 'b>(
    row: &'b Row<'a>,
    columns: &'b [Column<'a>],
    wanted: Holds,
) -> impl Iterator<Item = (&'a str, &'a str)> + 'b {
    let matching = columns.iter().zip(row).filter(move |(column, _)| column.holds == wanted);
    matching.flat_map(|(column, cells)| cells.iter().map(|words| (*words, column.heading.words)))
}

fn kind_name(row: &Row, columns: &[Column]) -> String {
    cells(row, columns, Holds::Kind).map(|(words, _)| words).collect::<Vec<_>>().join(" ")
}

/// Whether `line` is a row of its own, and not the rest of some cells of `row`. Cells may be centred on their row.
fn begins_row<'a>(sheet: &Sheet<'a>, row: &Row<'a>, line: &Row<'a>, columns: &[Column<'a>], follows_gap: bool) -> bool {
    let dates =
        |row, holds| cells(row, columns, holds).map(|(words, _)| periods::dates(sheet, words).len()).sum::<usize>();
    let fills = |row, holds| cells(row, columns, holds).next().is_some();
    let has_column = |holds| columns.iter().any(|column| column.holds == holds);
    let key = [Holds::Policy, Holds::Expires, Holds::Period]
        .into_iter()
        .find(|holds| has_column(*holds))
        .unwrap_or(Holds::Limit);
    let (old, new) = (kind_name(row, columns), kind_name(line, columns));
    let repeats_dates = [(Holds::Effective, 1), (Holds::Expires, 1), (Holds::Period, 2)]
        .into_iter()
        .any(|(holds, full)| dates(row, holds) >= full && dates(line, holds) > 0);
    let is_tail = plain!(r"^(liab|comp|indemn|insurance$|omissions|and |& |\()").is_match(&new)
        && !kinds::is_known(&new)
        || new.starts_with("and ");
    let is_head =
        |name: &str| plain!(r"^(commercial|comprehensive|general|public|business|technology|products)$").is_match(name);
    let is_unfinished =
        old.is_empty() || is_head(&old) || ["and", "&", "/", ",", "-"].iter().any(|link| old.ends_with(link));
    let is_named_anew = if kinds::is_known(&new) {
        kinds::named_by(&format!("{old} {new}")) != kinds::named_by(&old)
    } else {
        is_head(&new)
    };
    repeats_dates
        || (follows_gap && fills(row, key) && !is_tail && (!new.is_empty() || !fills(line, Holds::Expires)))
        || (!new.is_empty() && !is_tail && fills(line, key) && (fills(row, key) || !is_unfinished))
        || (is_named_anew && !is_tail && !is_unfinished)
}

fn group<'a>(sheet: &Sheet<'a>, row: &Row<'a>, columns: &[Column<'a>]) -> Group<'a> {
    let of = |holds| cells(row, columns, holds);
    let dates = |holds| {
        of(holds).flat_map(|(words, label)| periods::dates(sheet, words).into_iter().map(move |date| (date, label)))
    };
    let mut group = vec![];
    let is_refused = row.iter().flatten().any(|words| {
        plain!(
            r"^(not (insured|covered|included|taken|operative|in force)|no cover\w*|excluded|cancell?ed|lapsed",
            r"|pending|quoted?|declined)\b"
        )
        .is_match(words)
    });
    if is_refused {
        return group;
    }
    if let Some((words, label)) = of(Holds::Kind).next() {
        group.extend(
            kinds::named_by(&kind_name(row, columns))
                .into_iter()
                .map(|kind| Mention::labelled(Role::Kind(kind), words, label)),
        );
    }
    let number = |(words, label)| Some(Mention::labelled(Role::Policy, numbers::at_start(sheet, words)?, label));
    group.extend(of(Holds::Policy).find_map(number));
    group.extend(dates(Holds::Effective).map(|(date, label)| Mention::labelled(Role::Effective, date, label)));
    group.extend(dates(Holds::Expires).map(|(date, label)| Mention::labelled(Role::Expires, date, label)));
    let period = dates(Holds::Period).zip([Role::Effective].into_iter().chain(std::iter::repeat(Role::Expires)));
    group.extend(period.map(|((date, label), role)| Mention::labelled(role, date, label)));
    group.extend(of(Holds::Limit).flat_map(|(words, label)| limits::mentions(sheet, words, Some(label))));
    let marks = of(Holds::Additional).filter(|(words, _)| is_mark(words));
    group.extend(marks.map(|(words, label)| Mention::labelled(Role::Additional, words, label)));
    for column in columns {
        let roles: &[Role] = match column.holds {
            Holds::Policy => &[Role::Policy],
            Holds::Effective => &[Role::Effective],
            Holds::Expires => &[Role::Expires],
            Holds::Period => &[Role::Effective, Role::Expires],
            _ => &[],
        };
        let missing: Vec<_> = roles.iter().filter(|role| group.iter().all(|mention| mention.role != **role)).collect();
        group.extend(missing.into_iter().map(|role| Mention::blank(*role, column.heading.words)));
    }
    group
}

pub fn is_mark(words: &str) -> bool {
    ["x", "y", "yes", "[x]", "+++", "++", "included"].contains(&words)
}

/// Each table that begins outside `taken`.
pub fn all<'a>(sheet: &Sheet<'a>, taken: &[Table<'a>]) -> Vec<Table<'a>> {
    let (mut tables, mut index) = (vec![], 0);
    while let Some(first) = sheet.lines.get(index) {
        let is_free = !taken.iter().any(|table| sheet.contains(table.words, first.words));
        let Some((columns, height)) = header(&sheet.lines[index..]).filter(|_| is_free) else {
            index += 1;
            continue;
        };
        let (mut rows, mut last): (Vec<Row>, _) = (vec![], first);
        index += height;
        while let Some(line) = sheet.lines.get(index)
            && line.is_separated == first.is_separated
            && !(line.follows_gap
                && (line.is_separated
                    || line.cells.len() == 1 && line.cells[0].words.len() > 24 && !kinds::is_known(line.words)))
            && header(&sheet.lines[index..]).is_none()
            && let Some(cells) = split(sheet, line, &columns)
        {
            match rows.last_mut().filter(|row| {
                row.iter().flatten().count() < 60 && !begins_row(sheet, row, &cells, &columns, line.follows_gap)
            }) {
                Some(row) => row.iter_mut().zip(cells).for_each(|(all, more)| all.extend(more)),
                None => rows.push(cells),
            }
            (index, last) = (index + 1, line);
        }
        let insurer = |row| {
            cells(row, &columns, Holds::Insurer)
                .next()
                .and_then(|(words, label)| Some(Named { name: parties::name(sheet, words)?, label }))
        };
        let (insurers, rows) =
            (rows.iter().filter_map(insurer).collect(), rows.iter().map(|row| group(sheet, row, &columns)));
        tables.push(Table { words: sheet.join(first.words, last.words), rows: rows.collect(), insurers });
    }
    tables
}
