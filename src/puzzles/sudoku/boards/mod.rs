//! Recovers Sudoku boards from whatever a program prints.
//!
//! `capture` turns bytes into pages of text as they arrive, `grid` finds the grids on those pages,
//! `alphabet` gives their symbols values, and `frames` puts the boards in order, with `beside` for
//! those that stand side by side. Where a step is in doubt it leaves the text unread, since a
//! misread board would cost a student marks.

mod alphabet;
mod beside;
mod capture;
mod frames;
mod grid;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use capture::Capture;
use grid::{Document, Survey, Symbol};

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
    /// The first frame was painted onto an empty grid, so it may be a puzzle or the work of a search.
    pub began_bare: bool,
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
        let reading = match SIZES.contains(&self.size) {
            true => read(&document, self.size, 1).0,
            false => Reading::default(),
        };
        // Unpadded numbers push the cells after them out of place, which hides those left as spaces.
        if reading.has_doubt() && (10..=35).contains(&self.size) {
            let narrowed = read(&Document::narrowed(&pages, self.size), self.size, 1).0;
            if !narrowed.has_doubt() && narrowed.frames.len() > reading.frames.len() {
                return narrowed;
            }
        }
        if !reading.frames.is_empty() {
            return reading;
        }
        let sizes = grid::likely_sizes(&document).into_iter();
        let mut others = sizes.filter(|size| *size != self.size && SIZES.contains(size));
        others.find_map(|size| self.of_other_size(&document, size)).unwrap_or(reading)
    }

    /// The reading if the boards have this size, and not the one that was asked for.
    fn of_other_size(&self, document: &Document, size: usize) -> Option<Reading> {
        let (other, survey) = read(document, size, 2);
        let has_doubt = other.has_doubt();
        let board = other.frames.into_iter().next()?.board;
        let values = || survey.grids.iter().flat_map(|grid| &grid.symbols);
        let exceeds = |most: usize| {
            values().any(|&symbol| match symbol {
                Symbol::Number(value) => usize::from(value) > most,
                Symbol::Letter(letter) => char::from(letter)
                    .to_digit(36)
                    .is_some_and(|v| (most + 1..=25).contains(&(v as usize))),
                _ => false,
            })
        };
        // Small boards may be the boxes of one of the right size, and a large one may be several.
        let is_wide = survey.grids.iter().any(|grid| grid.symbols.len() > size * size);
        let is_part = (self.size.is_multiple_of(size) || is_wide) && exceeds(size);
        let is_several = size.is_multiple_of(self.size) && self.size >= 4 && !exceeds(self.size);
        // An odd size is likelier to be a misreading than a fault.
        let is_odd = size.isqrt().pow(2) != size;
        let is_unsure = has_doubt || is_wide || survey.grids.iter().any(|grid| grid.by_position);
        if (is_odd && is_unsure) || (is_wide && has_doubt) {
            return None;
        }
        let other_size = (!is_part && !is_several).then_some(board);
        Some(Reading {
            unread_after: has_doubt || other_size.is_none(),
            other_size,
            ..Reading::default()
        })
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

/// Reads the document whole, or cut into at least `fewest_panes` if that explains more of it.
fn read(document: &Document, size: usize, fewest_panes: usize) -> (Reading, Survey) {
    let assembled = |survey: Survey| (frames::assemble(document, size, &survey), survey);
    let merit = |(reading, survey): &(Reading, Survey)| {
        let boards = survey.grids.iter().map(|grid| grid.symbols.len());
        let doubts = [reading.unread_after, reading.unread_before, reading.unread_between];
        // A board that was passed over beside another is worse than any doubt.
        (boards.clone().max(), Reverse(doubts), boards.sum::<usize>())
    };
    let mut best = assembled(grid::survey(document, size));
    for panes in grid::likely_panes(document, &best.1, size) {
        if panes.count() < fewest_panes {
            break;
        }
        let cut = assembled(panes.survey(document, &best.1, size));
        if merit(&cut) >= merit(&best) {
            best = cut;
        }
        if !best.0.has_doubt() {
            break;
        }
    }
    best
}
