//! OFAC's CSV sets. No file has a header, and each row begins with its entry's number.

use counterfoil_readers::{Error, Result, pattern};
use foldhash::HashMap;

use super::{List, cut_short, in_file, is_name};
use crate::{Kind, Listed};

const END_MARK: char = '\x1a';
const NULL: &str = "-0-";
/// The number of cells in a row tells the files apart.
const MAIN: usize = 12;
const ADDRESSES: usize = 6;
const ALIASES: usize = 5;
/// The rest of remarks that were too long for the main file.
const COMMENTS: usize = 2;
/// A file with fewer rows is an extract, which need not end as a download does.
const DOWNLOAD_ROWS: usize = 100;

struct Row {
    line: u64,
    number: u64,
    cells: Vec<String>,
}

pub(super) struct File<'a> {
    name: &'a str,
    width: usize,
    rows: Vec<Row>,
    has_end_mark: bool,
}

pub(super) fn recognises(text: &str) -> bool {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let is_numbered = pattern!(r#"^"?[0-9]+"?,"#).is_match(first_line);
    is_numbered
        && (text.contains(NULL) || text.trim_end().ends_with(END_MARK) || first_line.split(',').count() >= ALIASES)
}

impl<'a> File<'a> {
    pub fn read(name: &'a str, text: &str) -> Result<Self> {
        let body = text.trim_end().trim_end_matches(END_MARK);
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(body.trim().as_bytes());
        let mut rows = Vec::<Row>::new();
        for (line, record) in (1..).zip(reader.records()) {
            let record = record.map_err(|error| Error::new(error.to_string()))?;
            let is_whole = rows.first().is_none_or(|first| first.cells.len() == record.len());
            let number = record.get(0).and_then(|cell| cell.trim().parse().ok()).filter(|_| is_whole);
            let number = number.ok_or_else(|| cut_short(format!("line {line} is cut short or damaged")))?;
            let cells = record.iter().map(|cell| if cell.trim() == NULL { "" } else { cell }.to_owned()).collect();
            rows.push(Row { line, number, cells });
        }
        let width = rows.first().map_or(0, |row| row.cells.len());
        let is_closed = text.ends_with(['\n', '\r', '"', END_MARK]) || body.ends_with(NULL);
        if !matches!(width, MAIN | ADDRESSES | ALIASES | COMMENTS) || !is_closed || body.matches('"').count() % 2 == 1 {
            return Err(cut_short("it begins like one of OFAC's files, but is cut short or damaged"));
        }
        Ok(Self { name, width, rows, has_end_mark: body.len() < text.trim_end().len() })
    }

    /// The two main files have one layout. Most entries of the consolidated one name a directive or a lesser programme.
    fn source(&self) -> &'static str {
        let lesser = pattern!(r"CMIC|\bNS-|561-Related|FSE-|CAPTA|SSIDES|UKRAINE-EO13662");
        let count =
            self.rows.iter().filter(|row| lesser.is_match(&row.cells[3]) || row.cells[11].contains("Directive"));
        if 2 * count.count() > self.rows.len() { "ofac-consolidated" } else { "ofac-sdn" }
    }
}

struct Set<'a> {
    main: File<'a>,
    positions: HashMap<u64, usize>,
    list: List,
}

/// Joins each file of aliases, addresses or comments to the main file that has most of its entries.
pub(super) fn assemble(files: Vec<File>) -> Result<Vec<List>> {
    let (mains, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.width == MAIN);
    let mut sets = mains.into_iter().map(Set::new).collect::<Result<Vec<_>>>()?;
    others.sort_by_key(|file| file.width);
    for file in others {
        let known = |set: &Set| file.rows.iter().filter(|row| set.positions.contains_key(&row.number)).count();
        let Some(set) = sets.iter_mut().filter(|set| 2 * known(set) >= file.rows.len()).max_by_key(|set| known(set))
        else {
            let error = Error::new(
                "it holds OFAC's aliases, addresses or comments, but their main file is missing or cut short",
            );
            return Err(in_file(file.name, error.hint("give it together with the whole of sdn.csv or cons_prim.csv")));
        };
        set.add(&file)?;
    }
    Ok(sets.into_iter().map(Set::finish).collect())
}

impl<'a> Set<'a> {
    fn new(main: File<'a>) -> Result<Self> {
        let (mut list, mut positions) = (List { source: main.source().into(), ..List::default() }, HashMap::default());
        for Row { line, number, cells } in &main.rows {
            if !is_name(&cells[1]) || positions.insert(*number, list.entries.len()).is_some() {
                return Err(in_file(main.name, cut_short(format!("line {line} has no name, or repeats a number"))));
            }
            list.entries.push(Listed {
                id: format!("{}:{number}", list.source),
                kind: if cells[2].trim().is_empty() { Kind::Organisation } else { Kind::of_schema(&cells[2]) },
                names: vec![cells[1].clone()],
                identifiers: vec![cells[5].clone()],
                countries: vec![cells[9].clone()],
                programmes: cells[3].split(['[', ']']).map(String::from).collect(),
                is_blocked: true,
                ..Listed::default()
            });
        }
        Ok(Self { main, positions, list })
    }

    fn add(&mut self, file: &File) -> Result<()> {
        for (one, other) in [(file, &self.main), (&self.main, file)] {
            if other.has_end_mark && !one.has_end_mark && one.rows.len() >= DOWNLOAD_ROWS {
                return Err(in_file(one.name, cut_short(format!("it lacks the end mark that {} has", other.name))));
            }
        }
        let last_number = self.main.rows.iter().map(|row| row.number).max().unwrap_or(0);
        for Row { line, number, cells } in &file.rows {
            match (self.positions.get(number), file.width) {
                (Some(&at), ALIASES) => self.list.entries[at].names.push(cells[3].clone()),
                (Some(&at), ADDRESSES) => self.list.entries[at].countries.push(cells[4].clone()),
                (Some(&at), _) => self.main.rows[at].cells[11].push_str(&cells[1]),
                (None, _) if *number > last_number && !self.main.has_end_mark => {
                    let error = cut_short(format!("it ends before entry {number}, which {} refers to", file.name));
                    return Err(in_file(self.main.name, error));
                }
                (None, _) => self.list.skipped.push((*line, format!("{}: there is no entry {number}", file.name))),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> List {
        for (entry, row) in self.list.entries.iter_mut().zip(&self.main.rows) {
            row.cells[11].split(';').for_each(|remark| read_remark(remark, entry));
        }
        self.list
    }
}

fn read_remark(remark: &str, entry: &mut Listed) {
    let remark = remark.trim().trim_end_matches('.').trim_start_matches("alt. ");
    let identifier = pattern!(concat!(
        r"^(?:[A-Za-z][A-Za-z.'/() -]*?(?: No\.?| Number| #| ID| Code|\))|SWIFT/BIC|Passport|ISIN|MMSI|SSN|US FEIN|License",
        r"|Vessel Registration Identification|R\.?F\.?C\.?|C\.U\.R\.P\.|D\.N\.I\.|C\.U\.I\.T\.|N\.I\.[EF]\.|C\.I\.F\.)",
        r"(?: \([A-Z]+\))? ((?:[A-Z]{1,4} )?[A-Z0-9][A-Z0-9./-]*(?: [0-9][A-Z0-9./-]*)*)(?: \(| issued| expires|$)"
    ));
    if let Some(alias) = pattern!(r"^[afn]\.k\.a\. '(.*)'$").captures(remark) {
        entry.weak_aliases.push(alias[1].into());
    } else if let Some(date) = remark.strip_prefix("DOB ") {
        entry.birth_dates.push(date.into());
    } else if let Some(country) = remark.strip_prefix("nationality ").or(remark.strip_prefix("citizen ")) {
        entry.countries.push(country.into());
    } else if let Some(code) = identifier.captures(remark)
        && !pattern!(r"Date|Phone|Telephone|Fax|Linked To|Aircraft (Construction|Manufact)").is_match(remark)
    {
        entry.identifiers.push(code[1].into());
    }
}
