use super::*;

/// A book with a watchlist, and a sound certificate for `name`.
fn screened(rows: &str, name: &str) -> Office {
    let office = Office::with(rows);
    office.write("watchlist.csv", "name\nKharsuun Metals Export JSC\nVostrel Maritime Trading Ltd\n");
    office.json("import watchlist watchlist.csv");
    office.certificate(name, "2027-01-01", "2027-12-31");
    office
}

#[test]
fn risk_decides_between_onboarding_parking_and_blocking() {
    for (name, status, outcome) in
        [("Acme", 0, "accepted"), ("Vostrel Maritime Ltd", 0, "parked"), ("Kharsuun Metals Export", 4, "blocked")]
    {
        let office = screened("", name);
        let report = office.json_exits(status, &format!("onboard '{name}' certificate.txt"));
        assert_eq!(
            (&report["outcome"], &report["can_buy"]),
            (&json!(outcome), &json!(outcome == "accepted")),
            "{name}"
        );
        assert_eq!(office.json("sandbox show").as_array().unwrap().len(), usize::from(outcome == "accepted"));
        office.replays();
    }
}

#[test]
fn without_a_list_a_new_supplier_parks_and_a_rejection_binds() {
    let office = Office::with("Old,,2026-01-01");
    office.certificate("Old", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("submit certificate.txt --supplier Old")["can_buy"], true);
    assert_eq!(office.json("status Old")["sanctions"], "not screened");

    office.certificate("Acme", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("onboard Acme certificate.txt")["outcome"], "parked");
    office.json("reject Acme");
    office.write("watchlist.csv", "name\nKharsuun Metals Export JSC\n");
    office.json("import watchlist watchlist.csv");
    assert_eq!(office.json("onboard Acme certificate.txt")["doubts"][0]["code"], "rejected-before");
    office.json("approve Acme");
    office.json("sandbox order Acme");
    assert_eq!(office.json("onboard Acme certificate.txt")["outcome"], "unchanged");
}

#[test]
fn an_applicant_that_showed_an_expired_certificate_gets_no_grace() {
    let office = screened("", "Acme");
    office.certificate("Acme", "2026-01-01", "2026-12-31");
    office.exits(4, "onboard Acme certificate.txt");
    office.write("prices.txt", "Price list for 2027");
    assert_eq!(office.json("onboard Acme prices.txt")["doubts"][0]["code"], "unmet");
    office.json("approve Acme");
    assert_eq!(office.holds("Acme"), ["insurance 2027-01-04"]);
}

#[test]
fn a_likely_duplicate_parks() {
    let office = screened("", "Acme Plating Inc");
    office.write("form.txt", "Tax ID: 94-5550101\nIBAN: DE89 3704 0044 0532 0130 00\n");
    assert_eq!(office.json("onboard 'Acme Plating Inc' form.txt certificate.txt")["outcome"], "accepted");
    for (name, form, by) in [
        ("Bolt", "EIN: 945550101", "tax id"),
        ("Cog", "IBAN DE89370400440532013000", "bank account"),
        ("ACME Plating LLC", "Country: US", "name"),
    ] {
        office.certificate(name, "2027-01-01", "2027-12-31");
        office.write("form.txt", form);
        let report = office.json(&format!("onboard '{name}' form.txt certificate.txt"));
        assert!(
            report["outcome"] == "parked"
                && report.to_string().contains(&format!("shares its {by} with Acme Plating Inc")),
            "{report}"
        );
    }
}

#[test]
fn a_newly_listed_supplier_is_held_and_a_renewal_does_not_lift_that() {
    let office = screened("Acme Plating,,2026-01-01", "Acme Plating");
    office.write("later.csv", "name\nAcme Plating\n");
    office.json("import watchlist later.csv");
    assert_eq!(office.json("sandbox show")[0]["blocks"], "everything");
    office.json("submit certificate.txt --supplier 'Acme Plating'");
    assert_eq!(
        (office.holds("'Acme Plating'"), office.count("screening.recorded")),
        (vec!["sanctions 2027-01-04".to_owned()], 3)
    );

    office.json("approve 'Acme Plating' --reason namesake");
    office.write("later.csv", "name\nAcme Plating\nSomeone Else\n");
    office.json("import watchlist later.csv");
    assert_eq!(office.holds("'Acme Plating'"), NO_HOLDS, "a false match stays cleared");
    office.write("later.csv", "name,country\nAcme Plating,US\nSomeone Else,\n");
    office.json("import watchlist later.csv");
    assert_eq!(office.holds("'Acme Plating'").len(), 1, "until the entry changes");
    office.replays();
}

#[test]
fn a_near_match_holds_the_supplier_and_its_other_writes_wait() {
    let office = screened("Vostrel Maritime Ltd,,2026-01-01", "Vostrel Maritime Ltd");
    let writes = office.erp_journal().len();
    assert_eq!(office.json("submit certificate.txt --supplier supplier-1")["doubts"][0]["code"], "near-match");
    assert_eq!((office.holds("supplier-1").len(), office.erp_journal().len()), (2, writes));
    for (entry, holds) in
        [(1, 2), (0, 0)].map(|(index, holds)| (office.json("queue")[index]["position"].clone(), holds))
    {
        office.json(&format!("approve {entry}"));
        assert_eq!(office.holds("supplier-1").len(), holds);
    }
}

#[test]
fn every_requirement_must_be_met_or_waived_and_the_earliest_governs() {
    let office = Office::with("Acme,,2026-01-01");
    let strict = "coverage = \"general-liability\"\nminimum_limit = 1_000_000\ncurrency = \"USD\"\n\n[[requirement]]\nid = \"auto\"\ncoverage = \"automobile\"";
    office.catalog("coverage = \"general-liability\"", strict);
    office.json("catalog activate catalog.toml");
    let with_limit = |limit: &str| {
        office.certificate("Acme", "2027-01-01", &format!("2027-12-31\nEach Occurrence Limit: {limit}"));
        office
            .command("submit certificate.txt --supplier Acme --json")
            .output()
            .map(|output| String::from_utf8(output.stdout).unwrap())
            .unwrap()
    };
    assert!(
        with_limit("$500,000").contains("its general liability limit is $500,000, and the minimum is 1,000,000 USD")
    );
    assert!(with_limit("EUR 5,000,000").contains("\"quarantined\""));
    assert!(with_limit("$1,000,000").contains("\"accepted\""));
    assert_eq!(office.holds("Acme").len(), 1);

    office.exits(4, "waive Acme --requirement auto --until 2029-01-01 --reason forever");
    office.json("waive Acme --requirement auto --until 2027-03-31 --reason 'no vehicles yet'");
    let status = office.json("status Acme");
    let states: Vec<_> =
        status["insurance"]["requirements"].as_array().unwrap().iter().map(|one| one["state"].clone()).collect();
    assert_eq!((states, &status["can_buy"]), (vec![json!("met"), json!("waived")], &json!(true)));
    office.json("advance --to 2027-04-05");
    assert_eq!(office.holds("Acme"), ["insurance 2027-04-01"]);
    office.replays();
}

#[test]
fn a_correction_is_accepted_and_an_older_certificate_changes_nothing() {
    let office = Office::with("Acme,,2026-01-01");
    for (effective, expires, outcome) in [
        ("2027-01-01", "2027-12-31", "accepted"),
        ("2026-12-31", "2027-12-31", "accepted"),
        ("2026-07-01", "2027-06-30", "unchanged"),
    ] {
        office.certificate("Acme", effective, expires);
        assert_eq!(office.json("submit certificate.txt --supplier Acme")["outcome"], outcome);
        assert_eq!(office.json("status Acme")["insurance"]["expires"], "2027-12-31");
    }
}

#[test]
fn new_bank_details_hold_payments_until_a_call_back_and_a_second_person() {
    let office = Office::with("Acme,,2030-01-01");
    office.write("letter.txt", "Our bank details have changed.\nIBAN: DE89 3704 0044 0532 0130 00\n");
    assert_eq!(office.json("submit letter.txt --supplier Acme")["outcome"], "parked");
    assert_eq!(office.json("sandbox show")[0]["blocks"], "payments");
    office.exits(4, "release Acme --reason fine");
    office.turns_away("approve Acme", "0 open proposals");
    office.json("bank callback Acme --result confirmed --note 'called the switchboard'");
    assert_eq!(office.json_exits(4, "approve Acme --reason 'only me'")["refusal"]["code"], "self-approval");
    office.json("people add Ben");
    office.json("approve Acme --as Ben");
    assert_eq!(office.holds("Acme"), NO_HOLDS);
    assert_eq!(office.json("bank change Acme --account DE89370400440532013000 --reason again")["outcome"], "unchanged");
}

#[test]
fn the_catalog_can_ask_for_confirmations_and_take_commands_away() {
    let office = screened("Old,o@old.example,2027-02-20", "Acme");
    office.catalog("commands = []", "commands = [\"create-supplier\", \"request-renewal\", \"clear-hold\"]");
    office.json("catalog activate catalog.toml");
    assert_eq!(office.json("onboard Acme certificate.txt")["doubts"][0]["command"], "create-supplier");
    assert_eq!(office.json("advance --to 2027-02-21")["mail_written_not_sent"], 0);
    assert_eq!(office.json("approve Old")["mail_written_not_sent"], 1);
    office.certificate("Old", "2027-01-01", "2027-12-31");
    assert_eq!(office.json("submit certificate.txt --supplier Old")["outcome"], "parked");
    office.json("reject Old");
    assert_eq!(office.json("advance --to 2027-03-01")["proposals"], 0, "a rejection binds");
    assert_eq!(office.holds("Old").len(), 1);

    office.catalog(
        "event = \"certificate\"\ndepartment = \"procurement\"",
        "event = \"certificate\"\ndepartment = \"finance\"",
    );
    office.json("catalog activate catalog.toml --yes");
    office.certificate("Old", "2027-01-01", "2028-01-31");
    assert_eq!(office.json_exits(4, "submit certificate.txt --supplier Old")["refusal"]["department"], "finance");
    office.replays();
}

#[test]
fn what_cannot_be_read_is_an_error_or_goes_to_a_person() {
    let office = Office::with("Acme,,2026-01-01");
    office.write("broken.pdf", "%PDF-1.7\nnothing follows");
    office.turns_away("submit broken.pdf --supplier Acme", "broken.pdf");
    fs::File::create(office.path("huge.txt")).unwrap().set_len(51 << 20).unwrap();
    office.turns_away("submit huge.txt --supplier Acme", "larger than 50 MB");

    let attachment =
        "Content-Type: application/pdf\nContent-Disposition: attachment; filename=coi.pdf\n\n%PDF-1.7 broken";
    let head = "From: a@acme.example\nSubject: Renewal\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B";
    office.write(
        "mail.eml",
        format!("{head}\n\n--B\n\nOur certificate of insurance is attached.\n--B\n{attachment}\n--B--\n"),
    );
    assert_eq!(office.json("submit mail.eml --supplier Acme")["doubts"], json!([{ "code": "unread", "document": 1 }]));
    office.turns_away("correct Acme --expires 2027-12-31 --reason 'read it'", "--effective");
    office.json("correct Acme --effective 2027-01-01 --expires 2027-12-31 --reason 'read it'");
    assert_eq!(office.json_exits(4, "approve Acme")["refusal"]["code"], "reason-missing");
    office.json("approve Acme --reason 'I am the only one here'");
    assert_eq!(office.holds("Acme"), NO_HOLDS);
    office.replays();
}
