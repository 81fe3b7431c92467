//! Invented names. Many of their words are not in the matcher's lexicon, as with real suppliers.

use counterfoil_screening::{Kind, Listed};
use fastrand::Rng;

const GIVEN: &str = "James Mary Robert Linda David Susan Carlos Maria Wei Priya Ahmed Fatima Olga Ivan Hans Anna Luis \
    Kenji Grace Omar Sofia Peter Nadia Thomas Elena Raj Chloe Marco Ingrid Samuel";
const SURNAMES: &str = "Smith Johnson Williams Brown Jones Garcia Miller Davis Rodriguez Martinez Hernandez Lopez Wilson \
    Anderson Taylor Moore Jackson Martin Lee Perez Thompson Harris Sanchez Clark Lewis Robinson Walker Young Allen King \
    Wright Scott Torres Nguyen Hill Flores Adams Nelson Baker Hall Rivera Campbell Mitchell Carter Patel Singh Khan Kim \
    Chen Wang Schmidt Mueller Fischer Rossi Dubois Kowalski Novak Tanaka Okafor Hassan Petrov Larsen Murphy Cohen Silva";
const BRANDS: &str = "Pacific Atlantic Summit Apex Pioneer Liberty Eagle Golden United National Global Premier Northern \
    Western Central Coastal Metro Allied Delta Omega Sterling Keystone Evergreen Redwood Cedar Maple Granite Beacon \
    Falcon Titan Orion Vertex Meridian Cascade Frontier Heritage Lakeside Riverside Prairie Sierra Aurora Zenith Nova \
    Trident Compass Anchor Sunrise Crescent Harmony Victory Dallas Denver Boston Ontario Bristol Hamburg Osaka Milano";
const TRADES: &str = "Steel Plastics Electric Packaging Logistics Freight Chemical Paper Lumber Concrete Marine Medical \
    Office Food Textile Tool Machine Energy Oil Shipping Trading Construction Engineering Software Security Printing \
    Fastener Bearing Valve Hydraulics Welding Coatings Janitorial Landscaping Staffing Castings Optics Pump Flooring Tire";
const ENDINGS: &str =
    "Supply Services Solutions Systems Products Industries Group Holdings International Partners Works";
const FORMS: &str = "Inc Inc. LLC Ltd Limited Corp Corporation Co. Company GmbH S.A. B.V. LLP";

fn pick(words: &'static str, random: &mut Rng) -> &'static str {
    random.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
}

pub fn supplier(random: &mut Rng) -> String {
    let [given, surname, partner, brand, trade, ending, form] =
        [GIVEN, SURNAMES, SURNAMES, BRANDS, TRADES, ENDINGS, FORMS].map(|words| pick(words, random));
    let letters: String = (0..3).map(|_| random.uppercase()).collect();
    match random.u8(..10) {
        0 => format!("{given} {surname}"),
        1 => format!("{surname} & {partner} {form}"),
        2 => format!("{letters} {trade} {form}"),
        3 => format!("{surname} {trade} {form}"),
        4 => format!("{surname} {trade} {ending}"),
        5 => format!("{brand} {ending} {form}"),
        6 => format!("{brand} {trade}"),
        7 => format!("{brand} {trade} {form}"),
        _ => format!("{brand} {trade} {ending} {form}"),
    }
}

fn coined(random: &mut Rng) -> String {
    let syllable = |random: &mut Rng| {
        ["b d f g h k kh l m n p r s sh t v y z", "a a e i o u", "- - - l m n r s"]
            .map(|part| pick(part, random))
            .concat()
    };
    (0..random.u8(2..4)).map(|_| syllable(random)).collect::<String>().replace('-', "")
}

/// A person or a company, with one alias.
pub fn entry(number: usize, random: &mut Rng) -> Listed {
    let kind = if random.bool() { Kind::Person } else { Kind::Organisation };
    let mut name = || match kind {
        Kind::Person => format!("{}, {} {}", coined(random), pick(GIVEN, random), coined(random)),
        _ => format!("{} {} {}", coined(random), pick(TRADES, random), pick(FORMS, random)),
    };
    Listed { id: number.to_string(), kind, names: vec![name(), name()], is_blocked: true, ..Listed::default() }
}

/// With one letter changed, dropped, added, or swapped with the next.
pub fn mistyped(name: &str, random: &mut Rng) -> String {
    let mut letters: Vec<_> = name.chars().collect();
    let places: Vec<_> =
        (1..letters.len()).filter(|&at| letters[at - 1..=at].iter().all(|c| c.is_alphabetic())).collect();
    match (random.choice(places), random.u8(..4)) {
        (None, _) => {}
        (Some(at), 0) => letters[at] = random.lowercase(),
        (Some(at), 1) => _ = letters.remove(at),
        (Some(at), 2) => letters.insert(at, random.lowercase()),
        (Some(at), _) => letters.swap(at - 1, at),
    }
    letters.into_iter().collect()
}
