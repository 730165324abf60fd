//! Output that only ever changes its last line, which needs no emulator.

use unicode_width::UnicodeWidthChar;

use super::decoder::{Command, Event};
use super::transcript::Transcript;

/// Room for a whole 64x64 board as a list on one line. Longer lines are broken.
const LONGEST_LINE: usize = 30_000;
/// Stands in the second column of a wide character.
const CONTINUATION: char = '\0';

#[derive(Clone, Default)]
pub struct Printer {
    columns: Vec<char>,
    pub cursor: usize,
    /// Lines finished since the screen was cleared.
    pub lines: usize,
    /// Kept to save an allocation a line.
    rendered: String,
}

impl Printer {
    /// Goes on from the start of a line below `lines` others.
    pub fn below(lines: usize) -> Self {
        Self { lines, ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.lines == 0 && self.columns.is_empty()
    }

    /// The line being written.
    pub fn line(&mut self) -> &str {
        self.rendered.clear();
        // Neither step has a branch, so both work on many columns at once.
        if self.columns.iter().fold(true, |ascii, c| ascii & (' '..='~').contains(c)) {
            let mut bytes = std::mem::take(&mut self.rendered).into_bytes();
            bytes.extend(self.columns.iter().map(|&c| c as u8));
            self.rendered = String::from_utf8(bytes).unwrap_or_default();
        } else {
            self.rendered.extend(self.columns.iter().filter(|&&c| c != CONTINUATION));
        }
        &self.rendered
    }

    pub fn apply(&mut self, event: Event, width: usize, transcript: &mut Transcript) {
        match event {
            Event::Text(text) => self.write(text),
            Event::Control(b'\n' | 0x0b) | Event::Escape(b'E') => self.end_line(transcript),
            Event::Control(b'\r') => self.cursor = 0,
            Event::Control(0x08) => self.cursor = self.cursor.saturating_sub(1),
            Event::Control(b'\t') => self.move_to(self.cursor / 8 * 8 + 8),
            Event::Command(command) if !command.private => self.command(command, width),
            _ => {}
        }
        if self.columns.len() > LONGEST_LINE {
            self.end_line(transcript);
        }
    }

    /// Passes a whole line of printable ASCII straight on, unless something is on the line already.
    pub fn take_line(&mut self, text: &str, transcript: &mut Transcript) -> bool {
        let is_simple = self.columns.is_empty() && self.cursor == 0 && text.len() <= LONGEST_LINE;
        if is_simple {
            transcript.push_line(text);
            self.lines += 1;
        }
        is_simple
    }

    pub fn end_line(&mut self, transcript: &mut Transcript) {
        transcript.push_line(self.line());
        self.columns.clear();
        self.cursor = 0;
        self.lines += 1;
    }

    fn command(&mut self, command: Command, width: usize) {
        let count = command.count().min(width);
        match (command.letter, command.parameters[0]) {
            (b'C', _) => self.move_to(self.cursor + count),
            (b'D', _) => self.cursor = self.cursor.saturating_sub(count),
            (b'G' | b'`', _) => self.move_to(count - 1),
            (b'K' | b'J', 0) => self.columns.truncate(self.cursor),
            (b'K', 1) => self.columns.iter_mut().take(self.cursor + 1).for_each(|c| *c = ' '),
            (b'K', _) => self.columns.clear(),
            _ => {}
        }
    }

    fn move_to(&mut self, column: usize) {
        self.cursor = column;
        if self.columns.len() < column {
            self.columns.resize(column, ' ');
        }
    }

    fn write(&mut self, text: &str) {
        self.move_to(self.cursor);
        if self.cursor == self.columns.len() && text.is_ascii() {
            self.columns.extend(text.bytes().map(char::from));
            self.cursor = self.columns.len();
            return;
        }
        for character in text.chars() {
            let width = character.width().unwrap_or(0);
            for part in [character, CONTINUATION].into_iter().take(width) {
                match self.columns.get_mut(self.cursor) {
                    Some(column) => *column = part,
                    None => self.columns.push(part),
                }
                self.cursor += 1;
            }
        }
    }
}
