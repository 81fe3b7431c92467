//! FollowTheMoney entities, one JSON object to a line.

use std::collections::BTreeMap;

use counterfoil_readers::Result;
use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use serde_json::Value;

use super::{List, cut_short, is_name, share};
use crate::{Kind, Listed};

const IDENTIFIERS: &str = "taxNumber vatCode registrationNumber idNumber passportNumber innCode ogrnCode okpoCode leiCode \
    dunsCode swiftBic imoNumber mmsi callSign uscCode uniqueEntityId socialSecurityNumber";
const BLOCKING_TOPICS: [&str; 6] = ["sanction", "debarment", "export.control", "wanted", "crime", "crime.terror"];

#[derive(Deserialize)]
struct Entity {
    id: String,
    schema: String,
    caption: Option<String>,
    target: Option<bool>,
    #[serde(default)]
    properties: BTreeMap<String, Vec<Value>>,
    #[serde(skip)]
    line: u64,
}

impl Entity {
    /// The values of these properties. A nested entity counts as its id.
    fn values<'a>(&'a self, properties: &'a str) -> impl Iterator<Item = String> {
        let values = properties.split_whitespace().filter_map(|property| self.properties.get(property)).flatten();
        values.filter_map(|value| match value.get("id").unwrap_or(value) {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        })
    }

    fn is_party(&self) -> bool {
        self.schema == "LegalEntity" || Kind::of_schema(&self.schema) != Kind::Unknown
    }

    fn is_marked(&self) -> bool {
        let topics: Vec<_> = self.values("topics").collect();
        topics.iter().any(|topic| BLOCKING_TOPICS.contains(&topic.as_str()))
            || (self.target == Some(true) && !topics.iter().any(|topic| topic == "sanction.linked"))
    }

    fn add_to(&self, entry: &mut Listed) {
        let caption = self.caption.iter().filter(|&caption| self.values("name").any(|name| &name == caption)).cloned();
        entry.names.extend(caption.chain(self.values("name alias previousName")).filter(|name| is_name(name)));
        if entry.names.is_empty() {
            let parts = ["firstName", "middleName", "fatherName", "lastName"].map(|part| self.values(part).next());
            entry
                .names
                .extend(Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|name| is_name(name)));
        }
        entry.weak_aliases.extend(self.values("weakAlias abbreviation"));
        entry.identifiers.extend(self.values(IDENTIFIERS));
        entry.countries.extend(self.values("country jurisdiction nationality citizenship mainCountry flag"));
        entry.birth_dates.extend(self.values("birthDate"));
        entry.programmes.extend(self.values("program programId"));
    }
}

pub(super) fn read(source: &str, text: &str) -> Result<List> {
    let mut entities = vec![];
    for (line, json) in (1..).zip(text.lines()).filter(|(_, json)| !json.trim().is_empty()) {
        let unreadable = |error| cut_short(format!("line {line} is not a whole FollowTheMoney entity ({error})"));
        entities.push(Entity { line, ..serde_json::from_str(json).map_err(unreadable)? });
    }
    let mut list = List { source: source.into(), ..List::default() };
    let (mut positions, mut marked, mut unlisted) = (HashMap::default(), HashSet::default(), HashSet::default());
    for entity in entities.iter().filter(|entity| entity.is_party()) {
        // One entity may come in several fragments.
        let at = *positions.entry(entity.id.clone()).or_insert_with(|| {
            let kind = Kind::of_schema(&entity.schema);
            list.entries.push(Listed { id: entity.id.clone(), kind, ..Listed::default() });
            list.entries.len() - 1
        });
        entity.add_to(&mut list.entries[at]);
        marked.extend(entity.is_marked().then_some(at));
        unlisted.extend((entity.target == Some(false)).then_some(at));
    }

    let (mut owners, mut stakes) = (vec![], BTreeMap::<(usize, String), BTreeMap<&str, u32>>::new());
    for entity in &entities {
        let parties = |property| entity.values(property).filter_map(|id| positions.get(&id).copied());
        match entity.schema.as_str() {
            "Sanction" => parties("entity").for_each(|at| {
                marked.insert(at);
                list.entries[at].programmes.extend(entity.values("program"));
            }),
            "Passport" | "Identification" => {
                parties("holder").for_each(|at| list.entries[at].identifiers.extend(entity.values("number")));
            }
            "Ownership" => {
                owners.extend(parties("owner"));
                unlisted.extend(parties("asset"));
                match stake(entity, parties("asset").next()) {
                    Ok((asset, owner, share)) => {
                        _ = stakes.entry((asset, owner)).or_default().insert(&entity.id, share)
                    }
                    Err(reason) => list.skipped.push((entity.line, reason.into())),
                }
            }
            _ if entity.is_party() && list.entries[positions[&entity.id]].names.is_empty() => {
                list.skipped.push((entity.line, "it has no name, so only an identifier can find it".into()));
            }
            _ => {}
        }
    }
    for ((asset, owner), shares) in stakes {
        list.entries[asset].owners.push((owner, shares.into_values().fold(0, u32::saturating_add)));
    }
    // In a file that marks nobody, the top of a chain is there because it is listed.
    unlisted.extend(owners.into_iter().filter(|_| !marked.is_empty()));
    for (at, entry) in list.entries.iter_mut().enumerate() {
        entry.is_blocked = marked.contains(&at) || !unlisted.contains(&at);
    }
    Ok(list)
}

fn stake(ownership: &Entity, asset: Option<usize>) -> Result<(usize, String, u32), &'static str> {
    if ownership.values("endDate").next().is_some() {
        return Err("the ownership has an end date");
    }
    let share = ownership.values("percentage").filter_map(|text| share(&text)).max();
    Ok((
        asset.ok_or("the ownership's asset is not a party in this file")?,
        ownership.values("owner").next().ok_or("the ownership has no owner")?,
        share.ok_or("the ownership has no percentage")?,
    ))
}
