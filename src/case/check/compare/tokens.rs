//! Compares texts word by word.

use super::Comparison;
use super::difference::Position;
use super::equality::is_equal;
use super::{Mismatch, Pair, common_length, first_unequal, is_space, offset, tokens};
use crate::text::quoted;

pub fn by_tokens(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<Mismatch> {
    let (wanted, actual) = first_unequal_tokens(comparison, expected, printed)?;
    let same = wanted.zip(actual).map_or(0, |(a, b)| common_length(a, b));
    let place = |text, word| Position::new(text, offset(text, word) + same);
    let positions = (place(expected, wanted), place(printed, actual));
    let message = match (wanted, actual) {
        (Some(a), Some(b)) if a.len().max(b.len()) <= 60 => {
            format!("Line {} has {} where {} was expected.", positions.1.line, quoted(b), quoted(a))
        }
        (Some(_), Some(_)) => format!("The output first differs at {}.", positions.1),
        (Some(a), None) => format!("The output ends where {} was expected.", quoted(a)),
        (None, b) => format!(
            "The output goes on with {} after its expected end.",
            quoted(b.unwrap_or_default())
        ),
    };
    Some(Mismatch { message, positions: Some(positions) })
}

/// Passes over equal bytes without splitting them, and looks at tokens only where the texts part.
fn first_unequal_tokens<'a>(
    comparison: &Comparison,
    mut expected: &'a [u8],
    mut printed: &'a [u8],
) -> Option<Pair<'a>> {
    let after = |text: &'a [u8], token: &[u8]| &text[offset(text, Some(token)) + token.len()..];
    let unspaced = |text: &'a [u8]| {
        &text[text.iter().position(|byte| !is_space(byte)).unwrap_or(text.len())..]
    };
    loop {
        let same = common_length(expected, printed);
        if expected
            .get(same)
            .zip(printed.get(same))
            .is_some_and(|(a, b)| is_space(a) && is_space(b))
        {
            (expected, printed) = (unspaced(&expected[same..]), unspaced(&printed[same..]));
            continue;
        }
        let start = expected[..same].iter().rposition(is_space).unwrap_or(0);
        match (tokens(&expected[start..]).next(), tokens(&printed[start..]).next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if is_equal(comparison, a, b) => {
                (expected, printed) = (after(expected, a), after(printed, b))
            }
            pair => return Some(pair),
        }
    }
}

/// For texts whose tokens agree.
pub fn by_spaces(expected: &[u8], printed: &[u8]) -> Option<Mismatch> {
    fn gaps(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let runs = text.chunk_by(|a, b| is_space(a) == is_space(b));
        runs.map(|run| if is_space(&run[0]) { run } else { &run[..0] })
    }
    let (wanted, actual) = first_unequal(gaps(expected), gaps(printed), |a, b| a == b)?;
    let same = wanted.zip(actual).map_or(0, |(a, b)| common_length(a, b));
    let place = |text, gap| Position::new(text, offset(text, gap) + same);
    let positions = (place(expected, wanted), place(printed, actual));
    Some(Mismatch {
        message: format!("The white space differs at {}.", positions.1),
        positions: Some(positions),
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn skipping_equal_bytes_finds_what_splitting_finds() {
        let mut dice = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let comparison = Comparison { ignore_case: true, ..Comparison::default() };
        for _ in 0..20_000 {
            let pieces = ["a", "A", "ab", "abcdefghi", " ", "\n", "  ", ""];
            let mut expected: Vec<&str> =
                (0..dice.random_range(1..9)).map(|_| pieces[dice.random_range(0..8)]).collect();
            let (printed, at) = (expected.concat(), dice.random_range(0..expected.len()));
            expected[at] = pieces[dice.random_range(0..8)];
            let expected = expected.concat();
            let (a, b) = (expected.as_bytes(), printed.as_bytes());
            assert_eq!(
                first_unequal_tokens(&comparison, a, b),
                first_unequal(tokens(a), tokens(b), |a, b| is_equal(&comparison, a, b)),
                "{expected:?} {printed:?}"
            );
        }
    }
}
