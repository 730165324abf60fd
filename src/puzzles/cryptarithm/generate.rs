//! Makes a cryptarithm from a seed.

use crate::puzzles::random::Random;

/// A line with exactly this many different letters, from 2 to 10.
pub fn puzzle(seed: u64, letters: usize, solvable: bool) -> String {
    let mut random = Random::new(seed);
    let mut alphabet: Vec<char> = ('A'..='Z').collect();
    let names: Vec<char> =
        (0..10).map(|_| alphabet.swap_remove(random.below(alphabet.len()))).collect();
    loop {
        let longest = letters / 2 + 1 + random.below(2);
        let lengths = [longest - random.below(2), longest - random.below(2)];
        let operands =
            lengths.map(|length| (0..length).fold(0, |number, _| number * 10 + random.below(10)));
        // A sum that is a little off looks like any other, and often has no solution.
        let error = if solvable {
            0
        } else {
            (1 + random.below(9)) * 10usize.pow(random.below(longest) as u32)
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

#[cfg(test)]
mod tests {
    use crate::puzzles::cryptarithm::{is_solvable, letter_count, words};

    #[test]
    fn puzzles_are_as_ordered() {
        for (seed, solvable) in (0..8).flat_map(|seed| [(seed, true), (seed, false)]) {
            for letters in 2..=10 {
                let words = words(super::puzzle(seed, letters, solvable).as_bytes()).unwrap();
                assert_eq!((letter_count(&words), is_solvable(&words)), (letters, solvable));
                assert!(words.iter().all(|word| word.len() <= 9));
            }
        }
    }
}
