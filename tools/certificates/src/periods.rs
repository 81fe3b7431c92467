//! Dates, and which of them begin or end a policy. A date that nothing calls one or the other is neither.

use counterfoil_readers::dates::Spelling;

use crate::{
    mention::{Mention, Role},
    sheet::Sheet,
};

/// Whatever is written like a date, even if there is no such day.
pub fn dates<'a>(sheet: &Sheet<'a>, words: &'a str) -> Vec<&'a str> {
    let spellings = plain!(
        r"(?x)\b(?: \d{1,4}(?:/\ ?\d\d?\ ?/\ ?|\ /\ \d\d?\ /\ |-+\d\d?-+|\.\d\d?\.)\d{1,4}
        | \d\d?(?:st|nd|rd|th)?(?:\s+day)?(?:\s+of)?[-/.\s]*
            (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?:[-/.,\s]*\d{4}|[-/\ ]?\d\d)
        | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/.\s]+\d\d?
            (?:st|nd|rd|th)?[-/,\s]+\d{4}
        | \d{4}[-/\ ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/\ ]\d\d? )\b"
    );
    let is_in_code = |date: &&str| {
        let before = sheet.before(date, 2).as_bytes();
        matches!(before, [b'a'..=b'z', b'-' | b'/'] | [b'0'..=b'9', b'.' | b':'])
            || sheet.after(date, 2).starts_with(":0")
    };
    spellings.find_iter(words).map(|date| date.as_str()).filter(|date| !is_in_code(date)).collect()
}

/// Without the hours, zones, weekdays and asides that may stand between a label and its date.
fn without_clock(words: &str) -> String {
    let clock = plain!(
        r"(?x)\([a-z0-9\s/.,:'-]*\) | \b\d\d?([:.]\d\d)*\s*[ap]\.?m\b\.? | \b\d\d?[:.]?\d\d(:\d\d)?
            (\s*(hrs|hours))?\b | \b(mon|tues|wednes|thurs|fri|satur|sun)day\b
        | \b(midnight|noon|local|standard|eastern|central|pacific|time|gmt|bst|utc|a?[ecmpw][sd]t|lst|at
            |on|the|as\s+of|inclusive|and\s+including)\b"
    );
    clock.replace_all(words, |found: &regex::Captures| " ".repeat(found[0].len())).into_owned()
}

/// Whether the words before a label or phrase make it the date of something other than this policy.
fn is_foreign(lead: &str) -> bool {
    let others = plain!(
        r"\b(retro\w*|previous\w*|prior|former|original\w*|last|quot\w+|offer|licen[cs]e|registration",
        r"|contract|agreement|project|event|lease|permit|card|commission|cancel\w*|endorsement|revision",
        r"|reporting|discovery|billing|invoice|payment|instal+ment|warranty|audit|work|job|hire|notice|next",
        r"|proposed|requested|if|would|could)\b"
    );
    let clause =
        lead.rsplit([',', ';', '|', '\t', ':']).next().unwrap_or_default().rsplit("   ").next().unwrap_or_default();
    plain!(r"\b(previous|prior|former|expiring|last year'*s) (policy|term|period)[ -~]{0,40}$")
        .is_match(lead.rsplit("  ").next().unwrap_or_default())
        || clause.split_whitespace().rev().take(4).any(|word| others.is_match(word))
}

/// The role that the end of `context` gives to a date after it, and the words that give it.
fn role_after<'a>(sheet: &Sheet<'a>, context: &'a str) -> Option<(Role, &'a str)> {
    let labels = plain!(
        r"(?x)\b(?:(?:policy|coverage|cover)\s+)?(?:
          ((?:date\s+of\s+)?(?:expir[a-z]*|exp\b\.?|end(?:s|ing)?\b)(?:\s+date)?
            (?:\s+of\s+(?:insurance\s+)?(?:policy|cover\w*|insurance))?|renewal\s+date
            |(?:valid|force|effect|effective|current|runs?|covered|insured|paid|extended|renewed|good)\s+
            (?:up\s+)?(?:to|until|till|through|thru))
        | ((?:date\s+of\s+)?(?:effective|eff\b\.?|inception|incept(?:s|ed|ing)|commenc[a-z]*|start
            (?:s|ed|ing)?|begin(?:s|ning)?|began)(?:\s+(?:date|from))?
            (?:\s+of\s+(?:insurance\s+)?(?:policy|cover\w*|insurance))?
            |(?:valid|force|effect)\s+(?:from|since)|(?:took|takes)\s+effect)
        )(?:\s+(?:is|of|was))?[-\s:=|.,]*$"
    );
    let bare = without_clock(context);
    let found = labels.captures(&bare)?;
    let role = if found.get(1).is_some() { Role::Expires } else { Role::Effective };
    let label = &context[found.get(0)?.start()..found.get(1).or(found.get(2))?.end()];
    (!is_foreign(sheet.lead(label))).then_some((role, label))
}

/// The words that could say what `date` is: those that run up to it, the cell above, and its row's heading.
fn contexts<'a>(sheet: &Sheet<'a>, date: &'a str, floor: usize, is_side_by_side: bool) -> Vec<&'a str> {
    let index = sheet.line_of(date);
    let line = &sheet.lines[index];
    // The end of a line of several cells is not what the next line's first cell belongs to.
    let above = index.checked_sub(1).map(|above| &sheet.lines[above]).filter(|above| above.cells.len() == 1);
    let start = sheet.start(above.unwrap_or(line).words).max(floor).max(sheet.start(date).saturating_sub(160));
    let mut contexts = vec![&sheet.plain[start.min(sheet.start(date))..sheet.start(date)]];
    if sheet.begins_cell(date) {
        contexts.extend(line.cells.first().filter(|_| is_side_by_side).map(|cell| cell.words));
        let is_labelled_beside = line.cells.first().is_some_and(|cell| cell.words.ends_with(':'));
        contexts.extend(sheet.aligned(date, -1).filter(|above| !is_labelled_beside && above.len() < 160));
    }
    contexts
}

/// The words that make two dates a policy's period, if they are one.
fn period_label<'a>(sheet: &Sheet<'a>, first: &'a str, second: &'a str, contexts: &[&'a str]) -> Option<&'a str> {
    let between = &sheet.plain[sheet.end(first)..sheet.start(second)];
    let link = plain!(r"^[\s,|]*(-+|/|to|until|till|through(\s+to)?|thru|up\s+to|and)[\s:,|]*$");
    let bare =
        Some(between).filter(|between| between.len() < 120).map(without_clock).filter(|bare| link.is_match(bare))?;
    if bare.contains("and") && !contexts[0].contains("between") {
        return None;
    }
    let labels = plain!(
        r"\b((policy|coverage|cover|insurance)\s+)?(period(\s+of\s+(insurance|cover\w*))?|term|dates|duration",
        r"|effective|valid(ity)?|in\s+(full\s+)?force|in\s+effect|eff\b|runs|cover(ed|age)?|insured|policy",
        r"|liability|indemnity|compensation)\b"
    );
    let above = sheet.aligned(sheet.sentence(first).trim_start(), -1).filter(|above| above.len() < 60);
    let candidates = [sheet.lead(first)].into_iter().chain(contexts.iter().copied()).chain(above);
    let opening =
        || plain!(r"\b(from|between)\b").find(sheet.lead(first)).filter(|_| labels.is_match(sheet.sentence(first)));
    let label = candidates.into_iter().find_map(|context| labels.find_iter(context).last()).or_else(opening)?.as_str();
    let lead = sheet.lead(first).trim_end_matches([' ', ':', '|', '\t']);
    (!is_foreign(sheet.lead(label)) && !is_foreign(lead)).then_some(label)
}

pub fn mentions<'a>(sheet: &Sheet<'a>, dates: &[&'a str], is_side_by_side: impl Fn(&str) -> bool) -> Vec<Mention<'a>> {
    let (mut found, mut floor, mut dates) = (vec![], 0, dates.iter().copied().peekable());
    let mention = |role, words, label: &'a str| {
        let is_set_off =
            sheet.begins_cell(words) || sheet.has_colon(label) || sheet.sentence(words).len() < label.len() + 50;
        let is_labelled = is_set_off && (sheet.begins_cell(label) || sheet.has_colon(label));
        Mention { is_labelled, ..Mention::labelled(role, words, label) }
    };
    while let Some(date) = dates.next() {
        let contexts = contexts(sheet, date, floor, is_side_by_side(date));
        let own = contexts.iter().find_map(|context| role_after(sheet, context));
        let period = dates.peek().and_then(|&next| Some((next, period_label(sheet, date, next, &contexts)?)));
        floor = sheet.end(date);
        if let Some((last, label)) =
            period.filter(|_| !matches!(own, Some((Role::Expires, _))) || contexts[0].contains("eff"))
        {
            let first = mention(Role::Effective, date, label);
            found.extend([Mention { role: Role::Expires, words: last, ..first.clone() }, first]);
            floor = dates.next().map_or(floor, |last| sheet.end(last));
        } else if let Some((role, label)) = own {
            found.push(mention(role, date, label));
        } else if let Some(from) = plain!(r"\bfrom[\s:|]*$").find(&without_clock(contexts[0]))
            && dates.peek().is_some_and(|next| {
                let between = &sheet.plain[floor..sheet.start(next)];
                between.len() < 120 && matches!(role_after(sheet, between), Some((Role::Expires, _)))
            })
        {
            found.push(mention(Role::Effective, date, &contexts[0][from.start()..from.start() + 4]));
        }
    }
    // A renewal date may be the day after the expiry or the start of the period, so it counts only by itself.
    let is_renewal = |mention: &Mention| mention.label.ends_with("renewal date");
    let has_expiry = found.iter().any(|mention| mention.role == Role::Expires && !is_renewal(mention));
    found.extend(oddly_written(sheet, &found));
    found.retain(|mention| !(has_expiry && is_renewal(mention)));
    found
}

/// The labels that got no date above. Their values are in a rarer spelling, or are no dates at all.
fn oddly_written<'a>(sheet: &Sheet<'a>, found: &[Mention<'a>]) -> Vec<Mention<'a>> {
    let labels = sheet.lines.iter().filter_map(|line| {
        let first = line.cells.first()?.words;
        let label = first.find(':').map(|colon| &first[..colon]).or((line.cells.len() == 2).then_some(first))?;
        Some(label)
            .filter(|label| label.len() < 40 && ["exp", "eff", "date", "valid"].iter().any(|word| label.contains(word)))
    });
    let odd = labels.take(crate::MAX_MENTIONS).filter_map(|context| {
        let (role, label) = role_after(sheet, context)?;
        let value = sheet.values_of(context).into_iter().next().unwrap_or(&context[context.len()..]);
        let is_taken =
            found.iter().any(|mention| sheet.contains(context, mention.label) || sheet.contains(value, mention.words));
        let is_date = value.len() < 60 && Spelling::of(sheet.original(value)).is_some();
        (!is_taken).then(|| if is_date { Mention::labelled(role, value, label) } else { Mention::blank(role, label) })
    });
    odd.collect()
}
