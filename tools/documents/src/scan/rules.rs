//! Takes a form's lines and marks off the page: `tesseract` misreads words that touch a line, and skips a lone X or Y.

use std::ops::Range;

use hayro::kurbo::{Line, ParamCurveNearest, Point};
use image::GrayImage;

use crate::layout::Piece;

/// Anything darker is ink.
pub const INK: u8 = 170;
/// No letter is this wide or high, in pixels.
const LARGEST_LETTER: u32 = 120;
const SHORTEST_RULE: usize = 48;
const CENTRE: (f64, f64) = (0.5, 0.52);
/// Each mark, and where its strokes from the centre end.
const MARKS: [(&str, &[(f64, f64)]); 2] = [
    ("X", &[(0.08, 0.04), (0.92, 0.04), (0.06, 0.96), (0.94, 0.96)]),
    ("Y", &[(0.08, 0.04), (0.92, 0.04), (0.5, 0.96)]),
];

/// Pixels of ink that touch.
struct Blot {
    pixels: Vec<(u32, u32)>,
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

fn blots(page: &GrayImage) -> impl Iterator<Item = Blot> + use<> {
    let (mut rest, (width, height)) = (page.clone(), page.dimensions());
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y))).filter_map(move |start| {
        let mut take = |(x, y)| x < width && y < height && std::mem::replace(&mut rest[(x, y)].0[0], 255) < INK;
        let (mut pixels, mut done) = (take(start).then(|| vec![start])?, 0);
        while let Some(&(x, y)) = pixels.get(done) {
            pixels.extend(
                [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]
                    .into_iter()
                    .filter(|&at| take(at)),
            );
            done += 1;
        }
        let (left, right) = (pixels.iter().map(|at| at.0).min()?, pixels.iter().map(|at| at.0).max()?);
        let height = pixels.iter().map(|at| at.1).max()? - start.1 + 1;
        Some(Blot { pixels, left, top: start.1, width: right - left + 1, height })
    })
}

impl Blot {
    /// The mark that it is, if its ink follows all the strokes of one and nothing else.
    fn mark(&self) -> Option<&'static str> {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        if !(16..60).contains(&self.height) || !(0.6..1.4).contains(&(width / height)) {
            return None;
        }
        let place = |&(x, y): &(u32, u32)| {
            Point::new((f64::from(x - self.left) + 0.5) / width, (f64::from(y - self.top) + 0.5) / height)
        };
        let places: Vec<_> = self.pixels.iter().map(place).collect();
        let is_drawn = |tips: &[(f64, f64)]| {
            let strays = places
                .iter()
                .filter(|at| tips.iter().all(|&tip| Line::new(tip, CENTRE).nearest(**at, 0.01).distance_sq > 0.034));
            strays.count() * 40 < places.len()
                && tips.iter().chain([&CENTRE]).all(|&tip| places.iter().any(|at| at.distance(tip.into()) < 0.13))
        };
        MARKS.into_iter().find(|(_, tips)| is_drawn(tips)).map(|(mark, _)| mark)
    }

    /// The rows and columns in which it is solid, as the ground of a heading in white type is.
    fn bands(&self) -> Vec<(Range<u32>, Range<u32>)> {
        let mut rows = vec![(0, u32::MAX, 0); self.height as usize];
        for &(x, y) in &self.pixels {
            let (count, left, right) = &mut rows[(y - self.top) as usize];
            (*count, *left, *right) = (*count + 1, x.min(*left), x.max(*right));
        }
        let is_solid = |&(count, left, right): &(u32, u32, u32)| count > LARGEST_LETTER * 2 && count * 2 > right - left;
        let (mut bands, mut top) = (vec![], self.top);
        for run in rows.chunk_by(|a, b| is_solid(a) == is_solid(b)) {
            let (bottom, (_, left, right)) = (top + run.len() as u32, run[run.len() / 2]);
            bands.extend((is_solid(&run[0]) && run.len() > 30).then_some((top..bottom, left..right + 1)));
            top = bottom;
        }
        bands
    }

    fn stands_alone(&self, page: &GrayImage) -> bool {
        let (reach, right) = (self.height * 2 / 3, self.left + self.width);
        let beside = (self.left.saturating_sub(reach)..self.left.saturating_sub(2))
            .chain(right + 2..page.width().min(right + reach));
        beside.flat_map(|x| (self.top..self.top + self.height).map(move |y| (x, y))).all(|at| page[at].0[0] >= INK)
    }

    /// Its pixels that lie in long straight runs.
    fn ruled(&mut self) -> Vec<(u32, u32)> {
        let is_long = |run: &&[(u32, u32)]| run.len() >= SHORTEST_RULE;
        self.pixels.sort_unstable();
        let mut ruled: Vec<_> =
            self.pixels.chunk_by(|a, b| (a.0, a.1 + 1) == *b).filter(is_long).flatten().copied().collect();
        self.pixels.sort_unstable_by_key(|&(x, y)| (y, x));
        ruled.extend(self.pixels.chunk_by(|a, b| (a.0 + 1, a.1) == *b).filter(is_long).flatten());
        ruled
    }
}

/// Whitens these pixels and the grey edge around them.
fn rub_out(page: &mut GrayImage, pixels: &[(u32, u32)]) {
    for &(x, y) in pixels {
        for (x, y) in (x.saturating_sub(1)..=x + 1).flat_map(|x| (y.saturating_sub(1)..=y + 1).map(move |y| (x, y))) {
            if let Some(pixel) = page.get_pixel_mut_checked(x, y) {
                pixel.0[0] = 255;
            }
        }
    }
}

/// Returns the marks as words.
pub fn erase(page: &mut GrayImage) -> Vec<Piece> {
    for mut blot in blots(page) {
        let mut ruled = if blot.width.max(blot.height) as usize >= SHORTEST_RULE { blot.ruled() } else { continue };
        let is_thin = blot.pixels.len() < (blot.width + blot.height) as usize * 9;
        let is_box = is_thin
            && ruled.len() * 10 > blot.pixels.len() * 9
            && blot.width.min(blot.height) as usize >= SHORTEST_RULE;
        if is_box || blot.width > LARGEST_LETTER * 2 || blot.height > LARGEST_LETTER {
            let bands = blot.bands();
            ruled.retain(|(_, y)| !bands.iter().any(|(rows, _)| rows.contains(y)));
            for (x, y) in bands
                .into_iter()
                .flat_map(|(rows, columns)| rows.flat_map(move |y| columns.clone().map(move |x| (x, y))))
            {
                let pixel = &mut page[(x, y)].0[0];
                *pixel = 250_u8.saturating_sub(*pixel).saturating_mul(2);
            }
            rub_out(page, &ruled);
        }
    }
    let mut marks = vec![];
    for blot in blots(page) {
        if blot.pixels.len() < 5 {
            rub_out(page, &blot.pixels);
        } else if let Some(mark) = blot.mark()
            && blot.stands_alone(page)
        {
            rub_out(page, &blot.pixels);
            let [left, top, width, height] = [blot.left, blot.top, blot.width, blot.height].map(f64::from);
            marks.push(Piece {
                text: mark.into(),
                left,
                right: left + width,
                middle: top + height / 2.0,
                size: height * 1.3,
            });
        }
    }
    marks
}
