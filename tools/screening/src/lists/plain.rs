//! A company's own list: a table in CSV or xlsx, or just a name on each line.

use counterfoil_readers::{
    Error, Result, pattern,
    table::{Field, Options, Row, Table},
    text,
};
use foldhash::HashMap;

use super::{List, cut_short, is_name, share};
use crate::{Kind, Listed};

const FIELDS: [Field; 11] = [
    Field {
        name: "name",
        headings: &[
            "(full|primary|legal|listed)?names?",
            "(entity|party|company|supplier|vendor|organi[sz]ation|business)name",
            "entity|party|company|supplier|vendor|organi[sz]ation",
        ],
    },
    Field { name: "id", headings: &["(entity|entry|list|party)?id", "uid|ref|reference|no|number"] },
    Field { name: "aliases", headings: &["alias(es)?|akas?|alsoknownas|(other|alt|alternate|alternative)names?"] },
    Field { name: "type", headings: &["(entity|party)?(type|kind)|schema"] },
    Field { name: "country", headings: &["country(code)?|countries", "nationality|jurisdiction"] },
    Field {
        name: "tax id",
        headings: &["tax(id|no|number)|tin|ein", "vat(id|no|number)?", "identifiers?|registration(no|number)"],
    },
    Field { name: "birth date", headings: &["birthdate|dateofbirth|dob|born"] },
    Field { name: "programme", headings: &["program(me)?s?"] },
    Field { name: "owner", headings: &["owner(id|name)?|ownedby", "parent(id|name|company)?"] },
    Field { name: "share", headings: &["(owner|ownership)?(share|percent|percentage|pct|stake)", "ownership"] },
    Field { name: "blocked", headings: &["(is)?(blocked|listed|sanctioned)"] },
];

/// `text` is that of a file that is not a workbook.
pub(super) fn read(source: &str, bytes: &[u8], text: Option<&str>) -> Result<List> {
    let last_line = text.and_then(|text| text.rsplit(['\n', '\r']).next()).unwrap_or_default();
    if last_line.matches('"').count() % 2 == 1 && text.is_some_and(|text| text.matches('"').count() % 2 == 1) {
        return Err(cut_short("it ends inside a quotation"));
    }
    let table = match (Table::read(bytes, &FIELDS, &Options::default()), text) {
        (Ok(table), _) => table,
        (Err(_), Some(text)) if is_bare(text) => bare(text),
        (Err(error), _) if error.hint.as_ref().is_some_and(|hint| hint.contains(" --")) => {
            return Err(error.hint("give one table, with one column headed \"name\""));
        }
        (Err(error), _) => return Err(error),
    };
    if !last_line.is_empty() && table.rows.last().is_some_and(|row| row.cells.len() < table.headings.len()) {
        return Err(cut_short("its last line is cut short"));
    }

    let (mut list, mut positions) = (List { source: source.into(), ..List::default() }, HashMap::default());
    for row in &table.rows {
        let Some(entry) = entry(source, &table, row)? else {
            list.skipped.push((row.line, "it has no name".into()));
            continue;
        };
        // A party with two owners takes two rows.
        match positions.get(&entry.id) {
            Some(&at) => merge(&mut list.entries[at], entry),
            None => {
                positions.insert(entry.id.clone(), list.entries.len());
                list.entries.push(entry);
            }
        }
    }
    for entry in &mut list.entries {
        for (owner, _) in &mut entry.owners {
            *owner = Some(format!("{source}:{owner}")).filter(|id| positions.contains_key(id)).unwrap_or(owner.clone());
        }
        entry.owners.sort_unstable();
        entry.owners.dedup();
    }
    Ok(list)
}

fn entry(source: &str, table: &Table, row: &Row) -> Result<Option<Listed>> {
    let [name, id, aliases, kind, country, tax_id, birth_date, programme, owner, percent, blocked] =
        std::array::from_fn(|field| table.cell(row, field));
    let refuse = |problem: &str, hint: &str| Error::new(format!("line {}: {problem}", row.line)).hint(hint);
    // With one column, a comma can only be part of the name.
    let whole_row = (table.headings.len() == 1).then(|| row.cells.iter().collect::<Vec<_>>().join(", "));
    if whole_row.is_none() && table.overflows(row) {
        return Err(refuse("it has more cells than the header", "put quotation marks around a value with a comma"));
    }
    let name = whole_row.as_deref().map_or(name, |whole| whole.trim_end_matches([',', ' ']));
    if !is_name(name) {
        return Ok(None);
    }
    let mut owners = vec![];
    if !owner.is_empty() && table.heading(9).is_some() {
        let share = share(percent).ok_or_else(|| refuse("the share is not a percentage", "write it as 50 or 50%"))?;
        owners.push((owner.to_owned(), share));
    }
    let is_blocked = match text::squash(blocked).as_str() {
        "" => owners.is_empty(),
        word => !matches!(word, "no" | "n" | "false" | "0"),
    };
    let each = |cell: &str| cell.split([';', '|', '\n']).map(String::from).collect::<Vec<_>>();
    Ok(Some(Listed {
        id: format!("{source}:{}", if id.is_empty() { text::squash(name) } else { id.into() }),
        kind: Kind::of_schema(kind),
        names: [vec![name.into()], each(aliases)].concat(),
        weak_aliases: vec![],
        identifiers: each(tax_id),
        countries: each(country),
        birth_dates: each(birth_date),
        programmes: each(programme),
        owners,
        is_blocked,
    }))
}

fn merge(entry: &mut Listed, more: Listed) {
    entry.names.extend(more.names);
    entry.identifiers.extend(more.identifiers);
    entry.countries.extend(more.countries);
    entry.birth_dates.extend(more.birth_dates);
    entry.programmes.extend(more.programmes);
    entry.owners.extend(more.owners);
    entry.is_blocked |= more.is_blocked;
    if entry.kind != more.kind {
        entry.kind = Kind::Unknown;
    }
}

/// Whether each line could be one name: it is short text, and a comma in it is followed by a space.
fn is_bare(text: &str) -> bool {
    let line = pattern!(r#"^(?:"[^\x00-\x1f]*"|(?:[^,;|\[\x00-\x1f]|, |\.,)*),*$"#);
    let mut names = text.split(['\n', '\r']).map(str::trim);
    text.contains(char::is_alphabetic)
        && !text.starts_with('%')
        && names.all(|name| name.len() <= 500 && line.is_match(name))
}

fn bare(text: &str) -> Table {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, name)| !name.trim().is_empty());
    let row = |(line, name): (u64, &str)| Row {
        line,
        cells: vec![name.trim().trim_end_matches(',').trim_matches('"')].into(),
    };
    let columns = (0..FIELDS.len()).map(|field| (field == 0).then_some(0)).collect();
    Table { sheet: None, headings: vec!["name".into()], columns, rows: lines.map(row).collect() }
}
