//! xlsx. Cells are streamed, so that one stray cell far from the table costs nothing.

use std::io::Cursor;

use calamine::{DataRef, DataType, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{
    Row, check_size,
    header::{Header, Wanted},
};
use crate::{Error, Result};

/// A small file can repeat one long shared string in every cell.
const MAX_TEXT_BYTES: usize = 1 << 30;

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        Self::new(format!("it is not a readable .xlsx workbook ({error})")).hint("save it again as .xlsx or CSV")
    }
}

/// The sheet whose header names the most fields.
pub(super) fn read(bytes: &[u8], wanted: &Wanted, only: Option<&str>) -> Result<(Option<String>, Vec<Row>, Header)> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| match only {
        Some(name) => sheet.name.eq_ignore_ascii_case(name),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let (mut found, mut headless) = (vec![], vec![]);
    for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let rows = rows(&mut workbook, &name)?;
        match wanted.header(&rows) {
            Some(header) => found.push((name, rows, header)),
            None if rows.len() > headless.len() => headless = rows,
            None => {}
        }
    }
    let merit = |(_, rows, header): &(String, Vec<Row>, Header)| (rows.len() > header.end, header.score);
    found.sort_by_key(merit);
    match (found.pop(), found.last()) {
        (Some(best), Some(next)) if merit(&best) == merit(next) => {
            let error = Error::new(format!("the sheets {:?} and {:?} both hold such a table", next.0, best.0));
            Err(error.hint("take one at a time, with --sheet NAME"))
        }
        (Some((name, rows, header)), _) => Ok((Some(name), rows, header)),
        (None, _) if only.is_some() && headless.is_empty() => Err(Error::new("that sheet is empty, or not there")
            .hint(format!("the sheets are {:?}", workbook.sheet_names()))),
        (None, _) => Err(wanted.no_header(&headless)),
    }
}

fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Row>> {
    let (mut reader, mut rows, mut size_bytes) = (workbook.worksheet_cells_reader(sheet)?, Vec::<Row>::new(), 0);
    while let Some(cell) = reader.next_cell()? {
        let ((index, column), text) = (cell.get_position(), shown(cell.get_value()));
        if text.is_empty() {
            continue;
        }
        let line = u64::from(index) + 1;
        if rows.last().is_none_or(|row| row.line != line) {
            rows.push(Row { line, cells: csv::StringRecord::new() });
        }
        check_size(rows.len(), column as usize)?;
        let Some(Row { cells, .. }) = rows.last_mut() else { continue };
        size_bytes += text.len() + 8 * (column as usize).saturating_sub(cells.len());
        if size_bytes > MAX_TEXT_BYTES {
            return Err(Error::new("a sheet holds more than 1 GB of text").hint("split it"));
        }
        (cells.len()..column as usize).for_each(|_| cells.push_field(""));
        cells.push_field(&text);
    }
    rows.retain(|row| !row.is_empty());
    Ok(rows)
}

/// A cell that is typed as a date becomes an ISO date, which can be read only one way.
fn shown(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => value.as_date().map(|date| date.to_string()),
        DataRef::Bool(value) => Some(value.to_string()),
        DataRef::Error(error) => Some(error.to_string()),
        other => other.as_string(),
    }
    .unwrap_or_default()
}
