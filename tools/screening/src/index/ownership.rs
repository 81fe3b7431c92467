//! A party is blocked if blocked parties own half of it or more between them.

use counterfoil_readers::text;
use foldhash::HashMap;

use crate::{Listed, listed::WHOLE_SHARE};

const OWNERS_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Free,
    Listed,
    /// Each blocked owner's position, and its share.
    Owned(Vec<(usize, u32)>),
}

impl Standing {
    pub fn clause(&self, entries: &[Listed]) -> Option<String> {
        let Self::Owned(owners) = self else { return None };
        let name = |&(at, _): &(usize, u32)| entries[at].names.first().unwrap_or(&entries[at].id).as_str();
        let names = owners.iter().take(OWNERS_NAMED).map(name).collect::<Vec<_>>().join("; ");
        let more = if owners.len() > OWNERS_NAMED { "; and others" } else { "" };
        let total = owners.iter().fold(0, |sum, &(_, share)| share.saturating_add(sum)).min(WHOLE_SHARE);
        let percent = format!("{}.{:02}", total / 100, total % 100);
        let percent = percent.trim_end_matches('0').trim_end_matches('.');
        Some(format!("it is {percent}% owned by blocked parties ({names}{more})"))
    }
}

/// Each party is visited once, when it becomes blocked, so a cycle ends and cannot block itself.
pub(super) fn standings(entries: &[Listed]) -> Vec<Standing> {
    let start = |entry: &Listed| if entry.is_blocked { Standing::Listed } else { Standing::Free };
    let mut standings: Vec<_> = entries.iter().map(start).collect();
    let mut holdings = HashMap::<String, Vec<(usize, u32)>>::default();
    let ids: foldhash::HashSet<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let mut has_named_owners = false;
    for (asset, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_blocked) {
        for (owner, share) in &entry.owners {
            let is_id = ids.contains(owner.as_str());
            has_named_owners |= !is_id;
            holdings.entry(if is_id { owner.clone() } else { name_key(owner) }).or_default().push((asset, *share));
        }
    }
    let mut totals = vec![(0_u32, vec![]); entries.len()];
    let mut queue: Vec<_> = (0..entries.len()).filter(|&at| entries[at].is_blocked).collect();
    while let Some(owner) = queue.pop().filter(|_| !holdings.is_empty()) {
        let names = entries[owner].names.iter().filter(|_| has_named_owners).map(|name| name_key(name));
        for key in names.chain([entries[owner].id.clone()]) {
            for (asset, share) in holdings.remove(&key).unwrap_or_default() {
                let (total, owners) = &mut totals[asset];
                *total = total.saturating_add(share);
                owners.push((owner, share));
                if *total >= WHOLE_SHARE / 2 && standings[asset] == Standing::Free {
                    standings[asset] = Standing::Owned(vec![]);
                    queue.push(asset);
                }
            }
        }
    }
    for (standing, (_, mut blocked_owners)) in standings.iter_mut().zip(totals) {
        if let Standing::Owned(owners) = standing {
            blocked_owners.sort_unstable();
            *owners = blocked_owners;
        }
    }
    standings
}

/// The same for "SURNAME, Given" and "Given Surname".
fn name_key(name: &str) -> String {
    let mut words: Vec<_> = name.split_whitespace().map(text::squash).collect();
    words.sort_unstable();
    format!("name {}", words.concat())
}
