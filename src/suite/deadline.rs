//! A deadline as a suite or an override writes it.

use jiff::tz::{Offset, TimeZone};
use jiff::{ZonedDateTime, civil};

use crate::error::{Result, error};
use crate::text::pattern;

/// Reads a date and time, quoted or not. One that names no zone is in `usual`, if there is one.
///
/// A deadline lasts to the end of its last stated unit, so 23:59:30 is in time for "23:59".
pub fn parse_deadline(value: &toml::Value, usual: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let text = value.as_str().map_or_else(
        || value.as_datetime().map(ToString::to_string).unwrap_or_default(),
        String::from,
    );
    let advice = || {
        error!(Suite, "{text:?} is not a deadline: write it like \"2027-02-01 23:59 Europe/Paris\"")
    };
    let form = pattern!(
        r"^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d:\d\d)(:\d\d)?)?\s*(?:(Z)|([+-]\d\d):?(\d\d))?\s*\[?([A-Za-z][\w/+-]*)?\]?$"
    );
    let parts = form.captures(text.trim()).ok_or_else(advice)?;
    let part = |index| parts.get(index).map(|found| found.as_str());
    let local = format!("{}T{}{}", &parts[1], part(2).unwrap_or("23:59"), part(3).unwrap_or(":59"));
    let local: civil::DateTime = local.parse().map_err(|_| advice())?;
    let zone = match (part(7), part(5).zip(part(6))) {
        (Some(name), _) => TimeZone::get(name)
            .map_err(|_| error!(Suite, "`{name}` is not a time zone, such as America/Chicago"))?,
        (None, Some((hours, minutes))) => {
            let number = |text: &str| text.parse::<i32>().unwrap_or(0).abs();
            let seconds = (number(hours) * 60 + number(minutes))
                * if hours.starts_with('-') { -60 } else { 60 };
            TimeZone::fixed(Offset::from_seconds(seconds).map_err(|_| advice())?)
        }
        _ if part(4).is_some() => TimeZone::UTC,
        _ => usual.cloned().ok_or_else(|| {
            error!(Suite, "{text:?} needs a time zone, as in \"2027-02-01 23:59 Europe/Paris\"")
        })?,
    };
    local.to_zoned_datetime(zone).map_err(|_| advice())
}
