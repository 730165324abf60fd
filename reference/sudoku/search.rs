//! Depth-first search over a tree of guesses.
//!
//! One bad guess near the root can bury a search in a huge subtree that holds no solution. So a
//! search that meets too many dead ends starts again from the root, with what it has learnt about
//! where the puzzle is tight. Its allowance grows each time, so in the end a search runs to
//! completion, and "no solution" is always a proof.

use super::board::{Board, DeadEnd, Move, Watcher};
use super::generate::Random;
use super::shape::Shape;

/// How many dead ends the first search may meet.
const FIRST_ALLOWANCE: u64 = 50;

/// Completes the puzzle, telling `watcher` of every cell filled on the way.
pub fn solve(shape: &Shape, puzzle: &[u8], watcher: &mut Watcher) -> Option<Vec<u8>> {
    let mut board = Board::new(shape, puzzle)?;
    board.propagate(watcher).ok()?;
    let mut search = Search {
        shape,
        watcher,
        // A fixed seed, so that one puzzle always gets one solution.
        random: Random::new(0),
        dead_ends_left: 0,
        dead_ends_in_unit: vec![0; shape.units.len()],
        last_values: vec![0; shape.cell_count()],
    };

    let mut allowance = FIRST_ALLOWANCE;
    loop {
        search.dead_ends_left = allowance;
        match search.depth_first(&mut Node::leaf(None), board.clone()) {
            Outcome::Solved(solution) => return Some(solution),
            Outcome::NoSolution => return None,
            Outcome::GaveUp => allowance = allowance.saturating_add(allowance / 10),
        }
    }
}

/// A node of the search tree. The guesses on the path from the root lead to its board.
struct Node {
    /// `None` at the root.
    guess: Option<Move>,
    /// One child for each value that some empty cell could take.
    children: Vec<Node>,
}

impl Node {
    fn leaf(guess: Option<Move>) -> Self {
        Self { guess, children: Vec::new() }
    }
}

/// What came of searching a subtree.
enum Outcome {
    Solved(Vec<u8>),
    NoSolution,
    GaveUp,
}

struct Search<'a, 'w> {
    shape: &'a Shape,
    watcher: &'a mut Watcher<'w>,
    random: Random,
    dead_ends_left: u64,
    dead_ends_in_unit: Vec<u64>,
    /// What each cell held when it was last filled without reaching a dead end.
    last_values: Vec<u8>,
}

impl Search<'_, '_> {
    /// Searches the subtree of `node`, given a copy of its parent's board.
    fn depth_first(&mut self, node: &mut Node, mut board: Board) -> Outcome {
        if let Some(guess) = node.guess {
            board.play(guess, self.watcher);
        }
        if let Err(dead_end) = board.propagate(self.watcher) {
            return self.back_out_of(dead_end);
        }
        let Some(cell) = self.tightest_cell(&board) else {
            return Outcome::Solved(board.cells().to_vec());
        };

        self.remember_values(&board);
        node.children = self.children(&board, cell);
        for child in &mut node.children {
            match self.depth_first(child, board.clone()) {
                // Cutting off a failed subtree keeps the tree no bigger than the path needs.
                Outcome::NoSolution => child.children = Vec::new(),
                outcome => return outcome,
            }
        }
        Outcome::NoSolution
    }

    fn back_out_of(&mut self, dead_end: DeadEnd) -> Outcome {
        self.dead_ends_in_unit[dead_end.unit] += 1;
        self.dead_ends_left -= 1;
        if self.dead_ends_left == 0 { Outcome::GaveUp } else { Outcome::NoSolution }
    }

    /// Picks the empty cell where a wrong guess should show soonest: one with few candidates, in
    /// units that have seen many dead ends. A full board has none.
    fn tightest_cell(&self, board: &Board) -> Option<usize> {
        let slack = |cell: usize| {
            let dead_ends = self.shape.units_of[cell].map(|unit| self.dead_ends_in_unit[unit]);
            f64::from(board.candidate_count(cell)) / (1 + dead_ends.iter().sum::<u64>()) as f64
        };
        let scored = board.empty_cells().map(|cell| (slack(cell), cell));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell)
    }

    /// The cell's last value goes first, so that a restart keeps the parts that were working.
    fn children(&mut self, board: &Board, cell: usize) -> Vec<Node> {
        let mut guesses = self.random.shuffled(board.moves(cell));
        guesses.sort_by_key(|guess| guess.value != self.last_values[cell]);
        guesses.into_iter().map(|guess| Node::leaf(Some(guess))).collect()
    }

    fn remember_values(&mut self, board: &Board) {
        for (last_value, &value) in self.last_values.iter_mut().zip(board.cells()) {
            if value != 0 {
                *last_value = value;
            }
        }
    }
}
