//! Recovers Sudoku boards from whatever a program prints.
//!
//! `capture` turns bytes into pages of text as they arrive, `grid` finds the grids on those pages,
//! `alphabet` gives their symbols values, and `frames` puts the boards in order. Where a step is in
//! doubt it leaves the text unread, since a misread board would cost a student marks.

mod alphabet;
mod capture;
mod frames;
mod grid;
#[cfg(test)]
mod tests;

use capture::Capture;
use grid::Document;

/// The sizes that can be read.
const SIZES: std::ops::RangeInclusive<usize> = 2..=64;
const FINAL_LINES: usize = 40;

/// A square board as it was printed, right or wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The number of rows, and of columns.
    pub size: usize,
    /// Row by row, 0 for an empty cell. A value above `size` is kept, capped at 255.
    pub cells: Vec<u8>,
}

/// One showing of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// What was shown.
    pub board: Board,
    /// False if this may be a snapshot of a half-repainted screen.
    pub settled: bool,
}

/// The boards in a program's output, and where something like a board could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// In order. Of a very long run, only the beginning and the end.
    pub frames: Vec<Frame>,
    /// Frames were dropped just before this index.
    pub gap: Option<usize>,
    /// Unreadable grid-like text stands before the first frame.
    pub unread_before: bool,
    /// Unreadable grid-like text follows the last frame, or stands anywhere if there is no frame.
    /// A board cut off by the end of the output counts.
    pub unread_after: bool,
    /// Unreadable grid-like text stands between two frames.
    pub unread_between: bool,
    /// If there is no frame: the first clear board of another size, which is then not unread.
    pub other_size: Option<Board>,
}

impl Reading {
    /// Whether anything like a board could not be read.
    pub fn has_doubt(&self) -> bool {
        self.unread_before || self.unread_between || self.unread_after
    }
}

/// Takes a program's output as it comes, in bounded memory, and reads the boards in it.
pub struct Recorder {
    size: usize,
    capture: Capture,
}

impl Recorder {
    /// Looks for boards of `size` rows, from 2 to 64, shown on a terminal of the given extent.
    pub fn new(size: usize, terminal_rows: u16, terminal_columns: u16) -> Self {
        Self { size, capture: Capture::new(terminal_rows, terminal_columns) }
    }

    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, output: &[u8]) {
        self.capture.feed(output);
    }

    /// Notes that the program waits for input or has ended, so that the screen is settled.
    pub fn pause(&mut self) {
        self.capture.pause();
    }

    /// Reads everything printed so far.
    pub fn reading(&self) -> Reading {
        let transcript = self.capture.transcript();
        let pages = transcript.pages();
        let document = Document::new(&pages, self.size);
        let read = |size| frames::assemble(&document, size, &grid::survey(&document, size));

        let reading = if SIZES.contains(&self.size) { read(self.size) } else { Reading::default() };
        // Unpadded numbers push the cells after them out of place, which hides those left as spaces.
        if reading.has_doubt() && (10..=35).contains(&self.size) {
            let document = Document::narrowed(&pages, self.size);
            let narrowed =
                frames::assemble(&document, self.size, &grid::survey(&document, self.size));
            if !narrowed.has_doubt() && narrowed.frames.len() > reading.frames.len() {
                return narrowed;
            }
        }
        if !reading.frames.is_empty() {
            return reading;
        }
        grid::likely_sizes(&document)
            .into_iter()
            .filter(|size| *size != self.size && SIZES.contains(size))
            .find_map(|size| {
                let survey = grid::survey(&document, size);
                // Boards side by side may be the parts of one board of the right size.
                if survey.grids.iter().any(|grid| grid.symbols.len() > size * size) {
                    return None;
                }
                let other = frames::assemble(&document, size, &survey);
                // An odd size is likelier to be a misreading than a fault.
                let is_unsure =
                    other.has_doubt() || survey.grids.iter().any(|grid| grid.by_position);
                if size.isqrt().pow(2) != size && is_unsure {
                    return None;
                }
                Some(Reading {
                    unread_after: other.has_doubt(),
                    other_size: Some(other.frames.into_iter().next()?.board),
                    ..Reading::default()
                })
            })
            .unwrap_or(reading)
    }

    /// The last lines of the last screen that showed anything, without escape sequences.
    pub fn final_text(&self) -> String {
        let transcript = self.capture.transcript();
        let pages = transcript.pages();
        let shown = pages.iter().map(|page| page.text.trim_end()).rfind(|text| !text.is_empty());
        let mut lines: Vec<&str> =
            shown.unwrap_or("").lines().rev().take(FINAL_LINES).map(str::trim_end).collect();
        lines.reverse();
        lines.join("\n").trim_start_matches('\n').to_owned()
    }
}
