//! A partly filled board, and the deductions that fill more of it without guessing.

use super::shape::Shape;

/// Called with the board's cells each time one of them is filled.
pub type Watcher<'a> = dyn FnMut(&[u8]) + 'a;

/// A set of values: bit 0 stands for the value 1.
type Values = u64;

/// A value for a cell.
#[derive(Clone, Copy)]
pub struct Move {
    pub cell: usize,
    pub value: u8,
}

/// Names a row, column or box that can no longer be completed.
pub struct DeadEnd {
    pub unit: usize,
}

/// A board without conflicts.
#[derive(Clone)]
pub struct Board<'a> {
    shape: &'a Shape,
    cells: Vec<u8>,
    /// What each cell may still hold. For a filled cell that is its own value.
    candidates: Vec<Values>,
    /// The units whose candidates have changed since they were last examined.
    changed: Vec<bool>,
}

impl<'a> Board<'a> {
    /// Returns `None` if two givens conflict.
    pub fn new(shape: &'a Shape, givens: &[u8]) -> Option<Self> {
        let mut board = Self {
            shape,
            cells: vec![0; shape.cell_count()],
            candidates: vec![all_values(shape); shape.cell_count()],
            changed: vec![true; shape.units.len()],
        };
        for (cell, &value) in givens.iter().enumerate().filter(|&(_, &value)| value != 0) {
            if board.candidates[cell] & only(value) == 0 {
                return None;
            }
            board.play(Move { cell, value }, &mut |_| {});
        }
        Some(board)
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == 0)
    }

    pub fn candidate_count(&self, cell: usize) -> u32 {
        self.candidates[cell].count_ones()
    }

    /// The moves that fill `cell` without a conflict.
    pub fn moves(&self, cell: usize) -> impl Iterator<Item = Move> {
        let allowed = move |&value: &u8| self.candidates[cell] & only(value) != 0;
        (1..=u8::MAX).take(self.shape.size).filter(allowed).map(move |value| Move { cell, value })
    }

    /// Fills a cell with one of its candidates.
    pub fn play(&mut self, Move { cell, value }: Move, watcher: &mut Watcher) {
        let shape = self.shape;
        self.cells[cell] = value;
        self.rule_out(cell, !only(value));
        for unit in shape.units_of[cell] {
            for &neighbour in shape.units[unit].iter().filter(|&&other| other != cell) {
                self.rule_out(neighbour, only(value));
            }
        }
        watcher(&self.cells);
    }

    /// Plays forced moves until none is left.
    pub fn propagate(&mut self, watcher: &mut Watcher) -> Result<(), DeadEnd> {
        while let Some(unit) = self.changed.iter().position(|&changed| changed) {
            self.changed[unit] = false;
            self.examine(unit, watcher)?;
        }
        Ok(())
    }

    /// A move is forced when its cell has no other candidate, or its value no other place.
    fn examine(&mut self, unit: usize, watcher: &mut Watcher) -> Result<(), DeadEnd> {
        let shape = self.shape;
        let (mut with_a_place, mut with_several_places) = (0, 0);
        for &cell in &shape.units[unit] {
            with_several_places |= with_a_place & self.candidates[cell];
            with_a_place |= self.candidates[cell];
        }
        if with_a_place != all_values(shape) {
            return Err(DeadEnd { unit });
        }

        for &cell in &shape.units[unit] {
            if self.cells[cell] != 0 {
                continue;
            }
            let candidates = self.candidates[cell];
            let only_here = candidates & !with_several_places;
            let choices = if only_here == 0 { candidates } else { only_here };
            if choices.is_power_of_two() {
                self.play(Move { cell, value: choices.trailing_zeros() as u8 + 1 }, watcher);
            } else if candidates == 0 || only_here != 0 {
                // Nothing fits this cell, or two values both need it.
                return Err(DeadEnd { unit });
            }
        }
        Ok(())
    }

    fn rule_out(&mut self, cell: usize, values: Values) {
        if self.candidates[cell] & values != 0 {
            self.candidates[cell] &= !values;
            for unit in self.shape.units_of[cell] {
                self.changed[unit] = true;
            }
        }
    }
}

fn only(value: u8) -> Values {
    1 << (value - 1)
}

fn all_values(shape: &Shape) -> Values {
    Values::MAX >> (Values::BITS as usize - shape.size)
}
