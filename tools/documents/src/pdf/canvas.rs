//! Records what a page draws, in order, to tell which letters can be seen.

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
        font::{Glyph, GlyphRun},
        hayro_cmap::BfString,
    },
    hayro_syntax::object::Dict,
    kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Vec2},
};

use crate::{ink, layout::Piece};

/// Glyphs are measured in thousandths of the font's size.
const EM: f64 = 1000.0;
const BANDS: usize = 64;
const UNKNOWN: &str = "\u{fffd}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Seen,
    Hidden,
    /// Not drawn, or under a picture, as a scanner's OCR is.
    Layer,
}

pub struct Letter {
    pub text: String,
    pub centre: Point,
    pub width: f64,
    pub size: f64,
    pub angle: f64,
    pub lightness: f64,
    pub opacity: f64,
    pub sight: Sight,
}

impl Letter {
    /// Its place on a page that is turned back by `angle`, and enlarged.
    pub fn piece(&self, angle: f64, scale: f64) -> Piece {
        let (centre, half) = (Affine::rotate(-angle).then_scale(scale) * self.centre, self.width * scale / 2.0);
        let (left, right) = (centre.x - half, centre.x + half);
        Piece { text: self.text.clone(), left, right, middle: centre.y, size: self.size * scale }
    }
}

/// A filled shape or a picture.
struct Patch {
    bounds: Rect,
    outline: Option<BezPath>,
    /// Nothing for a picture or a pattern.
    lightness: Option<f64>,
    is_opaque: bool,
    letters_before: usize,
}

pub struct Canvas {
    pub area: Rect,
    pub letters: Vec<Letter>,
    patches: Vec<Patch>,
    /// The bounds of each clip, and whether it fills them.
    clips: Vec<(Rect, bool)>,
    /// The opacity of each group, and whether it is painted plainly over what is below.
    groups: Vec<(f64, bool)>,
    picture_area: f64,
    curve_count: usize,
}

fn colour(paint: &Paint) -> (Option<f64>, f64) {
    let Paint::Color(colour) = paint else { return (None, 1.0) };
    let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
    (Some(ink::lightness([red, green, blue])), f64::from(alpha) / 255.0)
}

impl Canvas {
    pub fn new(area: Rect) -> Self {
        Self {
            area,
            letters: vec![],
            patches: vec![],
            clips: vec![],
            groups: vec![],
            picture_area: 0.0,
            curve_count: 0,
        }
    }

    fn clip(&self) -> (Rect, bool) {
        self.clips.last().copied().unwrap_or((self.area, true))
    }

    fn group(&self) -> (f64, bool) {
        self.groups.last().copied().unwrap_or((1.0, true))
    }

    fn add_patch(&mut self, bounds: Rect, outline: Option<BezPath>, lightness: Option<f64>, is_plain: bool) {
        let ((clip, is_whole), (opacity, is_group_plain)) = (self.clip(), self.group());
        let (bounds, is_opaque) = (bounds.intersect(clip), is_plain && is_whole && is_group_plain && opacity > 0.9);
        if bounds.size().min_side() > ink::SMALLEST_POINTS {
            self.patches.push(Patch { bounds, outline, lightness, is_opaque, letters_before: self.letters.len() });
        }
    }

    /// Hides the letters that are painted over, or that have the colour of their ground.
    pub fn judge(&mut self) {
        let band = |y: f64| ((y / self.area.height() * BANDS as f64) as usize).min(BANDS - 1);
        let mut bands = vec![vec![]; BANDS];
        for patch in &self.patches {
            (band(patch.bounds.y0)..=band(patch.bounds.y1)).for_each(|index| bands[index].push(patch));
        }
        for (index, letter) in self.letters.iter_mut().enumerate().filter(|(_, letter)| letter.sight == Sight::Seen) {
            let at = letter.centre;
            let is_here = |patch: &&&Patch| {
                patch.bounds.contains(at) && patch.outline.as_ref().is_none_or(|outline| outline.winding(at) % 2 != 0)
            };
            let top = bands[band(at.y)].iter().rev().filter(|patch| patch.is_opaque).find(is_here);
            // A picture's colours are not known, so it counts as white.
            let ground = top.and_then(|patch| patch.lightness).unwrap_or(ink::WHITE);
            letter.sight = match top {
                Some(patch) if patch.letters_before > index && patch.lightness.is_none() => Sight::Layer,
                Some(patch) if patch.letters_before > index => Sight::Hidden,
                _ if ink::stands_out(ground + (letter.lightness - ground) * letter.opacity, ground) => Sight::Seen,
                _ => Sight::Hidden,
            };
        }
    }

    fn seen(&self) -> impl Iterator<Item = &Letter> {
        self.letters.iter().filter(|letter| letter.sight == Sight::Seen && !letter.text.trim().is_empty())
    }

    pub fn picture_share(&self) -> f64 {
        self.picture_area / self.area.area()
    }

    /// Whether its fonts fail to say what their glyphs mean.
    pub fn is_garbled(&self) -> bool {
        self.seen().filter(|letter| letter.text == UNKNOWN).count() * 5 > self.seen().count()
    }

    /// Whether much of what the page says may be in pictures, or in letters drawn as curves.
    pub fn needs_ocr(&self) -> bool {
        let (letters, share) = (self.seen().count(), self.picture_share());
        self.is_garbled()
            || (share > 0.5 && letters < 1_000)
            || (share > 0.15 && letters < 200)
            || (letters == 0 && share > 0.0)
            || (letters < 200 && self.curve_count > 2_000)
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let (lightness, opacity) = colour(&props.paint);
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let [a, b, ..] = transform.as_coeffs();
            let along = Vec2::new(a, b);
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let advance = advance.map_or(EM / 2.0, f64::from);
            let centre = transform * Point::new(advance / 2.0, 0.35 * EM);
            let size = transform.determinant().abs() / along.length() * EM;
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) if c.is_whitespace() => " ".into(),
                Some(BfString::Char(c @ '\u{fb00}'..='\u{fb06}')) => counterfoil_readers::text::plain(&c.to_string()),
                Some(BfString::Char(c)) if !c.is_control() => c.into(),
                Some(BfString::String(text)) => text.replace(char::is_control, " "),
                _ => UNKNOWN.into(),
            };
            let is_legible = size.min(along.length() * EM * 2.0) >= ink::SMALLEST_POINTS;
            let sight = match mode {
                _ if !is_legible || !self.clip().0.contains(centre) => Sight::Hidden,
                DrawMode::Invisible => Sight::Layer,
                _ => Sight::Seen,
            };
            let is_overprint =
                |last: &Letter| last.text == text && last.sight == sight && last.centre.distance(centre) < size * 0.1;
            if !self.letters.last().is_some_and(is_overprint) {
                let (width, angle) = (advance * along.length(), along.atan2());
                let (lightness, opacity) = (lightness.unwrap_or(0.0), opacity * self.group().0);
                self.letters.push(Letter { text, centre, width, size, angle, lightness, opacity, sight });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..)) {
            let ((lightness, opacity), outline) = (colour(&props.paint), props.transform * path);
            self.curve_count += path.elements().iter().filter(|step| matches!(step, PathEl::CurveTo(..))).count();
            let is_plain = lightness.is_some() && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
            self.add_patch(outline.bounding_box(), Some(outline), lightness, is_plain && opacity > 0.9);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let bounds =
            props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, image.width().into(), image.height().into()));
        self.picture_area += bounds.intersect(self.clip().0).area();
        let is_masked = |dict: &Dict| dict.contains_key("SMask") || dict.contains_key("Mask");
        let is_solid = matches!(&image, Image::Raster(raster) if !is_masked(raster.stream().dict()));
        self.add_patch(
            bounds,
            None,
            None,
            is_solid && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal,
        );
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let ((outer, is_whole), bounds) = (self.clip(), clip.path.bounding_box());
        let fills_bounds = (clip.path.area().abs() / bounds.area() - 1.0).abs() < 0.05;
        self.clips.push((outer.intersect(bounds), is_whole && fills_bounds));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        let (outer, is_plain) = self.group();
        self.groups.push((outer * f64::from(opacity), is_plain && mask.is_none() && blend == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
