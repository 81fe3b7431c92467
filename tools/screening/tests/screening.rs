#![cfg(test)]

#[path = "../examples/measure/names.rs"]
mod names;

use counterfoil_screening::{Band, Index, Kind, Listed, Query, compare};
use fastrand::Rng;

const ROUNDS: usize = 150;

fn listed(name: &str, kind: Kind) -> Listed {
    Listed { id: format!("id {name}"), kind, names: vec![name.into()], is_blocked: true, ..Listed::default() }
}

fn owned(name: &str, owners: &[(&str, u32)]) -> Listed {
    let owners = owners.iter().map(|&(owner, share)| (format!("id {owner}"), share)).collect();
    Listed { owners, is_blocked: false, ..listed(name, Kind::Organisation) }
}

fn named(name: &str) -> Query<'_> {
    Query { name, ..Query::default() }
}

fn band(index: &Index, query: Query) -> Band {
    index.screen(&query).first().map_or(Band::None, |hit| hit.score.band)
}

fn varied(name: &str, random: &mut Rng) -> String {
    let mut words: Vec<_> = name.split_whitespace().map(String::from).collect();
    let Some(at) = random.choice(0..words.len()) else { return name.into() };
    match random.u8(..12) {
        0 => random.shuffle(&mut words),
        1 => _ = words.remove(at),
        2 => words[at] = words[at].chars().take(1).collect(),
        3 => return name.replacen(' ', "", random.usize(1..4)),
        4 => {
            words[at] = words[at]
                .chars()
                .enumerate()
                .flat_map(|(at, c)| (at == 3).then_some(' ').into_iter().chain([c]))
                .collect()
        }
        5 => words.insert(
            at,
            random.choice(["al", "bin", "Holdings", "Dr", "II", "Ltd", "K", "Bill", "one"]).unwrap().into(),
        ),
        6 => return words.iter().filter_map(|word| word.chars().next()).collect(),
        7 => return name.replace('r', "ر").replace("ka", "カ").replace('o', "ou"),
        8 => words[at] = names::mistyped(&names::mistyped(&words[at], random), random),
        9 => return format!("{name} Fund {}", random.choice(["II", "III", "2019-4", "2020-QR1", "B"]).unwrap()),
        10 => words[at] = random.choice(["Xu", "Shu", "Tarnsky", "Tarnwick", "Tarnwickas", "Tarny"]).unwrap().into(),
        _ => return names::mistyped(name, random),
    }
    words.join(" ")
}

#[test]
fn the_index_finds_exactly_what_comparing_every_name_finds() {
    let mut random = Rng::with_seed(7);
    for kind in [Kind::Person, Kind::Organisation, Kind::Vessel, Kind::Unknown] {
        let mut hits = 0;
        for number in 0..ROUNDS {
            let origin = if random.bool() {
                names::supplier(&mut random)
            } else {
                names::entry(number, &mut random).names.remove(0)
            };
            let mut variant = || (0..random.u8(..3)).fold(origin.clone(), |name, _| varied(&name, &mut random));
            let family: Vec<_> = (0..6).map(|_| variant()).collect();
            let index = Index::new(family.iter().map(|name| listed(name, kind)).collect());
            for name in &family {
                let found = index.screen(&Query { kind, ..named(name) });
                for other in &family {
                    let expected = Some(compare(kind, name, other)).filter(|score| score.band != Band::None);
                    let points = found.iter().find(|hit| hit.name == other).map(|hit| hit.score.points);
                    assert_eq!(points, expected.map(|score| score.points), "{kind:?}: {name} and {other}");
                    hits += usize::from(points.is_some() && name != other);
                }
            }
        }
        assert!(hits > 2 * ROUNDS, "{kind:?} had only {hits} hits");
    }
}

#[test]
fn odd_text_is_screened_without_a_panic() {
    let mut random = Rng::with_seed(8);
    let pieces =
        ["a", "x", "al ", " ", ".", "7", "ال", "μπ", "岚", "カ", "ß", "\u{301}", "😀", "'", "co ", "ltd", "%", "ten "];
    let mut text = |length: usize| (0..length).map(|_| random.choice(pieces).unwrap()).collect::<String>();
    let mut names: Vec<_> = (0..300).map(|number| text(number % 12)).collect();
    names.extend([text(5_000), "a ".repeat(500), "ax".repeat(23), "ax".repeat(22) + "a", "z".repeat(100_000)]);
    let index = Index::new(names.iter().map(|name| listed(name, Kind::Unknown)).collect());
    for name in &names {
        let is_found = index.screen(&named(name)).iter().any(|hit| hit.name == name);
        assert!(is_found || !name.contains(|c: char| c.is_ascii_alphanumeric()), "{name}");
    }
}

#[test]
fn facts_confirm_and_weaken_a_name() {
    let index = Index::new(vec![Listed {
        identifiers: vec!["4471-902-385".into(), "58213".into(), "000000000".into()],
        countries: vec!["Korea, North".into()],
        birth_dates: vec!["04 Mar 1961".into()],
        weak_aliases: vec!["Otto".into()],
        ..listed("TARNWICK, Odile", Kind::Person)
    }]);
    let (same, alike, other) = (named("Odile Tarnwick"), named("Odile Tarnwack Roe"), named("Bruno Welby"));
    for (query, expected) in [
        (Query { country: Some("KP"), ..same }, Band::Match),
        (Query { country: Some("Canada"), ..same }, Band::Near),
        (Query { birth_date: Some("1980-01-01"), ..same }, Band::Near),
        (Query { kind: Kind::Organisation, ..same }, Band::Near),
        (alike, Band::Near),
        (Query { birth_date: Some("1961-03-04"), ..alike }, Band::Match),
        (Query { birth_date: Some("1980-01-01"), ..alike }, Band::None),
        (Query { identifiers: &["58213"], ..alike }, Band::Match),
        (Query { identifiers: &["KP 4471902385"], ..other }, Band::Match),
        (Query { identifiers: &["58213"], ..other }, Band::Near),
        (Query { identifiers: &["000000000", ""], ..other }, Band::None),
        (named("Otto"), Band::None),
        (Query { birth_date: Some("1961"), ..named("Otto") }, Band::Near),
    ] {
        assert_eq!(band(&index, query), expected, "{query:?}");
    }
}

#[test]
fn half_in_total_blocks_down_the_chain() {
    let index = Index::new(vec![
        owned("Grandchild", &[("Joint", 5_000), ("Loop", 100)]),
        owned("Joint", &[("Velmora", 2_500), ("Tarnwick", 2_550)]),
        owned("Minority", &[("Velmora", 4_999), ("Loop", 5_001)]),
        owned("Loop", &[("Minority", 10_000)]),
        Listed { owners: vec![("VELMORA".into(), 6_000)], ..owned("Elsewhere", &[]) },
        listed("Velmora", Kind::Organisation),
        listed("Tarnwick", Kind::Organisation),
    ]);
    let reason = |name| index.screen(&named(name)).first().map(|hit| hit.score.reason.clone());
    let joint = "the names are the same, and it is 50.5% owned by blocked parties (Velmora; Tarnwick)";
    assert_eq!(reason("Joint").unwrap(), joint);
    assert!(reason("Grandchild").unwrap().ends_with("50% owned by blocked parties (Joint)"));
    assert!(reason("Elsewhere").unwrap().contains("60%"));
    assert_eq!([reason("Minority"), reason("Loop")], [None, None]);
}
