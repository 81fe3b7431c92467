//! A certificate of insurance for a known supplier. A reader says what it found and where; this checks it.

use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use super::{Coverage, Period, Profile, Supplier, actions::AttachEvidence, concerned, insurance};
use crate::{
    At, Date, Decision, Error, Event, Input, Refusal, Registry, Result, State, effects, names, private,
    quote::{Quoted, Span},
};

/// What a reader found in a document's text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub insured: Option<Span>,
    pub insurers: Vec<Span>,
    pub coverages: Vec<CoverageRead>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageRead {
    pub kind: Quoted<Coverage>,
    pub policy: Span,
    pub effective: Quoted<Date>,
    pub expires: Quoted<Date>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Submit {
    pub file: Digest,
    /// A private blob.
    pub file_name: Digest,
    /// A blob with the file's text in UTF-8, which spans count in.
    pub text: Digest,
    /// The tool that read it, and its version.
    pub reader: String,
    pub reading: Reading,
}

impl Input for Submit {
    fn decide(self, cx: &mut Decision) -> Result<()> {
        cx.require_blob(self.file).and(cx.require_blob(self.file_name))?;
        let (supplier, text) = (concerned(cx)?, cx.blob(self.text)?);
        let text = str::from_utf8(text.bytes()).map_err(|_| Error::Invalid("the text is not UTF-8".into()))?;
        let profile: Profile = private::unwrap(&cx.blob(supplier.profile)?)?;
        let is_known = |period: &Period| supplier.insurance.periods.iter().any(|(known, _)| known == period);

        if supplier.documents.contains(&self.file) {
            return cx.answer(Repeated {}).map(drop);
        }
        match self.reading.check(text, &profile.name, cx.today()?) {
            _ if supplier.retired.is_some() => cx.answer(Quarantined { refusal: Refusal::Retired }).map(drop),
            Err(refusal) => cx.answer(Quarantined { refusal }).map(drop),
            Ok(periods) => {
                let periods = periods.into_iter().filter(|period| !is_known(period)).collect();
                let accepted = cx.answer(Accepted { file: self.file, periods })?;
                insurance::assess(cx, cx.case, accepted)?;
                effects::request(cx, cx.case, accepted, &AttachEvidence { file: self.file, file_name: self.file_name })
                    .map(drop)
            }
        }
    }
}

impl Reading {
    fn check(&self, text: &str, supplier_name: &str, today: Date) -> Result<Vec<Period>, Refusal> {
        let insured = self.insured.filter(|_| !self.coverages.is_empty()).ok_or(Refusal::NotACertificate)?;
        let insured = insured.within(text).ok_or(Refusal::Unsupported)?;
        let mut periods = vec![];
        for CoverageRead { kind, policy, effective, expires } in &self.coverages {
            let stands = [kind.at, *policy].iter().all(|span| span.within(text).is_some());
            if !(stands && effective.is_supported_by(text) && expires.is_supported_by(text)) {
                return Err(Refusal::Unsupported);
            }
            periods.push(Period { coverage: kind.value, effective: effective.value, expires: expires.value });
        }
        if !names::are_same(insured, supplier_name) {
            return Err(Refusal::WrongInsured);
        }
        let required = periods.iter().filter(|period| period.coverage == Coverage::GeneralLiability);
        let &Period { effective, expires, .. } =
            required.max_by_key(|period| period.expires).ok_or(Refusal::WrongCoverage)?;
        if expires < effective {
            return Err(Refusal::DatesReversed { effective, expires });
        }
        if expires < today {
            return Err(Refusal::Expired { expires });
        }
        periods.retain(|period| period.effective <= period.expires);
        Ok(periods)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Accepted {
    pub file: Digest,
    /// The periods that were not on file yet.
    pub periods: Vec<Period>,
}

impl Event for Accepted {
    fn apply(&self, state: &mut State, at: &At) -> Result<()> {
        state.update(at.case, |Supplier { documents, insurance, .. }| {
            documents.push(self.file);
            self.periods.iter().for_each(|&period| insurance.add(period, at.position));
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Quarantined {
    pub refusal: Refusal,
}

impl Event for Quarantined {}

/// The same file was accepted before.
#[derive(Debug, Serialize, Deserialize)]
pub struct Repeated {}

impl Event for Repeated {}

kinds! {
    Submit = "document.submit",
    Accepted = "document.accepted",
    Quarantined = "document.quarantined",
    Repeated = "document.repeated",
}

pub(super) fn register(registry: &mut Registry) {
    registry.input::<Submit>().event::<Accepted>().event::<Quarantined>().event::<Repeated>();
}
