//! CSV, with any of the usual separators.

use super::{
    Row, check_size,
    header::{Header, ROWS_SEARCHED, Wanted},
};
use crate::{Error, Result};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub(super) fn read(text: &str, wanted: &Wanted) -> Result<(Vec<Row>, Header)> {
    // The csv crate counts lines by line feeds alone.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let start_bytes = text.split_inclusive('\n').take(20 * ROWS_SEARCHED).map(str::len).sum();
    let attempts = SEPARATORS.map(|separator| {
        let rows: Vec<_> = rows(&unpadded(&text[..start_bytes], separator), separator)
            .take(2 * ROWS_SEARCHED)
            .map(|(row, _)| row)
            .collect();
        let fit = wanted
            .header(&rows)
            .map(|header| (header.score, rows.iter().filter(|row| row.cells.len() == header.headings.len()).count()));
        (fit, rows.iter().map(|row| row.cells.len()).sum::<usize>(), separator)
    });
    let separator =
        attempts.into_iter().rev().max_by_key(|&(fit, cells, _)| (fit, cells)).map_or(',', |(.., best)| best);

    let mut all = vec![];
    for (row, source) in rows(&unpadded(&text, separator), separator) {
        // A quote that is never closed would swallow the rows after it.
        if row.cells.as_slice().trim_end().contains('\n') && source.matches('"').count() % 2 == 1 {
            return Err(
                Error::new(format!("line {}: a quotation mark is never closed", row.line)).hint("close or remove it")
            );
        }
        check_size(all.len(), row.cells.len())?;
        all.push(row);
    }
    let header = wanted.header(&all).ok_or_else(|| wanted.no_header(&all))?;
    Ok((all, header))
}

/// Each row that is not empty, and the text that it was read from.
fn rows(text: &str, separator: char) -> impl Iterator<Item = (Row, &str)> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut cells = csv::StringRecord::new();
    let next = move || {
        let start = reader.position().clone();
        // Text in memory, read with any number of cells, cannot fail.
        reader.read_record(&mut cells).ok().filter(|&found| found)?;
        let source = text.get(start.byte() as usize..reader.position().byte() as usize).unwrap_or_default();
        let empty_lines = source.bytes().take_while(|&byte| byte == b'\n').count() as u64;
        Some((Row { line: start.line() + empty_lines, cells: cells.clone() }, source))
    };
    std::iter::from_fn(next).filter(|(row, _)| !row.is_empty())
}

/// Drops the spaces that begin a cell, since a quotation mark after them would not quote.
fn unpadded(text: &str, separator: char) -> String {
    let (mut at_start, mut is_quoted, mut may_quote) = (true, false, true);
    let keeps = |&c: &char| {
        if at_start && c == ' ' {
            return false;
        }
        let toggles = c == '"' && (is_quoted || may_quote);
        is_quoted ^= toggles;
        at_start = !is_quoted && (c == separator || c == '\n');
        may_quote = at_start || toggles;
        true
    };
    text.chars().filter(keeps).collect()
}
