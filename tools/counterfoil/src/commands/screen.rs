use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::Args;
use counterfoil_audit::{Exit, Problem, count, table};
use counterfoil_commands::supplier::watchlist;
use counterfoil_connectors::screener;
use counterfoil_readers::{
    table::{Field, Options, Table},
    text,
};
use counterfoil_screening::{Band, Kind, Query, Score, compare};
use rayon::prelude::*;
use serde::Serialize;

use crate::context::Context;

const LIMIT_MEGABYTES: u64 = 200;

#[derive(Args, Debug)]
#[group(required = true, multiple = false)]
pub struct Arguments {
    /// One name to a line. Nothing is recorded
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// A table with the columns schema, name1 and name2. It needs no book
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
}

#[derive(Serialize)]
struct Scored {
    score: u32,
    band: Band,
    reason: String,
}

impl From<Score> for Scored {
    fn from(Score { points, band, reason }: Score) -> Self {
        Self { score: points, band, reason }
    }
}

impl Scored {
    fn in_words(&self) -> String {
        format!("{} at {}: {}", format!("{:?}", self.band).to_lowercase(), self.score, self.reason)
    }
}

pub fn run(Arguments { names: listed, pairs: paired }: Arguments, cx: &mut Context) -> Result<Exit> {
    listed.iter().try_for_each(|path| names(path, cx))?;
    paired.iter().try_for_each(|path| pairs(path, cx))?;
    Ok(Exit::Done)
}

fn names(path: &Path, cx: &mut Context) -> Result<()> {
    #[derive(Serialize)]
    struct Screened<'a> {
        name: String,
        matches: Vec<Match<'a>>,
    }
    #[derive(Serialize)]
    struct Match<'a> {
        id: &'a str,
        name: &'a str,
        #[serde(flatten)]
        scored: Scored,
    }
    let file = cx.file(path, LIMIT_MEGABYTES)?;
    let index = cx.reader().read(&mut cx.console, |book, _| {
        let lists = watchlist::in_force(book.state())?;
        if lists.lists.is_empty() {
            return Err(Problem::new("the book has no list to screen against")
                .hint("`counterfoil import watchlist` brings one in")
                .into());
        }
        Ok(screener::index(&lists, book.log)?)
    })?;
    let names: Vec<_> =
        text::decode(&file.bytes).split(['\n', '\r']).map(text::tidy).filter(|name| !name.is_empty()).collect();
    let screen = |name: String| {
        let hits = index.screen(&Query {
            name: &name,
            kind: Kind::Unknown,
            identifiers: &[],
            country: None,
            birth_date: None,
        });
        Screened {
            matches: hits
                .into_iter()
                .map(|hit| Match { id: &hit.entry.id, name: hit.name, scored: hit.score.into() })
                .collect(),
            name,
        }
    };
    let screened: Vec<_> = names.into_par_iter().map(screen).collect();
    Ok(cx.console.report_any(&screened, || {
        let rows = screened.iter().flat_map(|one| {
            one.matches
                .iter()
                .map(|hit| [one.name.clone(), hit.name.to_owned(), hit.id.to_owned(), hit.scored.in_words()])
        });
        let mut lines = table(["name", "listed as", "id", "finding"], rows);
        let hits = screened.iter().filter(|one| !one.matches.is_empty()).count();
        lines.push(format!("{} screened: {hits} with a match or a near match.", count(screened.len(), "name")));
        lines
    })?)
}

fn pairs(path: &Path, cx: &mut Context) -> Result<()> {
    const FIELDS: [Field; 3] = [
        Field { name: "name1", headings: &["name1|firstname|left"] },
        Field { name: "name2", headings: &["name2|secondname|right"] },
        Field { name: "schema", headings: &["schema|type|kind"] },
    ];
    let file = cx.file(path, LIMIT_MEGABYTES)?;
    let pairs =
        Table::read(&file.bytes, &FIELDS, &Options::default()).with_context(|| format!("cannot read {}", file.name))?;
    pairs.heading(1).ok_or_else(|| Problem::new(format!("{} has no column name2", file.name)))?;
    let score = |row| compare(Kind::of_schema(pairs.cell(row, 2)), pairs.cell(row, 0), pairs.cell(row, 1)).into();
    let scored: Vec<Scored> = pairs.rows.par_iter().map(score).collect();
    let rows = pairs
        .rows
        .iter()
        .zip(&scored)
        .map(|(row, one)| [pairs.cell(row, 0).to_owned(), pairs.cell(row, 1).to_owned(), one.in_words()]);
    Ok(cx.console.report_any(&scored, || table(["name1", "name2", "finding"], rows))?)
}
