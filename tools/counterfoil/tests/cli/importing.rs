use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::*;

const CLEAN: &str = "id,name,email,risk tier,insurance expiry\n\
                     7,\"Café Müller, Inc.\",a@cafe.example,1,2026-11-03\n8,Bolt AG,,2,2027-12-24\n9,Cog,c@cog.example,3,\n";

fn imported(content: &[u8]) -> Value {
    let office = Office::with("");
    office.write("file", content);
    assert_eq!(office.json("import suppliers file --yes")["new"], 3);
    office.write("clean.csv", CLEAN);
    assert_eq!(office.json("import suppliers clean.csv")["unchanged"], 3);
    office.json("status")
}

fn workbook() -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes for the team").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Suppliers").unwrap().write(1_000_000, 1_500, " ").unwrap();
    sheet.write_row(2, 1, ["Vendor #", "Vendor", "E-mail", "Tier", "COI Exp. Date"]).unwrap();
    for (row, (name, email)) in
        (3..).zip([("Café Müller, Inc.", "a@cafe.example"), ("Bolt AG", ""), ("Cog", "c@cog.example")])
    {
        sheet.write(row, 1, row + 4).unwrap().write_row(row, 2, [name, email]).unwrap().write(row, 4, row - 2).unwrap();
    }
    let (date, format) = (ExcelDateTime::from_ymd(2026, 11, 3).unwrap(), Format::new().set_num_format("dd/mm/yy"));
    sheet.write_with_format(3, 5, &date, &format).unwrap().write(4, 5, "24 Dec 2027").unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_list_as_people_save_it_gives_the_same_book() {
    let expected = imported(CLEAN.as_bytes());
    let cp1252 = b"sep=;\r\nSupplier list\r\n;;\r\nSupplier ID;SUPPLIER NAME;Mail;Risk;Valid until\r\n7;Caf\xe9 M\xfcller, Inc.;A@cafe.example;High;03.11.2026\r\n\
                   ;;;;\r\n8;Bolt AG;n/a;Tier 2;24.12.2027\r\n9;Cog;Cy <c@cog.example>;3.0;TBD\r\nTotal;3;;;\r\n";
    let tabs = "\u{feff}Expiry (MM/DD/YYYY)\tName\tID\tTier\tEmail\r11/3/2026\tCafe\u{301}\u{a0}Müller, Inc. \t7\t1\ta@cafe.example\r\
                46745\tBolt AG\t8\t2\r\tCog\t9\t3\tc@cog.example";
    let utf16: Vec<_> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let padded = CLEAN.replace(",\"", ", \"").replace(",2", ", 2");
    for content in [cp1252.as_slice(), &utf16, padded.as_bytes(), &workbook()] {
        assert_eq!(imported(content), expected);
    }
}

#[test]
fn what_could_mean_two_things_is_asked_about() {
    let office = Office::with("");
    for (content, words, settled) in [
        ("name,expiry\nA,03/04/2028\n", "could be 2028-04-03 or 2028-03-04", "--dates mdy"),
        ("name,Insurance paid up\nB,2028-01-01\n", "not clear whether", "--map 'expiry=Insurance paid up'"),
        ("Who,expiry\nC,2028-01-01\n", "no header names a column for the name", "--map name=who"),
        (
            "name,COI expiry,Policy end\nD,2028-01-01,2029-01-01\n",
            "could be the insurance expiry",
            "--map 'insurance expiry=Policy end'",
        ),
    ] {
        office.write("list.csv", content);
        office.turns_away("import suppliers list.csv --yes", words);
        assert_eq!(office.json(&format!("import suppliers list.csv {settled}"))["new"], 1);
    }
    let expiries: Vec<_> =
        office.json("status").as_array().unwrap().iter().map(|one| one["insurance"]["expires"].clone()).collect();
    assert_eq!(expiries, ["2028-03-04", "2028-01-01", "2028-01-01", "2029-01-01"]);
    for (content, words) in [
        ("name,id\n\"E,1\nF,2\n", "line 2: a quotation mark is never closed"),
        ("Who,id,email,type\nG,1,,Company\nH,2,,Trust\n", "no header names"),
        ("", "empty"),
        ("name\n", "no row"),
    ] {
        office.write("list.csv", content);
        office.turns_away("import suppliers list.csv --yes", words);
    }
}

#[test]
fn nothing_is_held_or_mailed_before_the_preview_is_confirmed() {
    let office = Office::with("");
    office.write("list.csv", CLEAN);
    office.turns_away("import suppliers list.csv", "This would place 1 hold, release 0 and raise 2 reminders");
    let preview = office.json("import suppliers list.csv --dry-run --yes");
    assert_eq!((office.json("status"), office.path("book/mail").exists()), (json!([]), false));
    assert_eq!(office.json("import suppliers list.csv --yes")["held"], preview["held"]);
}

#[test]
fn rows_match_by_id_then_tax_id_then_name() {
    let office = Office::with("");
    office.write(
        "first.csv",
        "id,name,tax id,expiry\n007,Old Name,,\n,Taxed Ltd,12-345,\n,Plain Co,,\nA,Twin,99-1,\nB,Twin,99-1,\n",
    );
    office.write(
        "second.csv",
        "id,name,tax id,expiry\n7,New Name,,\n,Taxed Group,12345,\n\n,PLAIN COMPANY,,2029-01-01\n,Plain Co.,,2028-01-01\n\
         ,Twin,,\n,Late,,31/02/2028\n,,55,\n,Comma, Inc,,2028-01-01\n",
    );
    let report = office.json("import suppliers first.csv second.csv --yes");
    assert_eq!((&report["rows"], &report["new"], &report["updated"]), (&json!(13), &json!(5), &json!(3)));
    let skipped: Vec<_> =
        report["skipped"].as_array().unwrap().iter().map(|one| one["line"].as_u64().unwrap()).collect();
    assert_eq!(skipped, [6, 7, 8, 9, 10]);
    assert_eq!(office.json("status 'New Name'")["case"], "supplier-1");
    assert_eq!(office.json("status Plain")["insurance"]["expires"], "2028-01-01");

    let before = office.json("verify");
    assert_eq!(office.json("import suppliers second.csv")["unchanged"], 3);
    assert_eq!((office.json("verify"), office.erp_journal().len()), (before, 5));
}
