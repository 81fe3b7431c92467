//! Prints the figures of docs/screening.md. Usage: measure [--explain] PAIRS.csv LIST...

#![allow(clippy::print_stdout, reason = "the figures are its output")]

mod names;

use std::{hint::black_box, time::Instant};

use anyhow::{Context, Result};
use counterfoil_screening::{Band, Index, Kind, Listed, Query, compare, read_lists};
use fastrand::Rng;
use serde::Deserialize;

const LIST_SIZE: usize = 20_000;
const QUERIES: usize = 5_000;

#[derive(Deserialize)]
struct Pair {
    schema: String,
    name1: String,
    name2: String,
    is_match: bool,
}

fn main() -> Result<()> {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--explain");
    let (pairs, lists) = paths.split_first().context("usage: measure [--explain] PAIRS.csv LIST...")?;
    let explains = !flags.is_empty();
    measure_pairs(pairs, explains)?;

    let contents = lists.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<_> = lists.iter().zip(&contents).map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect();
    let mut entries = vec![];
    for list in read_lists(&files)? {
        let identifiers: usize = list.entries.iter().map(|entry| entry.identifiers.len()).sum();
        println!(
            "{}: {} entries, {identifiers} identifiers, {} lines skipped",
            list.source,
            list.entries.len(),
            list.skipped.len()
        );
        entries.extend(list.entries);
    }
    if !entries.is_empty() {
        measure_lists(&Index::new(entries.clone()), explains);
    }
    measure_speed(entries);
    Ok(())
}

fn measure_pairs(path: &str, explains: bool) -> Result<()> {
    let pairs: Vec<Pair> = csv::Reader::from_path(path)?.deserialize().collect::<Result<_, _>>()?;
    let score = |pair: &Pair| compare(Kind::of_schema(&pair.schema), &pair.name1, &pair.name2);
    let (mut right, mut hits, mut labelled) = (0.0, 0.0, 0.0);
    for pair in &pairs {
        let score = score(pair);
        let is_hit = score.band != Band::None;
        right += f64::from(is_hit && pair.is_match);
        hits += f64::from(is_hit);
        labelled += f64::from(pair.is_match);
        if explains && is_hit != pair.is_match {
            println!("labelled {}: {} | {}: {} {}", pair.is_match, pair.name1, pair.name2, score.points, score.reason);
        }
    }
    let (started, rounds) = (Instant::now(), 100);
    (0..rounds).flat_map(|_| &pairs).for_each(|pair| _ = black_box(score(pair)));
    let rate = (rounds * pairs.len()) as f64 / started.elapsed().as_secs_f64();
    let (precision, recall, f1) = (right / hits, right / labelled, 2.0 * right / (hits + labelled));
    println!("{} pairs: precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}, {rate:.0} a second", pairs.len());
    Ok(())
}

fn measure_lists(index: &Index, explains: bool) {
    let (mut random, mut false_hits, mut found) = (Rng::with_seed(1), 0, 0);
    for _ in 0..QUERIES {
        let name = names::supplier(&mut random);
        if let Some(hit) = index.screen(&Query { name: &name, ..Query::default() }).first() {
            false_hits += 1;
            if explains {
                println!("ordinary: {name} | {}: {} {}", hit.name, hit.score.points, hit.score.reason);
            }
        }
        let entry = &index.entries()[random.usize(..index.entries().len())];
        let name = names::mistyped(entry.names.first().unwrap_or(&entry.id), &mut random);
        let is_found = index.screen(&Query { name: &name, ..Query::default() }).iter().any(|hit| hit.entry == entry);
        found += usize::from(is_found);
        if explains && !is_found {
            println!("missed: {name} | {:?}", entry.names.first());
        }
    }
    println!("{false_hits} of {QUERIES} ordinary names hit; {found} of {QUERIES} listed names with a typo are found");
}

/// Fills the lists up with invented people and companies. A tenth of the queries are listed names with a typo.
fn measure_speed(mut entries: Vec<Listed>) {
    let mut random = Rng::with_seed(2);
    let invented = (entries.len()..LIST_SIZE).map(|number| names::entry(number, &mut random));
    entries.extend(invented.collect::<Vec<_>>());
    let queries: Vec<_> = (0..QUERIES)
        .map(|number| match entries[random.usize(..entries.len())].names.first() {
            Some(name) if number % 10 == 0 => names::mistyped(name, &mut random),
            _ => names::supplier(&mut random),
        })
        .collect();
    let (size, names) = (entries.len(), entries.iter().map(|entry| entry.names.len()).sum::<usize>());
    let started = Instant::now();
    let index = Index::new(entries);
    println!("{size} entries with {names} names: indexed in {} ms", started.elapsed().as_millis());
    let started = Instant::now();
    queries.iter().for_each(|name| _ = black_box(index.screen(&Query { name, ..Query::default() })));
    println!("{:.0} names a second, on one thread", QUERIES as f64 / started.elapsed().as_secs_f64());
}
