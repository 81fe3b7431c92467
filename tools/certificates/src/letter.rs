//! Sorts what labels and phrases say into policies.

use counterfoil_readers::text;

use crate::{
    additional, kinds, limits,
    mention::{Group, Mention, Role},
    numbers, periods,
    sheet::{Line, Sheet},
};

/// Lines in which each column, not each row, is a coverage.
pub fn side_by_side<'a, 'b>(sheet: &'b Sheet<'a>) -> Vec<(&'a str, &'b Line<'a>)> {
    let is_head = |line: &Line| {
        line.cells.len() > 1
            && line
                .cells
                .iter()
                .take(12)
                .filter(|cell| {
                    cell.words.len() < 45
                        && !cell.words.contains(|c: char| c.is_ascii_digit())
                        && kinds::is_known(cell.words)
                })
                .count()
                > 1
    };
    let heads = sheet.lines.iter().enumerate().filter(|(_, line)| is_head(line)).take(20);
    let region = |(index, head): (usize, &'b Line<'a>)| {
        let last = sheet.lines[index + 1..].iter().take_while(|line| line.cells.len() > 1 && !is_head(line)).last()?;
        Some((sheet.join(head.words, last.words), head))
    };
    heads.filter_map(region).collect()
}

/// What is said outside `taken`, policy by policy. `None` if there is too much of it.
pub fn groups<'a>(sheet: &Sheet<'a>, dates: &[&'a str], taken: &[&'a str]) -> Option<Vec<Group<'a>>> {
    let regions = side_by_side(sheet);
    let region = |words: &str| regions.iter().find(|(region, _)| sheet.contains(region, words));
    let is_free = |words: &str| !taken.iter().any(|taken| sheet.contains(taken, words));
    let dates: Vec<_> = dates.iter().copied().filter(|date| is_free(date)).collect();
    let mut all = periods::mentions(sheet, &dates, |words| region(words).is_some());
    all.extend(numbers::mentions(sheet, |words| region(words).is_some()));
    all.retain(|mention| is_free(mention.words));
    if all.is_empty() {
        return Some(vec![]);
    }
    all.extend(limits::mentions(sheet, sheet.plain, None));
    let mut names = kinds::mentions(sheet);
    all.retain(|mention| is_free(mention.words));
    names.retain(|mention| is_free(mention.words) && region(mention.words).is_none());
    for cell in regions
        .iter()
        .flat_map(|(_, head)| &head.cells)
        .filter(|cell| is_free(cell.words) && kinds::is_known(cell.words))
    {
        names.extend(
            kinds::named_by(cell.words)
                .into_iter()
                .map(|kind| Mention::labelled(Role::Kind(kind), cell.words, cell.words)),
        );
    }
    if all.len() + names.len() > crate::MAX_MENTIONS {
        return None;
    }
    // A coverage that is only spoken of, as in a title, counts if no other is set out.
    let is_set_out = |name: &Mention| {
        let sentence = sheet.sentence(name.words);
        let is_heading = sheet.begins_cell(name.words)
            && sheet.lead(name.words).len() < 12
            && sentence.len() < name.words.len() + 45;
        let is_section = plain!(r"^[[:punct:]\s]*(section|part|coverage|policy|item) \w{1,3}[[:punct:]\s]+$")
            .is_match(sheet.lead(name.words));
        name.is_labelled || is_heading || is_section || all.iter().any(|other| sheet.contains(sentence, other.words))
    };
    if names.iter().any(is_set_out) {
        names.retain(is_set_out);
    } else if let Some(first) = names.iter().map(|name| name.words).min_by_key(|words| sheet.start(words)) {
        names.retain(|name| sheet.contains(sheet.sentence(first), name.words));
    }
    all.extend(names);
    all.extend(additional::by_label(sheet).filter(|mention| is_free(mention.words)));
    all.sort_by_key(|mention| {
        let column = region(mention.words).and_then(|(region, head)| {
            let place = sheet.columns(mention.words);
            Some((
                sheet.start(region),
                head.cells.iter().map(|cell| (cell.distance(&place), cell.columns.start)).min()?.1,
            ))
        });
        (column.unwrap_or((sheet.start(mention.words), 0)), sheet.start(mention.words))
    });
    let mut groups: Vec<Group> = vec![];
    for mention in all {
        match groups.last_mut() {
            Some(group) if !begins_group(sheet, group, &mention) => group.push(mention),
            last => {
                let mut group = last.map(|last| last.split_off(kept(sheet, last, &mention))).unwrap_or_default();
                group.push(mention);
                groups.push(group);
            }
        }
    }
    Some(groups)
}

/// How many of its mentions `group` keeps when `next` begins another. Those in the paragraph of `next` go with it.
fn kept<'a>(sheet: &Sheet<'a>, group: &Group<'a>, next: &Mention<'a>) -> usize {
    let paragraph = (0..=sheet.line_of(next.words)).rev().take(12).find(|&index| sheet.lines[index].follows_gap);
    let above = group.iter().take_while(|mention| Some(sheet.line_of(mention.words)) < paragraph).count();
    let repeats =
        group[above..].iter().any(|mention| mention.role == next.role || (mention.is_kind() && next.is_kind()));
    if above > 0 && next.is_labelled && !repeats { above } else { group.len() }
}

fn begins_group<'a>(sheet: &Sheet<'a>, group: &Group<'a>, next: &Mention<'a>) -> bool {
    let has = |role| group.iter().any(|mention| mention.role == role);
    let Some(last) = group.last() else { return false };
    match next.role {
        Role::Kind(_) if has(next.role) => {
            let is_heading =
                next.is_labelled || (sheet.begins_cell(next.words) && !sheet.after(next.words, 12).contains("limit"));
            is_heading && group[0].is_kind() && has(Role::Policy) && has(Role::Expires)
        }
        Role::Kind(_) if last.is_kind() => {
            let is_item = |name: &Mention| {
                sheet.sentence(name.words).trim_start().starts_with('-') && !sheet.sentence(name.words).contains(':')
            };
            !(sheet.contains(sheet.sentence(last.words), next.words) || is_item(last) && is_item(next))
        }
        Role::Kind(_) => group.iter().any(Mention::is_kind),
        Role::Policy => {
            group.iter().any(|old| old.role == Role::Policy && text::squash(old.words) != text::squash(next.words))
                || (next.is_labelled && group[0].role == Role::Policy && has(Role::Expires))
        }
        Role::Effective | Role::Expires => group[0].role == next.role && has(Role::Policy),
        Role::Limit(_) | Role::Additional => false,
    }
}
