//! Purchase orders, transfers and stock.

use std::collections::HashMap;

use counterfoil_commands::Date;
use counterfoil_connectors::{
    Failure,
    erp::{ErpOrder, Line, Stock},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ErpNext,
    api::{Named, hundredths, read, unless},
    keys::Doctype,
};

const ORDER: &str = "Purchase Order";
/// Their names go into a URL, of which gunicorn takes 4,094 bytes.
const ORDERS_PER_REQUEST: usize = 25;

#[derive(Deserialize)]
struct Head {
    name: String,
    supplier: String,
    creation: String,
    modified: String,
    transaction_date: Date,
    currency: String,
}

#[derive(Deserialize)]
struct Item {
    /// In a list, the order's name.
    name: String,
    idx: u32,
    item_code: Option<String>,
    qty: f64,
    rate: f64,
    warehouse: Option<String>,
}

impl From<Item> for Line {
    fn from(item: Item) -> Self {
        Self {
            sku: item.item_code.unwrap_or_default(),
            quantity: item.qty.round() as u64,
            unit_price_hundredths: hundredths(item.rate),
            site: item.warehouse.unwrap_or_default(),
        }
    }
}

#[derive(Deserialize)]
struct Bin {
    item_code: String,
    warehouse: String,
    actual_qty: f64,
}

/// The site gives links in its own capitals.
fn is_as_asked(item: &Item, line: &Line) -> bool {
    let same = |theirs: &Option<String>, ours: &str| theirs.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(ours));
    (item.qty, hundredths(item.rate)) == (line.quantity as f64, line.unit_price_hundredths)
        && same(&item.item_code, &line.sku)
        && (line.site.is_empty() || same(&item.warehouse, &line.site))
}

impl ErpNext {
    /// Given `None`, the site fills in its default.
    fn company(&mut self) -> Result<Option<String>, Failure> {
        if self.settings.company.is_none() {
            let mut all =
                unless(&["PermissionError"], self.api.rows::<Named>("Company", &json!({})))?.unwrap_or_default();
            self.settings.company = all.pop().filter(|_| all.is_empty()).map(|only| only.name);
        }
        Ok(self.settings.company.clone())
    }

    /// One request that both creates and submits would leave the order's status at "Draft".
    pub(crate) fn order(
        &mut self,
        key: &str,
        supplier: &str,
        [date, needed_by]: [Date; 2],
        currency: &str,
        lines: &[Line],
    ) -> Result<String, Failure> {
        let supplier = self.linked(supplier)?.name;
        let name = match self.begun(Doctype::Order, key)? {
            Some(order) if !order.is_draft() => return Ok(order.name),
            Some(draft) => draft.name,
            None => {
                let item = |line: &Line| {
                    let rate = line.unit_price_hundredths as f64 / 100.0;
                    json!({ "item_code": line.sku, "qty": line.quantity, "rate": rate, "warehouse": line.site })
                };
                let order = json!({
                    "supplier": supplier,
                    "company": self.company()?,
                    "transaction_date": date,
                    "schedule_date": needed_by,
                    "currency": currency,
                    "ignore_pricing_rule": 1,
                    "items": lines.iter().map(item).collect::<Value>(),
                });
                self.insert(Doctype::Order, key, order)?
            }
        };
        // A person, or a price list, may have changed the draft. Only what was decided is submitted.
        let draft = self.api.get(ORDER, &name)?;
        let (head, items): (Head, Vec<Item>) = (read(&draft)?, read(&draft["items"])?);
        let has_lines = items.len() == lines.len() && items.iter().zip(lines).all(|(it, line)| is_as_asked(it, line));
        if !has_lines || head.supplier != supplier || !head.currency.eq_ignore_ascii_case(currency) {
            return Err(Failure::rejected(format!("the draft {name} differs from the order, and was not submitted")));
        }
        Ok(self.api.update(ORDER, &name, &json!({ "docstatus": 1, "modified": head.modified }))?)
    }

    pub(crate) fn transfer(
        &mut self,
        key: &str,
        date: Date,
        sku: &str,
        quantity: u64,
        [from, to]: [&str; 2],
    ) -> Result<String, Failure> {
        let entry = json!({
            "stock_entry_type": "Material Transfer",
            "company": self.company()?,
            "posting_date": date,
            // Without this the date is replaced by today's.
            "set_posting_time": 1,
            "docstatus": 1,
            "items": [{ "item_code": sku, "qty": quantity, "s_warehouse": from, "t_warehouse": to }],
        });
        self.insert(Doctype::Transfer, key, entry)
    }

    pub(crate) fn read_orders(&mut self, since: Date) -> Result<Vec<ErpOrder>, Failure> {
        let query = json!({
            "fields": ["name", "supplier", "creation", "modified", "transaction_date", "currency"],
            "filters": [["docstatus", "=", 1]],
            "or_filters": [["transaction_date", ">=", since], ["creation", ">=", format!("{since} 00:00:00")]],
        });
        let heads: Vec<Head> = self.api.all(ORDER, query)?;
        let mut lines = HashMap::<_, Vec<Line>>::new();
        for some in heads.chunks(ORDERS_PER_REQUEST) {
            let query = json!({
                "fields": ["name", "items.idx", "items.item_code", "items.qty", "items.rate", "items.warehouse"],
                "filters": [["name", "in", some.iter().map(|head| &head.name).collect::<Vec<_>>()]],
                "limit_page_length": 0,
            });
            let mut items: Vec<Item> = self.api.rows(ORDER, &query)?;
            items.sort_by_key(|item| item.idx);
            for item in items {
                lines.entry(item.name.clone()).or_default().push(item.into());
            }
        }
        let order = |head: Head| {
            Ok(ErpOrder {
                entered: read(&head.creation.split(' ').next().into())?,
                lines: lines.remove(&head.name).unwrap_or_default(),
                record: head.name,
                supplier: head.supplier,
                date: head.transaction_date,
                currency: head.currency,
            })
        };
        heads.into_iter().map(order).collect()
    }

    pub(crate) fn read_stock(&mut self) -> Result<Vec<Stock>, Failure> {
        let bins = self.api.all("Bin", json!({ "fields": ["name", "item_code", "warehouse", "actual_qty"] }))?;
        let stock =
            |bin: Bin| Stock { sku: bin.item_code, site: bin.warehouse, quantity: bin.actual_qty.floor() as i64 };
        let mut all: Vec<_> = bins.into_iter().map(stock).collect();
        all.sort_by(|one, other| (&one.sku, &one.site).cmp(&(&other.sku, &other.site)));
        Ok(all)
    }
}
