//! Measures the ledger beside the hardware's limits, in one run, and prints a Markdown table.
//!
//! Each round measures a limit and then the ledger, so that both meet the same disk and the same neighbours. The
//! table gives the medians of the rates and of the rounds' ratios. The argument is a folder on the disk to measure.
#![expect(clippy::print_stdout, reason = "the table is this program's output")]

mod ledger;
mod limits;

use std::{path::Path, time::Instant};

use anyhow::Result;

use crate::limits::Space;

const ROUNDS: usize = 9;
const BODY_BYTES: usize = 1_024;

/// Does some work in a scratch folder, and gives entries per second.
type Measure<'a> = &'a dyn Fn(&Path) -> Result<f64>;

fn rate(entries: usize, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(entries as f64 / started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn compare(folder: &Path, (work, ours): (&str, Measure), limits: &[(&str, Measure)]) -> Result<()> {
    let run = |measure: Measure| measure(tempfile::tempdir_in(folder)?.path());
    for (limit, theirs) in limits {
        let rounds = (0..ROUNDS).map(|_| Ok((run(theirs)?, run(ours)?))).collect::<Result<Vec<_>>>()?;
        let column = |pick: fn(&(f64, f64)) -> f64| median(rounds.iter().map(pick).collect());
        let (limit_rate, our_rate, ratio) =
            (column(|round| round.0), column(|round| round.1), column(|round| round.1 / round.0));
        println!("| {work} | {our_rate:.0} | {limit} | {limit_rate:.0} | {ratio:.2} |");
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(|| ".".into(), std::path::PathBuf::from);
    println!("| work | entries/s | limit | entries/s | ratio |\n|---|--:|---|--:|--:|");

    let singly: [(_, Measure); 2] = [
        ("1 KB write + fdatasync, appending", &|at| limits::synced_writes(at, 1, 2_000, Space::Appended)),
        ("1 KB write + fdatasync, into zeroed space", &|at| limits::synced_writes(at, 1, 2_000, Space::Zeroed)),
    ];
    let by_64: [(_, Measure); 2] = [
        ("64 KB write + fdatasync, appending", &|at| limits::synced_writes(at, 64, 500, Space::Appended)),
        ("64 KB write + fdatasync, into zeroed space", &|at| limits::synced_writes(at, 64, 500, Space::Zeroed)),
    ];
    compare(&folder, ("append, 1 writer", &|at| ledger::threads(at, 1, 2_000)), &singly)?;
    compare(&folder, ("append, 64 async tasks", &|at| ledger::tasks(at, 64, 500)), &by_64)?;
    compare(&folder, ("append, 64 threads", &|at| ledger::threads(at, 64, 500)), &by_64)?;
    compare(&folder, ("append, batches of 64", &|at| ledger::batches(at, 64, 500)), &by_64)?;

    let book = tempfile::tempdir_in(&folder)?;
    ledger::batches(book.path(), 64, 7_000)?;
    let mut core_counts = vec![1, rayon::current_num_threads()];
    core_counts.dedup();
    for cores in core_counts {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build()?;
        let (work, limit) = (format!("verify, {cores} core(s)"), format!("SHA-256 of 1 KB, {cores} core(s)"));
        let hashing: Measure = &|_| pool.install(|| limits::hashes(64 * 7_000));
        compare(&folder, (&work, &|_| pool.install(|| ledger::verify(book.path()))), &[(&limit, hashing)])?;
    }
    let overhead = ledger::log_bytes(book.path())? as f64 / (64 * 7_000 * BODY_BYTES) as f64;
    println!("\nThe log takes {overhead:.2} times the bytes of its bodies.");
    Ok(())
}
