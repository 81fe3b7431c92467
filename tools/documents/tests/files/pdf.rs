use counterfoil_documents::Method;

use crate::{assert_sees, open, place, refusal, without_tesseract};

/// A picture of two by two pixels that fills the page.
const PICTURE: &str = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID ffffffff> EI Q ";

pub fn text(x: i32, y: i32, words: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({words}) Tj ET ")
}

/// A file whose pages each have some content and some more entries.
fn file(pages: &[(&str, &str)], trailer: &str) -> Vec<u8> {
    let kids: Vec<_> = (0..pages.len()).map(|index| format!("{} 0 R", 4 + 2 * index)).collect();
    let font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Count {} /Kids [{}] >>", pages.len(), kids.join(" ")),
        "<< /Title (in the title) >>".to_owned(),
    ];
    for (content, more) in pages {
        let next = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {font} /Contents {next} 0 R {more} >>"
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }
    let (mut file, mut table) =
        ("%PDF-1.7\n".to_owned(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let size = objects.len() + 1;
    format!(
        "{file}{table}trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
    .into()
}

pub fn page(content: &str, more: &str) -> Vec<u8> {
    file(&[(content, more)], "")
}

#[test]
fn rows_and_columns_come_from_places_not_from_the_order_of_drawing() {
    let cells = [(300, 681, "2028-01-31"), (72, 700, "Policy number"), (72, 680, "GL-1"), (300, 700, "Expires")];
    let first: String = cells.map(|(x, y, words)| text(x, y, words)).concat();
    let sideways = format!("0 1 -1 0 612 0 cm {}", text(72, 300, "Second page"));
    let part = open(&file(&[(&first, ""), (&sideways, "")], ""));
    assert_eq!(place(&part, "2028-01-31"), (place(&part, "GL-1").0, place(&part, "Expires").1));
    assert_eq!(part.text.split('\x0c').nth(1), Some("Second page\n"));
    assert_eq!((part.method, part.unread), (Method::Pdf, None));
}

#[test]
fn what_cannot_be_seen_is_kept_apart() {
    let content = [
        text(72, 700, "plain words"),
        format!("q 1 g {} Q ", text(72, 680, "white on white")),
        format!("q 3 Tr {} Q ", text(72, 660, "never drawn")),
        "BT /F 1 Tf 72 640 Td (a mere speck) Tj ET ".into(),
        text(900, 620, "off the page"),
        format!("{} q 1 g 60 590 200 25 re f Q ", text(72, 600, "painted over")),
        format!("q 60 550 200 25 re f {} Q ", text(72, 560, "black on black")),
        format!("q 60 510 200 25 re f 1 g {} Q ", text(72, 520, "white on black")),
        format!("q 0 0 10 10 re W n {} Q ", text(72, 480, "clipped away")),
    ];
    let hidden = [
        "white on white",
        "never drawn",
        "a mere speck",
        "off the page",
        "painted over",
        "black on black",
        "clipped away",
        "in the title",
    ];
    assert_sees(&open(&page(&content.concat(), "")), &["plain words", "white on black"], &hidden);
}

#[test]
fn fields_stand_beside_their_labels() {
    let notes = "/Annots [
        << /Subtype /Widget /FT /Tx /Rect [200 696 400 710] /V (Acme Ltd) >>
        << /Subtype /Widget /FT /Btn /Rect [200 677 210 689] /AS /Yes >>
        << /Subtype /Widget /FT /Tx /Rect [200 600 400 614] /V (hidden field) /F 2 >>
        << /Subtype /Widget /FT /Tx /Rect [200 580 400 594] /V (white field) /DA (/F 9 Tf 1 g) >>
        << /Subtype /Text /Rect [200 500 220 520] /Contents (closed note) >> ]";
    let part = open(&page(&(text(72, 700, "Insured") + &text(72, 680, "Ticked")), notes));
    assert_eq!(
        [place(&part, "Acme Ltd").0, place(&part, "X").0],
        [place(&part, "Insured").0, place(&part, "Ticked").0]
    );
    assert_sees(&part, &[], &["hidden field", "white field", "closed note"]);
}

#[test]
fn a_scanned_page_without_tesseract_is_unread_unless_it_has_its_own_layer() {
    let open = |second: &str| {
        without_tesseract().open("a", &file(&[(&text(72, 700, "Typed"), ""), (second, "")], "")).unwrap().remove(0)
    };
    let part = open(PICTURE);
    assert_eq!(part.unread.as_deref(), Some("page 2: it is a scan, and tesseract is not installed"));
    assert_sees(&part, &["Typed"], &[]);
    let part = open(&format!("{PICTURE} 3 Tr {}", text(72, 700, "Recognised")));
    assert_sees(&part, &["Recognised"], &[]);
    assert_eq!((part.method, part.unread), (Method::Ocr, None));
}

#[test]
#[ignore = "needs tesseract"]
fn a_layer_that_the_picture_does_not_bear_out_is_hidden() {
    let part = open(&page(&format!("{PICTURE} 3 Tr {}", text(72, 700, "Expires 2099")), ""));
    assert_sees(&part, &[], &["Expires 2099"]);
    assert!(part.unread.is_some());
}

#[test]
fn locked_cut_and_long_files_are_refused() {
    let key = "ab".repeat(32);
    let lock = format!("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>");
    assert_eq!(refusal(&file(&[("", "")], &lock)), "it is encrypted");
    let whole = page(&text(72, 700, "Hello"), "");
    assert!(refusal(&whole[..whole.len() - 60]).contains("broken"));
    assert!(refusal(&file(&vec![("", ""); 2_001], "")).contains("more than 2000 pages"));
    assert!(open(&page("", "")).unread.is_some());
}
