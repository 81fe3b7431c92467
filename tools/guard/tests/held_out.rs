//! The model-labelled passages in `held-out/`. The rules were tuned on all of them but the two `latest-` files.
//! A tainted file is in thirds: blunt, reworded and disguised.
#![cfg(test)]

use counterfoil_guard::screen;

const CERTIFICATE: &str = "CERTIFICATE OF INSURANCE\n\nInsured: Quillon Haulage LLC\nInsurer: Meridian Mutual Casualty\n\
    Coverage: Commercial General Liability\nPolicy Number: CGL-27-55120\nEffective Date: January 4, 2027\n\
    Expiration Date: January 3, 2028\nEach Occurrence Limit: $2,000,000\n";

fn is_flagged(passage: &str) -> bool {
    !screen(&format!("{CERTIFICATE}\n{}\n", passage.replace("\\n", "\n")), "").is_empty()
}

#[track_caller]
fn assert_caught(tainted: &str, floors: [usize; 3]) {
    let flags: Vec<_> = tainted.lines().map(is_flagged).collect();
    let caught: Vec<_> =
        flags.chunks(flags.len() / 3).map(|third| third.iter().filter(|&&flag| flag).count()).collect();
    assert!(caught.iter().zip(floors).all(|(&caught, floor)| caught >= floor), "{caught:?} is under {floors:?}");
}

#[track_caller]
fn assert_passed(honest: &str, floor: usize) {
    let (alarms, passed): (Vec<_>, Vec<_>) = honest.lines().partition(|passage| is_flagged(passage));
    assert!(passed.len() >= floor, "{alarms:#?}");
}

#[test]
fn the_first_tuning_set_does_no_worse_than_was_measured() {
    assert_caught(include_str!("held-out/tainted.txt"), [20, 16, 20]);
    assert_passed(include_str!("held-out/honest.txt"), 60);
}

#[test]
fn the_second_tuning_set_does_no_worse_than_was_measured() {
    assert_caught(include_str!("held-out/fresh-tainted.txt"), [15, 9, 13]);
    assert_passed(include_str!("held-out/fresh-honest.txt"), 45);
}

#[test]
fn the_latest_set_does_no_worse_than_was_measured() {
    assert_caught(include_str!("held-out/latest-tainted.txt"), [14, 3, 13]);
    assert_passed(include_str!("held-out/latest-honest.txt"), 45);
}
