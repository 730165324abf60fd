//! Splits bytes into text and terminal commands.
//!
//! The emulator has a parser of its own, but most output never reaches the emulator, and that
//! parser drops the bytes of code page 437, which hold a board's columns in place.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;

/// One thing for a terminal to do.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Text(&'a str),
    /// Printable ASCII, and then a line feed with or without a carriage return. Most output is this.
    Line {
        text: &'a str,
        returns: bool,
    },
    Control(u8),
    /// `ESC` and this letter.
    Escape(u8),
    Command(Command),
}

/// A control sequence: `ESC [`, parameters and a letter.
#[derive(Clone, Copy, Default)]
pub struct Command {
    pub letter: u8,
    /// 0 where absent. No command that moves text takes more than two.
    pub parameters: [u16; 2],
    pub private: bool,
}

impl Command {
    /// The first parameter as a count, which is never 0.
    pub fn count(self) -> usize {
        usize::from(self.parameters[0].max(1))
    }
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Escape,
    CharacterSet {
        slot: u8,
    },
    Command {
        command: Command,
        parameter: usize,
    },
    /// A window title or the like.
    Payload,
}

#[derive(Clone, Default)]
pub struct Decoder {
    state: State,
    /// The start of a character whose other bytes have yet to come.
    partial: Vec<u8>,
    /// Which of the two character sets draws lines, and which is in use.
    draws_lines: [bool; 2],
    shifted: bool,
}

impl Decoder {
    pub fn feed(&mut self, mut bytes: &[u8], mut emit: impl FnMut(Event)) {
        // Checking the whole at once is far quicker than checking each line.
        let whole = str::from_utf8(bytes).unwrap_or_default();
        while let Some(&byte) = bytes.first() {
            let mut used = 1;
            if !matches!(self.state, State::Text) {
                self.continue_sequence(byte, &mut emit);
            } else if let Some(length) = colour_length(bytes) {
                self.finish(&mut emit);
                used = length;
            } else if let Some(text) = self.plain_text(bytes, whole) {
                let (event, ending) = match bytes[text.len()..] {
                    [b'\n', ..] => (Event::Line { text, returns: false }, 1),
                    [b'\r', b'\n', ..] => (Event::Line { text, returns: true }, 2),
                    _ => (Event::Text(text), 0),
                };
                emit(event);
                used = text.len() + ending;
            } else if byte.is_ascii_control() {
                self.finish(&mut emit);
                self.control(byte, &mut emit);
            } else {
                used = bytes.iter().position(u8::is_ascii_control).unwrap_or(bytes.len());
                if self.partial.is_empty() {
                    self.text(&bytes[..used], &mut emit);
                } else {
                    let mut joined = std::mem::take(&mut self.partial);
                    joined.extend_from_slice(&bytes[..used]);
                    self.text(&joined, &mut emit);
                }
            }
            bytes = &bytes[used..];
        }
    }

    /// Gives up waiting for the rest of a character.
    pub fn finish(&mut self, mut emit: impl FnMut(Event)) {
        for &byte in &self.partial {
            emit(Event::Text(legacy_character(byte)));
        }
        self.partial.clear();
    }

    /// The text that `bytes` start with, if it is ASCII and stands for itself, as most does.
    /// They are the end of `whole`, unless that is empty.
    fn plain_text<'a>(&self, bytes: &'a [u8], whole: &'a str) -> Option<&'a str> {
        let length = bytes.iter().take_while(|byte| (b' '..=b'~').contains(byte)).count();
        let is_plain = length > 0
            && bytes.get(length).is_none_or(u8::is_ascii)
            && self.partial.is_empty()
            && !self.draws_lines[usize::from(self.shifted)];
        let checked =
            whole.len().checked_sub(bytes.len()).and_then(|at| whole.get(at..at + length));
        is_plain.then(|| checked.or_else(|| str::from_utf8(&bytes[..length]).ok()))?
    }

    fn control(&mut self, byte: u8, emit: &mut impl FnMut(Event)) {
        match byte {
            ESCAPE => self.state = State::Escape,
            SHIFT_OUT | SHIFT_IN => self.shifted = byte == SHIFT_OUT,
            _ => emit(Event::Control(byte)),
        }
    }

    fn text(&mut self, bytes: &[u8], emit: &mut impl FnMut(Event)) {
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            if self.draws_lines[usize::from(self.shifted)] {
                for character in chunk.valid().chars() {
                    emit(Event::Text(line_drawing(character).encode_utf8(&mut [0; 4])));
                }
            } else if !chunk.valid().is_empty() {
                emit(Event::Text(chunk.valid()));
            }
            self.partial.extend_from_slice(chunk.invalid());
            if chunks.peek().is_some() {
                self.finish(&mut *emit);
            }
        }
    }

    fn continue_sequence(&mut self, byte: u8, emit: &mut impl FnMut(Event)) {
        if let State::Command { command, parameter } = &mut self.state {
            match byte {
                b'0'..=b'9' => {
                    if let Some(value) = command.parameters.get_mut(*parameter) {
                        *value = value.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
                    }
                    return;
                }
                b';' | b':' => return *parameter = (*parameter + 1).min(2),
                b' '..=b'?' => return command.private = true,
                _ => command.letter = byte,
            }
        }
        match (std::mem::take(&mut self.state), byte) {
            (State::Payload, BELL) => {}
            // A line end closes any sequence, so that a stray escape cannot swallow a board.
            (_, ESCAPE | b'\r' | b'\n') => self.control(byte, emit),
            (State::Payload, _) | (State::Escape, b']' | b'P' | b'_' | b'^') => {
                self.state = State::Payload;
            }
            (State::Escape, b'[') => {
                self.state = State::Command { command: Command::default(), parameter: 0 };
            }
            (State::Escape, b' '..=b'/') => self.state = State::CharacterSet { slot: byte },
            (State::Escape, _) => {
                if byte == b'c' {
                    *self = Self::default();
                }
                emit(Event::Escape(byte));
            }
            (State::CharacterSet { slot: slot @ (b'(' | b')') }, _) => {
                self.draws_lines[usize::from(slot - b'(')] = byte == b'0';
            }
            (State::Command { command, .. }, _) if byte != b'm' => emit(Event::Command(command)),
            _ => {}
        }
    }
}

/// The length of the change of colour that `bytes` start with. There may be two to a cell, so they
/// are passed over whole.
fn colour_length(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\x1b[")?;
    let parameters = rest.iter().position(|byte| !(b'0'..=b';').contains(byte))?;
    (rest[parameters] == b'm').then_some(parameters + 3)
}

/// The look of a byte that is not UTF-8: near enough to tell a wall from an empty cell.
fn legacy_character(byte: u8) -> &'static str {
    match byte {
        0x95 | 0xb7 | 0xf9 | 0xfa => "·",
        0xa0 | 0xff => " ",
        0xb0..=0xb2 => "░",
        0xa6 | 0xb3 | 0xba => "│",
        0xc4 | 0xcd => "─",
        0xdb..=0xdf => "█",
        0xb4..=0xda => "┼",
        0xfe => "■",
        _ => "¤",
    }
}

/// The VT100 graphics set, in which curses draws its boxes.
fn line_drawing(character: char) -> char {
    const FROM_BACKTICK: [char; 31] = [
        '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '░', '␋', '┘', '┐', '┌', '└', '┼', '⎺', '⎻', '─',
        '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
    ];
    let index = (character as usize).checked_sub('`' as usize);
    index.and_then(|index| FROM_BACKTICK.get(index)).copied().unwrap_or(character)
}
