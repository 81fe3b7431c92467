//! Tables that have lost their columns, as when they are pasted from a PDF. The order of the words is all that is left.

use crate::{
    kinds, limits,
    mention::{Group, Mention, Role, Table},
    numbers, periods,
    sheet::{Line, Sheet},
};

/// A coverage, a policy number and two dates, in that order.
fn row<'a>(sheet: &Sheet<'a>, line: &Line<'a>, [policy, effective, expires]: [&'a str; 3]) -> Option<Group<'a>> {
    let [first, last] = periods::dates(sheet, line.words)[..] else { return None };
    let head = sheet.plain[sheet.start(line.words)..sheet.start(first)].trim();
    // Lone letters are the marks of a form, and capitals may still be the coverage's name.
    let starts =
        head.split(' ').skip(1).filter(|word| word.len() > 1 && !["liab", "auto", "comp", "cyber"].contains(word));
    let mut numbers = starts.filter_map(|word| numbers::at_start(sheet, sheet.join(word, head)));
    let number = numbers.find(|number| sheet.end(number) == sheet.end(head))?;
    let name = head[..head.len() - number.len()].trim_end();
    let mut group: Group =
        kinds::named_by(name).into_iter().map(|kind| Mention::labelled(Role::Kind(kind), name, name)).collect();
    let values = [(Role::Policy, number, policy), (Role::Effective, first, effective), (Role::Expires, last, expires)];
    group.extend(values.map(|(role, words, label)| Mention::labelled(role, words, label)));
    group.extend(limits::mentions(sheet, &sheet.plain[sheet.end(last)..sheet.end(line.words)], Some(name)));
    Some(group)
}

/// Each such table that begins outside `taken`.
pub fn all<'a>(sheet: &Sheet<'a>, taken: &[Table<'a>]) -> Vec<Table<'a>> {
    let table = |(index, line): (usize, &Line<'a>)| {
        let headings = plain!(
            r"^[a-z ]*(?:type|cover)[a-z ]* (policy(?: number| no\.?| #)?) (?:policy )?(eff[a-z]*)[a-z ]* ",
            r"(exp[a-z]*)[a-z ]*$"
        );
        let (_, headings) = headings.captures(line.words.trim())?.extract();
        let below = &sheet.lines[index + 1..];
        let rows: Vec<_> = below.iter().map_while(|line| row(sheet, line, headings)).collect();
        Some(Table { words: sheet.join(line.words, below[..rows.len()].last()?.words), rows, insurers: vec![] })
    };
    let lines = sheet.lines.iter().enumerate().filter(|(_, line)| line.cells.len() == 1 && line.words.contains(" exp"));
    lines.filter_map(table).filter(|new| !taken.iter().any(|old| sheet.contains(old.words, new.words))).collect()
}
