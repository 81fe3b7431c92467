use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_sees, open, refusal};

fn package(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(vec![]));
    for (name, xml) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        write!(zip, r#"<w:root xmlns:w="w">{xml}</w:root>"#).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn body(xml: &str) -> Vec<u8> {
    package(&[("word/document.xml", xml)])
}

fn paragraph(settings: &str, words: &str) -> String {
    format!("<w:p><w:r><w:rPr>{settings}</w:rPr><w:t>{words}</w:t></w:r></w:p>")
}

#[test]
fn headers_tables_and_boxes_are_read_in_order() {
    let [top, name, street, key, inside, foot] =
        ["Top", "Acme", "1 Road", "Insured", "Boxed", "Foot"].map(|words| paragraph("", words));
    let boxed = format!("<w:txbxContent>{inside}</w:txbxContent>");
    let xml = format!(
        "<w:tbl><w:tr><w:tc>{key}</w:tc><w:tc>{name}{street}</w:tc></w:tr></w:tbl>\
        <w:Choice>{boxed}</w:Choice><w:Fallback>{boxed}</w:Fallback>"
    );
    let part = open(&package(&[("word/footer1.xml", &foot), ("word/document.xml", &xml), ("word/header1.xml", &top)]));
    assert_eq!(part.text, "Top\n\n| Insured | Acme |\n|  | 1 Road |\n\n\nBoxed\n\nFoot\n\n");
}

#[test]
fn what_cannot_be_seen_is_kept_apart() {
    let xml = [
        paragraph(r#"<w:vanish w:val="0"/>"#, "plain"),
        paragraph(r#"<w:color w:val="FFFFFF"/><w:shd w:fill="000080"/>"#, "reversed"),
        paragraph("<w:vanish/>", "vanished"),
        paragraph(r#"<w:color w:val="FEFEFE"/>"#, "white"),
        paragraph(r#"<w:sz w:val="2"/>"#, "tiny"),
        paragraph(r#"<w:rStyle w:val="Quiet"/>"#, "styled"),
        r#"<w:del><w:r><w:delText>deleted</w:delText></w:r></w:del><w:docPr descr="described"/>"#.into(),
    ];
    let part = open(&package(&[
        ("word/document.xml", &xml.concat()),
        ("word/styles.xml", r#"<w:style w:styleId="Quiet"><w:rPr><w:vanish/></w:rPr></w:style>"#),
        ("word/comments.xml", &paragraph("", "remarked")),
    ]));
    assert_sees(
        &part,
        &["plain", "reversed"],
        &["vanished", "white", "tiny", "styled", "deleted", "described", "remarked"],
    );
}

#[test]
fn bombs_and_other_archives_are_refused() {
    assert!(refusal(&body(&" ".repeat(101 << 20))).contains("unpacks to more"));
    assert!(refusal(&package(&[("xl/workbook.xml", "")])).contains("not a kind"));
}
