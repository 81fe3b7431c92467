//! PDF: the text layer, filled fields and annotations where they stand, and OCR for pages that are pictures.

mod annotations;
mod canvas;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use counterfoil_readers::{Error, Result};
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{
        Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt, interpret_page,
    },
    hayro_syntax::{
        LoadPdfError, Pdf,
        object::{Dict, Stream},
        page::Page,
    },
    kurbo::Rect,
    vello_cpu::color::palette::css::WHITE,
};
use image::GrayImage;

use self::canvas::{Canvas, Letter, Sight};
use crate::{
    Method, Part, ink, kind,
    layout::{self, Piece},
    scan::{self, Ocr},
};

pub fn read(bytes: &[u8]) -> Result<Part> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => {
            Error::new("it is encrypted").hint("ask for a copy that opens without a password")
        }
        LoadPdfError::Invalid => kind::broken("PDF", "its pages cannot be found"),
    })?;
    // The library repairs what it can, but the missing end may have held later changes.
    if pdf.pages().is_empty() || !bytes.windows(5).rev().take(1 << 16).any(|mark| mark == b"%%EOF") {
        return Err(kind::broken("PDF", "it is cut short, or has no pages"));
    }
    kind::check_pages(pdf.pages().len())?;
    let root: Dict = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    let redraws_fields = root.get::<Dict>("AcroForm").and_then(|form| form.get("NeedAppearances")).unwrap_or(false);

    let (mut part, mut ocr, cache) = (Part::empty(Method::Pdf), Ocr::default(), InterpreterCache::new());
    for (index, page) in pdf.pages().iter().enumerate() {
        let (width, height) = page.render_dimensions();
        let (area, transform) =
            (Rect::new(0.0, 0.0, width.into(), height.into()), page.initial_transform(true).to_kurbo());
        let mut canvas = Canvas::new(area);
        let draw = |render_content, canvas: &mut Canvas| {
            let settings = InterpreterSettings { render_content, ..InterpreterSettings::default() };
            interpret_page(page, &mut Context::new(transform, area, &cache, page.xref(), settings), canvas);
        };
        draw(RenderContent::PAGE, &mut canvas);
        let printed = canvas.letters.len();
        draw(RenderContent::ANNOTATIONS, &mut canvas);
        annotations::add(page, redraws_fields, &mut canvas, printed, &mut part);
        if index > 0 {
            part.text.push('\x0c');
        }
        let is_damaged = page.raw().get::<Stream>("Contents").is_some() && page.page_stream().is_none();
        let outcome =
            if is_damaged { Err("it is damaged".into()) } else { add_page(page, canvas, &mut ocr, &mut part) };
        if let Err(reason) = outcome {
            part.unread.get_or_insert(format!("page {}: {reason}", index + 1));
        }
    }
    let about = pdf.metadata();
    for entry in [&about.title, &about.author, &about.subject, &about.keywords, &about.creator, &about.producer] {
        part.hide(&annotations::decode(entry.as_deref().unwrap_or_default()));
    }
    if let Some(xmp) = root.get::<Stream>("Metadata").and_then(|stream| stream.decoded().ok()) {
        let xmp = crate::html::read(&String::from_utf8_lossy(&xmp));
        part.hide(&xmp.text);
        part.hide(&xmp.hidden_text);
    }
    Ok(part)
}

fn add_page<'a>(page: &'a Page<'a>, mut canvas: Canvas, ocr: &mut Ocr, part: &mut Part) -> Result<(), String> {
    canvas.judge();
    let with = |sight| canvas.letters.iter().filter(move |letter| letter.sight == sight);
    let (mut text, mut layer, mut outcome) = (lay_out(with(Sight::Seen)), lay_out(with(Sight::Layer)), Ok(()));
    if canvas.needs_ocr() {
        let scale = f64::from(scan::PAGE_PIXELS) / canvas.area.size().max_side();
        match ocr.recognise(|| picture(page, scale as f32)) {
            Ok(mut found) => {
                // Typed letters are exact, so they replace what was recognised in their place.
                if !found.is_turned && !canvas.is_garbled() {
                    let upright = with(Sight::Seen).filter(|letter| letter.angle.abs() < 0.05);
                    let typed = layout::phrases(upright.map(|letter| letter.piece(0.0, scale)), 0.3);
                    found.words.retain(|word| !typed.iter().any(|phrase| phrase.overlaps(word)));
                    found.words.extend(typed);
                }
                (text, part.method) = (layout::page(found.words), Method::Ocr);
            }
            // The scanner's own OCR cannot be checked against the picture, so it is the last resort.
            Err(_) if ocr.is_missing && canvas.picture_share() > 0.5 && !layer.is_empty() => {
                text.push_str(&std::mem::take(&mut layer));
                part.method = Method::Ocr;
            }
            Err(reason) => outcome = Err(reason),
        }
    }
    part.text.push_str(&text);
    part.hide(&layer);
    // In the order of drawing, since specks and strays have no layout worth keeping.
    for phrase in layout::phrases(with(Sight::Hidden).map(|letter| letter.piece(letter.angle, 1.0)), 0.3) {
        part.hide(&phrase.text);
    }
    outcome
}

/// Text that runs in each direction is laid out by itself, the most first.
fn lay_out<'a>(letters: impl Iterator<Item = &'a Letter>) -> String {
    let mut directions = BTreeMap::<i32, (f64, Vec<Piece>)>::new();
    for letter in letters {
        let direction = ((letter.angle.to_degrees() / 10.0).round() as i32).rem_euclid(36);
        let (angle, pieces) = directions.entry(direction).or_insert((letter.angle, vec![]));
        pieces.push(letter.piece(*angle, 1.0));
    }
    let mut groups: Vec<_> = directions.into_values().map(|(_, pieces)| pieces).collect();
    groups.sort_by_key(|pieces| std::cmp::Reverse(pieces.len()));
    groups.into_iter().map(layout::page).collect::<Vec<_>>().join("\n")
}

fn picture<'a>(page: &'a Page<'a>, scale: f32) -> Result<GrayImage, String> {
    let failed = Arc::new(OnceLock::new());
    let sink = failed.clone();
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            if matches!(warning, InterpreterWarning::ImageDecodeFailure) {
                sink.get_or_init(|| ());
            }
        }),
        ..InterpreterSettings::default()
    };
    let smooth = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixmap = hayro::render(page, &RenderCache::new(), &settings, &smooth, &size);
    let grey = pixmap.data().iter().map(|pixel| (ink::lightness([pixel.r, pixel.g, pixel.b]) * 255.0).round() as u8);
    let image = GrayImage::from_raw(pixmap.width().into(), pixmap.height().into(), grey.collect());
    image.filter(|_| failed.get().is_none()).ok_or_else(|| "its picture is damaged".into())
}
