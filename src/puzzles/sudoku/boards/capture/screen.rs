//! An emulated screen, and the choice of moments at which to take its picture.

use std::io::Write;
use std::num::NonZeroU16;

use super::decoder::{Command, Event};
use super::painted::Painted;
use super::transcript::{Moment, Transcript};

/// Moving the cursor costs as much as painting a shorter text.
const SHORTEST_SKIPPED: usize = 3;

/// The emulator, which can be copied because it is only ever given whole sequences.
struct Emulator(vt100::Parser);

impl Clone for Emulator {
    fn clone(&self) -> Self {
        let mut parser = vt100::Parser::new(NonZeroU16::MIN, NonZeroU16::MIN, 0);
        *parser.screen_mut() = self.0.screen().clone();
        Self(parser)
    }
}

#[derive(Clone)]
pub struct Screen {
    emulator: Emulator,
    painted: Painted,
    /// The text of each row when it was last looked at, and whether it may have changed since.
    rows: Vec<String>,
    stale: Vec<bool>,
    width: u16,
    /// No text has reached this column. Looking at a cell is slow, and most of a screen is unused.
    margin: u16,
    /// Lines that left the top since the last snapshot, and how many left before those.
    departed: Vec<String>,
    scrolled: usize,
    /// Where the last text ended, and whether the cursor has been sent anywhere since.
    pen: (u16, u16),
    jumped: bool,
    /// Text has been written since the last snapshot. Erasing alone never makes a frame.
    written: bool,
    /// The last page shows this screen, not one that has been cleared since.
    shown: bool,
    /// Until the cursor first goes back, nothing is painted over and no frame can be lost.
    gone_back: bool,
    has_margins: bool,
    /// Snapshots are left out, and leave a gap.
    pub skimming: bool,
}

impl Screen {
    /// A screen that already shows `lines`, the last of them unfinished, below `scrolled` others.
    pub fn new(extent: (u16, u16), lines: &[&str], column: usize, scrolled: usize) -> Self {
        let [height, width] =
            [extent.0, extent.1].map(|n| NonZeroU16::new(n).unwrap_or(NonZeroU16::MIN));
        let mut parser = vt100::Parser::new(height, width, 0);
        for (row, line) in lines.iter().enumerate() {
            let visible: String = line.chars().take(usize::from(extent.1) - 1).collect();
            parser.process(format!("\x1b[{}H{visible}", row + 1).as_bytes());
        }
        parser.process(format!("\x1b[{}G", column + 1).as_bytes());
        let has_text = lines.iter().any(|line| !line.is_empty());
        Self {
            pen: parser.screen().cursor_position(),
            emulator: Emulator(parser),
            painted: Painted::new(extent),
            rows: vec![String::new(); usize::from(extent.0)],
            stale: (0..usize::from(extent.0)).map(|row| row <= lines.len()).collect(),
            width: extent.1,
            // No character is wider in columns than in bytes.
            margin: lines.iter().map(|line| line.len()).max().unwrap_or(0).min(extent.1.into())
                as u16,
            departed: Vec::new(),
            scrolled,
            jumped: false,
            written: has_text,
            shown: has_text,
            gone_back: false,
            has_margins: false,
            skimming: false,
        }
    }

    /// `on_pipe` says that no terminal driver has added carriage returns to line feeds.
    pub fn apply(&mut self, event: Event, on_pipe: bool, transcript: &mut Transcript) {
        match event {
            Event::Text(text) => self.write(text, transcript),
            // Curses sets margins, and moves straight down with a line feed.
            Event::Control(b'\n' | 0x0b) => self.line_feed(on_pipe && !self.has_margins),
            Event::Escape(b'D') => self.line_feed(false),
            Event::Escape(b'E') => self.line_feed(true),
            Event::Control(byte @ (b'\r' | b'\t' | 0x08)) => self.send(&[byte]),
            Event::Escape(b'7') => self.send(b"\x1b7"),
            Event::Escape(letter @ (b'8' | b'M')) => {
                self.jumped = true;
                self.send(&[0x1b, letter]);
                if letter == b'M' {
                    self.may_have_scrolled();
                }
            }
            Event::Command(command) => self.command(command, transcript),
            _ => {}
        }
    }

    /// A whole screenful has scrolled by with no repainting, so the emulator is not needed.
    pub fn is_only_scrolling(&self) -> bool {
        self.departed.len() >= self.rows.len() && self.cursor().1 == 0
    }

    /// Opens a page with the lines above the cursor, and says how many there have ever been.
    pub fn hand_over(&mut self, transcript: &mut Transcript) -> usize {
        self.refresh();
        self.write_page(Moment::AtRest, usize::from(self.cursor().0), transcript);
        self.scrolled + usize::from(self.cursor().0)
    }

    pub fn snapshot(&mut self, moment: Moment, transcript: &mut Transcript) {
        if self.skimming {
            self.scrolled += self.departed.drain(..).count();
            self.shown = false;
            return transcript.skip_page();
        }
        transcript.charge();
        if std::mem::take(&mut self.written)
            && (self.refresh() || !self.shown || !self.departed.is_empty())
        {
            let used = self.rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1);
            self.write_page(moment, used, transcript);
        } else if self.shown {
            transcript.confirm_page(moment);
        }
    }

    pub fn clear(&mut self, transcript: &mut Transcript) {
        self.snapshot(Moment::AtRest, transcript);
        self.send(b"\x1b[2J");
        self.painted.forget_all();
        self.rows.iter_mut().for_each(String::clear);
        self.departed.clear();
        (self.pen, self.scrolled) = ((0, 0), 0);
        (self.written, self.shown, self.gone_back) = (false, false, false);
    }

    fn command(&mut self, command: Command, transcript: &mut Transcript) {
        let [first, second] = command.parameters;
        let mut buffer = [0; 16];
        let mut spelled = |letter: u8, limit: u16| {
            let mut rest = &mut buffer[..];
            let _ = write!(rest, "\x1b[{};{second}{}", first.min(limit), char::from(letter));
            let unused = rest.len();
            (buffer, buffer.len() - unused)
        };
        match command.letter {
            _ if command.private => {}
            b's' => self.send(b"\x1b7"),
            b'u' => self.apply(Event::Escape(b'8'), false, transcript),
            b'J' if first == 0 && self.cursor() == (0, 0) => self.clear(transcript),
            letter @ (b'A'..=b'H' | b'`' | b'd' | b'f' | b'r') => {
                self.has_margins |= letter == b'r';
                self.jumped = true;
                let (bytes, length) = spelled(letter, u16::MAX);
                self.send(&bytes[..length]);
            }
            letter @ (b'@' | b'P' | b'X' | b'b') => {
                let (bytes, length) = spelled(letter, self.width);
                self.before_change(transcript);
                self.painted.forget_all();
                self.paint(&bytes[..length]);
            }
            letter @ (b'J' | b'K' | b'L' | b'M' | b'S' | b'T') => {
                self.before_change(transcript);
                let (bytes, length) = spelled(letter, self.rows.len() as u16);
                self.send(&bytes[..length]);
                let row = usize::from(self.cursor().0);
                let changed = if letter == b'K' { row..row + 1 } else { 0..self.rows.len() };
                self.stale[changed].fill(true);
                match (letter, first) {
                    (b'K', 0) => self.painted.forget_from(self.cursor()),
                    (b'J', 0) => self.painted.forget_below(self.cursor()),
                    _ => self.painted.forget_all(),
                }
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str, transcript: &mut Transcript) {
        self.before_change(transcript);
        let last = text.floor_char_boundary(text.len().saturating_sub(1));
        match self.painted.has(self.pen, text) {
            // The last character is painted all the same, since a later command may repeat it.
            Some(columns @ SHORTEST_SKIPPED..) => {
                self.send(format!("\x1b[{}C{}", columns - 1, &text[last..]).as_bytes());
                (self.pen, self.written) = (self.cursor(), true);
            }
            _ => {
                self.painted.note(self.pen, text);
                self.paint(text.as_bytes());
            }
        }
    }

    fn may_have_scrolled(&mut self) {
        self.stale.fill(true);
        self.painted.forget_all();
    }

    fn paint(&mut self, bytes: &[u8]) {
        let before = self.pen;
        self.send(bytes);
        self.pen = self.cursor();
        self.written = true;
        // An inserted character pushes along the rest of its row, and a repeated one may wrap.
        let end = usize::from(before.1) + bytes.len();
        let reach = if bytes.starts_with(b"\x1b") { usize::MAX } else { end };
        self.margin = self.margin.max(reach.min(self.width.into()) as u16);
        let has_wrapped =
            usize::from(self.pen.0) + 1 == self.rows.len() && end > usize::from(self.width);
        let top = if has_wrapped { 0 } else { before.0.min(self.pen.0) };
        self.stale[usize::from(top)..=usize::from(self.pen.0)].fill(true);
    }

    /// Takes a snapshot if the change to come starts somewhere new.
    fn before_change(&mut self, transcript: &mut Transcript) {
        let cursor = self.cursor();
        if cursor < self.pen {
            self.snapshot(Moment::SweepEnd, transcript);
            self.gone_back = true;
        } else if self.jumped && self.gone_back {
            self.snapshot(Moment::MidSweep, transcript);
        }
        (self.pen, self.jumped) = (cursor, false);
    }

    fn line_feed(&mut self, returns: bool) {
        if usize::from(self.cursor().0) + 1 == self.rows.len() {
            self.refresh();
            if self.departed.len() >= 2 * self.rows.len() {
                self.scrolled += self.departed.drain(..).count();
            }
            self.departed.push(self.rows.remove(0));
            self.rows.push(String::new());
            self.painted.forget_all();
            self.pen.0 = self.pen.0.saturating_sub(1);
            self.written = true;
        }
        if self.has_margins {
            self.may_have_scrolled();
        }
        self.send(if returns { b"\r\n" } else { b"\n" });
    }

    /// Brings `rows` up to date, and says whether any changed.
    fn refresh(&mut self) -> bool {
        let screen = self.emulator.0.screen();
        let mut changed = false;
        let mut text = String::new();
        for (row, stale) in self.stale.iter_mut().enumerate().filter(|(_, stale)| **stale) {
            *stale = false;
            text.clear();
            let mut unwritten = 0;
            for cell in (0..self.margin).filter_map(|column| screen.cell(row as u16, column)) {
                if cell.has_contents() {
                    text.extend(std::iter::repeat_n(' ', std::mem::take(&mut unwritten)));
                    text.push_str(cell.contents());
                } else if !cell.is_wide_continuation() {
                    unwritten += 1;
                }
            }
            changed |= self.rows[row] != text;
            self.rows[row].clone_from(&text);
        }
        changed
    }

    fn write_page(&mut self, moment: Moment, rows: usize, transcript: &mut Transcript) {
        transcript.start_page(moment, self.scrolled, self.shown);
        for line in self.departed.iter().chain(&self.rows[..rows]) {
            transcript.push_line(line);
        }
        self.scrolled += self.departed.drain(..).count();
        self.shown = true;
    }

    fn cursor(&self) -> (u16, u16) {
        self.emulator.0.screen().cursor_position()
    }

    fn send(&mut self, bytes: &[u8]) {
        self.emulator.0.process(bytes);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;

    use super::super::decoder::Decoder;
    use super::*;

    #[test]
    fn skipping_what_is_painted_already_changes_nothing_on_the_screen() {
        let pieces: Vec<&str> = "abcd~abcd~abcd~abxd~a│c│~界界界~e\u{301}ee~\x1b[H~\x1b[H~\x1b[2H~\r~\r~\x1b[D~\x1bD~\x1bM~\
            \x1b[K~\x1b[1K~\x1b[J~\x1b[P~\x1b[@~\x1b[L~\x1b[M~\x1b[S~\x1b[2b~\x1b[2;3r~\x1b7~\x1b8"
            .split('~')
            .collect();
        let mut dice = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for _ in 0..2000 {
            let output: Vec<&str> =
                (0..40).flat_map(|_| pieces.choose(&mut dice)).copied().collect();
            let [skipping, plain] = [true, false].map(|remembers| {
                let (mut screen, mut transcript) =
                    (Screen::new((4, 20), &[], 0, 0), Transcript::default());
                for piece in &output {
                    if !remembers {
                        screen.painted.forget_all();
                    }
                    Decoder::default().feed(piece.as_bytes(), |event| {
                        screen.apply(event, false, &mut transcript)
                    });
                }
                (screen.emulator.0.screen().contents(), screen.cursor())
            });
            assert_eq!(skipping, plain, "{output:?}");
        }
    }
}
