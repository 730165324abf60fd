//! What the boards show of the order of a search.

use std::collections::{HashMap, HashSet};

use super::shown::ShownSearch;
use crate::puzzles::sudoku::are_peers;
use crate::puzzles::sudoku::boards::Board;
use crate::puzzles::sudoku::grid::{changed_givens, empty_cells};
use crate::reference::sudoku::BoxSize;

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

pub fn observe(search: &ShownSearch) -> Seen {
    let frames = &search.frames[..search.gap.unwrap_or(search.frames.len())];
    let settled = frames.iter().filter(|frame| frame.settled).map(|frame| &frame.board);
    let boards: Vec<_> =
        settled.map(|board| (board, board.cells.len() - empty_cells(board))).collect();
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
    match (has_backed_up, search.shows_progress()) {
        (true, _) => Seen::Backtracks,
        (false, true) => Seen::Advances,
        (false, false) => Seen::Nothing,
    }
}

/// Whether every dead end sends the search back to the puzzle, and it then walks some path again.
/// A depth-first search never comes back to a branch that it has left.
pub fn starts_over(search: &ShownSearch) -> bool {
    /// Nearer the puzzle than this, a board may be shown as a child and again when it is entered.
    const DEEP: usize = 3;
    let frames = &search.frames[..search.gap.unwrap_or(search.frames.len())];
    let settled = frames.iter().filter(|frame| frame.settled).map(|frame| &frame.board);
    let boards: Vec<_> = settled.take_while(|board| empty_cells(board) > 0).collect();
    let depth = |board| empty_cells(search.first()).saturating_sub(empty_cells(board));
    let (mut left, mut path, mut walks_again) = (HashSet::new(), Vec::new(), false);
    for pair in boards.windows(2) {
        let [before, after] = *pair else { continue };
        path.push(before);
        if changed_givens(before, after).is_empty() {
            walks_again |= depth(after) >= DEEP && left.contains(after);
        } else if depth(after) <= 1
            && (depth(before) < DEEP || is_dead_end(before, search.box_size))
        {
            left.extend(path.drain(..));
        } else {
            return false;
        }
    }
    walks_again
}

/// Whether some empty cell can take no value.
fn is_dead_end(board: &Board, box_size: BoxSize) -> bool {
    let mut empty = (0..board.cells.len()).filter(|&cell| board.cells[cell] == 0);
    empty.any(|cell| !(1..=board.size as u8).any(|value| fits(board, box_size, cell, value)))
}

fn fits(board: &Board, box_size: BoxSize, cell: usize, value: u8) -> bool {
    let mut others = 0..board.cells.len();
    board.cells[cell] == 0
        && others.all(|other| board.cells[other] != value || !are_peers(box_size, cell, other))
}

/// How many cells were filled that no simple rule forced, if every step filled one cell for good.
pub fn guesses(search: &ShownSearch) -> usize {
    let mut boards: Vec<&Board> =
        search.frames.iter().filter(|frame| frame.settled).map(|frame| &frame.board).collect();
    boards.dedup();
    // A solver that goes in reading order does not look for the only place of a value.
    let first_empty = |board: &Board| board.cells.iter().position(|&value| value == 0);
    let looks_around = boards.windows(2).any(|pair| first_empty(pair[0]) == first_empty(pair[1]));
    let guesses = boards.windows(2).map(|pair| {
        let is_step = empty_cells(pair[0]) == empty_cells(pair[1]) + 1
            && changed_givens(pair[0], pair[1]).is_empty();
        let mut cells = pair[0].cells.iter().zip(&pair[1].cells);
        let cell = cells.position(|(old, new)| old != new).filter(|_| is_step)?;
        Some(usize::from(!is_forced(
            pair[0],
            search.box_size,
            cell,
            pair[1].cells[cell],
            looks_around,
        )))
    });
    // Nearly any guess will do on a board that is mostly empty.
    let is_tight = empty_cells(search.first()) * 2 <= search.first().cells.len();
    guesses.sum::<Option<usize>>().filter(|_| is_tight).unwrap_or(0)
}

/// Whether the cell can take no other value, or the value no other cell of some unit.
fn is_forced(board: &Board, box_size: BoxSize, cell: usize, value: u8, looks_around: bool) -> bool {
    let (size, cells) = (board.size, || 0..board.cells.len());
    let fits = |cell, value| fits(board, box_size, cell, value);
    let is_only_place = |kind: usize| {
        let mut unit = cells().filter(|&other| {
            other != cell && box_size.place_of(other)[kind] == box_size.place_of(cell)[kind]
        });
        unit.all(|other| !fits(other, value))
    };
    (1..=size as u8).all(|other| other == value || !fits(cell, other))
        || (looks_around && (0..3).any(is_only_place))
}
