//! When work is due, and what lateness costs.

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime, civil};
use num_traits::Zero;

use super::schema::LateTable;
use crate::points::{self, Points, whole};
use crate::text::pattern;
use crate::units::parse_duration;

const DAY: i64 = 24 * 3600;

#[derive(Clone, Debug, PartialEq)]
pub struct LatePolicy {
    pub deadline: ZonedDateTime,
    pub grace: SignedDuration,
    /// These three are shares of the maximum.
    per_day: Points,
    most: Points,
    flagged: Points,
}

impl LatePolicy {
    pub(super) fn read(table: &LateTable) -> Result<Self, String> {
        let share = |percent: Option<f64>, usual: Points| match percent {
            None => Ok(usual),
            Some(percent) => {
                let exact = points::exact(percent).filter(|_| (0.0..=100.0).contains(&percent));
                exact.map(|percent| percent / whole(100)).ok_or("a percentage is from 0 to 100")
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

    /// The days, or parts of one, by which work missed `deadline`.
    pub fn days_late(&self, deadline: &ZonedDateTime, submitted: Timestamp) -> usize {
        let late = submitted.as_second() - deadline.timestamp().as_second();
        if late <= self.grace.as_secs() { 0 } else { (late as u64).div_ceil(DAY as u64) as usize }
    }

    /// The share of the maximum that lateness costs. `None` stands for a flag with no time.
    pub fn penalty(&self, days: Option<usize>) -> Points {
        days.map_or(self.flagged.clone(), |days| &self.per_day * whole(days)).min(self.most.clone())
    }
}

/// Reads a date and time, quoted or not. One that names no zone is in `usual`, if there is one.
///
/// A deadline lasts to the end of its last stated unit, so 23:59:30 is in time for "23:59".
pub fn parse_deadline(
    value: &toml::Value,
    usual: Option<&TimeZone>,
) -> Result<ZonedDateTime, String> {
    let text = value.as_str().map_or_else(
        || value.as_datetime().map(ToString::to_string).unwrap_or_default(),
        String::from,
    );
    let advice =
        || format!("{text:?} is not a deadline: write it like \"2027-02-01 23:59 Europe/Paris\"");
    let form = pattern!(
        r"^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d:\d\d)(:\d\d)?)?\s*(?:(Z)|([+-]\d\d):?(\d\d))?\s*\[?([A-Za-z][\w/+-]*)?\]?$"
    );
    let parts = form.captures(text.trim()).ok_or_else(advice)?;
    let part = |index| parts.get(index).map(|found| found.as_str());
    let local = format!("{}T{}{}", &parts[1], part(2).unwrap_or("23:59"), part(3).unwrap_or(":59"));
    let local: civil::DateTime = local.parse().map_err(|_| advice())?;
    let zone = match (part(7), part(5).zip(part(6))) {
        (Some(name), _) => TimeZone::get(name)
            .map_err(|_| format!("`{name}` is not a time zone, such as America/Chicago"))?,
        (None, Some((hours, minutes))) => {
            let number = |text: &str| text.parse::<i32>().unwrap_or(0).abs();
            let seconds = (number(hours) * 60 + number(minutes))
                * if hours.starts_with('-') { -60 } else { 60 };
            TimeZone::fixed(Offset::from_seconds(seconds).map_err(|_| advice())?)
        }
        _ if part(4).is_some() => TimeZone::UTC,
        _ => usual.cloned().ok_or(format!(
            "{text:?} needs a time zone, as in \"2027-02-01 23:59 Europe/Paris\""
        ))?,
    };
    local.to_zoned_datetime(zone).map_err(|_| advice())
}
