//! Durations and sizes, written with their units.

use std::time::Duration;

use jiff::SignedDuration;
use parse_size::{ByteSuffix, Config};

use crate::error::{Result, bail};

pub fn parse_duration(text: &str) -> Result<Duration> {
    let range = Duration::from_millis(1)..=Duration::from_hours(24);
    match canonical(text).parse::<SignedDuration>().map(Duration::try_from) {
        Ok(Ok(duration)) if range.contains(&duration) => Ok(duration),
        Ok(_) => bail!(Suite, "{text:?} is out of range: a time is from 1ms to 24h"),
        Err(_) => bail!(Suite, "{text:?} is not a time: write it like \"2s\" or \"500ms\""),
    }
}

pub fn parse_size(text: &str) -> Result<u64> {
    // `256M` is 256 MiB to Java and to Docker, so it is not taken for 256 MB.
    let size = Config::new().with_byte_suffix(ByteSuffix::Require).parse_size(canonical(text));
    match size {
        Ok(bytes) if (1..=1 << 40).contains(&bytes) => Ok(bytes),
        Ok(_) | Err(parse_size::Error::PosOverflow) => {
            bail!(Suite, "{text:?} is out of range: a size is from 1B to 1024GiB")
        }
        Err(_) => bail!(Suite, "{text:?} is not a size: write it like \"256MiB\" or \"64KiB\""),
    }
}

/// The libraries read `0.5 s`, but not `.5 S` or a no-break space.
fn canonical(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    if text.starts_with('.') { format!("0{text}") } else { text }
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

#[cfg(test)]
#[path = "units/tests.rs"]
mod tests;
