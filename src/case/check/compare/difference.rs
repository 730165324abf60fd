//! Shows two texts around the place where they first differ.

use std::fmt;

use similar::{Algorithm, ChangeTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use crate::text::visible;

/// Only this many lines after the first difference are compared, which bounds the time taken.
const LINES_COMPARED: usize = 40;
const LINES_BEFORE: usize = 2;
const CHANGES_SHOWN: usize = 4;
const BYTES_BEFORE: usize = 40;
const BYTES_SHOWN: usize = 100;

/// A place in a text.
#[derive(Clone, Copy)]
pub struct Position {
    /// From 1.
    pub line: usize,
    column: usize,
    line_start: usize,
    /// Bytes from the start of the line.
    offset: usize,
}

impl Position {
    pub fn new(text: &[u8], at: usize) -> Self {
        let at = start_of_character(text, at);
        let line_start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |feed| feed + 1);
        let column =
            1 + text[line_start..at].iter().filter(|&&byte| !is_continuation(byte)).count();
        Self {
            line: 1 + memchr::memchr_iter(b'\n', &text[..at]).count(),
            column,
            line_start,
            offset: at - line_start,
        }
    }

    pub fn after_last_line(text: &[u8]) -> Self {
        let content = text.trim_ascii_end();
        let line =
            if content.is_empty() { 1 } else { 2 + memchr::memchr_iter(b'\n', content).count() };
        Self { line, column: 1, line_start: text.len(), offset: 0 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

/// Expected lines start with `-` and printed ones with `+`. Where line ends count, they are shown.
pub fn show(
    expected: &[u8],
    wanted: Position,
    printed: &[u8],
    actual: Position,
    line_ends_count: bool,
) -> String {
    fn lines(text: &[u8], line_ends_count: bool) -> impl DoubleEndedIterator<Item = &[u8]> {
        let text = if line_ends_count { text } else { text.trim_ascii_end() };
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        lines.map(move |line| if line_ends_count { line } else { line.trim_ascii_end() })
    }
    let window = |text, at: Position| -> Vec<&[u8]> {
        lines(<[u8]>::split_at(text, at.line_start).1, line_ends_count)
            .take(LINES_COMPARED)
            .collect()
    };
    let (old, new) = (window(expected, wanted), window(printed, actual));
    let row = |sign: char, number: usize, line: &[u8], offset: usize| {
        let (text, caret) = excerpt(line, offset);
        (format!("{sign} {number:>4}  {text}"), caret + format!("{sign} {number:>4}  ").len())
    };

    let before = printed[..actual.line_start].split_inclusive(|&byte| byte == b'\n').rev();
    let before = before
        .skip_while(|line| new.is_empty() && !line_ends_count && line.trim_ascii().is_empty());
    let context = before.take(LINES_BEFORE).zip((1..actual.line).rev());
    let mut rows: Vec<String> =
        context.map(|(line, number)| row(' ', number, line.trim_ascii_end(), 0).0).collect();
    rows.reverse();

    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let (mut removed, mut added, mut kept) = (0, 0, 0);
    let is_edit = operations
        .first()
        .is_some_and(|first| !first.old_range().is_empty() && !first.new_range().is_empty());
    for change in operations.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
        let (sign, count, index, start) = match change.tag() {
            ChangeTag::Delete => ('-', &mut removed, change.old_index(), wanted),
            ChangeTag::Insert => ('+', &mut added, change.new_index(), actual),
            ChangeTag::Equal => (' ', &mut kept, change.new_index(), actual),
        };
        *count += 1;
        let (count, index) = (*count, index.unwrap_or(0));
        if sign == ' ' && (count > LINES_BEFORE || removed.max(added) > CHANGES_SHOWN) {
            break;
        } else if count == CHANGES_SHOWN + 1 {
            rows.push(format!("{sign}    …"));
        } else if count <= CHANGES_SHOWN {
            let offset = if index == 0 {
                start.offset
            } else {
                first_difference(old.get(index), new.get(index))
            };
            let (text, caret) = row(sign, start.line + index, change.value(), offset);
            rows.push(text);
            if sign == '+' && index == 0 && is_edit {
                rows.push(format!("{}^", " ".repeat(caret)));
            }
        }
    }
    rows.join("\n")
}

fn first_difference(a: Option<&&[u8]>, b: Option<&&[u8]>) -> usize {
    a.zip(b).map_or(0, |(a, b)| a.iter().zip(*b).take_while(|(a, b)| a == b).count())
}

/// The part of a line around `offset`, made visible, and the column at which `offset` then is.
fn excerpt(line: &[u8], offset: usize) -> (String, usize) {
    let offset = start_of_character(line, offset);
    let start = if offset < BYTES_SHOWN * 2 / 3 {
        0
    } else {
        start_of_character(line, offset - BYTES_BEFORE)
    };
    let end = start_of_character(line, start + BYTES_SHOWN);
    // A backslash is doubled, or a printed `\r` would look like a carriage return.
    let show = |bytes: &[u8]| {
        let pieces: Vec<String> = bytes.split(|&byte| byte == b'\\').map(visible).collect();
        pieces.join("\\\\").replace('\n', "\\n")
    };
    let before = format!("{}{}", if start > 0 { "…" } else { "" }, show(&line[start..offset]));
    let text = format!(
        "{before}{}{}",
        show(&line[offset..end.max(offset)]),
        if end < line.len() { "…" } else { "" }
    );
    let content = text.trim_end_matches(' ');
    (format!("{content}{}", "·".repeat(text.len() - content.len())), before.width())
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn start_of_character(text: &[u8], at: usize) -> usize {
    let at = at.min(text.len());
    (at.saturating_sub(3)..=at)
        .rfind(|&at| text.get(at).is_none_or(|&byte| !is_continuation(byte)))
        .unwrap_or(at)
}
