//! Scans and photos, through `tesseract`.

mod rules;
mod straighten;
mod tesseract;

use std::io::Cursor;

use counterfoil_readers::{Error, Result};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, imageops};

use crate::{
    MAX_PAGES, Method, Part, kind,
    layout::{self, Piece},
};

/// The long side of a letter page at 300 dpi, which suits `tesseract` best.
pub const PAGE_PIXELS: u32 = 3_300;
const MAX_MEGAPIXELS: u64 = 120;
const MAX_SCANNED_PAGES: usize = 20;
/// A page whose words are less sure than this, out of 100, is sideways or illegible.
const LEAST_CONFIDENCE: f64 = 60.0;

pub struct Recognised {
    pub words: Vec<Piece>,
    /// Whether the words no longer stand where they did in the picture.
    pub is_turned: bool,
}

/// Reads the scanned pages of one file.
#[derive(Default)]
pub struct Ocr {
    pages: usize,
    pub is_missing: bool,
}

impl Ocr {
    /// The words of a picture, which is made only if it can be read. Only a blank page has none.
    pub fn recognise(&mut self, picture: impl FnOnce() -> Result<GrayImage, String>) -> Result<Recognised, String> {
        if self.pages == 0 {
            self.is_missing = !tesseract::is_installed();
        }
        self.pages += 1;
        if self.is_missing {
            return Err("it is a scan, and tesseract is not installed".into());
        }
        if self.pages > MAX_SCANNED_PAGES {
            return Err(format!("only {MAX_SCANNED_PAGES} scanned pages of a file are read"));
        }
        let picture = picture()?;
        let turns: [fn(&GrayImage) -> GrayImage; 4] =
            [GrayImage::clone, imageops::rotate90, imageops::rotate270, imageops::rotate180];
        for (index, turn) in turns.into_iter().enumerate() {
            let (mut page, was_skewed) = straighten::page(&turn(&picture));
            if page.iter().filter(|&&pixel| pixel < rules::INK).count() < 200 {
                return Ok(Recognised { words: vec![], is_turned: false });
            }
            let marks = rules::erase(&mut page);
            let (mut words, confidence) = tesseract::words(&page)?;
            if confidence >= LEAST_CONFIDENCE {
                words.extend(marks);
                return Ok(Recognised { words, is_turned: was_skewed || index > 0 });
            }
        }
        Err("it is a picture in which no text could be made out".into())
    }
}

pub fn read(bytes: &[u8]) -> Result<Part> {
    let (mut part, mut ocr, mut file) = (Part::empty(Method::Ocr), Ocr::default(), bytes.to_vec());
    let later_pages = later_tiff_pages(bytes);
    kind::check_pages(later_pages.len() + 1)?;
    let mut first = Some(decode(bytes)?);
    for index in 0..=later_pages.len() {
        if let Some(before) = index.checked_sub(1) {
            // The decoder reads only the page that the header points to.
            file[4..8].copy_from_slice(later_pages[before]);
            part.text.push('\x0c');
        }
        match ocr.recognise(|| first.take().map_or_else(|| decode(&file).map_err(|error| error.message), Ok)) {
            Ok(found) => part.text.push_str(&layout::page(found.words)),
            Err(reason) => _ = part.unread.get_or_insert(format!("page {}: {reason}", index + 1)),
        }
    }
    Ok(part)
}

fn decode(bytes: &[u8]) -> Result<GrayImage> {
    let broken = |error| kind::broken("image", error);
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(Error::new(format!("it has more than {MAX_MEGAPIXELS} megapixels")).hint("scan it at 300 dpi"));
    }
    let orientation = decoder.orientation().map_err(broken)?;
    let picture = DynamicImage::from_decoder(decoder).map_err(broken)?.into_luma_alpha8();
    let on_white = |x, y| {
        let [grey, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        [(255 - (255 - grey) * alpha / 255) as u8].into()
    };
    let mut picture = DynamicImage::from(GrayImage::from_fn(width, height, on_white));
    picture.apply_orientation(orientation);
    Ok(picture.into_luma8())
}

/// The pointers to a TIFF's pages after the first, as they are written in the file.
fn later_tiff_pages(bytes: &[u8]) -> Vec<&[u8]> {
    let number = |digits: &[u8]| match bytes.first()? {
        b'I' => Some(digits.iter().rev().fold(0, |sum, &digit| sum << 8 | usize::from(digit))),
        b'M' => Some(digits.iter().fold(0, |sum, &digit| sum << 8 | usize::from(digit))),
        _ => None,
    };
    let next = |pointer: &&[u8]| {
        let directory = bytes.get(number(pointer)?..)?;
        let end = 2 + 12 * number(directory.get(..2)?)?;
        directory.get(end..end + 4).filter(|pointer| *pointer != [0; 4])
    };
    std::iter::successors(bytes.get(4..8), next).skip(1).take(MAX_PAGES).collect()
}
