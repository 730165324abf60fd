//! Decides what the symbols in the cells stand for, from all the boards together.

use super::grid::{Grid, Symbol};

#[derive(Clone, Copy)]
pub struct Alphabet {
    size: usize,
    /// The value of `A` before any shift: 10 beside digits, 1 where there are only letters.
    first_letter: u8,
    /// 0 is a value, as in `0` to `F`, so that every value is one more than it looks.
    from_zero: bool,
    /// A letter that stands for an empty cell.
    blank_letter: Option<u8>,
    /// Negative numbers other than -1 occur, so -1 cannot be taken for an empty cell.
    signed: bool,
}

impl Alphabet {
    pub fn of(grids: &[Grid], size: usize) -> Self {
        let (mut numbers, mut letters, mut signed) = ([false; 256], [false; 256], false);
        for &symbol in grids.iter().flat_map(|grid| &grid.symbols) {
            match symbol {
                Symbol::Number(number) => numbers[usize::from(number)] = true,
                Symbol::Letter(letter) => letters[usize::from(letter)] = true,
                Symbol::Negative(number) => signed |= number != 1,
                Symbol::Blank => {}
            }
        }
        let letters: Vec<u8> = (0..=u8::MAX).filter(|&l| letters[usize::from(l)]).collect();
        let first_letter = if numbers[1..].contains(&true) { 10 } else { 1 };
        // Beside numbers of two digits, a letter is no value.
        let blank_letter = match letters[..] {
            [only] if size > 9 && numbers[10..=size].contains(&true) => Some(only),
            _ => blank_letter(&letters, first_letter, size),
        };
        let mut alphabet = Self { size, first_letter, from_zero: false, blank_letter, signed };
        let reaches_size = numbers[size..].contains(&true)
            || letters.iter().any(|&letter| {
                alphabet.value(Symbol::Letter(letter)).is_some_and(|v| usize::from(v) >= size)
            });
        let uses_letters = letters.iter().any(|&letter| Some(letter) != alphabet.blank_letter);
        alphabet.from_zero = first_letter == 10
            && numbers[0]
            && !reaches_size
            && alphabet.zero_is_a_value(grids, uses_letters);
        alphabet
    }

    /// The value of a cell, 0 if it is empty, or nothing if the symbol makes no sense.
    pub fn value(self, symbol: Symbol) -> Option<u8> {
        let shift = u8::from(self.from_zero);
        match symbol {
            _ if self.is_blank(symbol) => Some(0),
            Symbol::Number(number) => Some(number.saturating_add(shift)),
            Symbol::Letter(letter) => {
                let value = letter.to_ascii_uppercase() - b'A' + self.first_letter + shift;
                // Far beyond the alphabet it is more likely a mark than a wrong value.
                (usize::from(value) <= self.size.max(9) + 2).then_some(value)
            }
            Symbol::Negative(_) | Symbol::Blank => None,
        }
    }

    fn is_blank(self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Blank => true,
            Symbol::Negative(_) => !self.signed,
            Symbol::Letter(letter) => Some(letter) == self.blank_letter,
            Symbol::Number(_) => false,
        }
    }

    /// Whether something else marks the empty cells, or the last board has a 0 in each row and
    /// column just as it has any other value.
    fn zero_is_a_value(self, grids: &[Grid], uses_letters: bool) -> bool {
        const ZERO: Symbol = Symbol::Number(0);
        let has_blanks = |grid: &Grid| grid.symbols.iter().any(|&symbol| self.is_blank(symbol));
        let rows = || grids.iter().flat_map(|grid| grid.symbols.chunks(self.size));
        let zeros = |row: &[Symbol]| row.iter().filter(|&&symbol| symbol == ZERO).count();
        let one_a_row = rows().rev().take(self.size).all(|row| zeros(row) == 1);
        grids.iter().any(|grid| has_blanks(grid) && grid.symbols.contains(&ZERO))
            || (one_a_row && grids.iter().any(has_blanks))
            || (one_a_row && uses_letters && rows().all(|row| zeros(row) == 1))
    }
}

/// The one letter, if any, that lies outside the alphabet or is in the other case.
fn blank_letter(letters: &[u8], first_letter: u8, size: usize) -> Option<u8> {
    let value = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A' + first_letter);
    let is_odd_case = |letter: u8| {
        let alike = |other: &&u8| other.is_ascii_uppercase() == letter.is_ascii_uppercase();
        letters.len() > 3 && letters.iter().filter(alike).count() == 1
    };
    let mut outside =
        letters.iter().copied().filter(|&l| value(l) > size.max(9) + 1 || is_odd_case(l));
    match (outside.next(), outside.next()) {
        (Some(letter), None) => Some(letter),
        _ => letters.iter().copied().find(|&l| b"xX".contains(&l) && value(l) > size),
    }
}
