//! Prints the puzzle, a sample of the search, and the solution.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use super::Display;
use super::shape::Shape;

const MOST_FRAMES: usize = 100;

/// Long enough for the eye to follow a board that is redrawn in place.
const REDRAW_PAUSE: Duration = Duration::from_millis(15);

pub struct Screen<'a, W> {
    output: W,
    shape: &'a Shape,
    display: Display,
    steps: u64,
    next_step_to_show: u64,
    frames_shown: usize,
    /// The height of the frame that the next board will be drawn over.
    lines_to_redraw: usize,
    /// A failure to print a frame, kept for the end so that the search need not know of output.
    frame_error: Option<io::Error>,
}

impl<'a, W: Write> Screen<'a, W> {
    pub fn new(output: W, shape: &'a Shape, display: Display) -> Self {
        Self {
            output,
            shape,
            display,
            steps: 0,
            next_step_to_show: 1,
            frames_shown: 0,
            lines_to_redraw: 0,
            frame_error: None,
        }
    }

    pub fn show_puzzle(&mut self, cells: &[u8]) -> io::Result<()> {
        self.print(&self.picture("Puzzle", cells))
    }

    /// Counts one filled cell, and shows the board if a frame is due. Frames grow rarer as the
    /// search goes on, so a short search is shown in full and a long one floods nothing.
    pub fn show_step(&mut self, cells: &[u8]) {
        self.steps += 1;
        let is_due = self.steps >= self.next_step_to_show && self.frames_shown < MOST_FRAMES;
        let is_wanted = self.display != Display::Off && self.frame_error.is_none();
        // A full board is the solution, which is about to be shown anyway.
        if !is_due || !is_wanted || !cells.contains(&0) {
            return;
        }
        self.next_step_to_show = self.steps + 1 + self.steps / 6;
        self.frames_shown += 1;

        let picture = self.picture(&format!("Step {}", self.steps), cells);
        self.frame_error = self.print(&picture).err();
        if self.display == Display::Redraw {
            self.lines_to_redraw = picture.lines().count();
            thread::sleep(REDRAW_PAUSE);
        }
    }

    pub fn show_solution(mut self, cells: &[u8]) -> io::Result<()> {
        match self.frame_error.take() {
            Some(error) => Err(error),
            None => self.print(&self.picture("Solution", cells)),
        }
    }

    fn print(&mut self, picture: &str) -> io::Result<()> {
        if self.lines_to_redraw > 0 {
            // Move the cursor up, then erase from there down.
            write!(self.output, "\x1b[{}A\x1b[J", self.lines_to_redraw)?;
        }
        self.output.write_all(picture.as_bytes())?;
        self.output.flush()
    }

    fn picture(&self, title: &str, cells: &[u8]) -> String {
        let &Shape { size, box_size, .. } = self.shape;
        let width = size.to_string().len();
        let rule = format!("+{}", "-".repeat(box_size.width * (width + 1) + 1))
            .repeat(size / box_size.width)
            + "+\n";

        let mut picture = format!("\n{title}\n{rule}");
        for band in cells.chunks(size * box_size.height) {
            for row in band.chunks(size) {
                for group in row.chunks(box_size.width) {
                    picture += "| ";
                    for &value in group {
                        let symbol = if value == 0 { ".".into() } else { value.to_string() };
                        picture += &format!("{symbol:>width$} ");
                    }
                }
                picture += "|\n";
            }
            picture += &rule;
        }
        picture
    }
}
