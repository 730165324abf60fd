//! The reference cryptarithm solver against a search of every assignment.

#[path = "../../reference/cryptarithm.rs"]
#[allow(dead_code, reason = "only the solver is timed")]
mod solver;

use std::io;
use std::time::Instant;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PUZZLES: usize = 1000;

pub fn report() -> io::Result<()> {
    let mut dice = ChaCha8Rng::seed_from_u64(0);
    let (mut reference, mut plain, mut solvable) = (0.0, 0.0, 0);
    for puzzle in (0..PUZZLES).map(|_| puzzle(&mut dice)) {
        let began = Instant::now();
        let has_solution = solver::solve(&puzzle, true).is_some();
        let between = Instant::now();
        assert_eq!(search(&puzzle, &mut [0; 10], 0, 0), has_solution, "{puzzle:?}");
        reference += (between - began).as_secs_f64();
        plain += between.elapsed().as_secs_f64();
        solvable += usize::from(has_solution);
    }
    println!("{PUZZLES} cryptarithms of ten letters, {solvable} of them solvable");
    println!(
        "  reference {reference:.3} s, plain search {plain:.1} s: {:.0} times as fast",
        plain / reference
    );
    Ok(())
}

/// Half are true sums in disguise, and half have a random sum.
fn puzzle(dice: &mut ChaCha8Rng) -> [String; 3] {
    let mut letters: Vec<char> = ('A'..='J').collect();
    letters.shuffle(dice);
    let is_true = dice.random();
    loop {
        let [a, b, other] = [(); 3].map(|()| dice.random_range(10_000..1_000_000));
        let spell = |number: u32| {
            number.to_string().bytes().map(|digit| letters[usize::from(digit - b'0')]).collect()
        };
        let words: [String; 3] = [a, b, if is_true { a + b } else { other }].map(spell);
        if letters.iter().all(|letter| words.concat().contains(*letter)) {
            return words;
        }
    }
}

fn search(words: &[String; 3], digits: &mut [u32; 10], letter: usize, used: u32) -> bool {
    if letter == digits.len() {
        let value = |word: &String| {
            word.bytes().fold(0, |value, letter| value * 10 + digits[usize::from(letter - b'A')])
        };
        return value(&words[0]) + value(&words[1]) == value(&words[2]);
    }
    (0..10).filter(|digit| used & 1 << digit == 0).any(|digit| {
        digits[letter] = digit;
        search(words, digits, letter + 1, used | 1 << digit)
    })
}
