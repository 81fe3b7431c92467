//! What a supplier and its documents are held to.

use serde::Deserialize;

use crate::{Catalog, Name, Vocabulary, error::Mistake, vocabulary::check_ids};

/// Insurance that a supplier must have.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    pub id: Name,
    pub coverage: Name,
    /// The risk tiers that it applies to, where 0 is no tier. All, if it is left out.
    pub tiers: Option<Vec<u8>>,
    /// In whole units of `currency`.
    #[serde(default)]
    pub minimum_limit: u64,
    pub currency: Option<Name>,
    #[serde(default)]
    pub additional_insured: bool,
}

/// What each finding adds to the risk score.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RiskWeights {
    pub sanctions_match: u16,
    pub near_match: u16,
    pub screening_unavailable: u16,
    pub injection: u16,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intake {
    /// Whether what the injection screen finds is acted on.
    pub screen: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waivers {
    pub longest_days: u16,
}

impl Catalog {
    pub fn requirements_of(&self, tier: Option<u8>) -> impl Iterator<Item = &Requirement> + Clone {
        let applies = move |tiers: &Vec<u8>| tiers.contains(&tier.unwrap_or(0));
        self.requirements.iter().filter(move |requirement| requirement.tiers.as_ref().is_none_or(applies))
    }

    pub(crate) fn check_requirements(&self, words: &Vocabulary) -> Result<(), Mistake> {
        check_ids("requirement", self.requirements.iter().map(|requirement| &requirement.id))?;
        for Requirement { id, coverage, minimum_limit, currency, .. } in &self.requirements {
            coverage.among("coverage", &words.coverages)?;
            id.require(
                *minimum_limit == 0 || currency.is_some(),
                "a minimum limit needs a currency, such as currency = \"USD\"",
            )?;
            if let Some(code) = currency {
                let is_code = code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
                code.require(is_code, "a currency is three capital letters")?;
            }
        }
        Ok(())
    }
}
