use super::*;

#[test]
fn why_answers_before_during_and_after_a_hold_across_catalogs() {
    let office = Office::with("Acme Ltd,a@acme.example,2027-03-31\nBolt AG,,2027-04-30");
    office.json("advance --to 2027-04-02");
    office.catalog("days_to_expiry < 0", "days_to_expiry < -7");
    office.json("catalog activate catalog.toml");
    office.json("advance --to 2027-05-10");
    office.certificate("Acme Ltd", "May 9, 2027", "May 8, 2028");
    office.json("submit certificate.txt --supplier Acme");

    let (acme, bolt) = (office.json("why Acme --as-of 2027-05-09"), office.json("why Bolt"));
    assert_eq!((&acme["catalog_version"], &acme["holds"][0]["catalog_version"]), (&json!(2), &json!(1)));
    assert_eq!((&bolt["holds"][0]["since"], &bolt["holds"][0]["catalog_version"]), (&json!("2027-05-08"), &json!(2)));
    let kind =
        |id: &Value| office.json(&format!("log {}", id.as_str().unwrap()))[0]["type"].as_str().unwrap().to_owned();
    let kinds: Vec<_> = acme["holds"][0]["entries"].as_array().unwrap().iter().map(kind).collect();
    let evidence = ["import.file", "import.supplier", "insurance.declared"];
    let ruling = ["clock.tick", "timer.fired", "policy.decided", "hold.placed", "effect.requested", "effect.answer"];
    assert_eq!(kinds, [&evidence[..], &ruling].concat());

    for (name, line) in
        [("before", "why Acme --as-of 2027-03-31"), ("during", "why Acme --as-of 2027-04-01"), ("after", "why Acme")]
    {
        insta::with_settings!({ filters => [("[0-9a-f]{12}", "HASH"), (r"#\d+ *", "#N      "), (r"entry \d+", "entry N")] }, { insta::assert_snapshot!(name, office.exits(0, line)) });
    }
    assert_eq!(office.json("status --as-of 2027-04-01 --held").as_array().unwrap().len(), 1);
    office.turns_away("why Acme --as-of 2026-12-31", "not on file yet");
}

#[test]
fn a_misspelt_name_gets_suggestions_and_creates_nothing() {
    let office = Office::with("Quillon Haulage LLC,,\nTwin Inc,,\nTwin LLC,,");
    office.certificate("Quilon", "2027-01-01", "2027-12-31");
    for line in [
        "why quilon",
        "status 'Quillon Hualage'",
        "hold haulage --reason x",
        "submit certificate.txt --supplier Quilon",
    ] {
        office.turns_away(line, "did you mean \"Quillon Haulage LLC\"?");
    }
    office.turns_away("log --type hold.releasd", "hold.released");
    office.turns_away("status Twin", "supplier-2 (Twin Inc), supplier-3 (Twin LLC)");
    assert_eq!(office.json("status 'twin, inc.'")["case"], "supplier-2");
}

#[test]
fn a_catalog_with_a_mistake_does_not_load() {
    let office = Office::with("");
    for (from, to, words) in [
        ("days_to_expiry < 0", "days_to_expirey < 0", "did you mean `days_to_expiry`?"),
        ("days_on_file > 30", "tier == '1'", "cannot be compared with text"),
        ("then = \"hold\"", "then = \"remind\"", "has no rule"),
        ("attempts =", "atempts =", "unknown field"),
    ] {
        office.catalog(from, to);
        office.turns_away("catalog activate catalog.toml --yes", words);
    }
    assert_eq!(office.exits(0, "catalog show"), counterfoil_catalog::DEFAULT);
}
