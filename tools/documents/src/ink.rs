//! Whether type can be seen. Every format asks here, so that they agree.

/// Type smaller than this many points is a speck.
pub const SMALLEST_POINTS: f64 = 3.0;
pub const WHITE: f64 = 1.0;

/// From 0 for black to 1 for white.
pub fn lightness([red, green, blue]: [u8; 3]) -> f64 {
    (0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue)) / 255.0
}

/// The lightness of `RRGGBB` or `RGB`.
pub fn of_hex(digits: &str) -> Option<f64> {
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(lightness([red, green, blue])),
        3 => Some(lightness([green * 17, (blue >> 4) * 17, (blue & 15) * 17])),
        _ => None,
    }
}

pub fn stands_out(ink: f64, ground: f64) -> bool {
    (ink - ground).abs() > 0.08
}
