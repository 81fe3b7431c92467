//! Contact, tax and bank details: found once, by their labels and shapes, and then either removed or read.

mod accounts;
mod labels;
mod layout;
mod particulars;
mod redact;
mod shapes;

use regex::Regex;

pub use accounts::Account;
pub use particulars::{Particulars, particulars};
pub use redact::redact;

/// Patterns are verbose, and ASCII because Unicode classes are slow to compile. `\L` is roughly a non-ASCII letter.
#[expect(clippy::expect_used, reason = "the patterns are constants, and the tests compile each one")]
fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?x-u){}", source.replace(r"\L", r"(?u-i:[\xc0-\x{1fff}\x{2019}\x{3040}-\x{d7ff}])")))
        .expect("a valid pattern")
}
