//! Form fields and notes. Those with a stored appearance are drawn already; a viewer makes the rest from their values.

use counterfoil_readers::text;
use hayro::{
    hayro_interpret::{RectExt, TransformExt},
    hayro_syntax::{
        object::{self, Array, Dict, Name},
        page::Page,
    },
    kurbo::{Point, Rect},
};

use super::canvas::{Canvas, Letter, Sight};
use crate::{Part, ink};

/// The flags Hidden and NoView.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
const PUSH_BUTTON: u32 = 1 << 16;

/// A PDF's string, which is UTF-16 or UTF-8 with a mark, or else close to Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => text::decode(bytes).into_owned(),
        _ => bytes
            .iter()
            .map(|&byte| {
                if byte == 0xa0 {
                    '€'
                } else if byte == 0x90 {
                    '’'
                } else {
                    byte.into()
                }
            })
            .collect(),
    }
}

fn string(dict: &Dict, key: &str) -> Option<String> {
    dict.get::<object::String>(key).map(|value| decode(value.as_bytes()))
}

fn name(dict: &Dict, key: &str) -> Option<String> {
    dict.get::<Name>(key).map(|value| decode(&value))
}

fn inherited<'a, T>(field: &Dict<'a>, get: impl Fn(&Dict<'a>) -> Option<T>) -> Option<T> {
    std::iter::successors(Some(field.clone()), |field| field.get("Parent")).take(16).find_map(|field| get(&field))
}

/// The letters of `canvas` from `printed` on were drawn by annotations.
pub fn add(page: &Page, redraws_fields: bool, canvas: &mut Canvas, printed: usize, part: &mut Part) {
    let (drawn, transform) = (printed..canvas.letters.len(), page.initial_transform(true).to_kurbo());
    for note in page.raw().get::<Array>("Annots").iter().flat_map(Array::filter_iter::<Dict>) {
        let bounds = note.get::<object::Rect>("Rect").map(|rect| transform.transform_rect_bbox(rect.to_kurbo()));
        let bounds = bounds.unwrap_or_default();
        let is_shown = note.get::<u32>("F").unwrap_or(0) & UNSEEN == 0
            && bounds.intersect(canvas.area).size().min_side() >= ink::SMALLEST_POINTS;
        let (subtype, has_appearance) = (name(&note, "Subtype").unwrap_or_default(), note.contains_key("AP"));
        let is_field = subtype == "Widget";
        let is_box = inherited(&note, |field| name(field, "FT")).is_some_and(|kind| kind == "Btn")
            && inherited(&note, |field| field.get::<u32>("Ff")).unwrap_or(0) & PUSH_BUTTON == 0;
        let value = if is_box {
            let state = name(&note, "AS").or_else(|| inherited(&note, |field| name(field, "V")));
            state.filter(|state| !state.is_empty() && state != "Off").map(|_| "X".into())
        } else if is_field {
            inherited(&note, |field| string(field, "V"))
        } else {
            string(&note, "Contents")
        };
        let Some(value) = value.filter(|value| !value.trim().is_empty()) else { continue };
        let inside = canvas.letters[drawn.clone()].iter_mut().filter(|letter| bounds.contains(letter.centre));
        let inside: Vec<_> = inside.collect();
        let shown: String = inside.iter().map(|letter| letter.text.as_str()).collect();
        if !is_box && text::squash(&shown) == text::squash(&value) {
            continue;
        }
        if is_shown
            && (is_box || (is_field && redraws_fields) || (!has_appearance && (is_field || subtype == "FreeText")))
        {
            inside.into_iter().for_each(|letter| letter.sight = Sight::Hidden);
            write(&value, bounds, &inherited(&note, |field| string(field, "DA")).unwrap_or_default(), canvas);
        } else {
            part.hide(&value);
        }
    }
}

/// Sets `value` in its box, in the size and colour that the field's default appearance gives.
fn write(value: &str, bounds: Rect, appearance: &str, canvas: &mut Canvas) {
    let words: Vec<_> = appearance.split_whitespace().collect();
    let operand = |operator, back| {
        words.get(words.iter().rposition(|word| *word == operator)?.checked_sub(back)?)?.parse::<f64>().ok()
    };
    let rgb = || {
        Some(ink::lightness([operand("rg", 3)?, operand("rg", 2)?, operand("rg", 1)?].map(|part| (part * 255.0) as u8)))
    };
    let lightness = operand("g", 1).or_else(rgb).unwrap_or(0.0);
    let size = operand("Tf", 1).filter(|size| *size > 0.0).unwrap_or(9.0).min(bounds.height());
    let value = value.replace("\r\n", "\n");
    let lines: Vec<_> = value.trim().split(['\n', '\r']).collect();
    let is_one_line = lines.len() == 1 && bounds.height() < 3.0 * size;
    for (index, line) in lines.iter().enumerate() {
        let width = (line.chars().count() as f64 * size * 0.5).min(bounds.width() - 2.0);
        let down = if is_one_line { bounds.height() / 2.0 } else { size * (0.7 + 1.1 * index as f64) };
        let centre = Point::new(bounds.x0 + 2.0 + width / 2.0, bounds.y0 + down);
        let sight = if size >= ink::SMALLEST_POINTS && down < bounds.height() { Sight::Seen } else { Sight::Hidden };
        let text = line.replace(char::is_control, " ").trim().to_owned();
        canvas.letters.push(Letter { text, centre, width, size, angle: 0.0, lightness, opacity: 1.0, sight });
    }
}
