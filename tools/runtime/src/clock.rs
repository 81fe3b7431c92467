//! Between instants and business dates.

use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use counterfoil_commands::{Date, clock::Tick};
use counterfoil_ledger::Time;

use crate::{Error, Result};

pub trait Clock: Send + Sync {
    fn now(&self) -> Time;
    fn sleep(&self, duration: Duration);
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Time {
        Time(DateTime::<Utc>::from(SystemTime::now()).timestamp_millis())
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Zone(Tz);

impl Zone {
    pub fn named(name: &str) -> Result<Self> {
        name.parse().map(Self).map_err(|_| Error::UnknownZone(name.to_owned()))
    }

    pub fn date_at(self, time: Time) -> Date {
        let local = DateTime::from_timestamp_millis(time.0).map(|instant| instant.with_timezone(&self.0).date_naive());
        local.and_then(|date| date.try_into().ok()).unwrap_or(Date::LAST)
    }

    /// The first instant at which the wall clock shows `hours` after the start of `date`, or later.
    fn at(self, date: Date, hours: i64) -> Time {
        // Daylight saving skips midnight in some zones.
        let wall = |hours| date.naive().and_time(NaiveTime::MIN) + TimeDelta::hours(hours);
        let instant = (hours..=hours + 24).find_map(|hours| self.0.from_local_datetime(&wall(hours)).earliest());
        instant.map_or(date.end_in_utc(), |instant| Time(instant.timestamp_millis()))
    }

    pub fn tick_for(self, date: Date) -> Tick {
        Tick { date, ends: self.at(date, 24) }
    }

    /// A simulated clock stands at nine in the morning.
    pub fn simulated_time(self, date: Date) -> Time {
        self.at(date, 9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_ends_when_the_next_begins_even_where_midnight_is_skipped() {
        for name in ["America/Santiago", "America/Havana", "Pacific/Kiritimati", "Etc/GMT+12"] {
            let zone = Zone::named(name).unwrap();
            for date in (0..366).map(|days| Date::new(2027, 1, 1).unwrap().plus(days)) {
                let ends = zone.tick_for(date).ends;
                assert_eq!((zone.date_at(Time(ends.0 - 1)), zone.date_at(ends)), (date, date.plus(1)), "{name}");
            }
        }
    }
}
