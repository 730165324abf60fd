//! Rewrites numbers that would be hard to read as they are spelled.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::line::is_wall;

/// What NumPy and Rust print in front of each number in a list.
const WRAPPERS: [&str; 3] = ["np.int64(", "np.int32(", "Some("];

/// The line without wrappers, without an arrow from one board to another, and without the `.0` of a
/// row of floating-point numbers, which could pass for two more cells.
pub fn plain(text: &str, size: usize) -> Cow<'_, str> {
    if let Some(arrow) = arrow_between_rows(text, size) {
        return text.replace(arrow, &" ".repeat(arrow.width())).into();
    }
    if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| text.contains(**wrapper)) {
        return text.replace(wrapper, "(").into();
    }
    let is_whole = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_digit())
            && !text[at + 2..].starts_with(|c: char| c.is_ascii_digit())
    };
    let mut fractions = text.match_indices(".0");
    if fractions.clone().count() >= size && fractions.all(is_whole) {
        return text.replace(".0", "  ").into();
    }
    text.into()
}

/// An arrow, with a space on each side, that has enough for a row before it and after it.
fn arrow_between_rows(text: &str, size: usize) -> Option<&str> {
    if text.is_ascii() && memchr::memchr2(b'<', b'>', text.as_bytes()).is_none() {
        return None;
    }
    let is_head = |c: char| matches!(c, '<' | '>' | '←'..='⇿' | '➔'..='➾' | '⟵'..='⟿' | '▶' | '►');
    let cells = |text: &str| text.chars().filter(|&c| c != ' ' && !is_wall(c)).count();
    text.match_indices(is_head).take(8).find_map(|(at, _)| {
        let (start, end) = (text[..at].rfind(' ')?, at + text[at..].find(' ')?);
        let is_arrow = text[start + 1..end].chars().all(|c| is_head(c) || "-=─═".contains(c));
        (is_arrow && cells(&text[..start]) >= size && cells(&text[end..]) >= size)
            .then(|| &text[start..=end])
    })
}

/// The line with the numbers from 10 to 35 as letters, so that unpadded cells line up.
pub fn narrowed(text: &str) -> String {
    let mut narrowed = Vec::with_capacity(text.len());
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        match *run {
            [tens @ b'1'..=b'3', units] if tens < b'3' || units <= b'5' => {
                narrowed.push(b'A' + (tens - b'1') * 10 + (units - b'0'));
            }
            _ => narrowed.extend(run),
        }
    }
    String::from_utf8(narrowed).unwrap_or_default()
}
