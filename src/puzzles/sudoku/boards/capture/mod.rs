//! Turns a stream of bytes into the pages of text that a person would have seen.

mod decoder;
mod painted;
mod printer;
mod screen;
mod terminal;
mod transcript;

use decoder::Decoder;
use terminal::Terminal;
pub use transcript::{Moment, Page, Transcript};

/// How much of the end of a long animation is kept back to be replayed with snapshots.
const REPLAYED_BYTES: usize = 128 << 10;

/// The output so far.
#[derive(Clone)]
pub struct Capture {
    decoder: Decoder,
    terminal: Terminal,
    /// Snapshots are costly, and those from the middle of a run are dropped anyway. Holding bytes
    /// back shows whether they belong to the middle before any is taken.
    backlog: Vec<u8>,
}

impl Capture {
    pub fn new(rows: u16, columns: u16) -> Self {
        let terminal = Terminal::new(rows, columns);
        Self { decoder: Decoder::default(), terminal, backlog: Vec::new() }
    }

    pub fn feed(&mut self, output: &[u8]) {
        for chunk in output.chunks(REPLAYED_BYTES / 8) {
            if self.backlog.is_empty() && !self.terminal.is_deep_in_animation() {
                self.decoder.feed(chunk, |event| self.terminal.apply(event));
                continue;
            }
            self.backlog.extend_from_slice(chunk);
            if self.backlog.len() >= 2 * REPLAYED_BYTES {
                self.terminal.set_skimming(true);
                self.play_backlog(self.backlog.len() - REPLAYED_BYTES);
                self.terminal.set_skimming(false);
            }
        }
    }

    pub fn pause(&mut self) {
        self.play_backlog(self.backlog.len());
        self.terminal.snapshot(Moment::AtRest);
    }

    /// Everything kept, down to the unfinished last line.
    pub fn transcript(&self) -> Transcript {
        let mut ended = self.clone();
        ended.play_backlog(ended.backlog.len());
        ended.decoder.finish(|event| ended.terminal.apply(event));
        ended.terminal.into_transcript()
    }

    fn play_backlog(&mut self, length: usize) {
        self.decoder.feed(&self.backlog[..length], |event| self.terminal.apply(event));
        self.backlog.drain(..length);
    }
}
