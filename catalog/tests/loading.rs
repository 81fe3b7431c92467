#![cfg(test)]

use counterfoil_catalog::*;
use proptest::{prelude::*, test_runner::RngSeed};

static DOOR: Point = Point {
    name: "door",
    facts: &[
        Fact { name: "is_open", ty: Type::Bool, meaning: "" },
        Fact { name: "tier", ty: Type::Int, meaning: "" },
        Fact { name: "days_left", ty: Type::Days, meaning: "" },
        Fact { name: "region", ty: Type::Text, meaning: "" },
    ],
    outcomes: &[
        Outcome { name: "lock", restricts: true, is_required: true },
        Outcome { name: "admit", restricts: false, is_required: false },
    ],
};

fn load(when: &str, then: &str) -> Result<Catalog, Error> {
    let tables = DEFAULT.split("\n[").filter(|table| !table.starts_with(['[', '#']));
    let settings: String = tables.map(|table| format!("[{table}\n")).collect();
    let rule =
        format!("[[rule]]\nid = 'r'\nat = 'door'\nowner = 'o'\nsays = 's'\nwhen = \"{when}\"\nthen = '{then}'\n");
    Catalog::parse(&(rule + &settings), &words())
}

fn words() -> Vocabulary {
    Vocabulary { points: vec![&DOOR], ..Vocabulary::default() }
}

fn facts() -> Facts {
    Facts::default().with("is_open", true).with("tier", 0).with("days_left", 7).with("region", "north")
}

#[test]
fn a_rule_that_could_be_silently_false_does_not_load() {
    let (brackets, sum) =
        (format!("{}is_open{}", "(".repeat(40), ")".repeat(40)), format!("1{} > 0", "+1".repeat(490)));
    let choices = format!("{}true", "true?true:".repeat(99));
    for (when, complaint) in [
        ("days_lft < 3", "unknown fact `days_lft`; did you mean `days_left`?"),
        ("false && missing", "unknown fact `missing`; known here: is_open, tier"),
        ("tier == '1'", "a whole number cannot be compared with text"),
        ("tier in [1, 'two']", "cannot be compared with text"),
        ("tier", "expected true or false, but this is a whole number"),
        ("tier < 1.5", "only whole numbers"),
        ("region < 'x'", "only numbers have an order"),
        ("size(region) > 1", "unknown function `size`"),
        ("{'a': 1} == tier", "maps"),
        ("[1].all(x, x > 0)", "loops"),
        ("door.is_open", "without dots"),
        ("days_left % 7 == 0", "can only be compared with a written number"),
        ("days_left < tier", "can only be compared with a written number"),
        ("tier = 1", "not CEL"),
        ("", "not CEL"),
        (&brackets, "nest deeper"),
        (&sum, "rule r"),
        (&choices, "rule r"),
    ] {
        let error = load(when, "lock").unwrap_err();
        assert!(error.message.contains(complaint), "{when}: {error}");
        assert_eq!(error.line, 6, "{when}");
    }
}

#[test]
fn an_error_points_into_its_line() {
    let error = load("is_open && teir == 1", "lock").unwrap_err().to_string();
    assert!(error.ends_with("    6 | when = \"is_open && teir == 1\"\n      |                    ^"), "{error}");
    assert_eq!(load("is_open", "lokc").unwrap_err().line, 7);
}

#[test]
fn a_rule_that_fails_restricts_and_permits_nothing() {
    for (when, given) in [("1 / tier == 1", facts()), ("true || is_open", Facts::default())] {
        for (then, fired) in [("lock", 1), ("admit", 0)] {
            let catalog = load(when, then).unwrap();
            let ruling = catalog.apply(&DOOR, &given);
            assert_eq!((ruling.fired.len(), ruling.failed.len()), (fired, 1), "{when} then {then}");
        }
    }
}

#[test]
fn thresholds_are_found_on_either_side_and_in_choices() {
    let when = "region.startsWith('no') && -3 < days_left && days_left <= (tier == 1 ? 60 : 35) && days_left in [7]";
    let catalog = load(when, "admit").unwrap();
    assert_eq!(catalog.thresholds(&DOOR).map(|(_, number)| number).collect::<Vec<_>>(), [-3, 60, 35, 7]);
    assert_eq!(catalog.apply(&DOOR, &facts()).asks("admit").unwrap().reads(), ["region", "days_left", "tier"]);
    assert_eq!(catalog.gaps(&words()), [r#"rule with at = "door" and then = "lock""#]);
}

#[test]
fn a_name_with_braces_stays_text_in_a_letter() {
    let [subject, body] = load("true", "lock").unwrap().letters.lapsed.fill("{company} Ltd", "Buyer", "2027-01-01");
    assert_eq!(subject, "Your insurance expired on 2027-01-01");
    assert!(body.starts_with("Dear {company} Ltd,") && body.ends_with("Buyer\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_condition_that_loads_evaluates(
        when in "(!?is_open|(tier|days_left|region|3|'é') (==|<|\\+|in) (tier|2|'n'|\\[1\\]))( (&&|\\|\\||==|\\?|:) is_open){0,2}"
    ) {
        if let Ok(catalog) = load(&when, "lock") {
            prop_assert!(catalog.apply(&DOOR, &facts()).failed.is_empty());
        }
    }
}
