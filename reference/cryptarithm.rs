//! Solves puzzles such as SEND + MORE = MONEY by recursive backtracking.
//!
//! The search gives the letters their digits one at a time, starting with those in the units
//! column. It checks each column as soon as it can, so a bad choice is dropped at once.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};

/// Reads three upper-case words and prints one solution, or nothing if there is none.
pub fn run(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let [op1, op2, sum] = read_words(input)?;
    if let Some([op1, op2, sum]) = solve(&op1, &op2, &sum) {
        let width = op1.len().max(op2.len()).max(sum.len());
        for (sign, number) in [("  ", op1), (" +", op2), ("  ", sum)] {
            // Padded here because `format!` panics on widths above 65,535.
            writeln!(output, "{sign}{}{number}", " ".repeat(width - number.len()))?;
        }
    }
    output.flush()
}

/// Returns the three words with digits for letters, such that `op1 + op2 = sum`.
///
/// No two letters share a digit, and a number may start with zeros.
pub fn solve(op1: &str, op2: &str, sum: &str) -> Option<[String; 3]> {
    let mut alphabet = Vec::new();
    let words =
        [spell(op1, &mut alphabet)?, spell(op2, &mut alphabet)?, spell(sum, &mut alphabet)?];
    let steps = plan(&columns(&words), alphabet.len());

    let mut digits = [0; 10];
    if !assign(&steps, &mut digits, &mut [false; 10]) {
        return None;
    }
    let numeral = |&letter: &Letter| char::from(b'0' + digits[usize::from(letter)]);
    Some(words.map(|word| word.iter().map(numeral).collect()))
}

/// Finds digits for the letters of the remaining steps. Recursing once a letter, and not once a
/// column, keeps the depth at ten however long the words are.
fn assign(steps: &[Step], digits: &mut Digits, taken: &mut [bool; 10]) -> bool {
    let Some((step, later_steps)) = steps.split_first() else {
        return true;
    };
    for digit in 0..10 {
        if taken[usize::from(digit)] {
            continue;
        }
        digits[usize::from(step.letter)] = digit;
        taken[usize::from(digit)] = true;
        if step.checks.iter().all(|check| check.holds(digits)) && assign(later_steps, digits, taken)
        {
            return true;
        }
        taken[usize::from(digit)] = false;
    }
    false
}

/// A letter's position among the puzzle's distinct letters, from 0 to 9.
type Letter = u8;

/// The digit of each letter.
type Digits = [u8; 10];

/// One level of the search: a letter to choose, and the checks that were waiting for it.
struct Step {
    letter: Letter,
    checks: Vec<Check>,
}

/// One column of the addition. A word too short to reach it has `None`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Column {
    op1: Option<Letter>,
    op2: Option<Letter>,
    sum: Option<Letter>,
}

impl Column {
    /// Drops a letter that stands both above and below the line. The column says nothing about
    /// such a letter, so the search need not choose it before checking the column.
    fn cancelled(self) -> Self {
        if self.op1 == self.sum {
            Self { op1: None, sum: None, ..self }
        } else if self.op2 == self.sum {
            Self { op2: None, sum: None, ..self }
        } else {
            self
        }
    }

    fn letters(self) -> impl Iterator<Item = Letter> {
        [self.op1, self.op2, self.sum].into_iter().flatten()
    }

    /// How far the two upper digits exceed the lower one.
    fn excess(self, digits: &Digits) -> i32 {
        let digit = |letter: Option<Letter>| letter.map_or(0, |l| digits[usize::from(l)]);
        i32::from(digit(self.op1) + digit(self.op2)) - i32::from(digit(self.sum))
    }
}

/// A column, with the neighbour on its right that decides what is carried into it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Check {
    column: Column,
    right: Column,
}

impl Check {
    fn holds(self, digits: &Digits) -> bool {
        // In a true addition a column's excess plus its incoming carry is 0, or 10 if it carries
        // in turn. So the excess alone tells whether it carries, without looking further right.
        let carry = i32::from(self.right.excess(digits) >= 9);
        matches!(self.column.excess(digits) + carry, 0 | 10)
    }

    fn letters(self) -> impl Iterator<Item = Letter> {
        self.column.letters().chain(self.right.letters())
    }
}

/// Numbers a word's letters, adding new ones to `alphabet`. An eleventh letter can have no digit.
fn spell(word: &str, alphabet: &mut Vec<char>) -> Option<Vec<Letter>> {
    word.chars()
        .map(|symbol| {
            if !alphabet.contains(&symbol) {
                alphabet.push(symbol);
            }
            (0..10).zip(alphabet.iter()).find(|&(_, &known)| known == symbol).map(|(at, _)| at)
        })
        .collect()
}

/// Lists the columns from right to left. An empty column at each end says that nothing is carried
/// into the addition and nothing out of it.
fn columns(words: &[Vec<Letter>; 3]) -> Vec<Column> {
    let width = words.iter().map(Vec::len).max().unwrap_or(0);
    let [mut op1, mut op2, mut sum] = words.each_ref().map(|word| word.iter().rev().copied());
    let mut columns = vec![Column::default()];
    for _ in 0..=width {
        columns.push(Column { op1: op1.next(), op2: op2.next(), sum: sum.next() }.cancelled());
    }
    columns
}

/// Orders the letters as the columns need them, and gives each check to the last of its letters.
fn plan(columns: &[Column], letter_count: usize) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    // A letter that cancels everywhere comes last, and takes whichever digit is left.
    let all_letters = (0..10).take(letter_count);
    for letter in columns.iter().flat_map(|column| column.letters()).chain(all_letters) {
        if steps.iter().all(|step| step.letter != letter) {
            steps.push(Step { letter, checks: Vec::new() });
        }
    }

    // Long words repeat the same few checks, and a set keeps one of each.
    let checks: BTreeSet<Check> =
        columns.windows(2).map(|pair| Check { right: pair[0], column: pair[1] }).collect();
    for check in checks {
        let is_needed = |step: &&mut Step| check.letters().any(|letter| letter == step.letter);
        if let Some(last_needed) = steps.iter_mut().rfind(is_needed) {
            last_needed.checks.push(check);
        }
    }
    steps
}

/// Stops at the line that holds the third word, so that nobody has to type an end of file.
fn read_words(input: impl BufRead) -> io::Result<[String; 3]> {
    let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
    let mut words = Vec::new();
    for line in input.split(b'\n') {
        let line = line?;
        let text = String::from_utf8_lossy(&line);
        words.extend(text.trim_start_matches('\u{feff}').split_whitespace().map(String::from));
        if words.len() >= 3 {
            break;
        }
    }
    if let Some(symbol) = words.iter().flat_map(|w| w.chars()).find(|c| !c.is_ascii_uppercase()) {
        return Err(invalid(format!(
            "words may use only the letters A to Z, but found {symbol:?}"
        )));
    }
    words.try_into().map_err(|words: Vec<String>| {
        invalid(format!("expected three words, such as SEND MORE MONEY, but found {}", words.len()))
    })
}
