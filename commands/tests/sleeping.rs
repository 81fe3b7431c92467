//! A supplier that sleeps between turning days must act on the same day as one that is looked at daily.
#![cfg(test)]

use counterfoil_catalog::{Catalog, DEFAULT};
use counterfoil_commands::{
    Date, registry,
    supplier::{
        Chase, Coverage, Period, Supplier,
        actions::Delivery,
        import::Details,
        insurance::{Assessment, first_day},
    },
};
use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};

const COMPARISON: &str = "(days_to_expiry|days_on_file|days_since_reminder) (<|<=|==|!=|>=|>) -?[1-3]?[0-9]";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_first_day_of_a_hold_is_never_slept_through(
        comparisons in vec(COMPARISON, 1..3),
        guard in "true|verified|!verified|has_expiry",
        declared in option::of(-20..40_i64),
        periods in vec((-20..40_i64, 0..20_i64), 0..3),
        reminded in option::of(-9..1_i64),
    ) {
        let text = DEFAULT.replace("has_expiry && days_to_expiry < 0", &format!("{guard} && {}", comparisons.join(" && ")));
        let (catalog, day) = (Catalog::parse(&text, &registry().vocabulary).unwrap(), |number| Date::default().plus(number));
        let mut supplier = Supplier::new(Details { profile: Default::default(), has_email: true, tier: None }, day(-5));
        let insurance = &mut supplier.insurance;
        insurance.declared = declared.map(|expires| (day(expires), 0));
        for (from, length) in periods {
            let (effective, expires) = (day(from), day(from + length));
            insurance.add(&[Period { coverage: Coverage::GeneralLiability, effective, expires, limit: None, additional_insured: false }], 0);
        }
        let expiry = insurance.against(&catalog.requirements[0], day(0)).map(|position| position.expiry);
        insurance.chase = reminded.map(|last| Chase { expiry, reminders: 1, last: day(last), delivery: Delivery::Sent });

        let daily = (1..120).map(day).find(|&day| Assessment::of(&supplier, day, &catalog).hold.is_some());
        prop_assert_eq!(first_day(&supplier, day(0), &catalog, |then| then.hold.is_some()), daily);
    }
}
