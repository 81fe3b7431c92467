//! What a document presents itself as.

use counterfoil_commands::quote::Span;

/// A heading is among the first lines of its page.
const HEADING_LINES: usize = 14;

fn headings(page: &str) -> impl Iterator<Item = &str> {
    let lines = page.lines().filter(|line| !line.trim().is_empty()).take(HEADING_LINES);
    let cells = lines.flat_map(|line| line.split("  ")).flat_map(|cell| cell.split(['|', '\t']));
    cells.map(|cell| cell.trim_matches([' ', '#', '=', '-'])).filter(|cell| cell.len() < 90)
}

fn is_certificate_title(words: &str) -> bool {
    let titles = plain!(
        r"^(re: )?([\w']+ ){0,3}((certificate|evidence|confirmation|verification|proof|memorandum|letter) of ",
        r"([\w'&]+ ){0,4}(insurance|currency|cover(age)?)|(insurance|liability|coverage) ",
        r"(certificate|verification|confirmation)|acord 25)\b"
    );
    titles.is_match(words)
        && !plain!(r"\b(request\w*|requirements?|provide|attach\w*|send|a|the|your)\b|\?").is_match(words)
}

/// Whether a heading is that of a paper which speaks of insurance, but is no evidence of it.
fn is_other_title(words: &str) -> bool {
    let papers = plain!(
        r"(?x)^(subject:\ |re:\ )?([a-z'&]+\ ){0,4}(quote|quotation|proposal|invoice|application|questionnaire
            |agreement|addendum|indication|estimate|renewal\ (notice|invitation|offer|terms)|premium\ 
            (notice|statement)|contract|requirements)
        (\ (form|summary|schedule|only)|\ (for|of)\ [\ -~]+|\ *(-+\ |\()[\ -~]*|\ *
            (no\.?|number|\#)?[:\ \#]*[a-z-]*\d[\w-]*)?$"
    );
    papers.is_match(words)
        && !plain!(r"\b(per|by|under|with|written|the|any|this|to|in|our)\b|^(contract|agreement)[[:punct:]\s][ -~]*\d")
            .is_match(words)
}

/// Blanks the pages of quotes, invoices, contracts and questionnaires. Returns whether a page is titled a certificate.
pub fn keep_evidence(plain: &mut String) -> bool {
    let (mut is_titled, mut is_other, mut others) = (false, false, vec![]);
    for page in plain.split('\x0c') {
        let is_sample = headings(page)
            .any(|words| plain!(r"^(specimen|sample|draft|void)( (only|copy|certificate))?$").is_match(words))
            || plain!(
                r"this\s+(document\s+|letter\s+)?is\s+(only\s+)?an?\s+(quot|invoice|proposal)|this\s+quot\w+\s+is",
                r"|no\s+cover(age)?\s+(is|has\s+been)\s+(yet\s+)?(bound|in\s+force)"
            )
            .is_match(page);
        // A page without a title goes on from the one before.
        let title = headings(page).find(|words| is_certificate_title(words) || is_other_title(words));
        is_other = is_sample || title.map_or(is_other, is_other_title);
        is_titled |= !is_other && title.is_some();
        others.extend(is_other.then(|| Span::of(page, plain)));
    }
    for Span(start, end) in others {
        plain.replace_range(start..end, &" ".repeat(end - start));
    }
    is_titled
}

/// Whether it says that a policy has been cancelled or will be, as against what would happen if it were.
pub fn is_cancellation(sheet: &crate::sheet::Sheet) -> bool {
    let titles = plain!(
        r"^(subject: |re: )?(\w+ ){0,2}(notice of (policy |intent to )?",
        r"(cancel\w*|non-?renewal|termination|lapse)|(cancellation|non-?renewal|termination|lapse) ",
        r"(notice|confirmation|advice))( (of|for|or|-+) [a-z -]+)?$|^cancell?ed$"
    );
    let statements = plain!(
        r"\b(has\s+been|have\s+been|was|were|is|are|is\s+hereby|will\s+be|status:?)[\s|]+(now\s+)?",
        r"(cancell?ed|terminated|lapsed|rescinded|void(ed)?)\b|\bhas\s+lapsed|no\s+longer\s+in\s+",
        r"(force|effect)|(cancellation\s+(effective\s+)?date|date\s+of\s+cancellation|cancell?ed\s+",
        r"(on|effective))[\s:|]+([a-z]+\s)?\d"
    );
    let is_supposed = plain!(r"\b(if|should|unless|event|when|before|until|not|none|no)\b");
    sheet.plain.split('\x0c').any(|page| headings(page).take(6).any(|words| titles.is_match(words)))
        || statements.find_iter(sheet.plain).take(crate::MAX_MENTIONS).any(|found| {
            let condition = plain!(r"\b(if|unless)\b").is_match(sheet.sentence(found.as_str()))
                && !sheet.after(found.as_str(), 30).contains(char::is_numeric);
            !condition && !is_supposed.is_match(&sheet.lead(found.as_str()).replace("policy no", ""))
        })
}

/// Whether an untitled text vouches for someone's insurance.
pub fn certifies(plain: &str) -> bool {
    plain!(
        r"\b(to|we|hereby|this|letter)\s+(can\s+)?(certif(y|ies)|confirms?|verif",
        r"(y|ies))\s+that\s[\s -~]{0,160}\b(insured|insurance|liability\s+(policy|cover))"
    )
    .is_match(plain)
}

/// Whether an untitled text lays down duties or asks questions.
pub fn is_contract_or_questions(plain: &str) -> bool {
    plain!(r"\b(supplier|vendor|contractor|party|processor|provider)\s+(shall|must|agrees)\b")
        .find_iter(plain)
        .nth(1)
        .is_some()
        || plain.matches('?').count() > 3
}
