//! Holds output against the expected text: exactly, by lines or by tokens.

mod difference;
mod equality;
mod tokens;

use std::borrow::Cow;

pub use equality::lower_case;

use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::text::{self, plural, quoted};
use difference::Position;
use equality::is_equal;
use tokens::{by_spaces, by_tokens};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How output is held against the expected text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub any_order: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// The tolerances are not for a number that is only part of a word, as in `(0.5,`.
    pub numbers_stand_alone: bool,
}

/// How much of the white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    Exact,
    #[default]
    Lines,
    Tokens,
    /// Tokens, with the very same white space between them.
    SpacedTokens,
}

impl Comparison {
    pub const EXACT: Self = Self {
        layout: Layout::Exact,
        ignore_case: false,
        any_order: false,
        absolute_tolerance: None,
        relative_tolerance: None,
        numbers_stand_alone: true,
    };

    pub fn counts_every_byte(self) -> bool {
        matches!(self.layout, Layout::Exact | Layout::SpacedTokens)
    }
}

pub fn judge(comparison: &Comparison, input: &[u8], expected: &[u8], printed: &[u8]) -> Judgement {
    if expected == printed {
        return Judgement::passed();
    }
    let comparison = if text::is_binary(expected) { &Comparison::EXACT } else { comparison };
    let is_exact = comparison.counts_every_byte();
    let clean = if is_exact { Cow::Borrowed(expected) } else { text::normalise(expected) };
    let printed = printed.strip_prefix(BYTE_ORDER_MARK).filter(|_| !is_exact).unwrap_or(printed);
    let Some(mismatch) = first_mismatch(comparison, &clean, printed) else {
        return Judgement::passed();
    };
    // The file may be in the very encoding that the program writes.
    if *clean != *expected && first_mismatch(comparison, expected, printed).is_none() {
        return Judgement::passed();
    }
    let mut judgement = if !is_exact && is_echo_missing(input, &clean, printed) {
        let message = "The expected text has the typed input in it, as a terminal shows it, but input is \
            no part of a program's output. If it was pasted from a terminal, the case needs `dialogue = true`.";
        Judgement::wrong(Reason::EchoedInput, message)
    } else if printed.is_empty() {
        Judgement::wrong(Reason::NoOutput, "The program printed nothing.")
    } else {
        Judgement::wrong(Reason::DifferentOutput, mismatch.message)
    };
    judgement.evidence.difference = mismatch
        .positions
        .map(|(wanted, actual)| difference::show(&clean, wanted, printed, actual, is_exact));
    judgement
}

pub struct Mismatch {
    message: String,
    /// Where each text first departs from the other.
    positions: Option<(Position, Position)>,
}

fn first_mismatch(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<Mismatch> {
    match comparison.layout {
        Layout::Exact => {
            let at = common_length(expected, printed);
            let position = Position::new(printed, at);
            let message = format!("The output first differs at {position}.");
            Some(Mismatch { message, positions: Some((Position::new(expected, at), position)) })
        }
        Layout::Lines if comparison.any_order => {
            unordered(comparison, "line", lines(expected), lines(printed))
        }
        Layout::Tokens if comparison.any_order => {
            unordered(comparison, "word", tokens(expected), tokens(printed))
        }
        Layout::Lines => by_lines(comparison, expected, printed),
        Layout::Tokens => by_tokens(comparison, expected, printed),
        Layout::SpacedTokens => {
            by_tokens(comparison, expected, printed).or_else(|| by_spaces(expected, printed))
        }
    }
}

fn by_lines(comparison: &Comparison, expected: &[u8], printed: &[u8]) -> Option<Mismatch> {
    let has_tolerance = comparison.absolute_tolerance.or(comparison.relative_tolerance).is_some();
    let is_same = |a: &[u8], b: &[u8]| {
        if has_tolerance {
            first_unequal(tokens(a), tokens(b), |a, b| is_equal(comparison, a, b)).is_none()
        } else {
            is_equal(comparison, a, b)
        }
    };
    let (wanted, actual) = first_unequal(lines(expected), lines(printed), is_same)?;
    let column = match wanted.zip(actual) {
        Some((a, b)) if has_tolerance => {
            let (a_word, b_word) =
                first_unequal(tokens(a), tokens(b), |a, b| is_equal(comparison, a, b))?;
            (offset(a, a_word), offset(b, b_word))
        }
        Some((a, b)) => {
            let same = |(a, b): &(&u8, &u8)| {
                a == b || (comparison.ignore_case && a.eq_ignore_ascii_case(b))
            };
            let length = a.iter().zip(b).take_while(same).count();
            (length, length)
        }
        None => (0, 0),
    };
    let place = |text, line: Option<&[u8]>, column| match line {
        Some(_) => Position::new(text, offset(text, line) + column),
        None => Position::after_last_line(text),
    };
    let positions = (place(expected, wanted, column.0), place(printed, actual, column.1));
    let count = |text| plural(lines(text).count(), "line");
    let message = match (wanted, actual) {
        (Some(_), Some(_)) => format!("The output first differs at {}.", positions.1),
        _ => {
            format!("The output has {}, where {} expected.", count(printed), were(count(expected)))
        }
    };
    Some(Mismatch { message, positions: Some(positions) })
}

fn were(count: String) -> String {
    if count.starts_with("1 ") { count + " was" } else { count + " were" }
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn unordered<'a>(
    comparison: &Comparison,
    noun: &str,
    expected: impl Iterator<Item = &'a [u8]>,
    printed: impl Iterator<Item = &'a [u8]>,
) -> Option<Mismatch> {
    let mut owed: std::collections::BTreeMap<Cow<[u8]>, i64> = std::collections::BTreeMap::new();
    for (item, change) in expected.map(|item| (item, 1)).chain(printed.map(|item| (item, -1))) {
        let key =
            if comparison.ignore_case { Cow::Owned(lower_case(item)) } else { Cow::Borrowed(item) };
        *owed.entry(key).or_default() += change;
    }
    let first = |sign: i64| {
        owed.iter().find(|(_, count)| count.signum() == sign).map(|(item, _)| quoted(item))
    };
    let message = match (first(1), first(-1)) {
        (None, None) => return None,
        (Some(lacking), None) => format!("The {noun} {lacking} is missing."),
        (None, Some(extra)) => format!("The {noun} {extra} is one too many."),
        (Some(lacking), Some(extra)) => {
            format!("The {noun} {lacking} is missing, and {extra} is one too many.")
        }
    };
    Some(Mismatch { message, positions: None })
}

type Pair<'a> = (Option<&'a [u8]>, Option<&'a [u8]>);

fn first_unequal<'a>(
    mut expected: impl Iterator<Item = &'a [u8]>,
    mut printed: impl Iterator<Item = &'a [u8]>,
    is_same: impl Fn(&'a [u8], &'a [u8]) -> bool,
) -> Option<Pair<'a>> {
    loop {
        match (expected.next(), printed.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if is_same(a, b) => {}
            pair => return Some(pair),
        }
    }
}

/// Without trailing spaces, and without trailing blank lines.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

/// Where a part of `text` starts in it. With no part, where the text ends.
fn offset(text: &[u8], part: Option<&[u8]>) -> usize {
    part.map_or(text.trim_ascii_end().len(), |part| part.as_ptr().addr() - text.as_ptr().addr())
}

fn common_length(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let at = 8 * words.take_while(|(a, b)| a == b).count();
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}

/// Whether the output is the expected text less the input, typed after its prompts.
fn is_echo_missing(input: &[u8], expected: &[u8], printed: &[u8]) -> bool {
    let mut typed = lines(input).filter(|line| !line.is_empty()).peekable();
    if typed.peek().is_none() || printed.is_empty() || expected.len() > 1 << 20 {
        return false;
    }
    let mut rest = tokens(printed).flatten().copied().peekable();
    for line in lines(expected) {
        let echo = typed.next_if(|typed| line.ends_with(typed));
        let own = &line[..line.len() - echo.map_or(0, <[u8]>::len)];
        if !tokens(own).flatten().all(|byte| rest.next() == Some(*byte)) {
            return false;
        }
    }
    typed.next().is_none() && rest.next().is_none()
}
