//! The rows of a supplier list, as values.

use counterfoil_commands::{Date, supplier::Profile};
use counterfoil_readers::{
    Error, Result,
    dates::{Convention, Order, Spelling},
    pattern,
    table::{Field, Options, Row, Table},
    text,
};

use crate::Remark;

const MAX_CELL_CHARS: usize = 300;

const NAME: usize = 0;
const ID: usize = 1;
const EMAIL: usize = 2;
const COUNTRY: usize = 3;
const TAX_ID: usize = 4;
const TIER: usize = 5;
const EXPIRY: usize = 6;

const FIELDS: [Field; 7] = [
    Field {
        name: "name",
        headings: &[
            "(supplier|vendor|creditor|payee|contractor)s?(legal|company)?name|nameof(supplier|vendor)",
            "(supplier|vendor|creditor|payee|contractor|subcontractor|lieferant|fournisseur|proveedor|leverancier)s?",
            "(legal|company|business|organi[sz]ation|entity)+name|firmenname|raisonsociale",
            "company|organi[sz]ation|business|firma?|legalentity",
            "name|name1|displayname|nom|nombre|naam",
        ],
    },
    Field {
        name: "id",
        headings: &[
            "(supplier|vendor|creditor|contractor|lieferanten)(id|no|nr|num|number|nummer|code|ref|reference|key|account)",
            "id|(erp|external)id",
            "code|ref|reference|account(code|no|id)",
        ],
    },
    Field {
        name: "email",
        headings: &[
            "(supplier|vendor|primary|main)?e?mail(address|id|adresse)?",
            "(primary)?contacte?mail(address)?|courriel|correo",
            "(insurance|ap|billing|accounts|remittance)e?mail(address)?",
        ],
    },
    Field {
        name: "country",
        headings: &["(supplier|vendor)?country(name)?|land|pays|pais", "country(code|iso|region)"],
    },
    Field {
        name: "tax id",
        headings: &[
            "(supplier|vendor|federal)?tax(payer)?(id|no|number|code|reg|registration|identification|identifier)+(ein|vat)?",
            "vat(id|no|number|reg|registration)*(taxid)?|f?ein|tin|abn|gstin|ustid(nr)?|steuernummer|siret|nif",
        ],
    },
    Field {
        name: "risk tier",
        headings: &["(supplier|vendor)?risk(tier|level|rating|class|category)", "(supplier|vendor)?(tier|risk)"],
    },
    Field {
        name: "insurance expiry",
        headings: &[
            "(general|public|liability|gl|cgl)+(insurance|ins|policy)?(expiry|expiration|expires|exp)(date|on)?",
            "(insurance|insur|ins|coi|certificate|cert|policy|coverage|cover|of|insured)+\
             (expiry|expiration|expires?|exp|ends?|renewal|(valid|good)?(until|to|through|thru))(date|dt|on)?",
            "(date)?(of)?(expiry|expiration)(date)?of(insurance|coi)|versicherung(gultigbis|sablauf|ablauf)",
            "(dateof)?(expiry|expiration|expires?|exp)(date|on)?|valid(until|to|through)|ablauf(datum)?|gultigbis",
        ],
    },
];

/// One supplier as a list describes it. A blank cell says nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub line: u64,
    pub profile: Profile,
    pub tier: Option<u8>,
    pub expiry: Option<Date>,
}

#[derive(Debug, Default)]
pub struct List {
    pub sheet: Option<String>,
    /// Each field, and the heading of its column.
    pub columns: Vec<(&'static str, Option<String>)>,
    pub unused_columns: Vec<String>,
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<Remark>,
    /// Cells that were left out of rows that were taken.
    pub notes: Vec<Remark>,
}

impl List {
    pub fn read(bytes: &[u8], options: &Options, order: Option<Order>) -> Result<Self> {
        let table = Table::read(bytes, &FIELDS, options)?;
        check_expiry_not_overlooked(&table, options)?;
        let mut list = Self {
            sheet: table.sheet.clone(),
            columns: FIELDS
                .iter()
                .enumerate()
                .map(|(index, field)| (field.name, table.heading(index).map(str::to_owned)))
                .collect(),
            unused_columns: table.unused_headings().map(str::to_owned).collect(),
            ..Self::default()
        };
        let spellings: Vec<_> = table.rows.iter().map(|row| Spelling::of(table.cell(row, EXPIRY))).collect();
        let order = order.or_else(|| Order::stated_in(table.heading(EXPIRY)?));
        let convention = Convention::of(spellings.iter().flatten().copied(), order);
        for (row, spelling) in table.rows.iter().zip(spellings) {
            let read = |spelling| convention.read(spelling, table.cell(row, EXPIRY), &format!("line {}", row.line));
            let mut note = |reason| list.notes.push(Remark { line: row.line, reason });
            match candidate(&table, row, spelling.map(read).transpose()?, &mut note) {
                Ok(candidate) => list.candidates.push(candidate),
                Err(reason) => list.skipped.push(Remark { line: row.line, reason }),
            }
        }
        Ok(list)
    }
}

/// Without its dates, a whole list would be chased and then held.
fn check_expiry_not_overlooked(table: &Table, options: &Options) -> Result<()> {
    let is_declined = options.columns.iter().any(|(_, heading)| heading.is_empty());
    let doubtful =
        table.unused_headings().find(|heading| pattern!(r"(?i)expir|insur|\bcoi\b|valid|renew").is_match(heading));
    match doubtful.filter(|_| table.heading(EXPIRY).is_none() && !is_declined) {
        Some(heading) => {
            Err(Error::new(format!("it is not clear whether the column {heading:?} is the insurance expiry"))
                .hint(format!("if it is, give --map \"expiry={heading}\"; if none is, give --map expiry=")))
        }
        None => Ok(()),
    }
}

fn is_placeholder(cell: &str) -> bool {
    pattern!(r"(?i)^([-?._ ]*|#?n/?\.?a\.?|n\. ?a\.|null|nil|nan|nat|none|tb[acd]|unknown|pending|missing|\\n|\(blank\)|not (on file|provided|available|applicable))$").is_match(cell)
}

fn candidate(
    table: &Table,
    row: &Row,
    expiry: Option<Date>,
    note: &mut dyn FnMut(String),
) -> Result<Candidate, String> {
    if table.overflows(row) {
        return Err("it has more cells than the header; put quotes around a value that holds the separator".into());
    }
    if let Some(field) = (0..FIELDS.len()).find(|&field| table.cell(row, field).chars().count() > MAX_CELL_CHARS) {
        return Err(format!("its {} is longer than {MAX_CELL_CHARS} characters", FIELDS[field].name));
    }
    let cell = |field| Some(text::plain(table.cell(row, field))).filter(|cell| !is_placeholder(cell));
    let name = Some(text::tidy(table.cell(row, NAME))).filter(|name| name.contains(char::is_alphanumeric));
    let is_footer = |words: &str| {
        pattern!(r"(?i)^(#|\*|(grand |sub ?)?totals?\s*(:|\d|suppliers|vendors|$)|sum$|(source|notes?)\s*:|(generated|exported|printed|report) |page \d|end of |\(?\d+ (rows|records|suppliers|vendors))").is_match(words)
    };
    let first_cell = row.cells.iter().map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default();
    if is_footer(first_cell)
        && expiry.is_none()
        && !table.cell(row, EMAIL).contains('@')
        && !(first_cell.starts_with('#') && cell(ID).is_some() && name.is_some())
    {
        return Err("it is a total or a note".into());
    }
    let name = name
        .filter(|name| !["n/a", "#n/a", "null", "#ref!"].contains(&&*name.to_lowercase()))
        .ok_or("it has no name")?;
    // Some systems write a zero date for "none".
    let is_zero = |written: &String| written.chars().all(|c| !c.is_alphanumeric() || c == '0');
    if let Some(written) = cell(EXPIRY).filter(|written| expiry.is_none() && !is_zero(written)) {
        return Err(format!("its insurance expiry \"{written}\" is not a date"));
    }
    let mut understood = |field: usize, read: fn(&str) -> Option<String>| {
        let written = cell(field)?;
        read(&written).or_else(|| {
            note(format!("its {} \"{written}\" was not understood, and is left blank", FIELDS[field].name));
            None
        })
    };
    let (email, tier) = (understood(EMAIL, email), understood(TIER, tier).and_then(|digit| digit.parse().ok()));
    // "NA" is Namibia.
    let country = cell(COUNTRY).or_else(|| (table.cell(row, COUNTRY) == "NA").then(|| "NA".to_owned()));
    let id = cell(ID).map(|id| pattern!(r"^([0-9]+)[.,]0+$").replace(&id, "$1").into_owned());
    // A spreadsheet that has written a long number as 1.23E+11 has lost its last digits.
    let is_whole = |code: &String| !pattern!(r"^[0-9]([.,][0-9]+)?[eE]\+[0-9]+$").is_match(code);
    let profile = Profile { name, id: id.filter(is_whole), email, country, tax_id: cell(TAX_ID).filter(is_whole) };
    Ok(Candidate { line: row.line, profile, tier, expiry })
}

/// The first address in the cell.
pub fn email(written: &str) -> Option<String> {
    let address = pattern!(r"(?:^|[\s<:;,(])([\w.+'&=-]+@[\w-]+(?:\.[\w-]+)+)").captures(written)?;
    Some(address[1].to_lowercase())
}

fn tier(written: &str) -> Option<String> {
    let lower = written.to_lowercase();
    let number = pattern!(r"^(?:tier|level|t)?[ -]*0?([1-9])(?:[.,]0+)?(?:e\+?0+)?(?:$|[ -])").captures(&lower);
    let by_word = || match lower.trim_start_matches("tier ").trim_end_matches(" risk") {
        "critical" | "high" | "h" | "a" | "i" => Some("1"),
        "medium" | "moderate" | "med" | "m" | "b" | "ii" => Some("2"),
        "low" | "l" | "c" | "iii" => Some("3"),
        _ => None,
    };
    number.as_ref().map(|number| &number[1]).or_else(by_word).map(str::to_owned)
}
