//! Seeded puzzles. A seed must give the same puzzle in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::reference;

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }
}

/// A line with exactly this many different letters, from 2 to 10.
pub fn cryptarithm(seed: u64, letters: usize, solvable: bool) -> String {
    let mut dice = Dice::new(seed);
    let mut alphabet: Vec<char> = ('A'..='Z').collect();
    let names: Vec<char> =
        (0..10).map(|_| alphabet.swap_remove(dice.below(alphabet.len()))).collect();
    loop {
        let longest = letters / 2 + 1 + dice.below(2);
        let lengths = [longest - dice.below(2), longest - dice.below(2)];
        let operands =
            lengths.map(|length| (0..length).fold(0, |number, _| number * 10 + dice.below(10)));
        // A sum that is a little off looks like any other, and often has no solution.
        let error = if solvable {
            0
        } else {
            (1 + dice.below(9)) * 10usize.pow(dice.below(longest) as u32)
        };
        let numbers = [
            (operands[0], lengths[0]),
            (operands[1], lengths[1]),
            (operands[0] + operands[1] + error, 1),
        ];
        let spell = |(number, length): (usize, usize)| {
            format!("{number:0length$}")
                .bytes()
                .map(|digit| names[usize::from(digit - b'0')])
                .collect()
        };
        let words: [String; 3] = numbers.map(spell);
        if super::letter_count(&words) == letters && super::is_solvable(&words) == solvable {
            return words.join(" ") + "\n";
        }
    }
}

/// Rows of numbers. One that has no solution shows no conflict, unless it is too full to hide one.
pub fn sudoku(seed: u64, size: usize, empty: usize, solvable: bool) -> String {
    const TRIES: usize = 2000;
    let mut dice = Dice::new(seed);
    let mut cells = reference::sudoku::generate(size, empty, seed).unwrap_or_default();
    for tried in (0..2 * TRIES).take_while(|_| !solvable && !cells.is_empty()) {
        let (cell, value) = (dice.below(cells.len()), 1 + dice.below(size) as u8);
        let is_plain = (0..cells.len())
            .any(|other| cells[other] == value && super::are_peers(size, cell, other));
        let mut spoilt = cells.clone();
        spoilt[cell] = value;
        if cells[cell] != 0
            && (!is_plain || tried > TRIES)
            && reference::sudoku::solve(size, &spoilt).is_none()
        {
            cells = spoilt;
            break;
        }
    }
    super::board_text(size, &cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles;

    #[test]
    fn puzzles_are_as_ordered() {
        for (seed, solvable) in (0..8).flat_map(|seed| [(seed, true), (seed, false)]) {
            for letters in 2..=10 {
                let words =
                    puzzles::words(cryptarithm(seed, letters, solvable).as_bytes()).unwrap();
                assert_eq!(
                    (puzzles::letter_count(&words), puzzles::is_solvable(&words)),
                    (letters, solvable)
                );
                assert!(words.iter().all(|word| word.len() <= 9));
            }
            for empty in [20, 35, 50] {
                let (size, cells) =
                    puzzles::given_board(sudoku(seed, 9, empty, solvable).as_bytes()).unwrap();
                assert_eq!(cells.iter().filter(|&&value| value == 0).count(), empty);
                assert_eq!(reference::sudoku::solve(size, &cells).is_some(), solvable);
            }
        }
    }
}
