//! The UN Security Council's consolidated list.

use counterfoil_readers::{Error, Result};
use serde::Deserialize;

use super::{List, cut_short, is_name};
use crate::{Kind, Listed};

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Document {
    #[serde(default)]
    individuals: Parties,
    #[serde(default)]
    entities: Parties,
}

#[derive(Default, Deserialize)]
struct Parties {
    #[serde(default, rename = "INDIVIDUAL", alias = "ENTITY")]
    all: Vec<Party>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "SCREAMING_SNAKE_CASE")]
struct Party {
    dataid: String,
    reference_number: String,
    first_name: String,
    second_name: String,
    third_name: String,
    fourth_name: String,
    name_original_script: Vec<String>,
    un_list_type: String,
    nationality: Vec<Values>,
    #[serde(alias = "ENTITY_ALIAS")]
    individual_alias: Vec<Detail>,
    #[serde(alias = "ENTITY_ADDRESS")]
    individual_address: Vec<Detail>,
    individual_date_of_birth: Vec<Detail>,
    individual_document: Vec<Detail>,
}

#[derive(Deserialize)]
struct Values {
    #[serde(default, rename = "VALUE")]
    all: Vec<String>,
}

/// An alias, an address, a birth date or a document.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "SCREAMING_SNAKE_CASE")]
struct Detail {
    quality: String,
    alias_name: String,
    country: String,
    date: String,
    year: String,
    from_year: String,
    to_year: String,
    number: String,
}

pub(super) fn read(text: &str) -> Result<List> {
    if !text.contains("<CONSOLIDATED_LIST") {
        let error = Error::new("it is XML or a web page, but not the UN's consolidated list");
        return Err(error.hint("for OFAC's lists, give the CSV files"));
    }
    let document: Document = quick_xml::de::from_str(text)
        .map_err(|error| cut_short(format!("its XML is cut short or damaged ({error})")))?;
    let people = document.individuals.all.into_iter().map(|party| party.listed(Kind::Person));
    let entities = document.entities.all.into_iter().map(|party| party.listed(Kind::Organisation));
    Ok(List { source: "un".into(), entries: people.chain(entities).collect::<Result<_>>()?, skipped: vec![] })
}

impl Party {
    fn listed(self, kind: Kind) -> Result<Listed> {
        let id =
            if self.reference_number.trim().is_empty() { self.dataid.trim() } else { self.reference_number.trim() };
        let name = [self.first_name, self.second_name, self.third_name, self.fourth_name].join(" ");
        if id.is_empty() || !is_name(&name) {
            return Err(cut_short(format!("an entry lacks its number or its name: {id} {}", name.trim())));
        }
        let aliases = |is_weak: bool| {
            let chosen = self
                .individual_alias
                .iter()
                .filter(move |alias| alias.quality.trim().eq_ignore_ascii_case("low") == is_weak);
            chosen.flat_map(|alias| alias.alias_name.split(';')).map(String::from)
        };
        let birth_date = |birth: Detail| {
            let parts = [birth.date, birth.year, birth.from_year, birth.to_year];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" to ")
        };
        let nationalities = self.nationality.into_iter().flat_map(|values| values.all);
        Ok(Listed {
            id: format!("un:{id}"),
            kind,
            names: [name].into_iter().chain(self.name_original_script).chain(aliases(false)).collect(),
            weak_aliases: aliases(true).collect(),
            identifiers: self.individual_document.into_iter().map(|document| document.number).collect(),
            countries: nationalities
                .chain(self.individual_address.into_iter().map(|address| address.country))
                .collect(),
            birth_dates: self.individual_date_of_birth.into_iter().map(birth_date).collect(),
            programmes: vec![self.un_list_type],
            owners: vec![],
            is_blocked: true,
        })
    }
}
