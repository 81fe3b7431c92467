//! The names of coverages.

use counterfoil_commands::supplier::Coverage;

use crate::{
    mention::{Mention, Role},
    sheet::{Line, Sheet},
};

/// In the order of the groups of the patterns below.
const KINDS: [Coverage; 7] = [
    Coverage::Other,
    Coverage::GeneralLiability,
    Coverage::Automobile,
    Coverage::Umbrella,
    Coverage::WorkersCompensation,
    Coverage::ProfessionalLiability,
    Coverage::Cyber,
];

fn matches<'a>(pattern: &regex::Regex, words: &'a str) -> Vec<(Coverage, &'a str)> {
    let kind = |found: regex::Captures<'a>| {
        KINDS.into_iter().zip(found.iter().skip(1)).find_map(|(kind, words)| Some((kind, words?.as_str())))
    };
    pattern.captures_iter(words).filter_map(kind).collect()
}

/// Names that can be nothing but a coverage.
fn in_prose(words: &str) -> Vec<(Coverage, &str)> {
    let names = plain!(
        r"(?x)\b(?:
          ((?:pollution|environmental|liquor|garage\s*keepers'*|employment\s+practices|fiduciary
            |products?|directors'*\s+(?:and|&)\s+officers'*)\s+(?:legal\s+)?liability
            |(?:commercial\s+property|motor\s+truck\s+cargo|inland\s+marine|contract\s+works
            |goods\s+in\s+transit|commercial\s+crime))
        | ((?:commercial\s+|comprehensive\s+)?general\s+liab\w*|commercial\s+general|cgl\b
            |broadform\s+liability
            |public\s*(?:(?:and|&|/|,)\s*products?'*\s+)?liability
            (?:\s+(?:and|&)\s+products?\s+liability)?)
        | ((?:(?:commercial|business)\s+)?auto(?:mobile)?\s+(?:liab\w*|insurance|policy|coverage)|
            (?:commercial|business)\s+auto(?:mobile)?\b
            |motor\s+(?:fleet|vehicle|insurance|liability))
        | ((?:umbrella|excess)(?:\s*(?:/|or|and)\s*(?:umbrella|excess))?\s+
            (?:(?:general|public|employers'*|auto\w*)\s+)?liab\w*
            |umbrella\s+(?:insurance|policy|cover\w*)|commercial\s+umbrella|excess\s+layer)
        | (work(?:er|men)'*s?'*\s+comp\w*|employer'*s?'*\s+liab\w*|workcover)
        | (professional\s+(?:liab\w*|indemnity)|errors\s+(?:and|&)\s+omissions|e&o\b)
        | (cyber\s*(?:(?:and|&|/)\s*\w+\s+)?(?:security\s+)?
            (?:liab\w*|insurance|risks?\b|cover\w*|policy)|network\s+security\s+(?:(?:and|&)\s+privacy\s+)?liability))"
    );
    matches(names, words)
}

fn in_short(words: &str) -> Vec<(Coverage, &str)> {
    let names = plain!(
        r"\b(?:(cargo|physical damage|pollution|^non-?owned)|(gl\b)|(auto(?:mobile)?s?\b|motor\b)|",
        r"(umbrella|excess)|(workers|employers|wc\b)|(professional|errors)|(cyber))"
    );
    matches(names, words)
}

/// The coverages that `words` name, which are known to name some.
pub fn named_by(words: &str) -> Vec<Coverage> {
    // "Public liability (excluding motor)" is still public liability.
    let words = plain!(r"\b(no|not|exclud\w*|excl|without|except|over)\b")
        .splitn(words, 2)
        .next()
        .filter(|_| !plain!(r"\b(not (covered|included|insured|taken)|excluded|none)\b").is_match(words));
    let words = words.unwrap_or_default();
    let mut kinds: Vec<_> = words
        .split([',', ';'])
        .flat_map(|name| name.split(" and "))
        .flat_map(|name| {
            let (long, short) = (in_prose(name), in_short(name));
            let is_other = short.iter().any(|(kind, _)| *kind == Coverage::Other);
            if is_other {
                vec![]
            } else if long.is_empty() {
                short.into_iter().take(1).collect()
            } else {
                long
            }
        })
        .chain(in_prose(words))
        .map(|(kind, _)| kind)
        .filter(|kind| *kind != Coverage::Other)
        .collect();
    kinds.sort();
    kinds.dedup();
    if kinds.is_empty() { vec![Coverage::Other] } else { kinds }
}

pub fn is_known(words: &str) -> bool {
    named_by(words) != [Coverage::Other]
}

fn is_listed_as_excluded(sheet: &Sheet, name: &str) -> bool {
    let is_item = |line: &&Line| {
        line.words.trim_start().starts_with('-') || (is_known(line.words) && !line.words.contains(char::is_numeric))
    };
    let heading = sheet.lines[..sheet.line_of(name)].iter().rev().take(8).find(|line| !is_item(line));
    let exclusions = plain!(
        r"(\b(exclu\w+|not (covered|included|insured|provided|taken|cover|include))[a-z ]{0,24}:|^[\s#]*",
        r"(exclusions|not covered))\s*$"
    );
    heading.is_some_and(|line| exclusions.is_match(line.words))
}

/// Each coverage that a label gives, or that the text names and does not deny.
pub fn mentions<'a>(sheet: &Sheet<'a>) -> Vec<Mention<'a>> {
    let labels = label!(
        r"((type|class|line|kind) of (coverage|cover|insurance|policy|business)|",
        r"(coverage|cover|insurance|policy) (type|class)|coverages?|cover|insurance|class|type|product)( \d)?"
    );
    let mut found = vec![];
    for label in sheet.labels(labels) {
        let is_explicit = sheet.has_colon(label) && !["type", "class", "product"].contains(&label);
        let is_beside = |value: &&str| sheet.line_of(value) == sheet.line_of(label);
        let is_name = |value: &&str| {
            let is_other = (is_explicit && is_beside(value) || label.contains(" of "))
                && !value.contains(|c: char| c.is_ascii_digit() || c == ':');
            value.len() < 120 && (is_known(value) || is_other)
        };
        let values = sheet.values_of(label);
        let value =
            values.iter().copied().find(|value| is_name(value) && is_known(value)).or(values.into_iter().find(is_name));
        // A list's items are read one by one below.
        let Some(value) = value.filter(|value| !value.starts_with('-') && !value.contains(['$', '^', '{'])) else {
            continue;
        };
        found.extend(named_by(value).into_iter().map(|kind| Mention::labelled(Role::Kind(kind), value, label)));
    }
    let headings =
        plain!(r"(?m)^[-#|\d.) ]*(automobile|auto|motor|umbrella|cyber|property)(/excess)? *(:|\||  | -+ |\(|,|$)");
    let headings = headings
        .captures_iter(sheet.plain)
        .filter_map(|found| found.get(1))
        .map(|name| (named_by(name.as_str())[0], name.as_str()));
    let labelled: Vec<_> = found.iter().map(|mention| mention.words).collect();
    for (kind, words) in in_prose(sheet.plain).into_iter().chain(headings).take(crate::MAX_MENTIONS + 1) {
        let (lead, sentence) = (sheet.lead(words), sheet.sentence(words));
        let rest = &sheet.plain[sheet.end(words)..sheet.end(sentence)];
        let is_refused = plain!(
            r"^(\s+(insurance|cover\w*))?[-\s:|(]*((is|are|was|has)\s+)?",
            r"(not\b|none|nil\b|excluded|n/a|no\s*($|\||cover)|declined|pending|exempt)"
        )
        .is_match(rest);
        let is_excluded = plain!(
            r"\b(not|exclud\w*|exclusions?|without|except|underlying|excess\s+of|nor)\b|\b(no|over)\s+",
            r"([a-z]+\s+){0,3}$"
        )
        .is_match(lead);
        if !is_refused
            && !is_excluded
            && !is_listed_as_excluded(sheet, words)
            && !labelled.iter().any(|value| sheet.contains(value, words))
        {
            found.push(Mention { is_labelled: false, ..Mention::labelled(Role::Kind(kind), words, words) });
        }
    }
    found
}
