//! Whether two lines or words count as the same.

use regex::Match;

use super::Comparison;
use crate::text::pattern;

pub fn is_equal(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> bool {
    is_same_text(comparison, expected, printed)
        || is_close(comparison, expected, printed)
            .or_else(|| has_close_numbers(comparison, expected, printed))
            .unwrap_or(false)
}

fn is_same_text(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> bool {
    expected == printed
        || (comparison.ignore_case
            && (expected.eq_ignore_ascii_case(printed)
                || lower_case(expected) == lower_case(printed)))
}

/// For words such as `(0.5,` or `x=1.25m`. Whole numbers in a word are names and dates, and must be equal.
fn has_close_numbers(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<bool> {
    comparison
        .absolute_tolerance
        .or(comparison.relative_tolerance)
        .filter(|_| !comparison.numbers_stand_alone)?;
    let (expected, printed) = (str::from_utf8(expected).ok()?, str::from_utf8(printed).ok()?);
    // A version or an address has several points, and is taken whole.
    let number = pattern!(r"[-+]?(?:\d+(?:\.\d+)*|\.\d+)(?:[eE][-+]?\d+)?");
    let is_near = |(a, b): (Match, Match)| {
        let is_fraction = [a, b].iter().any(|each| each.as_str().contains(['.', 'e', 'E']));
        let (a, b) = (a.as_str().as_bytes(), b.as_str().as_bytes());
        a == b || (is_fraction && is_close(comparison, a, b) == Some(true))
    };
    let [own, other] = [expected, printed].map(|word| number.replace_all(word, " "));
    let has_same_frame = is_same_text(comparison, own.as_bytes(), other.as_bytes());
    Some(has_same_frame && number.find_iter(expected).zip(number.find_iter(printed)).all(is_near))
}

fn is_close(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<bool> {
    comparison.absolute_tolerance.or(comparison.relative_tolerance)?;
    let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok();
    comparison.is_close(number(expected)?, number(printed)?)
}

impl Comparison {
    /// `None` if there is no tolerance.
    pub fn is_close(&self, expected: f64, printed: f64) -> Option<bool> {
        self.absolute_tolerance.or(self.relative_tolerance)?;
        if !expected.is_finite() || !printed.is_finite() {
            return Some(expected == printed || (expected.is_nan() && printed.is_nan()));
        }
        let absolute = self.absolute_tolerance.unwrap_or(0.0);
        let allowed = absolute.max(self.relative_tolerance.unwrap_or(0.0) * expected.abs());
        // Binary fractions must not put 1.1 further than 0.1 from 1.
        let rounding = if allowed > 0.0 {
            2.0 * f64::EPSILON * expected.abs().max(printed.abs())
        } else {
            0.0
        };
        Some((expected - printed).abs() <= allowed + rounding)
    }
}

pub fn lower_case(bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_lowercase().into_bytes(),
        Err(_) => bytes.to_ascii_lowercase(),
    }
}
