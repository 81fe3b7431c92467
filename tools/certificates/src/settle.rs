//! Turns what is said about each policy into coverages. Where two things are said, the label wins or nothing does.

use counterfoil_commands::{
    Date,
    quote::Span,
    supplier::{
        Coverage,
        reading::{CoverageRead, Found},
    },
};
use counterfoil_readers::{Error, text};

use crate::{
    additional, kinds,
    mention::{Group, Mention, Role},
    order::Calendar,
    sheet::Sheet,
};

/// A longer period than this is a misreading, or needs a person's eye.
const MAX_YEARS: u32 = 10;

pub struct Settler<'a> {
    pub sheet: &'a Sheet<'a>,
    pub calendar: Calendar,
    pub is_doubtful: bool,
    pub ambiguous_dates: Option<Error>,
}

impl Settler<'_> {
    fn found<T>(&self, value: T, mention: &Mention) -> Found<T> {
        Found { value, at: self.sheet.span(mention.words), label: self.sheet.span(mention.label) }
    }

    /// The one date that the group gives for `role`, and whether a label gives it.
    fn date(&mut self, group: &Group, role: Role) -> Option<(Found<Date>, bool)> {
        let mut said = vec![];
        for mention in group.iter().filter(|mention| mention.role == role) {
            let date = self.calendar.read(self.sheet, mention.words).unwrap_or_else(|error| {
                self.ambiguous_dates.get_or_insert(error);
                None
            });
            said.push((date, mention));
        }
        said.sort_by_key(|(_, mention)| !mention.is_labelled);
        let &(date, best) = said.first()?;
        let mut rivals = said.iter().filter(|(other, _)| *other != date).peekable();
        self.is_doubtful |= rivals.peek().is_some();
        let is_clear = rivals.all(|(_, rival)| best.is_labelled && !rival.is_labelled);
        Some((self.found(date.filter(|_| is_clear)?, best), best.is_labelled))
    }

    fn whole(&mut self, group: &Group) -> Option<Vec<(CoverageRead, bool)>> {
        let (effective, expires) = (self.date(group, Role::Effective), self.date(group, Role::Expires));
        let ((effective, _), (expires, is_labelled)) = (effective?, expires?);
        if expires.value < effective.value || expires.value.parts()[0] > effective.value.parts()[0] + MAX_YEARS {
            return None;
        }
        let policy = group.iter().find(|mention| mention.role == Role::Policy && !mention.words.is_empty())?;
        let number = self.found((), policy);
        if [(number.label, number.at), (effective.label, effective.at), (expires.label, expires.at)]
            .iter()
            .any(|(label, at)| label.0 >= at.0)
        {
            return None;
        }
        let limits = group.iter().filter_map(|mention| match mention.role {
            Role::Limit(basis) => Some((basis, mention)),
            _ => None,
        });
        let limit = limits.min_by_key(|(basis, _)| *basis).and_then(|(_, mention)| {
            // A sum may come before its own label, as in "$1m each claim". Then the coverage's name is its label.
            let mut labels = [mention].into_iter().chain(group).map(|mention| mention.label);
            let label =
                labels.find(|label| !label.is_empty() && self.sheet.start(label) < self.sheet.start(mention.words))?;
            Some(self.found(mention.limit.clone()?, &Mention { label, ..mention.clone() }))
        });
        let mark = group.iter().find(|mention| mention.role == Role::Additional);
        let mut found: Vec<(CoverageRead, bool)> = vec![];
        for mention in group {
            if let Role::Kind(kind) = mention.role
                && found.iter().all(|(other, _)| other.kind != kind)
            {
                let (policy, effective, expires, limit) =
                    (number.clone(), effective.clone(), expires.clone(), limit.clone());
                let (kind_at, additional_insured) =
                    (self.sheet.span(mention.words), mark.map(|mark| self.sheet.span(mark.words)));
                found.push((
                    CoverageRead { kind, kind_at, policy, effective, expires, limit, additional_insured },
                    is_labelled,
                ));
            }
        }
        (!found.is_empty()).then_some(found)
    }

    pub fn coverages(&mut self, groups: &[Group]) -> Vec<CoverageRead> {
        let (mut found, mut leftovers) = (vec![], vec![]);
        for group in groups {
            match self.whole(group) {
                Some(coverages) => found.extend(coverages),
                None => leftovers.push(group),
            }
        }
        for group in leftovers {
            // Dates that repeat those of a coverage, and belong to no other, say nothing new.
            let is_policy =
                group.iter().any(Mention::is_kind) && group.iter().any(|mention| mention.role == Role::Policy);
            for mention in group.iter().filter(|mention| mention.is_date() && !mention.words.is_empty()) {
                let date = self.calendar.read(self.sheet, mention.words).ok().flatten();
                let known = |(read, _): &(CoverageRead, bool)| {
                    Some(if mention.role == Role::Expires { read.expires.value } else { read.effective.value }) == date
                };
                self.is_doubtful |= is_policy || !found.iter().any(known);
            }
        }
        let mut coverages = self.without_rivals(&found);
        self.mark_additional(&mut coverages);
        coverages
    }

    fn without_rivals(&mut self, found: &[(CoverageRead, bool)]) -> Vec<CoverageRead> {
        let words = |at: Span| text::squash(&self.sheet.plain[at.0..at.1]);
        let names: Vec<_> = found
            .iter()
            .map(|(read, _)| {
                (words(read.policy.at), if read.kind == Coverage::Other { words(read.kind_at) } else { String::new() })
            })
            .collect();
        let period = |read: &CoverageRead| (read.effective.value, read.expires.value);
        let mut kept: Vec<(usize, CoverageRead)> = vec![];
        for (index, (read, is_labelled)) in found.iter().enumerate() {
            let mut is_beaten = false;
            for (other_index, (other, other_is_labelled)) in found.iter().enumerate() {
                let is_renewal = *is_labelled
                    && *other_is_labelled
                    && (read.effective.value >= other.expires.value || other.effective.value >= read.expires.value);
                let is_same_thing = names[index] == names[other_index]
                    || (is_labelled != other_is_labelled && read.kind != Coverage::Other);
                if other.kind == read.kind && period(other) != period(read) && is_same_thing && !is_renewal {
                    self.is_doubtful = true;
                    is_beaten |= *other_is_labelled || !is_labelled;
                }
            }
            match kept.iter_mut().find(|(other, same)| {
                same.kind == read.kind && names[*other] == names[index] && period(same) == period(read)
            }) {
                Some((_, same)) => same.limit = same.limit.take().or(read.limit.clone()),
                None if is_beaten => {}
                None => kept.push((index, read.clone())),
            }
        }
        kept.into_iter().map(|(_, read)| read).collect()
    }

    /// A statement covers the coverages that it names. If it names none, it is of general liability or the only one.
    fn mark_additional(&self, coverages: &mut [CoverageRead]) {
        let is_only = coverages.len() == 1;
        for sentence in additional::statements(self.sheet) {
            let named = kinds::named_by(sentence);
            for read in coverages.iter_mut() {
                let is_meant = if kinds::is_known(sentence) {
                    named.contains(&read.kind)
                } else {
                    is_only || read.kind == Coverage::GeneralLiability
                };
                read.additional_insured = read.additional_insured.or(is_meant.then(|| self.sheet.span(sentence)));
            }
        }
    }
}
