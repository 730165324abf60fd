//! When work is due, and what lateness costs.

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{OffsetConflict, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use num_traits::Zero;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::deadline::{parse_deadline, parse_zone, show_time};
use super::schema::LateTable;
use crate::error::{Result, bail, error};
use crate::points::{self, Points, Score, whole};
use crate::text::plural;
use crate::units::parse_duration;

const DAY: u64 = 24 * 3600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePolicy {
    #[serde(deserialize_with = "stored_deadline")]
    pub deadline: ZonedDateTime,
    #[serde(default, deserialize_with = "stored_end")]
    pub until: Option<ZonedDateTime>,
    lms_zone: Option<String>,
    grace: SignedDuration,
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
        let deadline = parse_deadline(&table.deadline, None)?;
        let until = table.until.as_ref().map(|it| parse_deadline(it, Some(deadline.time_zone())));
        let until = until.transpose()?;
        if until.as_ref().is_some_and(|until| *until < deadline) {
            bail!(Suite, "`until` is before the `deadline`");
        }
        table.lms_zone.as_deref().map(parse_zone).transpose()?;
        Ok(Self {
            deadline,
            until,
            lms_zone: table.lms_zone.clone(),
            grace: SignedDuration::from_secs(grace.as_secs() as i64),
            most: share(table.max_percent, whole(1))?,
            flagged: share(table.flagged_percent, per_day.clone())?,
            per_day,
        })
    }

    pub fn lms_zone(&self) -> Option<TimeZone> {
        TimeZone::get(self.lms_zone.as_ref()?).ok()
    }

    /// Whether being late can cost anything.
    pub fn has_effect(&self) -> bool {
        self.until.is_some() || !self.penalty(Some(1)).is_zero() || !self.penalty(None).is_zero()
    }

    /// The deadline and the policy, as a handout states them.
    pub fn in_words(&self) -> String {
        let percent = |share: &Points| Score::of(&(share * whole(100)));
        let mut words = format!("It is due on {}", show_time(&self.deadline));
        if !self.grace.is_zero() {
            words +=
                &format!(", with {} of grace", plural(self.grace.as_mins() as usize, "minute"));
        }
        if !self.per_day.is_zero() {
            words += &format!(
                ". Each late day, or part of one, costs {}% of the maximum",
                percent(&self.per_day)
            );
            words.extend(
                (self.most < whole(1)).then(|| format!(", up to {}%", percent(&self.most))),
            );
        } else if !self.penalty(None).is_zero() {
            words += &format!(". Late work costs {}% of the maximum", percent(&self.penalty(None)));
        }
        words.extend(
            self.until.iter().map(|it| format!(". Work after {} does not count", show_time(it))),
        );
        words + ". A late attempt counts only if it raises your score."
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

fn stored_end<'de, D: Deserializer<'de>>(stored: D) -> Result<Option<ZonedDateTime>, D::Error> {
    #[derive(Deserialize)]
    struct End(#[serde(deserialize_with = "stored_deadline")] ZonedDateTime);
    Ok(Option::<End>::deserialize(stored)?.map(|end| end.0))
}
