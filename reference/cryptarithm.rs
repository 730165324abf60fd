//! Solves puzzles such as SEND + MORE = MONEY by recursive backtracking.
//!
//! The search gives the letters their digits one at a time, starting with those in the units
//! column. It adds up each column as soon as it can, so a bad choice is dropped at once.

use std::io::{self, BufRead, Write};

/// The rules that differ from course to course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Whether a word of several letters may start with 0.
    pub leading_zeros: bool,
    /// How many words may stand above the line. There are always at least two.
    pub most_addends: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self { leading_zeros: true, most_addends: 2 }
    }
}

/// Reads the addends and then the sum, and prints one solution, or nothing if there is none.
pub fn run(input: impl BufRead, mut output: impl Write, rules: Rules) -> io::Result<()> {
    let words = read_words(input, rules.most_addends)?;
    let numbers = solve(&words, rules.leading_zeros).unwrap_or_default();
    let width = numbers.iter().map(String::len).max().unwrap_or(0);
    for (line, number) in numbers.iter().enumerate() {
        let sign = if line == 0 || line == numbers.len() - 1 { "  " } else { " +" };
        // Padded here because `format!` panics on widths above 65,535.
        writeln!(output, "{sign}{}{number}", " ".repeat(width - number.len()))?;
    }
    output.flush()
}

/// Returns the words with digits for letters, such that the last is the sum of the others.
///
/// No two letters share a digit.
pub fn solve(words: &[String], leading_zeros: bool) -> Option<Vec<String>> {
    let mut alphabet = Vec::new();
    let words: Vec<Word> =
        words.iter().map(|word| spell(word, &mut alphabet)).collect::<Option<_>>()?;
    let mut steps = plan(columns(&words), alphabet.len());
    if !leading_zeros {
        for step in &mut steps {
            let leads = words.iter().any(|word| word.len() > 1 && word[0] == step.letter);
            step.lowest_digit = u8::from(leads);
        }
    }

    let mut digits = [0; 10];
    if !assign(&steps, 0, &mut digits, &mut [false; 10]) {
        return None;
    }
    let numeral = |&letter: &Letter| char::from(b'0' + digits[letter]);
    Some(words.iter().map(|word| word.iter().map(numeral).collect()).collect())
}

/// Finds digits for the letters of the remaining steps. Recursing once a letter, and not once a
/// column, keeps the depth at ten however long the words are.
fn assign(steps: &[Step], carry: i64, digits: &mut Digits, taken: &mut [bool; 10]) -> bool {
    let Some((step, later_steps)) = steps.split_first() else {
        return carry == 0;
    };
    for digit in step.lowest_digit..10 {
        if taken[usize::from(digit)] {
            continue;
        }
        digits[step.letter] = digit;
        taken[usize::from(digit)] = true;
        if let Some(carry) = add(&step.columns, carry, digits)
            && assign(later_steps, carry, digits, taken)
        {
            return true;
        }
        taken[usize::from(digit)] = false;
    }
    false
}

/// Returns what the last of these columns carries, or `None` if one of them does not add up.
fn add(columns: &[Column], mut carry: i64, digits: &Digits) -> Option<i64> {
    for column in columns {
        let mut excess = carry;
        for term in column {
            excess += term.times * i64::from(digits[term.letter]);
        }
        if excess % 10 != 0 {
            return None;
        }
        carry = excess / 10;
    }
    Some(carry)
}

/// A letter's position among the puzzle's distinct letters, from 0 to 9.
type Letter = usize;

type Word = Vec<Letter>;

/// The digit of each letter.
type Digits = [u8; 10];

/// One column of the addition.
type Column = Vec<Term>;

/// A letter in a column.
struct Term {
    letter: Letter,
    /// How often it stands above the line, less one if it also stands below.
    times: i64,
}

/// One level of the search: a letter to choose, and the columns that were waiting for it.
struct Step {
    letter: Letter,
    lowest_digit: u8,
    columns: Vec<Column>,
}

/// Numbers a word's letters, adding new ones to `alphabet`. An eleventh letter can have no digit.
fn spell(word: &str, alphabet: &mut Vec<char>) -> Option<Word> {
    word.chars()
        .map(|symbol| {
            if !alphabet.contains(&symbol) {
                alphabet.push(symbol);
            }
            alphabet.iter().take(10).position(|&known| known == symbol)
        })
        .collect()
}

/// Lists the columns from right to left.
fn columns(words: &[Word]) -> Vec<Column> {
    let width = words.iter().map(Vec::len).max().unwrap_or(0);
    let mut columns: Vec<Column> = (0..width).map(|_| Vec::new()).collect();
    for (line, word) in words.iter().enumerate() {
        let times = if line == words.len() - 1 { -1 } else { 1 };
        for (column, &letter) in columns.iter_mut().zip(word.iter().rev()) {
            match column.iter_mut().find(|term| term.letter == letter) {
                Some(term) => term.times += times,
                None => column.push(Term { letter, times }),
            }
        }
    }
    // A column says nothing about a letter that cancels, so it need not wait for that letter.
    for column in &mut columns {
        column.retain(|term| term.times != 0);
    }
    columns
}

/// Orders the letters as the columns need them, and gives each column to the first step that knows
/// its letters and its carry.
fn plan(columns: Vec<Column>, letter_count: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    for column in columns {
        for term in &column {
            include(&mut steps, term.letter);
        }
        if let Some(step) = steps.last_mut() {
            step.columns.push(column);
        }
    }
    // A letter that cancels everywhere comes last, and takes whichever digit is left.
    for letter in 0..letter_count {
        include(&mut steps, letter);
    }
    steps
}

fn include(steps: &mut Vec<Step>, letter: Letter) {
    if steps.iter().all(|step| step.letter != letter) {
        steps.push(Step { letter, lowest_digit: 0, columns: Vec::new() });
    }
}

/// Stops at the line that holds the last word that there can be, so that nobody has to type an end
/// of file after it.
fn read_words(input: impl BufRead, most_addends: usize) -> io::Result<Vec<String>> {
    let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
    let mut words = Vec::new();
    for line in input.split(b'\n') {
        let line = line?;
        let text = String::from_utf8_lossy(&line);
        words.extend(text.trim_start_matches('\u{feff}').split_whitespace().map(String::from));
        if words.len() > most_addends {
            break;
        }
    }
    if let Some(symbol) = words.iter().flat_map(|w| w.chars()).find(|c| !c.is_ascii_uppercase()) {
        return Err(invalid(format!(
            "words may use only the letters A to Z, but found {symbol:?}"
        )));
    }
    let (found, most) = (words.len(), most_addends + 1);
    if !(3..=most).contains(&found) {
        let wanted = if most == 3 { "three".into() } else { format!("3 to {most}") };
        return Err(invalid(format!(
            "expected {wanted} words, such as SEND MORE MONEY, but found {found}"
        )));
    }
    Ok(words)
}
