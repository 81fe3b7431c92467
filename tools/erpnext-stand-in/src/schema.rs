//! The fields that each type has, and the records that a new site has.

use serde_json::{Value, json};

pub const COMPANY: &str = "Example Beverages";

/// Each field with its default. A table has one row, which describes its rows.
pub fn standard(doctype: &str, today: &str) -> Option<Value> {
    let items = json!([{ "item_code": null, "qty": 0.0, "rate": 0.0, "warehouse": null }]);
    Some(match doctype {
        "Supplier" => json!({
            "supplier_name": null, "supplier_type": "Company", "supplier_group": null, "country": "United States",
            "tax_id": null, "email_id": null, "on_hold": 0, "hold_type": "", "release_date": null, "disabled": 0,
            "is_frozen": 0, "prevent_pos": 0,
        }),
        "Purchase Order" => json!({
            "supplier": null, "company": COMPANY, "transaction_date": today, "schedule_date": null, "currency": "USD",
            "status": "Draft", "grand_total": 0.0, "items": items,
        }),
        "Purchase Invoice" => json!({
            "supplier": null, "company": COMPANY, "title": null, "posting_date": today, "set_posting_time": 0,
            "due_date": null, "bill_no": null, "bill_date": null, "currency": "USD", "conversion_rate": 1.0,
            "party_account_currency": "USD", "grand_total": 0.0, "rounded_total": 0.0, "base_grand_total": 0.0,
            "base_rounded_total": 0.0, "outstanding_amount": 0.0, "status": "Draft", "on_hold": 0,
            "release_date": null, "hold_comment": null, "amended_from": null, "update_stock": 0, "remarks": null,
            "items": items,
        }),
        "Stock Entry" => json!({
            "stock_entry_type": null, "company": COMPANY, "posting_date": today, "set_posting_time": 0,
            "items": [{ "item_code": null, "qty": 0.0, "s_warehouse": null, "t_warehouse": null }],
        }),
        "File" => json!({
            "file_name": null, "content": null, "decode": 0, "is_private": 0, "file_size": 0, "content_hash": null,
            "attached_to_doctype": null, "attached_to_name": null,
        }),
        "Custom Field" => json!({
            "dt": null, "fieldname": null, "label": null, "fieldtype": "Data", "unique": 0, "no_copy": 0,
            "allow_on_submit": 0,
        }),
        "DocType" => json!({ "module": null, "custom": 0, "autoname": null, "fields": null, "permissions": null }),
        "Notification" => json!({
            "enabled": 1, "channel": "Email", "document_type": null, "event": null, "subject": null, "message": null,
            "recipients": null,
        }),
        "Communication" => json!({
            "subject": null, "content": null, "recipients": null, "reference_doctype": null, "reference_name": null,
            "delivery_status": "",
        }),
        "Email Queue" => json!({
            "status": "Not Sent", "recipients": null, "subject": null, "message": null, "communication": null,
            "reference_doctype": null, "reference_name": null,
        }),
        "Bin" => json!({ "item_code": null, "warehouse": null, "actual_qty": 0.0 }),
        "Country" => json!({ "code": null }),
        "Company" | "Item" | "Warehouse" | "Supplier Group" => json!({}),
        "Custom DocPerm" | "Role" | "User" | "Payment Entry" | "Journal Entry" | "Bank Account" => json!({}),
        _ => return None,
    })
}

/// The type that a field refers to.
pub fn link(field: &str) -> Option<&'static str> {
    Some(match field {
        "supplier" => "Supplier",
        "supplier_group" => "Supplier Group",
        "country" => "Country",
        "company" => "Company",
        "item_code" => "Item",
        "warehouse" | "s_warehouse" | "t_warehouse" => "Warehouse",
        _ => return None,
    })
}

pub fn series(doctype: &str) -> Option<&'static str> {
    Some(match doctype {
        "Supplier" => "SUP",
        "Purchase Order" => "PUR-ORD",
        "Purchase Invoice" => "ACC-PINV",
        "Stock Entry" => "MAT-STE",
        _ => return None,
    })
}

pub fn masters() -> impl Iterator<Item = (&'static str, Value)> {
    let named = [
        ("Company", COMPANY),
        ("Item", "CAN-330"),
        ("Item", "FREIGHT"),
        ("Warehouse", "Stores - EB"),
        ("Warehouse", "Finished Goods - EB"),
        ("Supplier Group", "Raw Material"),
        ("Supplier Group", "Services"),
    ];
    let countries = [("United States", "us"), ("United Kingdom", "gb"), ("Germany", "de"), ("Canada", "ca")];
    let countries = countries.map(|(name, code)| ("Country", json!({ "name": name, "code": code })));
    named.map(|(doctype, name)| (doctype, json!({ "name": name }))).into_iter().chain(countries)
}
