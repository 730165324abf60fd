//! Durations and sizes, written with their units.

use std::time::Duration;

use crate::error::{Result, error};

const TIME_UNITS: &[(&str, f64)] = &[
    ("ms", 0.001),
    ("s", 1.0),
    ("sec", 1.0),
    ("second", 1.0),
    ("seconds", 1.0),
    ("m", 60.0),
    ("min", 60.0),
    ("h", 3600.0),
];
const KIB: f64 = 1024.0;
const SIZE_UNITS: &[(&str, f64)] = &[
    ("b", 1.0),
    ("kb", 1e3),
    ("mb", 1e6),
    ("gb", 1e9),
    ("kib", KIB),
    ("mib", KIB * KIB),
    ("gib", KIB * KIB * KIB),
];

pub fn parse_duration(text: &str) -> Result<Duration> {
    match quantity(text, TIME_UNITS) {
        Some(seconds) if (0.001..=86_400.0).contains(&seconds) => {
            Ok(Duration::from_micros((seconds * 1e6).round() as u64))
        }
        Some(_) => Err(error!(Suite, "{text:?} is out of range: a time is from 1ms to 24h")),
        None => Err(error!(Suite, "{text:?} is not a time: write it like \"2s\" or \"500ms\"")),
    }
}

pub fn parse_size(text: &str) -> Result<u64> {
    match quantity(text, SIZE_UNITS) {
        Some(bytes) if (1.0..=KIB.powi(4)).contains(&bytes) => Ok(bytes.round() as u64),
        Some(_) => Err(error!(Suite, "{text:?} is out of range: a size is from 1B to 1024GiB")),
        None => Err(error!(Suite, "{text:?} is not a size: write it like \"256MiB\" or \"64KiB\"")),
    }
}

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some(number.trim().parse::<f64>().ok()? * scale)
}

pub fn show_duration(duration: Duration) -> String {
    match duration.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

pub fn show_size(bytes: u64) -> String {
    let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    let (name, scale) = units.into_iter().find(|unit| bytes >= unit.1).unwrap_or(("bytes", 1));
    format!("{} {name}", (bytes as f64 / scale as f64 * 10.0).round() / 10.0)
}
