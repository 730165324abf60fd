//! When work is due, and what lateness costs.

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::OffsetConflict;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use num_traits::Zero;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::deadline::parse_deadline;
use super::schema::LateTable;
use crate::error::{Result, error};
use crate::points::{self, Points, whole};
use crate::units::parse_duration;

const DAY: u64 = 24 * 3600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePolicy {
    #[serde(deserialize_with = "stored_deadline")]
    pub deadline: ZonedDateTime,
    pub grace: SignedDuration,
    /// These three are shares of the maximum.
    #[serde(with = "points::fraction")]
    per_day: Points,
    #[serde(with = "points::fraction")]
    most: Points,
    #[serde(with = "points::fraction")]
    flagged: Points,
}

impl LatePolicy {
    pub(super) fn read(table: &LateTable) -> Result<Self> {
        let share = |percent: Option<f64>, usual: Points| match percent {
            None => Ok(usual),
            Some(percent) => {
                let exact = points::exact(percent).filter(|_| (0.0..=100.0).contains(&percent));
                exact
                    .map(|percent| percent / whole(100))
                    .ok_or_else(|| error!(Suite, "a percentage is from 0 to 100"))
            }
        };
        let per_day = share(table.percent_per_day, Points::zero())?;
        let grace = table.grace.as_deref().map(parse_duration).transpose()?.unwrap_or_default();
        Ok(Self {
            deadline: parse_deadline(&table.deadline, None)?,
            grace: SignedDuration::from_secs(grace.as_secs() as i64),
            most: share(table.max_percent, whole(1))?,
            flagged: share(table.flagged_percent, per_day.clone())?,
            per_day,
        })
    }

    /// The days, or parts of one, by which work missed `deadline`. A day ends at the deadline's time on
    /// the clock, so it has 23 or 25 hours when the clocks change.
    pub fn days_late(&self, deadline: &ZonedDateTime, submitted: Timestamp) -> usize {
        let late = submitted.as_second() - deadline.timestamp().as_second();
        if late <= self.grace.as_secs() {
            return 0;
        }
        let offsets = [deadline.offset(), deadline.time_zone().to_offset(submitted)];
        let by_the_clock = late + i64::from(offsets[1].seconds() - offsets[0].seconds());
        (by_the_clock.max(1) as u64).div_ceil(DAY) as usize
    }

    /// The share of the maximum that lateness costs. `None` stands for a flag with no time.
    pub fn penalty(&self, days: Option<usize>) -> Points {
        days.map_or(self.flagged.clone(), |days| &self.per_day * whole(days)).min(self.most.clone())
    }
}

/// The instant stands, even if its zone's rules have changed since it was stored.
pub fn stored_deadline<'de, D: Deserializer<'de>>(stored: D) -> Result<ZonedDateTime, D::Error> {
    let parser = DateTimeParser::new().offset_conflict(OffsetConflict::AlwaysOffset);
    parser.parse_zoned_datetime(String::deserialize(stored)?).map_err(de::Error::custom)
}
