//! A rule-based reader of certificates that label their values, as in `Expiration Date: 2028-01-31`.

use counterfoil_commands::{
    names,
    quote::{Quoted, Span},
    supplier::{
        Coverage,
        certificate::{CoverageRead, Reading},
    },
};

use crate::{
    Result,
    dates::{Convention, Order, Spelling},
    pattern, text,
};

/// How the ledger names this reader. Raise the number when it would read a document otherwise.
pub const READER: &str = "rule-based reader v1";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Coverage,
    Policy,
    Effective,
    Expires,
    Insured,
    Insurer,
}

fn label(words: &str) -> Option<Label> {
    let words = text::squash(&pattern!(r"\(.*\)").replace(words, ""));
    let known = [
        (pattern!("^(named|nameof)?insured(name)?$|^policyholder$"), Label::Insured),
        (pattern!("^(insurer|carrier|insurancecompany)[a-f]?$"), Label::Insurer),
        (pattern!("^(typeof)?(coverage|cover|insurance)(type)?$"), Label::Coverage),
        (pattern!("^policy(number|no|num)?$"), Label::Policy),
        (pattern!("^(policy)?(effective|eff|start|inception)(date|from)?$|^validfrom$"), Label::Effective),
        (
            pattern!("^(policy)?(expiration|expiry|expires|exp|end)(date|on)?$|^valid(to|until|through)$"),
            Label::Expires,
        ),
    ];
    known.into_iter().find(|(pattern, _)| pattern.is_match(&words)).map(|(_, label)| label)
}

fn coverages(words: &str) -> Vec<Coverage> {
    let known = [
        (pattern!(r"(?i)general\s+liab|public\s+liab|\bc?gl\b"), Coverage::GeneralLiability),
        (pattern!(r"(?i)\bauto|\bmotor"), Coverage::Automobile),
        (pattern!(r"(?i)umbrella|excess"), Coverage::Umbrella),
        (pattern!(r"(?i)workers|employers"), Coverage::WorkersCompensation),
        (pattern!(r"(?i)professional|errors"), Coverage::ProfessionalLiability),
        (pattern!(r"(?i)cyber"), Coverage::Cyber),
    ];
    let is_negated = pattern!(r"(?i)\b(no|not|exclud\w*|without)\b").is_match(words);
    let found: Vec<_> =
        known.into_iter().filter(|(pattern, _)| pattern.is_match(words)).map(|(_, kind)| kind).collect();
    if found.is_empty() || is_negated { vec![Coverage::Other] } else { found }
}

/// Each label and its value, which follows it on its line or stands alone on the next.
fn labelled(text: &str) -> Vec<(Label, &str)> {
    let is_trim = |c: char| c.is_whitespace() || text::is_invisible(c) || "*_|#>`•".contains(c);
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(is_trim)).filter(|line| !line.is_empty());
    let split = |line| {
        let at_gap = pattern!(r"[:：=|\t]|\s[-–—]\s|\s{2}").find_iter(line).take(3).find_map(|gap| {
            Some((label(&line[..gap.start()])?, line[gap.end()..].trim_matches(|c| is_trim(c) || c == ':')))
        });
        at_gap.or_else(|| Some((label(line)?, "")))
    };
    let (mut lines, mut found) = (lines.map(|line| (line, split(line))).peekable(), vec![]);
    while let Some((_, pair)) = lines.next() {
        match pair {
            Some((label, "")) => found.extend(lines.next_if(|(_, pair)| pair.is_none()).map(|(line, _)| (label, line))),
            pair => found.extend(pair),
        }
    }
    found
}

/// What `text` says. Values that contradict each other are left out, so that nothing rests on them.
pub fn read(text: &str, order: Option<Order>) -> Result<Reading> {
    let (pairs, span) = (labelled(text), |part| Span::of(part, text));
    let values = |wanted| pairs.iter().filter(move |(label, _)| *label == wanted).map(|&(_, value)| value);
    let insured =
        values(Label::Insured).next().filter(|first| values(Label::Insured).all(|other| names::are_same(first, other)));
    let mut reading =
        Reading { insured: insured.map(span), insurers: values(Label::Insurer).map(span).collect(), coverages: vec![] };

    let dates = values(Label::Effective).chain(values(Label::Expires));
    let convention = Convention::of(dates.filter_map(Spelling::of), order.or_else(|| Order::stated_in(text)));
    let date = |written| {
        let value = Spelling::of(written).map(|spelling| convention.read(spelling, written, "in the certificate"));
        value.transpose().map(|value| value.map(|value| Quoted { value, at: span(written) }))
    };
    // A label that comes again begins the next policy.
    let mut policies: Vec<[Option<&str>; 4]> = vec![];
    for &(label, value) in pairs.iter().filter(|(label, _)| !matches!(label, Label::Insured | Label::Insurer)) {
        match policies.last_mut().filter(|policy| policy[label as usize].is_none()) {
            Some(policy) => policy[label as usize] = Some(value),
            None => policies.push(std::array::from_fn(|slot| (slot == label as usize).then_some(value))),
        }
    }
    for policy in policies {
        let [Some(coverage), Some(number), Some(effective), Some(expires)] = policy else {
            return Ok(Reading { coverages: vec![], ..reading });
        };
        if let (Some(effective), Some(expires)) = (date(effective)?, date(expires)?) {
            let kinds = coverages(coverage).into_iter().map(|value| Quoted { value, at: span(coverage) });
            reading.coverages.extend(kinds.map(|kind| CoverageRead { kind, policy: span(number), effective, expires }));
        }
    }
    Ok(reading)
}
