//! Whether two lines or words count as the same.

use super::Comparison;

pub fn is_equal(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> bool {
    expected == printed
        || (comparison.ignore_case
            && (expected.eq_ignore_ascii_case(printed)
                || lower_case(expected) == lower_case(printed)))
        || is_close(comparison, expected, printed).unwrap_or(false)
}

fn is_close(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<bool> {
    comparison.absolute_tolerance.or(comparison.relative_tolerance)?;
    let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok();
    let (expected, printed) = (number(expected)?, number(printed)?);
    if !expected.is_finite() || !printed.is_finite() {
        return Some(expected == printed || (expected.is_nan() && printed.is_nan()));
    }
    let absolute = comparison.absolute_tolerance.unwrap_or(0.0);
    let allowed = absolute.max(comparison.relative_tolerance.unwrap_or(0.0) * expected.abs());
    // Binary fractions must not put 1.1 further than 0.1 from 1.
    let rounding =
        if allowed > 0.0 { 2.0 * f64::EPSILON * expected.abs().max(printed.abs()) } else { 0.0 };
    Some((expected - printed).abs() <= allowed + rounding)
}

pub fn lower_case(bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_lowercase().into_bytes(),
        Err(_) => bytes.to_ascii_lowercase(),
    }
}
