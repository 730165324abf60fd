//! `search`, `layout` and `session` make up a program's output; the other modules test with it.

mod beside;
mod dice;
mod generated;
mod layout;
mod mutated;
mod search;
mod session;
mod streams;
mod styles;

use super::{Board, Reading, Recorder};

/// How many seeds to try. Set `BOARD_SEEDS` for a longer search.
fn seeds(usual: u64) -> u64 {
    std::env::var("BOARD_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

fn recorder(size: usize) -> Recorder {
    Recorder::new(size, 200, 320)
}

fn read(size: usize, output: impl AsRef<[u8]>) -> Reading {
    let mut recorder = recorder(size);
    recorder.feed(output.as_ref());
    recorder.pause();
    recorder.reading()
}

fn boards(reading: &Reading) -> Vec<Board> {
    reading.frames.iter().map(|frame| frame.board.clone()).collect()
}
