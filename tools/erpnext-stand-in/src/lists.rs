//! `GET /api/resource/TYPE`: filters, order, pages and fields.

use std::{cmp::Ordering, collections::HashMap};

use serde_json::{Value, json};

use crate::{
    site::{Site, fold, number, rows, text},
    thrown::{Outcome, throw},
};

pub type Query = HashMap<String, String>;

fn compare(one: &Value, other: &Value) -> Ordering {
    if other.is_number() { number(one).total_cmp(&number(other)) } else { fold(text(one)).cmp(&fold(text(other))) }
}

fn passes(document: &Value, filter: &Value) -> bool {
    let (value, wanted) = (&document[text(&filter[0])], &filter[2]);
    match text(&filter[1]) {
        "=" => compare(value, wanted).is_eq(),
        "!=" => compare(value, wanted).is_ne(),
        "<" => compare(value, wanted).is_lt(),
        "<=" => compare(value, wanted).is_le(),
        ">" => compare(value, wanted).is_gt(),
        ">=" => compare(value, wanted).is_ge(),
        "in" => rows(wanted).iter().any(|one| compare(value, one).is_eq()),
        "like" => fold(text(value)).contains(fold(text(wanted)).trim_matches('%')),
        _ => false,
    }
}

/// A field of a child table gives one row for each of its lines.
fn project(document: &Value, fields: &[&str]) -> Vec<Value> {
    let table = fields.iter().find_map(|field| field.split_once('.'));
    let lines = table.map_or(&[Value::Null][..], |(table, _)| rows(&document[table]));
    let cell = |line: &Value, field: &str| match field.split_once('.') {
        Some((_, field)) => (field.to_owned(), line[field].clone()),
        None => (field.to_owned(), document[field].clone()),
    };
    lines.iter().map(|line| fields.iter().map(|field| cell(line, field)).collect()).collect()
}

pub fn list(site: &Site, doctype: &str, query: &Query) -> Outcome {
    let parsed = |name: &str| query.get(name).and_then(|json| serde_json::from_str::<Value>(json).ok());
    let [filters, either] = ["filters", "or_filters"].map(|name| parsed(name).unwrap_or_default());
    let (shape, fields) = (site.shape(doctype)?, parsed("fields").unwrap_or(json!(["name"])));
    let (filters, either, fields) = (rows(&filters), rows(&either), Vec::from_iter(rows(&fields).iter().map(text)));
    let is_known = |field: &&str| match field.split_once('.') {
        Some((table, field)) => field == "idx" || shape[table][0].get(field).is_some(),
        None => ["name", "creation", "modified"].contains(field) || shape.get(field).is_some(),
    };
    let mut named = filters.iter().chain(either).map(|filter| text(&filter[0])).chain(fields.iter().copied());
    if let Some(field) = named.find(|field| !is_known(field)) {
        return throw("DataError", format!("Field not permitted in query: {field}"));
    }
    let mut found: Vec<_> = site
        .all(doctype)
        .filter(|document| filters.iter().all(|filter| passes(document, filter)))
        .filter(|document| either.is_empty() || either.iter().any(|filter| passes(document, filter)))
        .collect();
    for term in query.get("order_by").into_iter().flat_map(|terms| terms.rsplit(',')) {
        let (field, direction) = term.trim().split_once(' ').unwrap_or((term.trim(), "asc"));
        found.sort_by(|one, other| {
            let order = compare(&one[field], &other[field]);
            if direction == "desc" { order.reverse() } else { order }
        });
    }
    let count = |name: &str| query.get(name).and_then(|digits| digits.parse::<usize>().ok());
    let length = Some(count("limit_page_length").unwrap_or(20)).filter(|&length| length > 0).unwrap_or(usize::MAX);
    let all = found.into_iter().flat_map(|document| project(document, &fields));
    Ok(all.skip(count("limit_start").unwrap_or(0)).take(length).collect())
}
