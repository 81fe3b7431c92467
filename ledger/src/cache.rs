use crate::Result;

/// Keys and values in key order.
pub type CacheRows<'a> = Box<dyn Iterator<Item = Result<(String, Vec<u8>)>> + 'a>;

/// What can be derived from the log, kept between runs. It is never evidence, and may be deleted at any time.
///
/// An implementation gives back exactly what was written to it, or starts empty. Keys that begin with `ledger/` are
/// this crate's; a program may keep its own state under others, and save it along with [`Log::save`](crate::Log::save).
pub trait Cache: Send + Sync {
    /// One value.
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>>;
    /// The rows from the key `first` on.
    fn scan(&self, first: &str) -> CacheRows<'_>;
    /// Sets or removes values. Sorted keys are fastest.
    fn write(&self, changes: &mut dyn Iterator<Item = (String, Option<Vec<u8>>)>) -> Result<()>;
    /// Fills `buffer` from the flat file, which holds a fixed-size record for each entry.
    fn read_flat(&self, buffer: &mut [u8], offset: u64) -> Result<()>;
    /// Writes to the flat file.
    fn write_flat(&self, bytes: &[u8], offset: u64) -> Result<()>;
    /// Forgets everything.
    fn clear(&self) -> Result<()>;
    /// Marks the content as unfit for another run, as when a save stopped half way.
    fn spoil(&self);
}
