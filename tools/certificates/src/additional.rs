//! Words that make the holder an additional insured, as against those that deny it or only say how it could be.

use crate::{
    mention::{Mention, Role},
    sheet::Sheet,
};

fn terms<'a>(sheet: &Sheet<'a>) -> impl Iterator<Item = &'a str> {
    plain!(r"additional(ly)?\s+(named\s+)?insured(s|\(s\))?( status)?")
        .find_iter(sheet.plain)
        .map(|found| found.as_str())
        .take(crate::MAX_MENTIONS)
}

fn is_withheld(words: &str) -> bool {
    plain!(
        r"\b(no|not|none|never|neither|nor|n/a|if|unless|must|may|can|shall|will|would|should|request\w*",
        r"|pending|exclud\w+|removed|deleted|available|tb[acd])\b|n'+t\b|^n$|^-*$|\[ \]"
    )
    .is_match(words)
}

/// Such as "Additional insured: Yes".
pub fn by_label<'a>(sheet: &Sheet<'a>) -> impl Iterator<Item = Mention<'a>> {
    terms(sheet).filter(|label| sheet.begins_cell(label)).filter_map(|label| {
        let value =
            sheet.values_of(label).into_iter().next().filter(|value| sheet.line_of(value) == sheet.line_of(label))?;
        let is_set_off = sheet.has_colon(label) || sheet.begins_cell(value);
        (is_set_off && !is_withheld(value))
            .then(|| Mention::labelled(Role::Additional, sheet.join(label, value), label))
    })
}

/// Sentences that make someone an additional insured.
pub fn statements<'a>(sheet: &Sheet<'a>) -> Vec<&'a str> {
    let affirms = plain!(r"\b(is|are|been|as)\s+(an?\s+)?$");
    let sentences =
        terms(sheet).filter(|words| affirms.is_match(sheet.lead(words))).map(|words| sheet.sentence(words).trim());
    sentences.filter(|sentence| !is_withheld(&sentence.replace("policy no", ""))).collect()
}
