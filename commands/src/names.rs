//! When two spellings are the same name. Deciders rely on this, so changing it takes a revision.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Each legal form, and its usual abbreviation.
const LEGAL_FORMS: [(&str, &str); 18] = [
    ("incorporated", "inc"),
    ("corporation", "corp"),
    ("company", "co"),
    ("limited", "ltd"),
    ("llc", "llc"),
    ("llp", "llp"),
    ("lp", "lp"),
    ("plc", "plc"),
    ("pty", "pty"),
    ("gmbh", "gmbh"),
    ("ag", "ag"),
    ("sa", "sa"),
    ("sas", "sas"),
    ("sarl", "sarl"),
    ("srl", "srl"),
    ("bv", "bv"),
    ("nv", "nv"),
    ("ab", "ab"),
];

/// The name's words, without regard to case, accents, punctuation or how the legal form is abbreviated.
pub fn key(name: &str) -> String {
    let is_dropped = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '.' | '\'' | '\u{2019}');
    let letters: String = name.nfkd().filter(|c| !is_dropped(c)).flat_map(char::to_lowercase).collect();
    let letters = letters.replace('&', " and ").replace('ß', "ss");
    let words = letters.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)).filter(|word| !word.is_empty());
    let abbreviated = |word| LEGAL_FORMS.into_iter().find(|&(full, _)| full == word).map_or(word, |(_, short)| short);
    words.map(abbreviated).collect::<Vec<_>>().join(" ")
}

/// A key without the legal forms at its end.
pub fn stem(key: &str) -> &str {
    let mut stem = key;
    while let Some((rest, last)) = stem.rsplit_once(' ')
        && LEGAL_FORMS.iter().any(|(_, short)| *short == last)
    {
        stem = rest;
    }
    stem
}

/// Whether two names are of one company. One may leave out the legal form, but "Acme Inc" is not "Acme LLC".
pub fn are_same(first: &str, second: &str) -> bool {
    let (first, second) = (key(first), key(second));
    let extends =
        |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    !first.is_empty() && stem(&first) == stem(&second) && (extends(&first, &second) || extends(&second, &first))
}

/// Whether the insured of a certificate, which may be "X dba Y", is the supplier called `name`.
pub fn insures(insured: &str, name: &str) -> bool {
    let key = key(insured);
    let parts = [" dba ", " d b a ", " t a ", " trading as ", " doing business as "]
        .iter()
        .find_map(|link| key.split_once(link));
    are_same(insured, name) || parts.is_some_and(|(legal, trading)| are_same(legal, name) || are_same(trading, name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn spelling_does_not_matter_and_identity_does() {
        for (first, second, expected) in [
            ("Müller & Söhne G.m.b.H.", "MULLER AND SOHNE GmbH", true),
            ("Acme, Incorporated", "acme inc.", true),
            ("Acme", "Acme Co., Ltd.", true),
            ("Acme Inc", "Acme LLC", false),
            ("Acme", "Acme Holdings", false),
            ("Fund II", "Fund III", false),
            ("--", "", false),
        ] {
            assert_eq!(super::are_same(first, second), expected, "{first} and {second}");
        }
    }
}
