//! Gives each coverage the policy number and the dates that are stated once for several.

use counterfoil_readers::text;

use crate::{
    mention::{Group, Mention, Role},
    sheet::Sheet,
};

fn has(group: &Group, role: Role) -> bool {
    group.iter().any(|mention| mention.role == role)
}

/// Whether the whole document gives one value for `role`.
fn is_sole(groups: &[Group], role: Role) -> bool {
    let mut values =
        groups.iter().flatten().filter(|mention| mention.role == role).map(|mention| text::squash(mention.words));
    values.next().is_some_and(|first| values.all(|other| other == first))
}

/// Where the coverage and the policy number of `group` stand.
fn heads<'a>(sheet: &Sheet<'a>, group: &Group<'a>) -> [Option<usize>; 2] {
    let (kind, number) =
        (group.iter().find(|mention| mention.is_kind()), group.iter().find(|mention| mention.role == Role::Policy));
    [kind, number].map(|head| head.map(|head| sheet.start(head.words)))
}

/// Whether `value` stands in a paragraph of its own, below the coverage and the number of its group.
fn is_postscript<'a>(sheet: &Sheet<'a>, value: &Mention<'a>, group: &Group<'a>) -> bool {
    let last = heads(sheet, group).into_iter().flatten().max().map(|at| sheet.line_of(&sheet.plain[at..]));
    last.is_none_or(|last| {
        sheet
            .lines
            .get(last + 1..=sheet.line_of(value.words))
            .is_some_and(|lines| lines.iter().any(|line| line.follows_gap))
    })
}

pub fn share<'a>(sheet: &Sheet<'a>, groups: &mut [Group<'a>]) {
    let stated = groups.to_vec();
    let is_one_policy = is_sole(&stated, Role::Policy);
    for role in [Role::Policy, Role::Effective, Role::Expires] {
        let is_sole = is_sole(&stated, role);
        for (index, group) in
            stated.iter().enumerate().filter(|(_, group)| group.iter().any(Mention::is_kind) && !has(group, role))
        {
            let above = stated[..index].iter().rfind(|other| has(other, role));
            let Some(donor) = above.or_else(|| stated[index..].iter().find(|other| has(other, role))) else { continue };
            let [kind_at, number_at] = heads(sheet, donor);
            let has_number = has(group, Role::Policy);
            let is_section = !has_number && group.iter().any(|mention| matches!(mention.role, Role::Limit(_)));
            let is_shared = |value: &&Mention<'a>| {
                let precedes = |head: Option<usize>| head.is_none_or(|head| sheet.start(value.words) < head);
                let is_preamble = above.is_some() && precedes(kind_at) && (!has_number || precedes(number_at));
                let is_for_all = || {
                    plain!(r"\b(all|both|each\s+(of|policy)|these|policies|common)\b").is_match(sheet.lead(value.words))
                        || (above.is_none() && has_number && is_postscript(sheet, value, donor))
                };
                is_preamble || (is_sole && ((is_section && is_one_policy) || (role != Role::Policy && is_for_all())))
            };
            groups[index].extend(donor.iter().filter(|value| value.role == role).filter(is_shared).cloned());
        }
    }
}
