//! Whether a document's dates are day-first or month-first.

use counterfoil_commands::{
    Date,
    quote::{Span, spells},
};
use counterfoil_readers::{
    Result,
    dates::{Convention, Order, Spelling},
};

use crate::sheet::Sheet;

pub struct Calendar {
    convention: Convention,
    /// For dates that nothing better settles.
    by_address: Option<Convention>,
    /// The caller's order is not the one that the document states.
    pub is_contradicted: bool,
}

/// The order in the country of the document's addresses, if they agree. Canada uses both.
fn by_address(plain: &str) -> Option<Order> {
    let american = plain!(
        r"(?m)[a-z],? +(a[klrz]|c[aot]|d[ce]|fl|ga|hi|i[adln]|k[sy]|la|m[adeinost]|n[cdehjmvy]|o[hkr]|pa|ri",
        r"|s[cd]|t[nx]|ut|v[at]|w[aivy]) +\d{5}(-\d{4})?( *$|[,.|]|  | usa?\b)"
    );
    let commonwealth =
        plain!(r"[a-z],?\s+[a-z][a-z]?\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b|\b(nsw|vic|qld|tas|act|wa|sa|nt),? +\d{4}\b");
    let canadian = plain!(r"\b[a-z]\d[a-z] ?\d[a-z]\d\b");
    // A state's letters are also words, so its town must have a comma after it.
    let is_american = american.find_iter(plain).any(|address| address.as_str()[1..].starts_with(','));
    match (is_american, commonwealth.is_match(plain), canadian.is_match(plain)) {
        (true, false, false) => Some(Order::MonthFirst),
        (false, true, false) => Some(Order::DayFirst),
        _ => None,
    }
}

impl Calendar {
    pub fn new(sheet: &Sheet, dates: &[&str], given: Option<Order>, is_acord: bool) -> Self {
        let spellings: Vec<_> = dates.iter().filter_map(|date| Spelling::of(sheet.original(date))).collect();
        let stated = Order::stated_in(sheet.plain).or(is_acord.then_some(Order::MonthFirst));
        let local = given.or(stated).is_none().then(|| by_address(sheet.plain)).flatten();
        Self {
            by_address: local.map(|order| Convention::of(spellings.clone(), Some(order))),
            convention: Convention::of(spellings, given.or(stated)),
            is_contradicted: given.zip(stated).is_some_and(|(given, stated)| given != stated),
        }
    }

    /// `None` if the words are no date. An error if they could be two.
    pub fn read(&self, sheet: &Sheet, words: &str) -> Result<Option<Date>> {
        let written = sheet.original(words);
        let Some(spelling) = Spelling::of(written) else { return Ok(None) };
        let read = |convention: &Convention| convention.read(spelling, written, "in the certificate");
        let value = read(&self.convention)
            .or_else(|error| self.by_address.as_ref().and_then(|local| read(local).ok()).ok_or(error))?;
        let at = Span(0, written.len());
        Ok(at.within(written).is_some_and(|words| spells(words, value)).then_some(value))
    }
}
