//! What a supplier's document passes before a language model sees it: a screen for text that instructs the model, and
//! the removal of contact and bank details. Both are rules, and `docs/screen.md` gives their limits.

mod details;
mod screen;

pub use details::{Account, Particulars, particulars, redact};
pub use screen::{Finding, SCREEN, screen};
