//! Reads and checks what the user types.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};
use std::num::IntErrorKind;

use super::shape::{BoxSize, Shape};

/// Asks for the size of the board and the number of empty cells, until both are valid.
pub fn ask_for_puzzle(
    input: impl BufRead,
    output: impl Write,
    boxes: &[BoxSize],
) -> io::Result<(Shape, usize)> {
    let mut dialogue = Dialogue { input, output, unread_words: VecDeque::new() };
    let shape = dialogue.ask("Board size", |size| Shape::new(size, boxes))?;
    let most = shape.cell_count();
    let empty_cells = dialogue.ask("Number of empty cells", |count| {
        if count <= most { Ok(count) } else { Err(format!("at most {most} can be empty")) }
    })?;
    Ok((shape, empty_cells))
}

/// Reads N lines of N numbers, and returns the shape and the cells.
pub fn read_board(mut input: impl BufRead, boxes: &[BoxSize]) -> io::Result<(Shape, Vec<u8>)> {
    let mut words = next_line(&mut input)?.ok_or_else(|| invalid("the input has no board"))?;
    let size = words.len();
    let shape = Shape::new(size, boxes)
        .map_err(|why| invalid(format!("row 1 has {size} numbers, but {why}")))?;

    let mut cells = Vec::new();
    for row in 1..=size {
        if row > 1 {
            words = next_line(&mut input)?
                .ok_or_else(|| invalid(format!("the input ends before row {row} of {size}")))?;
        }
        if words.len() != size {
            return Err(invalid(format!("row {row} has {} numbers, not {size}", words.len())));
        }
        for word in &words {
            let value = word.parse().ok().filter(|&value: &u8| usize::from(value) <= size);
            cells.push(value.ok_or_else(|| {
                invalid(format!("row {row} has {word:?}, which is not a number from 0 to {size}"))
            })?);
        }
    }
    Ok((shape, cells))
}

struct Dialogue<R, W> {
    input: R,
    output: W,
    /// Both answers may be typed on one line.
    unread_words: VecDeque<String>,
}

impl<R: BufRead, W: Write> Dialogue<R, W> {
    /// Repeats the question until `accept` takes the answer.
    fn ask<T>(
        &mut self,
        question: &str,
        accept: impl Fn(usize) -> Result<T, String>,
    ) -> io::Result<T> {
        loop {
            write!(self.output, "{question}: ")?;
            self.output.flush()?;
            let answer = self.next_word()?.ok_or_else(|| {
                invalid(format!("the input ended before a valid {}", question.to_lowercase()))
            })?;
            match parse_count(&answer).and_then(&accept) {
                Ok(value) => return Ok(value),
                Err(reason) => writeln!(self.output, "That will not do: {reason}.")?,
            }
            // The rest of the line was typed in the belief that this answer was good.
            self.unread_words.clear();
        }
    }

    fn next_word(&mut self) -> io::Result<Option<String>> {
        if self.unread_words.is_empty() {
            self.unread_words.extend(next_line(&mut self.input)?.unwrap_or_default());
        }
        Ok(self.unread_words.pop_front())
    }
}

fn parse_count(word: &str) -> Result<usize, String> {
    let negative = || "the number cannot be negative".to_string();
    match word.parse::<isize>() {
        Ok(number) => usize::try_from(number).map_err(|_| negative()),
        Err(error) => match error.kind() {
            // The caller's own upper limit gives the more useful reason.
            IntErrorKind::PosOverflow => Ok(usize::MAX),
            IntErrorKind::NegOverflow => Err(negative()),
            _ => Err("the answer must be a whole number".into()),
        },
    }
}

/// Returns the words of the next line that has any, or `None` at the end of the input.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<String>>> {
    for line in input.split(b'\n') {
        let line = line?;
        let text = String::from_utf8_lossy(&line);
        let words: Vec<String> =
            text.trim_start_matches('\u{feff}').split_whitespace().map(String::from).collect();
        if !words.is_empty() {
            return Ok(Some(words));
        }
    }
    Ok(None)
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause.into())
}
