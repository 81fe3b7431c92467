//! The ledger through its public interface. Every writer waits for each receipt before its next append.

use std::{path::Path, sync::Arc, thread};

use anyhow::{Result, anyhow};
use counterfoil_ledger::{Draft, EventStore, Folder, SecretKey, Step, Store, Time, Trust};

use crate::{BODY_BYTES, rate};

fn create(folder: &Path) -> Result<EventStore> {
    Ok(EventStore::create(Folder::at(folder), SecretKey::from_seed([1; 32]), [2; 32], Time(0))?)
}

/// Each writer's steps, twenty to a case, with expected versions.
fn steps(writers: usize, each: usize) -> Result<Vec<Vec<Step>>> {
    let step = |n: usize| {
        let body = format!("{n:014}") + &"x".repeat(BODY_BYTES - 16);
        let draft = Draft::new(format!("case-{:06}", n / 20), "policy.decided", &body)?.by("policy");
        Ok(Step::new(Time(0), draft).expecting(n as u64 % 20))
    };
    (0..writers).map(|writer| (writer * each..(writer + 1) * each).map(step).collect()).collect()
}

pub fn threads(folder: &Path, writers: usize, each: usize) -> Result<f64> {
    let (store, steps) = (&create(folder)?, steps(writers, each)?);
    rate(writers * each, || {
        thread::scope(|scope| {
            let write = |steps: Vec<_>| {
                scope.spawn(move || steps.into_iter().try_for_each(|step| store.append(step).map(drop)))
            };
            let running: Vec<_> = steps.into_iter().map(write).collect();
            running.into_iter().try_for_each(|writer| Ok(writer.join().map_err(|_| anyhow!("a writer panicked"))??))
        })
    })
}

pub fn tasks(folder: &Path, writers: usize, each: usize) -> Result<f64> {
    let (store, steps) = (Arc::new(create(folder)?), steps(writers, each)?);
    let runtime = tokio::runtime::Builder::new_multi_thread().build()?;
    let write = |steps: Vec<Step>| {
        let store = store.clone();
        runtime.spawn(async move {
            for step in steps {
                store.stage(step)?.await?;
            }
            anyhow::Ok(())
        })
    };
    rate(writers * each, || {
        let running: Vec<_> = steps.into_iter().map(write).collect();
        running.into_iter().try_for_each(|writer| runtime.block_on(writer)?)
    })
}

pub fn batches(folder: &Path, size: usize, count: usize) -> Result<f64> {
    let (store, batches) = (create(folder)?, steps(count, size)?);
    rate(size * count, || {
        for batch in batches {
            batch.into_iter().try_for_each(|step| store.stage(step).map(drop))?;
            store.sync()?;
        }
        Ok(())
    })
}

pub fn verify(book: &Path) -> Result<f64> {
    let mut entries = 0;
    let books_per_second = rate(1, || {
        entries = counterfoil_ledger::verify(&*Folder::at(book), &Trust::default(), &|_| ())?.tree.size();
        Ok(())
    })?;
    Ok(books_per_second * entries as f64)
}

pub fn log_bytes(book: &Path) -> Result<u64> {
    Ok(Folder::at(book).size_bytes()?)
}
