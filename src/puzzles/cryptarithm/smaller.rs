//! Cryptarithms that are smaller than a given one, in the order in which they are worth trying.

use super::{generate, is_solvable, letter_count, words};
use crate::puzzles::Solutions;
use crate::reference::cryptarithm::Rules;

/// Small puzzles that differ in what they ask of a solver: carries, leading zeros, repeated letters,
/// words of unlike length, one solution or many or none.
const SMALL_CRYPTARITHMS: &str = "A A A, A A B, A B A, A B AB, AA A A, A BB A, AB A B, AA AA BB, AA B BA, AAA B AAA, \
    A A AB, AB AB B, AB BA AB, AA AA AB, AA AA A, A A AA, AB AB AB, AAA AAA B, \
    A B C, A A BC, AB B C, A BB CAA, AB AB CBB, AA BB CC, AB BA CC, AAAA BBBB CCCC, ABAB BABA CCCC, AB B BC, \
    AB AB CAB, AA B ABC, AAA AAA BBC, ABC ABC ABC, AA BB C, \
    A B CD, AB CB BDA, AB A CDC, AB BA CDC, ABB ABB CBBD, AB AB CD, AAB AAB CCD, AA BB CD, AB CD AB, ABC BAC CD";

/// A last resort, for faults that need long words and not many letters.
const LONG_CRYPTARITHMS: [&str; 3] = [
    "AAAAAAAAA AAAAAAAAA BBBBBBBBB",
    "ABABABABA BABABABAB CCCCCCCCC",
    "AAAAAAAAA AAAAAAAAA BBBBBBBBC",
];

/// Each has as many addends as the input, since a program may take no other number.
pub fn candidates(input: &[u8], rules: Rules) -> Vec<String> {
    let Ok(puzzle) = words(input, rules) else { return Vec::new() };
    let rules = Rules { most_addends: puzzle.len() - 1, ..rules };
    let solvable = is_solvable(&puzzle, rules);
    let size = |words: &[String]| (letter_count(words), words.concat().len());
    let small = SMALL_CRYPTARITHMS.split(", ").map(String::from);
    let letter_counts: &[usize] = match rules.most_addends {
        2 => &[4],
        ..=generate::MOST_ADDENDS => &[2, 3, 4],
        _ => &[],
    };
    let solutions = if solvable { Solutions::Some } else { Solutions::None };
    let generated = letter_counts.iter().flat_map(|&letters| {
        (0..8).map(move |seed| generate::puzzle(seed, rules, letters, solutions))
    });
    let long = LONG_CRYPTARITHMS.map(String::from).into_iter();
    let lines = small.chain(generated).chain(long.filter(|_| letter_count(&puzzle) > 4));
    let mut candidates: Vec<Vec<String>> =
        lines.filter_map(|line| words(line.as_bytes(), rules).ok()).collect();
    candidates.extend(reductions(&puzzle));
    candidates
        .retain(|candidate| candidate.len() == puzzle.len() && size(candidate) < size(&puzzle));
    // A fault nearly always needs a puzzle of the same kind.
    candidates.sort_by_cached_key(|candidate| {
        let (letters, length) = size(candidate);
        (
            is_solvable(candidate, rules) != solvable,
            letters.max(4),
            length > size(&puzzle).1,
            letters,
            length,
        )
    });
    candidates.iter().map(|candidate| candidate.join(" ") + "\n").collect()
}

/// The puzzle less one column, or with two letters made one.
fn reductions(puzzle: &[String]) -> Vec<Vec<String>> {
    const WIDEST: usize = 12;
    let without = |column: usize| {
        puzzle
            .iter()
            .cloned()
            .map(|mut word| {
                if word.len() > column.max(1) {
                    word.remove(word.len() - 1 - column);
                }
                word
            })
            .collect()
    };
    let mut letters: Vec<char> = puzzle.concat().chars().collect();
    letters.sort_unstable();
    letters.dedup();
    let merged = letters.windows(2).map(|pair| {
        puzzle.iter().map(|word| word.replace(pair[1], &pair[0].to_string())).collect()
    });
    (0..WIDEST).map(without).chain(merged).collect()
}
