//! Makes a cryptarithm from a seed.

use std::collections::BTreeMap;

use crate::puzzles::Solutions;
use crate::puzzles::random::Random;
use crate::reference::cryptarithm::Rules;

/// With more, a puzzle with few letters or with no solution takes long to find.
pub const MOST_ADDENDS: usize = 6;

/// A line with as many addends as the rules allow, and exactly this many letters, from 2 to 10. A
/// single solution needs 4 or more.
pub fn puzzle(seed: u64, rules: Rules, letters: usize, solutions: Solutions) -> String {
    let mut random = Random::new(seed);
    let mut alphabet: Vec<char> = ('A'..='Z').collect();
    let names: Vec<char> =
        (0..10).map(|_| alphabet.swap_remove(random.below(alphabet.len()))).collect();
    loop {
        let longest = letters / 2 + 1 + random.below(2);
        let mut lengths =
            Vec::from_iter((0..rules.most_addends).map(|_| longest - random.below(2)));
        let mut digits = Vec::from_iter(0..10);
        // Many words, drawn freely, would nearly always use all ten digits.
        while rules.most_addends > 2 && digits.len() > letters {
            digits.swap_remove(random.below(digits.len()));
        }
        let mut draw = |&length: &usize| {
            (0..length).fold(0, |number, _| number * 10 + digits[random.below(digits.len())])
        };
        let mut numbers: Vec<usize> = lengths.iter().map(&mut draw).collect();
        // A sum that is a little off looks like any other, and often has no solution.
        let error = if solutions != Solutions::None {
            0
        } else {
            (1 + random.below(9)) * 10usize.pow(random.below(longest) as u32)
        };
        numbers.push(numbers.iter().sum::<usize>() + error);
        lengths.push(1);
        let spell = |(number, length): (usize, usize)| {
            format!("{number:0length$}")
                .bytes()
                .map(|digit| names[usize::from(digit - b'0')])
                .collect()
        };
        let words: Vec<String> = numbers.into_iter().zip(lengths).map(spell).collect();
        let is_as_ordered = || match solutions {
            Solutions::None => !super::is_solvable(&words, rules),
            Solutions::Some => super::is_solvable(&words, rules),
            Solutions::One => {
                super::is_solvable(&words, Rules { leading_zeros: false, ..rules })
                    && count_solutions(&weights(&words), 0, 0) == 1
            }
        };
        if super::letter_count(&words) == letters && is_as_ordered() {
            return words.join(" ") + "\n";
        }
    }
}

/// What each letter's digit is multiplied by in the addends less the sum, those of the rightmost
/// columns first. No word here has over nine letters.
fn weights(words: &[String]) -> Vec<i64> {
    let mut weights = BTreeMap::new();
    for (line, word) in words.iter().enumerate() {
        let sign = if line == words.len() - 1 { -1 } else { 1 };
        for (letter, column) in word.bytes().rev().zip(0..) {
            *weights.entry(letter).or_insert(0) += sign * 10i64.pow(column);
        }
    }
    let mut weights: Vec<i64> = weights.into_values().collect();
    weights.sort_by_key(|&weight| lowest_place(weight));
    weights
}

/// The largest power of ten that divides it.
fn lowest_place(weight: i64) -> i64 {
    (0..12)
        .map(|power| 10i64.pow(power))
        .take_while(|place| weight % place == 0)
        .last()
        .unwrap_or(1)
}

/// Counts those with leading zeros too. `taken` has a bit for each digit in use.
fn count_solutions(weights: &[i64], total: i64, taken: u16) -> usize {
    match weights {
        [] => usize::from(total == 0),
        // No later letter can mend the columns to the right of this one's.
        [weight, ..] if total % lowest_place(*weight) != 0 => 0,
        [weight, later @ ..] => (0..10)
            .filter(|digit| taken & (1 << digit) == 0)
            .map(|digit| count_solutions(later, total + weight * digit, taken | (1 << digit)))
            .sum(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cryptarithm::{is_solvable, letter_count, words};

    #[test]
    fn solutions_are_counted() {
        for (line, count) in
            [("SEND MORE MONEY", 25), ("A B A", 9), ("TO GO OUT", 1), ("AA BB CD", 0)]
        {
            let words = words(line.as_bytes(), Rules::default()).unwrap();
            assert_eq!(count_solutions(&weights(&words), 0, 0), count, "{line}");
        }
    }

    #[test]
    fn puzzles_are_as_ordered() {
        let kinds = [
            (2, true, 8),
            (2, false, 4),
            (3, false, 2),
            (MOST_ADDENDS, true, 1),
            (MOST_ADDENDS, false, 1),
        ];
        for (most_addends, leading_zeros, seeds) in kinds {
            let rules = Rules { leading_zeros, most_addends };
            let orders =
                (0..seeds).flat_map(|seed| [(seed, Solutions::None), (seed, Solutions::Some)]);
            for (seed, solutions) in orders.chain([(0, Solutions::One)]) {
                for letters in if solutions == Solutions::One { 4 } else { 2 }..=10 {
                    let line = puzzle(seed, rules, letters, solutions);
                    let words = words(line.as_bytes(), rules).unwrap();
                    assert_eq!(words.len(), most_addends + 1);
                    assert_eq!(letter_count(&words), letters);
                    assert_eq!(is_solvable(&words, rules), solutions != Solutions::None);
                    assert!(words.iter().all(|word| word.len() <= 9));
                }
            }
        }
    }
}
