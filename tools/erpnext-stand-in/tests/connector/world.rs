//! An ERP, together with the people who also use it.

use counterfoil_commands::{
    Date,
    supplier::{Blocks, Profile, actions::SetStanding},
};
use counterfoil_connectors::{
    Failure,
    erp::{Change, Erp, ErpInvoice, ErpReader, InvoiceField, Line, Write},
    sandbox::{Deed, Sandbox},
};
use counterfoil_erpnext::ErpNext;
use counterfoil_erpnext_stand_in::StandIn;
use counterfoil_ledger::{Blob, Digest};
use serde_json::json;
use tempfile::TempDir;

pub const KEY: &str = "book-S-1";
pub const STORES: &str = "Stores - EB";
pub const FINISHED: &str = "Finished Goods - EB";

pub trait World {
    fn erp(&mut self) -> &mut dyn Erp;
    fn add_supplier(&mut self, name: &str, is_held: bool) -> String;
    fn receive_cans(&mut self, quantity: u64);
    /// For 120.50, dated 1 March 2024.
    fn add_invoice(&mut self, supplier: &str, outstanding_hundredths: i64);

    fn reader(&mut self) -> &mut dyn ErpReader {
        self.erp().reader().unwrap()
    }

    /// As `ErpPort` does it.
    fn attempt(&mut self, write: &Write) -> Result<String, Failure> {
        let erp = self.erp();
        if let Some(record) = erp.find(write)? {
            return Ok(record);
        }
        erp.write(write).or_else(|failure| erp.find(write).ok().flatten().ok_or(failure))
    }

    /// Carries out a new effect, which `find` must see afterwards if it succeeds, and only then.
    fn apply(&mut self, effect: &str, change: Change) -> Result<String, Failure> {
        let write = write(effect, change);
        assert_eq!(self.erp().find(&write)?, None, "{effect}");
        let result = self.erp().write(&write);
        assert_eq!(self.erp().find(&write)?, result.clone().ok(), "{effect}: {result:?}");
        result
    }

    fn with_supplier(&mut self) -> String {
        self.apply("create", create(KEY, "Kestrel Closures")).unwrap()
    }

    fn invoice(&mut self) -> ErpInvoice {
        let [only] = self.reader().invoices(Date::FIRST).unwrap().try_into().unwrap();
        only
    }

    fn correction(&mut self, field: InvoiceField) -> Change {
        let ErpInvoice { record, version, .. } = self.invoice();
        Change::CorrectInvoice { record, version, field }
    }
}

pub struct OverHttp {
    pub site: StandIn,
    pub erp: ErpNext,
}

impl OverHttp {
    pub fn new() -> Self {
        Self::of(StandIn::start(), StandIn::TOKEN)
    }

    pub fn of(site: StandIn, token: &str) -> Self {
        Self { erp: site.connector(token), site }
    }

    pub fn enter_invoice(&self, supplier: &str, docstatus: u8) -> String {
        let invoice = json!({
            "supplier": supplier, "bill_no": "A-1", "bill_date": "2024-03-01", "posting_date": "2024-03-04",
            "set_posting_time": 1, "docstatus": docstatus,
            "items": [{ "item_code": "FREIGHT", "qty": 1, "rate": 120.5 }],
        });
        let name = self.site.insert("Purchase Invoice", invoice).unwrap();
        // As if it had been entered on its posting date.
        self.site.force("Purchase Invoice", &name, "set_posting_time", 0.into());
        name
    }
}

impl World for OverHttp {
    fn erp(&mut self) -> &mut dyn Erp {
        &mut self.erp
    }

    fn add_supplier(&mut self, name: &str, is_held: bool) -> String {
        self.site.insert("Supplier", json!({ "supplier_name": name, "on_hold": u8::from(is_held) })).unwrap()
    }

    fn receive_cans(&mut self, quantity: u64) {
        let items = json!([{ "item_code": "CAN-330", "qty": quantity, "t_warehouse": STORES }]);
        self.site.insert("Stock Entry", json!({ "docstatus": 1, "items": items })).unwrap();
    }

    fn add_invoice(&mut self, supplier: &str, outstanding_hundredths: i64) {
        let name = self.enter_invoice(supplier, 1);
        self.site.force("Purchase Invoice", &name, "outstanding_amount", json!(outstanding_hundredths as f64 / 100.0));
    }
}

pub struct InSandbox {
    erp: Sandbox,
    _folder: TempDir,
}

impl InSandbox {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { erp: Sandbox::of_book(folder.path()), _folder: folder }
    }
}

impl World for InSandbox {
    fn erp(&mut self) -> &mut dyn Erp {
        &mut self.erp
    }

    fn add_supplier(&mut self, name: &str, is_held: bool) -> String {
        let record = self.erp.by_hand(Deed::Supplier { supplier_key: None, name: name.into(), tax_id: None }).unwrap();
        let blocks = is_held.then_some(Blocks::Everything);
        self.erp.by_hand(Deed::Standing { supplier: record, blocks, is_disabled: false }).unwrap()
    }

    fn receive_cans(&mut self, quantity: u64) {
        self.erp.by_hand(Deed::Transfer { sku: "CAN-330".into(), quantity, from: None, to: STORES.into() }).unwrap();
    }

    fn add_invoice(&mut self, supplier: &str, outstanding_hundredths: i64) {
        let invoice = ErpInvoice {
            record: String::new(),
            version: String::new(),
            supplier: supplier.into(),
            number: Some("A-1".into()),
            date: date("2024-03-01"),
            currency: "USD".into(),
            total_hundredths: 12_050,
            outstanding_hundredths,
        };
        self.erp.by_hand(Deed::Invoice { invoice }).unwrap();
    }
}

pub fn date(text: &str) -> Date {
    text.parse().unwrap()
}

pub fn write(effect: &str, change: Change) -> Write {
    Write { key: Digest::of(effect.as_bytes()), change }
}

pub fn create(key: &str, name: &str) -> Change {
    let profile = Profile { name: name.into(), tax_id: Some("00-1234567".into()), ..Profile::default() };
    Change::Create { supplier: key.into(), profile }
}

pub fn link(key: &str, record: &str) -> Change {
    Change::Link { supplier: key.into(), record: record.into() }
}

pub fn standing(blocks: Option<Blocks>, is_retired: bool) -> Change {
    Change::SetStanding {
        supplier: KEY.into(),
        standing: SetStanding { blocks, holds: vec![], is_retired, ours: Default::default() },
    }
}

pub fn attach(name: &str) -> Change {
    Change::Attach { supplier: KEY.into(), name: name.into(), file: Blob::new(vec![0, 159, 146, 150]) }
}

pub fn mail(to: &str, subject: &str, body: &str) -> Change {
    Change::Mail { supplier: KEY.into(), to: to.into(), subject: subject.into(), body: body.into() }
}

/// Neither price is exact as a float.
pub fn lines() -> Vec<Line> {
    let line = |(sku, quantity, unit_price_hundredths): (&str, _, _)| Line {
        sku: sku.into(),
        quantity,
        unit_price_hundredths,
        site: STORES.into(),
    };
    [("FREIGHT", 1, 1_999), ("CAN-330", 1_000, 29)].map(line).into()
}

pub fn order() -> Change {
    let (date, needed_by) = (date("2024-05-02"), date("2024-06-01"));
    Change::Order { supplier: KEY.into(), date, needed_by, currency: "USD".into(), lines: lines() }
}

pub fn transfer(quantity: u64) -> Change {
    let (from, to) = (STORES.into(), FINISHED.into());
    Change::Transfer { date: date("2024-05-02"), sku: "CAN-330".into(), quantity, from, to }
}
