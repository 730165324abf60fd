//! What the boards show of the order of a search.

use std::collections::HashMap;

use super::story::Story;
use crate::judge::grid::empty_cells;

/// A depth-first search rewrites a cell only while it is within a level or two of that cell. One
/// that goes on rewriting it at this many levels, without ever backing up, is sweeping.
const LEVELS_OF_A_SWEEP: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Nothing,
    /// It fills cells, and never takes one back.
    Advances,
    /// It backs out of dead ends.
    Backtracks,
    /// It keeps several branches going, a level at a time.
    Sweeps,
}

pub fn observe(story: &Story) -> Seen {
    let frames = story.frames[..story.gap.unwrap_or(story.frames.len())]
        .iter()
        .filter(|frame| frame.settled);
    let boards: Vec<_> = frames
        .map(|frame| (&frame.board, frame.board.cells.len() - empty_cells(&frame.board)))
        .collect();
    let mut levels_of: HashMap<usize, Vec<usize>> = HashMap::new();
    let (mut deepest, mut has_backed_up) = (0, false);
    for pair in boards.windows(2) {
        let [(before, old_depth), (after, depth)] = *pair else { continue };
        has_backed_up |= depth + 1 < deepest && deepest < after.cells.len();
        if depth + 1 < deepest || depth > old_depth + 1 {
            levels_of.clear();
            deepest = depth;
            continue;
        }
        deepest = deepest.max(depth);
        for (cell, (old, new)) in before.cells.iter().zip(&after.cells).enumerate() {
            if *old != 0 && *new != 0 && old != new {
                let levels = levels_of.entry(cell).or_default();
                if !levels.contains(&depth) {
                    levels.push(depth);
                }
                if levels.len() >= LEVELS_OF_A_SWEEP {
                    return Seen::Sweeps;
                }
            }
        }
    }
    match (has_backed_up, story.shows_progress()) {
        (true, _) => Seen::Backtracks,
        (false, true) => Seen::Advances,
        (false, false) => Seen::Nothing,
    }
}
