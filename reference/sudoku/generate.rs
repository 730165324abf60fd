//! Makes a random puzzle by shuffling a solved board and erasing some of its cells.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::shape::{BoxSize, Shape};

/// Returns a puzzle that has a solution, and may have several. One seed always gives one puzzle.
pub fn puzzle(shape: &Shape, empty_cells: usize, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    let mut cells = solved_board(shape, &mut random);
    for cell in random.shuffled(0..cells.len()).into_iter().take(empty_cells) {
        cells[cell] = 0;
    }
    cells
}

fn solved_board(shape: &Shape, random: &mut Random) -> Vec<u8> {
    let values = random.shuffled((1..=u8::MAX).take(shape.size));
    let BoxSize { height, width } = shape.box_size;
    let rows = shuffled_lines(width, height, random);
    let columns = shuffled_lines(height, width, random);

    let mut cells = Vec::new();
    for row in rows {
        // Each row is the first one rotated: by a box within a band, and by a cell between bands.
        let rotation = row % height * width + row / height;
        cells.extend(columns.iter().map(|column| values[(rotation + column) % shape.size]));
    }
    cells
}

/// Orders the rows, or the columns. A board stays valid while those of one box stay together.
fn shuffled_lines(band_count: usize, lines: usize, random: &mut Random) -> Vec<usize> {
    let bands = random.shuffled(0..band_count);
    bands.iter().flat_map(|band| random.shuffled(band * lines..(band + 1) * lines)).collect()
}

/// Random choices made from the raw ChaCha8 stream. That stream is the same everywhere, whereas
/// the shuffles and ranges of `rand` may change between its releases.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Picks from `0..limit`. Limits here are so far below 2^64 that the remainder has no bias
    /// worth removing.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    pub fn shuffled<T>(&mut self, items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.collect();
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}
