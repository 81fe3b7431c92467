//! Sums of money, and which of them are limits.

use counterfoil_commands::supplier::reading::Limit;

use crate::{
    mention::{Basis, Mention, Role},
    sheet::Sheet,
};

/// Each sum in `words` that has a currency, a multiplier or separators of thousands.
pub fn sums<'a>(sheet: &Sheet<'a>, words: &'a str) -> Vec<(&'a str, Limit)> {
    let sum = plain!(
        r"(?x)(?:(\b(?:usd|cad|aud|nzd|gbp|eur|chf)\ ?\$?|\b(?:us|ca|cdn|c|au|a|nz)\ ?\$|\$|\^+|\{+)\ {0,2}|\b)
        (\d{1,3}(?:(?:,\ ?|\.)\d{3})+|\d{1,3}(?:\ \d{3}){2,}|\d+)(?:\.(\d{1,3}))?
        (?:\ ?(million|mil|mm|mn|m|k|bn|billion))?\b(?:\ ?\(?(usd|cad|aud|nzd|gbp|eur|chf)\b\)?)?"
    );
    let read = |found: regex::Captures<'a>| {
        let (whole, group) = (found.get(0)?.as_str(), |index| found.get(index).map_or("", |part| part.as_str()));
        let (digits, fraction) = (group(2).replace([',', '.', ' '], ""), group(3));
        let multiplier: u64 = match group(4) {
            "" => 1,
            "k" => 1_000,
            "bn" | "billion" => 1_000_000_000,
            _ => 1_000_000,
        };
        let currency = match if group(5).is_empty() { group(1) } else { group(5) } {
            "" => None,
            // "A $5m limit" is no Australian sum.
            "$" | "a $" => Some("$".into()),
            "^^" => Some("GBP".into()),
            "{{{" => Some("EUR".into()),
            code => Some(match code.trim_end_matches([' ', '$']) {
                "us" => "USD".into(),
                "c" | "ca" | "cdn" => "CAD".into(),
                "a" | "au" => "AUD".into(),
                "nz" => "NZD".into(),
                code => code.to_uppercase(),
            }),
        };
        let part = fraction.parse::<u64>().unwrap_or(0) * multiplier / 10_u64.pow(fraction.len() as u32);
        let amount = digits.parse::<u64>().ok()?.checked_mul(multiplier)?.checked_add(part)?;
        let is_money = currency.is_some()
            || group(2).contains([',', '.'])
            || group(4).len() > 2
            || (digits.len() > 5 && digits.ends_with("0000"));
        // A scan may have lost or changed a digit, and what is left is another sum.
        let is_cut_short = matches!(sheet.after(whole, 2).as_bytes(), [b',' | b'.', b'0'..=b'9' | b'o']);
        let is_tail = sheet.start(whole) > sheet.start(words) && sheet.before(whole, 1).ends_with([',', '.']);
        let is_well_formed = if multiplier > 1 { !group(2).contains([',', '.']) } else { fraction.len() < 3 };
        let is_whole = is_well_formed && !is_cut_short && !is_tail;
        (is_money && is_whole && amount >= 1_000 && !digits.starts_with("00"))
            .then_some((whole, Limit { amount, currency }))
    };
    sum.captures_iter(words).filter_map(read).collect()
}

/// What `words` say that a sum is for. `Some(None)` is for something other than the policy's limit.
fn basis(words: &str) -> Option<Option<Basis>> {
    let others = plain!(
        r"deductible|\bexcess\b *(:|of|\||$)|premium|retention|\bsir\b|damage to|rented|fire|\bmed|personal",
        r"|\bperson\b|disease|employee\b|sub-?limit|minimum|at least|less than|requir|turnover|revenue|wages",
        r"|\bfee|\btax|per day"
    );
    if others.is_match(words) {
        Some(None)
    } else if plain!(
        r"occ|accident|\bclaim\b|single limit|\bcsl\b|any\s+one|each\s+(and\s+every|event|loss)|per\s+",
        r"(event|loss|incident)"
    )
    .is_match(words)
    {
        Some(Some(Basis::Each))
    } else {
        words.contains("agg").then_some(Some(Basis::Aggregate))
    }
}

/// The limits in `words`. A sum that nothing qualifies is one only if `label` says so, or its own sentence does.
pub fn mentions<'a>(sheet: &Sheet<'a>, words: &'a str, label: Option<&'a str>) -> Vec<Mention<'a>> {
    let (sums, mut found, mut floor) = (sums(sheet, words), vec![], sheet.start(words));
    let breaks = plain!(r"[,;/]\s|;|\swith\s|\ssubject\s|\sand\s+(an?\s|[!-~]?[!-~]?[!-~]?$)");
    for (index, (sum, limit)) in sums.iter().enumerate().take(crate::MAX_MENTIONS) {
        let sentence = sheet.sentence(sum);
        let before = &sheet.plain[floor.max(sheet.start(sentence))..sheet.start(sum)];
        let near = breaks.split(before).last().unwrap_or_default();
        let next = sums.get(index + 1).map_or(sheet.end(words), |(next, _)| sheet.start(next));
        let after = &sheet.plain[sheet.end(sum)..next.min(sheet.end(sentence)).max(sheet.end(sum))];
        let after =
            breaks.split(after).next().and_then(|after| after.split("   ").next()).filter(|after| !after.contains(':'));
        let above = sheet
            .aligned(sum, -1)
            .filter(|above| label.is_none() && before.trim().is_empty() && above.len() < 60 && !above.contains("00"));
        let near = above.unwrap_or(near);
        floor = sheet.end(sum);
        let said = basis(near).or_else(|| after.and_then(|after| basis(after).inspect(|_| floor = sheet.end(after))));
        let lead = above.unwrap_or(sheet.lead(sum));
        let word =
            plain!(r"limit|indemnity|sum insured|amount of|liability|cover|compensation|umbrella|cyber").find(lead);
        let unsaid = (label.is_some() || word.is_some()).then(|| label.and_then(basis).unwrap_or(Some(Basis::Unsaid)));
        let own = Some(near.trim_matches([' ', '|', ':', '\t', '-', '\n'])).filter(|near| near.len() > 2);
        if let Some(basis) = said.or(unsaid).flatten() {
            let label = label.or(own).or(word.map(|word| word.as_str())).unwrap_or(&sum[..0]);
            found.push(Mention { limit: Some(limit.clone()), ..Mention::labelled(Role::Limit(basis), sum, label) });
        }
    }
    found
}
