//! A certified period, held against a requirement of the catalog.

use std::fmt;

use counterfoil_catalog::Requirement;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::Limit;
use crate::Date;

const DOLLARS: [&str; 6] = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    GeneralLiability,
    Automobile,
    Umbrella,
    WorkersCompensation,
    ProfessionalLiability,
    Cyber,
    Other,
}

impl Coverage {
    /// Those that can be required, as a catalog names them.
    pub const NAMED: [(&str, Self); 6] = [
        ("general-liability", Self::GeneralLiability),
        ("automobile", Self::Automobile),
        ("umbrella", Self::Umbrella),
        ("workers-compensation", Self::WorkersCompensation),
        ("professional-liability", Self::ProfessionalLiability),
        ("cyber", Self::Cyber),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, coverage)| *coverage == self).map_or("other", |(name, _)| name)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().replace('-', " "))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.amount.to_string();
        let comma = |index: usize| if index > 0 && (digits.len() - index).is_multiple_of(3) { "," } else { "" };
        let grouped: String =
            digits.chars().enumerate().map(|(index, digit)| format!("{}{digit}", comma(index))).collect();
        match self.currency.as_deref() {
            None | Some("$") => write!(f, "{}{grouped}", self.currency.as_deref().unwrap_or_default()),
            Some(code) => write!(f, "{grouped} {code}"),
        }
    }
}

/// Days that a certificate shows to be covered, both ends included, and on what terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub coverage: Coverage,
    pub effective: Date,
    pub expires: Date,
    pub limit: Option<Limit>,
    pub additional_insured: bool,
}

impl Period {
    /// What keeps it from meeting `requirement`, its dates aside.
    pub fn lacks(&self, requirement: &Requirement) -> Option<Lack> {
        let (amount, wanted) = (requirement.minimum_limit, requirement.currency.as_deref().unwrap_or_default());
        // No rate of exchange is on file, so a limit in another currency never suffices.
        let is_comparable = |code: &str| code == wanted || (code == "$" && DOLLARS.contains(&wanted));
        let suffices = |limit: &Limit| limit.amount >= amount && limit.currency.as_deref().is_none_or(is_comparable);
        if *requirement.coverage != *self.coverage.name() {
            Some(Lack::Coverage)
        } else if amount > 0 && !self.limit.as_ref().is_some_and(suffices) {
            Some(Lack::Limit {
                shown: self.limit.clone(),
                minimum: Limit { amount, currency: Some(wanted.to_owned()) },
            })
        } else {
            (requirement.additional_insured && !self.additional_insured).then_some(Lack::AdditionalInsured)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lack {
    Coverage,
    Limit { shown: Option<Limit>, minimum: Limit },
    AdditionalInsured,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shortfall {
    pub requirement: String,
    pub coverage: String,
    pub lack: Lack,
}

impl Shortfall {
    /// How `periods` fall short of `requirement`, unless one of them meets it.
    pub fn of(periods: &[Period], requirement: &Requirement) -> Option<Self> {
        let lacks: Vec<_> = periods.iter().map(|period| period.lacks(requirement)).collect::<Option<_>>()?;
        let lack = lacks.into_iter().find(|lack| *lack != Lack::Coverage).unwrap_or(Lack::Coverage);
        Some(Self { requirement: requirement.id.to_string(), coverage: requirement.coverage.to_string(), lack })
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let coverage = self.coverage.replace('-', " ");
        match &self.lack {
            Lack::Coverage => write!(f, "it shows no {coverage} coverage"),
            Lack::Limit { shown: Some(shown), minimum } => {
                write!(f, "its {coverage} limit is {shown}, and the minimum is {minimum}")
            }
            Lack::Limit { minimum, .. } => write!(f, "it shows no {coverage} limit, and the minimum is {minimum}"),
            Lack::AdditionalInsured => write!(f, "its {coverage} coverage does not name us as an additional insured"),
        }?;
        write!(f, " (requirement {})", self.requirement)
    }
}
