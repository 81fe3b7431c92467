use counterfoil_readers::text;
use serde::{Deserialize, Serialize};

/// All of a company, in basis points.
pub(crate) const WHOLE_SHARE: u32 = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Person,
    Organisation,
    Vessel,
    Aircraft,
    #[default]
    Unknown,
}

impl Kind {
    /// For a FollowTheMoney schema, or the word that a list uses for a type.
    pub fn of_schema(schema: &str) -> Self {
        match text::squash(schema).as_str() {
            "person" | "individual" | "naturalperson" => Self::Person,
            "company" | "organization" | "organisation" | "publicbody" | "entity" | "business" => Self::Organisation,
            "vessel" | "ship" => Self::Vessel,
            "airplane" | "aircraft" => Self::Aircraft,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn is_craft(self) -> bool {
        matches!(self, Self::Vessel | Self::Aircraft)
    }
}

/// One entry of a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    /// `SOURCE:ID`, so that lists can share an index. FollowTheMoney's ids are global, and stay as they are.
    pub id: String,
    pub kind: Kind,
    /// The primary name comes first.
    pub names: Vec<String>,
    /// Those that the publisher calls too broad to act on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weak_aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identifiers: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub countries: Vec<String>,
    /// As published: a day, a year, or a range of years.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub birth_dates: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programmes: Vec<String>,
    /// Each owner's id, or its name if it is on another list, and its share in basis points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<(String, u32)>,
    /// False for a mere link in a chain of ownership, which is a hit only if its owners block it.
    pub is_blocked: bool,
}

impl Listed {
    /// Without empty and repeated values.
    pub(crate) fn tidied(mut self) -> Self {
        let Self { names, weak_aliases, identifiers, countries, birth_dates, programmes, .. } = &mut self;
        for values in [names, weak_aliases, identifiers, countries, birth_dates, programmes] {
            let mut seen = foldhash::HashSet::default();
            let tidy = values.iter().map(|value| text::tidy(value));
            *values = tidy.filter(|value| !value.is_empty() && seen.insert(value.clone())).collect();
        }
        self
    }
}
