//! A deadline as a suite or an override writes it.

use jiff::ZonedDateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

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
        r"^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d:\d\d)(:\d\d)?)?\s*(Z|[+-]\d\d:?\d\d)?\s*\[?([A-Za-z][\w/+-]*)?\]?$"
    );
    let parts = form.captures(text.trim()).ok_or_else(advice)?;
    let part = |index, default| parts.get(index).map_or(default, |found| found.as_str());
    let iso = [&parts[1], "T", part(2, "23:59"), part(3, ":59"), part(4, "")].concat();
    let pieces = Pieces::parse(&iso).map_err(|_| advice())?;
    let zone = match (parts.get(5).map(|name| name.as_str()), pieces.to_numeric_offset()) {
        (Some(name), _) => parse_zone(name)?,
        (None, Some(offset)) => TimeZone::fixed(offset),
        (None, None) => usual.cloned().ok_or_else(|| {
            error!(Suite, "{text:?} needs a time zone, as in \"2027-02-01 23:59 Europe/Paris\"")
        })?,
    };
    let local = pieces.date().to_datetime(pieces.time().ok_or_else(advice)?);
    local.to_zoned_datetime(zone).map_err(|_| advice())
}

pub fn parse_zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name)
        .map_err(|_| error!(Suite, "`{name}` is not a time zone, such as America/Chicago"))
}

pub fn show_time(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%d at %H:%M %Z").to_string()
}

#[cfg(test)]
mod tests;
