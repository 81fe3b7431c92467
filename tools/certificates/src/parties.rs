//! The insured and the insurers, as against the broker and the holder.

use counterfoil_commands::names;

use crate::{letter, mention::Named, sheet::Sheet};

fn has_legal_form(name: &str) -> bool {
    let key = names::key(name);
    names::stem(&key) != key
}

/// Whether a cell is a heading or a label, and so nobody's name.
fn is_label(words: &str) -> bool {
    let labels = plain!(
        r"(?x)^(the\ )?(named\ |additional\ |certificate\ |mailing\ |insured'*s?\ )?
            (insured|insurers?(\(s\))?(\ ?\w)?|producer|broker(age)?|agen(t|cy)|holder|carrier|company(\ \w)?|address
            |name|business|occupation|date|period|cover(age)?s?|limits?|type|naic|contact|phone|abn|reference
            |issued\ (by|to|on)|prepared\ \w+|underwriter|interested\ party|insurance\ company|status|details)
        (\ (of|and|&)\ [a-z\ ]+|\ (name|number|no\.?|date|details|information|description
            |address))?[\ \#:]*$
        |^(policy|effective|expir\w+|insurer[!-~]*)\ |^policy$|^[a-z\ ./\#()]{2,30}:"
    );
    labels.is_match(words)
}

/// The name with which `words` begin, without an address or a remark.
pub fn name<'a>(sheet: &Sheet<'a>, words: &'a str) -> Option<&'a str> {
    let ends = plain!(
        r"(?x)(,|\s+of|\s+at|\s-+)\s+(\d|(p\.?\s?o\.?\s+box|unit|suite|level|floor)\b) | ; | \s-+\s | \s\(?
            (abn|acn|naic|a\.?m\.?\ best)\b | ,?\s+(located|whose|registered|having|and/or|and\s+
            (its|all|any|subsid\w+))\b
        | \s\((the\b|herein|authori|insurer|company\s+n|reg|no\b|\d|\x22) | \s\d+\s+(\w+\s+){1,3}
            (street|st|road|rd|avenue|ave|lane|drive|way|blvd)\b | \s+\d{5}$
        | \s(insurer|carrier|broker|producer|policy|coverage|type|address|effective|certificate|phone
            |date)[a-z\ .\#]{0,12}:"
    );
    let words = &words[..words.len().min(200)];
    let mut name = ends.find(words).map_or(words, |end| &words[..end.start()]);
    let goes_on =
        plain!(r"^,\s*(inc|llc|l\.l|ltd|limited|llp|lp|l\.p|p\.?c|pllc|co|corp|dba|d/b/a|d\.b\.a|t/a|trading as)\b");
    if let Some((comma, _)) =
        name.match_indices(',').find(|(at, _)| has_legal_form(&name[..*at]) && !goes_on.is_match(&name[*at..]))
    {
        name = &name[..comma];
    }
    let name = name.trim_matches([' ', ',', ':', '"', '\n', '-']);
    let is_name = sheet.original(name).chars().filter(|c| c.is_alphabetic()).count() >= 2
        && !is_label(name)
        && !plain!(
            r"^(n/a|none|tb[acd]|same|various|yes|no|(see|as) (below|above|attached|per)\b[ -~]*",
            r"|p\.?o\.? box[ -~]*|\d+ [ -~]* (street|st|road|rd|avenue|ave|lane|drive|way|blvd)\b[ -~]*)$"
        )
        .is_match(name);
    is_name.then_some(name)
}

/// The capitalised words that follow `phrase`.
fn name_in_prose<'a>(sheet: &Sheet<'a>, phrase: &str) -> Option<&'a str> {
    let rest = sheet.after(phrase, 160);
    let rest = &rest[..sheet.end(sheet.sentence(rest.trim_start().get(..1)?)).min(sheet.end(rest)) - sheet.start(rest)];
    let stops = plain!(
        r"^(is|are|has|have|holds?|maintains?|carr(y|ies)|under|for|with|policy|policies|from|this|we|it|as",
        r"|in|on)$"
    );
    let mut kept = vec![];
    for word in rest.split_whitespace() {
        let is_capital = sheet
            .original(word)
            .trim_start_matches(['(', '"', '“'])
            .starts_with(|c: char| c.is_uppercase() || c.is_numeric());
        let is_link = ["&", "and", "of", "de", "the", "at", "dba", "d/b/a", "t/a"].contains(&word);
        if stops.is_match(word)
            || !(is_capital || is_link || ["plc", "ltd"].contains(&word.trim_end_matches([',', '.'])))
        {
            break;
        }
        kept.push((word, is_link));
    }
    let (first, last) = (kept.iter().find(|(_, is_link)| !is_link)?, kept.iter().rfind(|(_, is_link)| !is_link)?);
    let found = name(sheet, sheet.join(first.0, last.0))?;
    let is_generic = plain!(
        r"^(named |above |following |undersigned )*(insured|polic|insurance\b|certificate|client|company$",
        r"|commercial general|general liab|public liab)"
    );
    (!is_generic.is_match(found)).then_some(found)
}

fn by_label<'a>(sheet: &Sheet<'a>, labels: &regex::Regex) -> Vec<Named<'a>> {
    let named = sheet.labels(labels).into_iter().filter_map(|label| {
        let has_colon = sheet.has_colon(label);
        let values = sheet.values_of(label);
        let is_wrapped_word =
            !has_colon && sheet.original(label).starts_with(char::is_lowercase) && sheet.sentence(label).len() > 60;
        let is_continued =
            sheet.aligned(label, -1).is_some_and(|above| above.ends_with("additional") || above == "addl");
        // In a key-and-value list, what is below an empty value is the next key.
        let values = values.iter().filter(|_| !is_wrapped_word && !is_continued).filter_map(|value| name(sheet, value));
        let values: Vec<_> = values.collect();
        let name = values.iter().find(|name| !has_colon && has_legal_form(name)).or(values.first())?;
        Some(Named { name: with_next_line(sheet, name), label })
    });
    named.collect()
}

/// A name whose legal form is on the next line, as in a narrow box, with nothing else between them.
fn with_next_line<'a>(sheet: &Sheet<'a>, name: &'a str) -> &'a str {
    let next = sheet.aligned(name, 1).filter(|next| sheet.plain[sheet.end(name)..sheet.start(next)].trim().is_empty());
    let next = next.filter(|next| {
        !has_legal_form(name)
            && has_legal_form(&format!("a {next}"))
            && next.split(' ').count() <= 3
            && !next.contains(':')
    });
    next.map_or(name, |next| sheet.join(name, next))
}

fn by_phrase<'a>(sheet: &Sheet<'a>, phrases: &regex::Regex) -> Vec<Named<'a>> {
    let phrases = phrases.find_iter(sheet.plain).map(|phrase| phrase.as_str()).take(crate::MAX_MENTIONS);
    // A certificate is issued by the broker to the holder, but a policy by the insurer to the insured.
    let is_of_policy = |phrase: &&str| {
        !phrase.starts_with("issued") || sheet.lead(phrase).rfind("polic") > sheet.lead(phrase).rfind("certificate")
    };
    phrases.filter(is_of_policy).filter_map(|label| Some(Named { name: name_in_prose(sheet, label)?, label })).collect()
}

/// Everyone who is called the insured: by a label, or failing that by the first phrase.
pub fn insured<'a>(sheet: &Sheet<'a>) -> Vec<Named<'a>> {
    let labels = label!(
        r"(?:name (?:and address |& address )?of (?:the )?|the |first )?(?:named )?",
        r"(?:insured|policy ?holder|assured)(?:'*s|\(s\))?(?: full)?",
        r"(?: name| party| entity| business| company)?(?: (?:and|&) (?:mailing )?address)?(?: \([a-z ]+\))?"
    );
    let phrases = plain!(
        r"\b((certif(y|ies)|confirm(s|ation)?|verif(y|ies)|advise)\s+that",
        r"(\s+(our\s+(client|insured|policyholder)|the\s+(named\s+)?insured),?)?|our\s+",
        r"(client|insured|policyholder),?|issued\s+to|brokers?\s+(to|for)|insures|we\s+insure",
        r"|in\s+the\s+name\s+of|(insurance|cover(age)?)\s+(is\s+in\s+(place|force)\s+)?for)\s"
    );
    let fallback = label!(
        r"(?:our )?client(?: name)?|employer(?: name)?|legal name|business name|company name|member|customer",
        r"|vendor|supplier|contractor"
    );
    let mut found = by_label(sheet, labels);
    if found.is_empty() {
        let is_insurer =
            |named: &Named| plain!(r"^[\s,]*(insures|has\s+issued|provides)").is_match(sheet.after(named.name, 20));
        found.extend(by_phrase(sheet, phrases).into_iter().find(|named| !is_insurer(named)));
    }
    if found.is_empty() {
        let concerns = |named: &Named| has_legal_form(named.name) && !named.name.contains("insur");
        let verbs = plain!(r"\s(is|are)\s+(currently\s+)?(insured|covered)\b|\s(holds|carries|maintains)\s");
        found.extend(subject(sheet, verbs).or_else(|| by_label(sheet, label!(r"re")).into_iter().find(concerns)));
    }
    if found.is_empty() { by_label(sheet, fallback) } else { found }
}

/// The subject of the first of `verbs`. Its label runs from the line above to the verb.
fn subject<'a>(sheet: &Sheet<'a>, verbs: &regex::Regex) -> Option<Named<'a>> {
    let verb = verbs.find(sheet.plain)?.as_str();
    let lead = sheet.lead(verb);
    let clauses = [&lead[..0]].into_iter().chain(lead.matches(", "));
    let name =
        clauses.filter_map(|start| name_in_prose(sheet, start)).find(|name| sheet.end(name) + 2 >= sheet.end(lead))?;
    let above = sheet.before(name, 120).trim_end().rsplit('\n').next().filter(|above| !above.trim().is_empty())?;
    Some(Named { name, label: sheet.join(above, verb) })
}

pub fn insurers<'a>(sheet: &Sheet<'a>) -> Vec<Named<'a>> {
    let labels = label!(
        r"(?:name of |lead |issuing |insurance )?(?:insurer|carrier|underwriter|insurance company",
        r"|insuring company|underwritten by)(?:s|\(s\))?(?: name)?(?: ?[a-f1-6])?"
    );
    let phrases = plain!(
        r"\b((insured|covered|placed|held|arranged|maintained)\s+(with|by)|underwritten\s+by|",
        r"(issued|written|provided)\s+by|(insurance|policy|cover(age)?)\s+with)\s"
    );
    let mut found = by_label(sheet, labels);
    let regions = letter::side_by_side(sheet);
    for Named { name: first, label } in found.clone() {
        let others = sheet
            .cells_from(first)
            .iter()
            .skip(1)
            .filter(|_| regions.iter().any(|(region, _)| sheet.contains(region, first)));
        found.extend(others.filter_map(|cell| Some(Named { name: name(sheet, cell.words)?, label })));
    }
    if found.is_empty() {
        found = by_phrase(sheet, phrases);
    }
    if found.is_empty() {
        // Brokers sign on behalf of their own firms too.
        let is_insurer = |named: &Named| {
            plain!(r"insurance|assurance|mutual|casualty|underwrit").is_match(named.name)
                && !plain!(r"broker|agen|services").is_match(named.name)
        };
        found.extend(
            by_phrase(sheet, plain!(r"\b(on\s+behalf\s+of|through|with)\s"))
                .into_iter()
                .chain(subject(sheet, plain!(r"\s(confirms|certifies|insures)\s")))
                .filter(is_insurer),
        );
    }
    found
}
