//! The ERP of a book that has no real one: a journal of JSON lines, kept apart from the ledger.
//!
//! Like a real ERP it enforces holds, and like one it would take the same write twice if it were sent twice.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, Read, Write as _},
    path::{Path, PathBuf},
};

use counterfoil_commands::supplier::Blocks;
use counterfoil_ledger::Digest;
use serde::{Deserialize, Serialize};

use crate::{
    Failure,
    erp::{Change, Erp, Write},
};

/// One line of the journal.
#[derive(Debug, Serialize, Deserialize)]
struct Line {
    key: Option<Digest>,
    case: String,
    #[serde(flatten)]
    deed: Deed,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "write", rename_all = "kebab-case")]
enum Deed {
    Supplier { name: String },
    Attachment { name: String, sha256: Digest },
    Standing { blocks: Option<Blocks>, is_disabled: bool },
    Order,
}

/// A supplier as the sandbox has it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Record {
    pub record: String,
    pub name: String,
    pub blocks: Option<Blocks>,
    pub is_disabled: bool,
    pub attachments: Vec<String>,
    pub orders: Vec<String>,
}

#[derive(Default)]
struct Records {
    suppliers: BTreeMap<String, Record>,
    keys: HashMap<Digest, String>,
    counts: BTreeMap<&'static str, u64>,
}

impl Records {
    /// Returns the name of the record that was made or changed.
    fn apply(&mut self, Line { key, case, deed }: Line) -> String {
        let mut next =
            |series| format!("{series}-{:05}", self.counts.entry(series).and_modify(|count| *count += 1).or_insert(1));
        let supplier = self.suppliers.entry(case).or_default();
        let record = match deed {
            Deed::Supplier { name } => {
                *supplier = Record { record: next("SUP"), name, ..Record::default() };
                supplier.record.clone()
            }
            Deed::Standing { blocks, is_disabled } => {
                (supplier.blocks, supplier.is_disabled) = (blocks, is_disabled);
                supplier.record.clone()
            }
            Deed::Attachment { name, .. } => {
                supplier.attachments.push(name);
                next("FILE")
            }
            Deed::Order => {
                let order = next("PO");
                supplier.orders.push(order.clone());
                order
            }
        };
        self.keys.extend(key.map(|key| (key, record.clone())));
        record
    }
}

pub struct Sandbox {
    folder: PathBuf,
    /// Read at first use, and locked from then on.
    open: Option<(File, Records)>,
}

impl Sandbox {
    pub fn of_book(book: &Path) -> Self {
        Self { folder: book.join("sandbox"), open: None }
    }

    fn open(&mut self) -> Result<&mut (File, Records), Failure> {
        if self.folder.join("outage").exists() {
            return Err(Failure::unavailable("it is in a simulated outage"));
        }
        let open = self.open.take().map_or_else(|| self.read_journal(), Ok)?;
        Ok(self.open.insert(open))
    }

    fn read_journal(&self) -> io::Result<(File, Records)> {
        fs::create_dir_all(&self.folder)?;
        let mut file = File::options().read(true).append(true).create(true).open(self.folder.join("erp.jsonl"))?;
        let (mut bytes, mut records) = (vec![], Records::default());
        file.lock().and_then(|()| file.read_to_end(&mut bytes))?;
        // A line that was never finished was never answered.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        file.set_len(whole as u64)?;
        for line in serde_json::Deserializer::from_slice(&bytes[..whole]).into_iter() {
            records.apply(line?);
        }
        Ok((file, records))
    }

    fn append(&mut self, key: Option<Digest>, case: &str, deed: Deed) -> Result<String, Failure> {
        if !matches!(deed, Deed::Supplier { .. }) {
            self.supplier(case)?;
        }
        let ((file, records), line) = (self.open()?, Line { key, case: case.to_owned(), deed });
        match file.write_all((serde_json::to_string(&line).map_err(io::Error::from)? + "\n").as_bytes()) {
            Ok(()) => Ok(records.apply(line)),
            Err(error) => {
                self.open = None;
                Err(error.into())
            }
        }
    }

    pub fn supplier(&mut self, case: &str) -> Result<&Record, Failure> {
        self.open()?.1.suppliers.get(case).ok_or_else(|| Failure::rejected("it has no such supplier"))
    }

    pub fn suppliers(&mut self) -> Result<impl Iterator<Item = &Record>, Failure> {
        Ok(self.open()?.1.suppliers.values())
    }

    /// Places a purchase order, as a buyer would, without asking Counterfoil.
    pub fn order(&mut self, case: &str) -> Result<String, Failure> {
        match self.supplier(case)? {
            Record { is_disabled: true, name, .. } => Err(Failure::rejected(format!("{name} is disabled"))),
            Record { blocks: Some(Blocks::Purchases | Blocks::Everything), name, .. } => {
                Err(Failure::rejected(format!("{name} is on hold")))
            }
            _ => self.append(None, case, Deed::Order).and_then(|order| self.settle().map(|()| order)),
        }
    }

    pub fn set_outage(&self, is_down: bool) -> io::Result<()> {
        let marker = self.folder.join("outage");
        fs::create_dir_all(&self.folder).and_then(|()| fs::write(&marker, ""))?;
        if is_down { Ok(()) } else { fs::remove_file(marker) }
    }
}

impl Erp for Sandbox {
    fn name(&self) -> String {
        "sandbox ERP".to_owned()
    }

    fn find(&mut self, write: &Write) -> Result<Option<String>, Failure> {
        Ok(self.open()?.1.keys.get(&write.key).cloned())
    }

    fn write(&mut self, Write { key, case, change }: &Write) -> Result<String, Failure> {
        let deed = match change {
            Change::Create(profile) => Deed::Supplier { name: profile.name.clone() },
            Change::Attach { name, file } => Deed::Attachment { name: name.clone(), sha256: file.address() },
            Change::SetStanding(standing) => {
                Deed::Standing { blocks: standing.blocks, is_disabled: standing.is_retired }
            }
        };
        self.append(Some(*key), case, deed)
    }

    fn settle(&mut self) -> Result<(), Failure> {
        if let Some((file, _)) = &self.open {
            file.sync_data().and_then(|()| File::open(&self.folder)?.sync_all())?;
        }
        Ok(())
    }
}
