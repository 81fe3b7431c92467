//! The one writer of a book. It gives the pure core its time and its inputs, stores each step, and carries out the
//! effects that the steps ask for.

mod cache;
mod clock;
mod error;
mod founding;
mod given;
mod keys;
pub mod ports;
mod sealing;
mod sweep;
mod writer;

pub use cache::{cache_for_reading, cache_for_writing};
pub use clock::{Clock, SystemClock};
pub use error::{Error, Result};
pub use founding::Founding;
pub use given::Given;
pub use keys::KeyRing;
pub use writer::{Models, World, Writer, hosted_models};
