use std::io::Cursor;

use counterfoil_documents::Method;
use hayro::{PixmapSettings, hayro_syntax::Pdf, vello_cpu::color::palette::css::WHITE};
use image::{GrayImage, ImageFormat};

use crate::{open, pdf, place, refusal, without_tesseract};

fn encode(picture: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(vec![]);
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A ruled table with a dark heading, at 200 dpi and askew by a degree and a half.
fn table() -> GrayImage {
    let row = |y, cells: [&str; 3]| {
        [40, 180, 320].into_iter().zip(cells).map(|(x, words)| pdf::text(x, y, words)).collect::<String>()
    };
    let content = format!(
        "0.9997 0.026 -0.026 0.9997 0 0 cm 36 54 360 18 re 176 54 140 36 re 36 54 360 36 re S \
        36 90 360 18 re f {} {} 1 g {}",
        row(78, ["General Liability", "01/31/2028", "X"]),
        row(60, ["Automobile", "02/29/2028", "Y"]),
        row(96, ["Coverage", "Expiration", "Additional"]),
    );
    let file = Pdf::new(pdf::page(&content, "/CropBox [0 20 430 150]")).unwrap();
    let size = PixmapSettings { x_scale: 2.78, y_scale: 2.78, bg_color: WHITE };
    let pixmap = hayro::render(&file.pages()[0], &Default::default(), &Default::default(), &Default::default(), &size);
    let grey = pixmap.data().iter().map(|pixel| pixel.g).collect();
    let mut page = GrayImage::from_pixel(1_300, 2_200, [255].into());
    image::imageops::replace(
        &mut page,
        &GrayImage::from_raw(pixmap.width().into(), pixmap.height().into(), grey).unwrap(),
        0,
        200,
    );
    page
}

#[test]
#[ignore = "needs tesseract"]
fn a_skewed_table_keeps_its_rows_and_marks() {
    let part = open(&encode(&table(), ImageFormat::Jpeg));
    assert_eq!((part.method, &part.unread), (Method::Ocr, &None));
    for (row, date, mark) in [("General Liability", "01/31/2028", "X"), ("Automobile", "02/29/2028", "Y")] {
        assert_eq!([place(&part, date).0, place(&part, mark).0], [place(&part, row).0; 2]);
        assert!(place(&part, date).1.abs_diff(place(&part, "Expiration").1) <= 1, "{}", part.text);
    }
}

#[test]
#[ignore = "needs tesseract"]
fn a_blank_scan_is_unread() {
    assert!(open(&encode(&GrayImage::from_pixel(80, 80, [250].into()), ImageFormat::Png)).unread.is_some());
}

#[test]
fn without_tesseract_a_scan_is_unread() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tiff] {
        let parts = without_tesseract().open("a", &encode(&GrayImage::new(8, 8), format)).unwrap();
        assert!(parts[0].unread.as_ref().unwrap().contains("tesseract is not installed"));
    }
}

#[test]
fn a_huge_picture_is_refused_by_its_header() {
    let mut jpeg = encode(&GrayImage::new(8, 8), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
    assert!(refusal(&jpeg).contains("megapixels"));
}
