//! The ACORD 25, by position. Its printed captions part the rows, and several mark each one, since a scan loses some.

use std::ops::Range;

use counterfoil_commands::supplier::Coverage;

use crate::{
    kinds, limits,
    mention::{Basis, Group, Mention, Role, Table},
    numbers, periods,
    sheet::{Cell, Line, Sheet},
    table,
};

/// No edition has more lines than this between its column headings and the description of operations.
const MAX_LINES: usize = 90;

struct Headings<'a> {
    policy: &'a str,
    effective: &'a str,
    expires: &'a str,
    additional: Option<&'a str>,
    waived: Option<&'a str>,
}

/// A printed row: its coverage, the caption that names it, and its lines. Rows for writing in have no caption.
struct Block<'a> {
    kind: Coverage,
    caption: Option<&'a str>,
    lines: Range<usize>,
}

/// Each form's table of coverages.
pub fn all<'a>(sheet: &Sheet<'a>) -> Vec<Table<'a>> {
    let (mut tables, mut index) = (vec![], 0);
    while let Some(line) = sheet.lines.get(index) {
        let table = (!line.is_separated && line.words.contains("policy")).then(|| read(sheet, index)).flatten();
        index =
            table.as_ref().map_or(index, |table: &Table| sheet.line_of(&table.words[table.words.len()..]).max(index))
                + 1;
        tables.extend(table);
    }
    tables
}

fn read<'a>(sheet: &Sheet<'a>, index: usize) -> Option<Table<'a>> {
    let policy = plain!(r"policy ?n[uo]\w*").find(sheet.lines[index].words)?.as_str();
    let near = &sheet.lines[index.saturating_sub(2)..sheet.lines.len().min(index + 3)];
    let near = sheet.join(near.first()?.words, near.last()?.words);
    let find = |pattern: &regex::Regex| {
        pattern.find_iter(near).map(|found| found.as_str()).find(|found| sheet.before(found, 4) != "med ")
    };
    let (effective, expires) =
        (find(plain!(r"(policy ?)?eff(ective)?\b")), find(plain!(r"(policy ?)?exp(iration)?\b")));
    let (additional, waived) = (find(plain!(r"\badd'*[l1i]|\binsr?d\b")), find(plain!(r"subr|\bwvd\b")));
    let headings =
        Headings { policy, effective: effective.or(expires)?, expires: expires.or(effective)?, additional, waived };

    let rest = &sheet.lines[index + 1..sheet.lines.len().min(index + MAX_LINES)];
    let end = plain!(r"description of operations ?/|locations ?/ ?vehicles|certificate holder|acord 101");
    let end = index + 1 + rest.iter().position(|line| end.is_match(line.words)).unwrap_or(rest.len());
    let words = sheet.join(&sheet.lines[sheet.line_of(near)].words[..0], sheet.lines[end - 1].words);
    let captions = [
        "claims-made",
        "claims made",
        "any auto",
        "med exp",
        "aggregate limit",
        "e.l.",
        "rented",
        "hired",
        "adv injury",
    ];
    if captions.iter().filter(|caption| words.contains(*caption)).count() < 3 {
        return None;
    }
    let blocks = blocks(sheet, index + 1..end);
    let rows = blocks.iter().flat_map(|block| rows(sheet, block, &headings)).collect();
    Some(Table { words, rows, insurers: vec![] })
}

fn blocks<'a>(sheet: &Sheet<'a>, lines: Range<usize>) -> Vec<Block<'a>> {
    let printed = [
        (Coverage::GeneralLiability, plain!(r"(commercial )?general ?liability|each occurrence")),
        (Coverage::Automobile, plain!(r"automobile ?liability|combined single|any auto")),
        (Coverage::Other, plain!(r"garage liability|auto only - ea")),
        (Coverage::Umbrella, plain!(r"(excess ?/ ?)?umbrella( ?liab\w*)?|excess ?liab\w*|each occurrence")),
        (Coverage::WorkersCompensation, plain!(r"workers'* ?comp\w*|employers'* ?liab\w*|statut|proprietor")),
    ];
    let (mut blocks, mut next, mut has_ended): (Vec<Block>, _, _) = (vec![], 0, false);
    for index in lines {
        let line = &sheet.lines[index];
        let opened = printed.iter().enumerate().skip(next).find_map(|(order, (kind, captions))| {
            // "Each occurrence" opens the umbrella's row only once the automobile's has been seen.
            let caption = captions
                .find(line.words)
                .filter(|found| found.as_str() != "each occurrence" || order == 0 || next > 1)?;
            Some((order, *kind, caption.as_str()))
        });
        let is_printed = plain!(r"disease|policy limit|if yes|(operations|provisions) below").is_match(line.words);
        if let Some((order, kind, caption)) = opened {
            // A value that is set a little high gets a line of its own above its caption.
            let is_raised =
                blocks.last().is_some_and(|above| above.lines.len() > 1) && is_bare(sheet, &sheet.lines[index - 1]);
            let start = index - usize::from(is_raised || blocks.is_empty());
            blocks.last_mut().into_iter().for_each(|above| above.lines.end = start);
            blocks.push(Block { kind, caption: Some(caption), lines: start..index + 1 });
            next = order + 1;
        } else if has_ended && !is_printed && blocks.last().is_some_and(|block| block.caption.is_some()) {
            blocks.push(Block { kind: Coverage::Other, caption: None, lines: index..index + 1 });
        } else if let Some(block) = blocks.last_mut() {
            block.lines.end = index + 1;
        }
        has_ended |=
            next == printed.len() && plain!(r"policy limit|(operations|provisions) below").is_match(line.words);
    }
    blocks
}

/// Whether a line has a policy's dates, and nothing of the printed form.
fn is_bare<'a>(sheet: &Sheet<'a>, line: &Line<'a>) -> bool {
    let is_filled_in = |cell: &Cell| cell.words.len() < 4 || cell.words.contains(|c: char| c.is_ascii_digit());
    line.cells.iter().all(is_filled_in) && !periods::dates(sheet, line.words).is_empty()
}

fn rows<'a>(sheet: &Sheet<'a>, block: &Block<'a>, headings: &Headings<'a>) -> Vec<Group<'a>> {
    let (policy, last) = (sheet.columns(headings.policy), sheet.columns(headings.expires));
    let lines = &sheet.lines[block.lines.clone()];
    let dates = lines.iter().flat_map(|line| periods::dates(sheet, line.words));
    let mut dates: Vec<_> =
        dates.filter(|date| (policy.end..last.end + 16).contains(&sheet.columns(date).start)).collect();
    let is_pair = |a: &str, b: &str| {
        sheet.line_of(a).abs_diff(sheet.line_of(b)) <= 1 && sheet.columns(a).start.abs_diff(sheet.columns(b).start) > 6
    };
    let mut periods = vec![];
    while !dates.is_empty() {
        let count = if dates.len() > 1 && is_pair(dates[0], dates[1]) { 2 } else { 1 };
        let mut period: Vec<_> = dates.drain(..count).collect();
        period.sort_by_key(|date| sheet.columns(date).start);
        periods.push(period);
    }
    let anchors: Vec<_> = periods.iter().map(|period| sheet.line_of(period[0])).collect();
    let row = |(period, &anchor): (&Vec<&'a str>, &usize)| {
        // Each line belongs to the nearest pair of dates.
        let mut own: Vec<_> = block
            .lines
            .clone()
            .filter(|index| anchors.iter().min_by_key(|other| other.abs_diff(*index)) == Some(&anchor))
            .collect();
        own.sort_by_key(|index| index.abs_diff(anchor));
        let cells: Vec<_> = own.iter().flat_map(|&index| &sheet.lines[index].cells).collect();
        let mut group = vec![Mention::labelled(Role::Effective, period[0], headings.effective)];
        group.push(period.get(1).map_or(Mention::blank(Role::Expires, headings.expires), |date| {
            Mention::labelled(Role::Expires, date, headings.expires)
        }));
        group.push(number(sheet, &cells, headings, period[0]));
        group.extend(mark(sheet, &cells, headings).filter(|_| block.kind != Coverage::WorkersCompensation));
        let written = cells.iter().find(|cell| {
            cell.columns.end < policy.start
                && cell.words.matches(char::is_alphabetic).count() > 2
                && cell.words != "other"
                && numbers::at_start(sheet, cell.words).is_none()
        });
        // A second policy in a printed row is often of another kind, written on its blank lines.
        let is_second = anchors.first() != Some(&anchor);
        match (block.caption.filter(|_| !is_second), written.map(|cell| cell.words)) {
            (Some(caption), _) => {
                group.push(Mention::labelled(Role::Kind(block.kind), caption, caption));
                group.extend(printed_limit(sheet, lines, last.end));
            }
            (None, Some(name)) => {
                let name = name.get(2..).filter(|_| name[1..].starts_with(' ')).unwrap_or(name);
                let kinds = if block.caption.is_some() { vec![Coverage::Other] } else { kinds::named_by(name) };
                group.extend(kinds.into_iter().map(|kind| Mention::labelled(Role::Kind(kind), name, name)));
                let right = own
                    .iter()
                    .filter(|_| block.caption.is_none())
                    .filter_map(|&index| limit_words(sheet, &sheet.lines[index], last.end));
                group.extend(right.flat_map(|words| limits::mentions(sheet, words, Some(name))));
            }
            (None, None) => {}
        }
        group
    };
    let mut rows: Vec<_> = periods.iter().zip(&anchors).map(row).collect();
    // A policy number whose dates are illegible still casts doubt.
    let stray = lines.iter().flat_map(|line| &line.cells).find(|cell| {
        cell.columns.start > policy.end && cell.distance(&last) <= 0 && cell.words.matches(char::is_numeric).count() > 5
    });
    rows.extend(
        stray
            .filter(|_| anchors.is_empty())
            .map(|cell| vec![Mention::labelled(Role::Expires, cell.words, headings.expires)]),
    );
    rows
}

fn number<'a>(sheet: &Sheet<'a>, cells: &[&Cell<'a>], headings: &Headings<'a>, date: &str) -> Mention<'a> {
    let (heading, right) = (sheet.columns(headings.policy), sheet.columns(date).start);
    // The heading is centred in its column, which ends at the first date.
    let left = heading.start.saturating_sub(right.saturating_sub(heading.end) + 4);
    let within =
        cells.iter().filter(|cell| cell.columns.end > left + 4 && cell.columns.start < right.saturating_sub(3));
    let unmarked = within
        .filter_map(|cell| plain!(r"^(([xyn]|n ?/ ?a) )*").find(cell.words).map(|marks| &cell.words[marks.end()..]));
    let number = unmarked.into_iter().find_map(|words| numbers::at_start(sheet, words));
    number.map_or(Mention::blank(Role::Policy, headings.policy), |number| {
        Mention::labelled(Role::Policy, number, headings.policy)
    })
}

fn mark<'a>(sheet: &Sheet<'a>, cells: &[&Cell<'a>], headings: &Headings<'a>) -> Option<Mention<'a>> {
    let heading = headings.additional?;
    let start = sheet.columns(heading).start;
    let end = headings.waived.map(|waived| sheet.columns(waived).start).filter(|end| *end > start).unwrap_or(start + 5);
    let mut words = cells.iter().flat_map(|cell| cell.words.split(' '));
    let mark = words
        .find(|word| table::is_mark(word) && (start.saturating_sub(1)..end - 1).contains(&sheet.columns(word).start))?;
    Some(Mention::labelled(Role::Additional, mark, heading))
}

/// What a line has to the right of its dates.
fn limit_words<'a>(sheet: &Sheet<'a>, line: &Line<'a>, column: usize) -> Option<&'a str> {
    let first = line.cells.iter().find(|cell| cell.columns.end > column + 4)?;
    let words = sheet.join(first.words, line.words);
    Some(periods::dates(sheet, words).last().map_or(words, |date| &sheet.plain[sheet.end(date)..sheet.end(words)]))
}

/// The aggregate is no fallback here: a scan that lost one sum would then overstate the limit.
fn printed_limit<'a>(sheet: &Sheet<'a>, lines: &[Line<'a>], column: usize) -> Option<Mention<'a>> {
    let right: Vec<_> = lines.iter().filter_map(|line| limit_words(sheet, line, column)).collect();
    let captions = plain!(r"each ?occurrence|combined single( limit)?|\bea accident|each ?accident");
    let (index, label) =
        right.iter().enumerate().find_map(|(index, words)| Some((index, captions.find(words)?.as_str())))?;
    // The sum may have slipped a line, but not to one with another caption.
    let is_own = |words: &&&str| captions.is_match(words) || words.matches(char::is_alphabetic).count() < 3;
    let (words, mut limit) =
        right[index..].iter().take(2).filter(is_own).find_map(|words| limits::sums(sheet, words).pop())?;
    limit.currency.get_or_insert("$".into());
    Some(Mention { limit: Some(limit), ..Mention::labelled(Role::Limit(Basis::Each), words, label) })
}
