//! Makes a picture into a level, evenly lit page of about 300 dpi.

use image::{GrayImage, imageops};

use super::{PAGE_PIXELS, rules::INK};

const MAX_SKEW_DEGREES: i32 = 6;
/// Light is taken to be even over squares of this side, which are larger than any stroke.
const TILE_PIXELS: u32 = 48;

/// The page, and whether it had to be turned.
pub fn page(picture: &GrayImage) -> (GrayImage, bool) {
    let scale = (f64::from(PAGE_PIXELS) / f64::from(picture.width().max(picture.height()))).min(3.5);
    let [width, height] = [picture.width(), picture.height()].map(|side| ((f64::from(side) * scale) as u32).max(1));
    let mut page = if (scale - 1.0).abs() < 0.01 {
        picture.clone()
    } else {
        imageops::resize(picture, width, height, imageops::FilterType::CatmullRom)
    };
    whiten(&mut page);
    let slope = slope(&page);
    if slope.abs() < 0.001 { (page, false) } else { (turn(&page, slope.atan() as f32), true) }
}

/// Makes the paper white, in shadow as in light.
fn whiten(page: &mut GrayImage) {
    let mut paper = GrayImage::new(page.width().div_ceil(TILE_PIXELS), page.height().div_ceil(TILE_PIXELS));
    for (x, y, pixel) in page.enumerate_pixels() {
        let lightest = &mut paper[(x / TILE_PIXELS, y / TILE_PIXELS)].0[0];
        *lightest = pixel.0[0].max(*lightest);
    }
    // The lightest tile nearby, so that a dark band is not taken for a shadow.
    let paper = GrayImage::from_fn(paper.width(), paper.height(), |x, y| {
        let near = (y.saturating_sub(2)..=y + 2).filter_map(|y| paper.get_pixel_checked(x, y));
        [near.map(|pixel| pixel.0[0]).max().unwrap_or(255)].into()
    });
    for (x, y, pixel) in page.enumerate_pixels_mut() {
        let lightest = paper[(x / TILE_PIXELS, y / TILE_PIXELS)].0[0].max(100);
        pixel.0[0] = (u32::from(pixel.0[0]) * 255 / u32::from(lightest)) as u8;
    }
}

/// The slope along which the ink falls into the sharpest rows.
fn slope(page: &GrayImage) -> f64 {
    let columns = (0..page.width()).step_by(7);
    let ink: Vec<_> =
        columns.flat_map(|x| (0..page.height()).map(move |y| (x, y))).filter(|&at| page[at].0[0] < INK).collect();
    let sharpness = |slope: f64| {
        let mut rows = vec![0_u64; (page.height() + page.width()) as usize];
        for &(x, y) in &ink {
            rows[(f64::from(y + page.width() / 2) - f64::from(x) * slope).max(0.0) as usize / 2] += 1;
        }
        rows.iter().map(|count| count * count).sum::<u64>()
    };
    let slope = |twentieths: i32| (f64::from(twentieths) / 20.0).to_radians().tan();
    let best =
        |angles: &mut dyn Iterator<Item = i32>| angles.max_by_key(|&angle| (sharpness(slope(angle)), -angle.abs()));
    let rough = best(&mut (-20 * MAX_SKEW_DEGREES..=20 * MAX_SKEW_DEGREES).step_by(5)).unwrap_or(0);
    slope(best(&mut (rough - 4..=rough + 4)).unwrap_or(0))
}

fn turn(page: &GrayImage, angle: f32) -> GrayImage {
    let ((sin, cos), [width, height]) = (angle.sin_cos(), [page.width() as f32, page.height() as f32]);
    let [new_width, new_height] = [width + height * sin.abs(), height + width * sin.abs()];
    GrayImage::from_fn(new_width as u32, new_height as u32, |x, y| {
        let (x, y) = (x as f32 - new_width / 2.0, y as f32 - new_height / 2.0);
        imageops::interpolate_bilinear(page, x * cos - y * sin + width / 2.0, x * sin + y * cos + height / 2.0)
            .unwrap_or([255].into())
    })
}
