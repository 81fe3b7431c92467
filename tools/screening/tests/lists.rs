#![cfg(test)]

use counterfoil_screening::{Kind, List, Listed, read_lists};

const MAIN: &str = "11,\"VELMORA TRADING, S.A.\",-0- ,\"ONE] [TWO\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,\
    \"Tax ID No. 4471902385 (Peru); Organization Established Date 1999; a.k.a. 'VT'.\"\r\n\
    12,\"TARNWICK, Odile\",\"individual\",\"ONE\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,\
    \"DOB 04 Mar 1961; alt. DOB 1962; nationality Chile; Passport K204417 (Chile) expires 2031; Cedula No. 5582130.\"\r\n\x1a";
const ALIASES: &str = "11,1,\"aka\",\"VELMORA EXPORT\",-0- \r\n\x1a";
const ADDRESSES: &str = "11,1,-0- ,\"Lima\",\"Peru\",-0- \r\n12,2,-0- ,-0- ,-0- ,-0- \r\n\x1a";
const CONSOLIDATED: &str = "90,\"BRIGHTMOOR\",-0- ,\"CMIC-EO13959\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- \r\n";
const UN: &str = "<?xml version=\"1.0\"?><CONSOLIDATED_LIST><INDIVIDUALS><INDIVIDUAL><DATAID>1</DATAID>\
    <FIRST_NAME>ODILE</FIRST_NAME><SECOND_NAME>TARNWICK</SECOND_NAME><THIRD_NAME/><REFERENCE_NUMBER>XXi.1</REFERENCE_NUMBER>\
    <INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>Otto</ALIAS_NAME></INDIVIDUAL_ALIAS>\
    <NATIONALITY><VALUE>Chile</VALUE></NATIONALITY>\
    <INDIVIDUAL_ALIAS><QUALITY>Good</QUALITY><ALIAS_NAME>Odile Roe</ALIAS_NAME></INDIVIDUAL_ALIAS>\
    <INDIVIDUAL_DATE_OF_BIRTH><FROM_YEAR>1960</FROM_YEAR><TO_YEAR>1962</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH>\
    <INDIVIDUAL_DOCUMENT><NUMBER>K204417</NUMBER></INDIVIDUAL_DOCUMENT></INDIVIDUAL></INDIVIDUALS>\
    <ENTITIES><ENTITY><DATAID>2</DATAID><FIRST_NAME>TARN &amp; WELBY</FIRST_NAME></ENTITY></ENTITIES></CONSOLIDATED_LIST>";

fn read(texts: &[&str]) -> Result<Vec<List>, String> {
    let files: Vec<_> = texts.iter().map(|text| ("in/own.txt", text.as_bytes())).collect();
    read_lists(&files).map_err(|error| error.message)
}

fn entries(text: &str) -> Vec<Listed> {
    read(&[text]).unwrap().remove(0).entries
}

#[test]
fn ofac_files_are_joined_in_any_order() {
    let lists = read(&[ALIASES, CONSOLIDATED, ADDRESSES, MAIN]).unwrap();
    assert_eq!(lists, read(&[MAIN, ADDRESSES, CONSOLIDATED, ALIASES]).unwrap());
    assert_eq!([&lists[0].source, &lists[1].source], ["ofac-consolidated", "ofac-sdn"]);
    let [company, person] = &lists[1].entries[..] else { panic!("{lists:?}") };
    assert_eq!(company.names, ["VELMORA TRADING, S.A.", "VELMORA EXPORT"]);
    assert_eq!(company.programmes, ["ONE", "TWO"]);
    assert_eq!(
        [&company.weak_aliases, &company.identifiers, &company.countries],
        [&["VT"], &["4471902385"], &["Peru"]]
    );
    assert_eq!((person.id.as_str(), person.kind), ("ofac-sdn:12", Kind::Person));
    assert_eq!([&person.birth_dates, &person.identifiers], [&["04 Mar 1961", "1962"], &["K204417", "5582130"]]);
    assert!(read(&[ALIASES, CONSOLIDATED]).unwrap_err().contains("main file is missing"));
    assert!(read(&[MAIN, MAIN]).unwrap_err().contains("two files"));
}

#[test]
fn the_un_list_has_people_and_entities() {
    let [person, entity] = &entries(UN)[..] else { panic!() };
    assert_eq!(person.names, ["ODILE TARNWICK", "Odile Roe"]);
    assert_eq!([&person.weak_aliases, &person.countries], [&["Otto"], &["Chile"]]);
    assert_eq!([&person.birth_dates, &person.identifiers], [&["1960 to 1962"], &["K204417"]]);
    assert_eq!((entity.id.as_str(), entity.names[0].as_str()), ("un:2", "TARN & WELBY"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_never_a_shorter_list() {
    for end in 0..UN.len() {
        assert!(read(&[&UN[..end]]).is_err(), "{}", &UN[..end]);
    }
    for end in 0..MAIN.len() - "\r\n\x1a".len() {
        assert!(read(&[&MAIN[..end], ADDRESSES]).is_err(), "{}", &MAIN[..end]);
    }
    // Alone, it can be cut unseen only between rows.
    let is_in_a_row = |&end: &usize| !MAIN[end - 2..end + 1].contains(['\r', '\n']);
    for end in (3..MAIN.len() - 1).filter(is_in_a_row) {
        assert!(read(&[&MAIN[..end]]).is_err(), "{}", &MAIN[..end]);
    }
    for text in [" \n", "name,country\n", "name,country\nVelmora,PE\nTarn", "name\n\"Tarn, W", "{\"id\":\"a\",\"sch"] {
        assert!(read(&[text]).is_err(), "{text}");
    }
}

#[test]
fn other_files_are_not_taken_for_names() {
    for text in ["<html>Not found</html>", "[{\"name\": \"Velmora\"}]", "sku,price\n4,5\n", "%PDF-1.7\n", "a\0b"] {
        assert!(read(&[text]).is_err(), "{text}");
    }
}

#[test]
fn follow_the_money_links_are_not_blocked_themselves() {
    let text = r#"{"id":"a","schema":"Person","properties":{"name":["Odile Tarnwick"],"topics":["sanction"]}}
{"id":"o","schema":"Ownership","properties":{"owner":["a"],"asset":["b"],"percentage":["50.5%"]}}
{"id":"p","schema":"Ownership","properties":{"owner":["c"],"asset":["b"]}}
{"id":"b","schema":"Company","properties":{"name":["Velmora"],"taxNumber":["4471902385"]}}
{"id":"c","schema":"Company","properties":{"name":["Brightmoor"]}}
{"id":"d","schema":"Vessel","properties":{"name":["Velmora Dawn"]}}"#;
    let list = read(&[text]).unwrap().remove(0);
    assert_eq!(list.entries.iter().map(|entry| entry.is_blocked).collect::<Vec<_>>(), [true, false, false, true]);
    assert_eq!(list.entries[1].owners, [("a".into(), 5_050)]);
    assert_eq!((list.source.as_str(), list.skipped), ("own", vec![(3, "the ownership has no percentage".into())]));
}

#[test]
fn a_table_may_give_owners() {
    let text = "ID;Name;AKA;Type;Owner;Share %\n1;Velmora;VT|Velmora Export;company;;\n2;Tarn;;;1;30\n2;Tarn;;;Welby;20,5\n3;;;;;\n";
    let list = read(&[text]).unwrap().remove(0);
    assert_eq!(list.entries[0].names, ["Velmora", "VT", "Velmora Export"]);
    assert_eq!(list.entries[1].owners, [("Welby".into(), 2_050), ("own:1".into(), 3_000)]);
    assert_eq!([list.entries[0].is_blocked, list.entries[1].is_blocked], [true, false]);
    assert_eq!(list.skipped, [(5, "it has no name".into())]);
    assert!(read(&["name,owner,share\nTarn,Welby,most\n"]).unwrap_err().contains("line 2"));
}

#[test]
fn names_may_come_bare_or_in_a_workbook() {
    let names = |entries: Vec<Listed>| entries.into_iter().flat_map(|entry| entry.names).collect::<Vec<_>>();
    for header in ["", "Name\n"] {
        let text = format!("{header}Velmora, Inc.\r\n\r\n\"TARNWICK, Odile\"\nBrightmoor");
        assert_eq!(names(entries(&text)), ["Velmora, Inc.", "TARNWICK, Odile", "Brightmoor"]);
    }
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_column(0, 0, ["Company name", "Velmora"]).unwrap();
    let mut lists = read_lists(&[("own.xlsx", &workbook.save_to_buffer().unwrap())]).unwrap();
    assert_eq!(names(lists.remove(0).entries), ["Velmora"]);
}
