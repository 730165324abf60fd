//! Checks both solvers against brute forces that share no code or idea with them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::cryptarithm;
use super::sudoku::{self, BoxSize, Display, Options};

fn below(random: &mut ChaCha8Rng, limit: usize) -> usize {
    random.next_u32() as usize % limit
}

fn printed(run: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<String> {
    let mut output = Vec::new();
    run(&mut output)?;
    Ok(String::from_utf8(output).unwrap())
}

fn assert_invalid(result: io::Result<String>, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(error.to_string().contains(cause), "{error} should mention {cause}");
}

fn adds_up(numbers: &[u64]) -> bool {
    numbers.split_last().is_some_and(|(sum, addends)| addends.iter().sum::<u64>() == *sum)
}

/// Tries every way to give distinct digits to the first `letters` letters of the alphabet.
fn some_assignment_adds_up(
    words: &[String],
    leading_zeros: bool,
    letters: usize,
    digits: &mut Vec<u64>,
) -> bool {
    if digits.len() == letters {
        let value = |word: &String| {
            let value = word.bytes().fold(0, |n, b| n * 10 + digits[usize::from(b - b'A')]);
            (leading_zeros || value.to_string().len() == word.len()).then_some(value)
        };
        return words
            .iter()
            .map(value)
            .collect::<Option<Vec<_>>>()
            .is_some_and(|all| adds_up(&all));
    }
    (0..10).any(|digit| {
        if digits.contains(&digit) {
            return false;
        }
        digits.push(digit);
        let found = some_assignment_adds_up(words, leading_zeros, letters, digits);
        digits.pop();
        found
    })
}

fn assert_obeys_the_rules(words: &[String], leading_zeros: bool, numbers: &[String]) {
    assert!(words.iter().map(String::len).eq(numbers.iter().map(String::len)));
    let mut digit_of = BTreeMap::new();
    for (letter, digit) in words.concat().chars().zip(numbers.concat().chars()) {
        assert_eq!(*digit_of.entry(letter).or_insert(digit), digit, "{words:?}");
    }
    assert_eq!(digit_of.values().collect::<BTreeSet<_>>().len(), digit_of.len(), "{words:?}");
    assert!(leading_zeros || numbers.iter().all(|n| n == "0" || !n.starts_with('0')), "{words:?}");
    assert!(adds_up(&Vec::from_iter(numbers.iter().map(|n| n.parse().unwrap()))), "{words:?}");
}

#[test]
fn cryptarithm_agrees_with_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut solvable = 0;
    for round in 0..1500 {
        let (count, leading_zeros) = ([3, 3, 4, 5, 13][round % 5], round % 2 == 0);
        let letters = 1 + below(&mut random, if count == 3 { 5 } else { 4 });
        let words = Vec::from_iter((0..count).map(|line| -> String {
            let length = 1 + below(&mut random, if line + 1 < count && count > 3 { 2 } else { 4 });
            (0..length).map(|_| char::from(b'A' + below(&mut random, letters) as u8)).collect()
        }));
        let answer = cryptarithm::solve(&words, leading_zeros);
        let expected = some_assignment_adds_up(&words, leading_zeros, letters, &mut Vec::new());
        assert_eq!(answer.is_some(), expected, "{words:?}");
        if let Some(numbers) = answer {
            assert_obeys_the_rules(&words, leading_zeros, &numbers);
            solvable += 1;
        }
    }
    assert!((200..1300).contains(&solvable), "both outcomes should be common: {solvable}");
}

#[test]
fn cryptarithm_solves_any_true_addition_in_disguise() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..500 {
        let [op1, op2] = [(); 2].map(|()| random.next_u64() >> (1 + below(&mut random, 63)));
        let words = [op1, op2, op1 + op2].map(|number| -> String {
            number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'A')).collect()
        });
        assert_obeys_the_rules(&words, false, &cryptarithm::solve(&words, false).unwrap());
    }
}

fn run_cryptarithm(input: &str) -> io::Result<String> {
    printed(|output| cryptarithm::run(input.as_bytes(), output, Default::default()))
}

#[test]
fn cryptarithm_prints_the_handouts_layout_or_nothing() {
    let answer = run_cryptarithm("\u{feff}CROSS ROADS\r\nDANGER\r\n").unwrap();
    assert_eq!(answer, "   96233\n + 62513\n  158746\n");
    for unsolvable in ["AA BB CD", "AB CD E", "ABCD EFGH IJKA", "ABCDEFGHI J BACDEFGHI"] {
        assert_eq!(run_cryptarithm(unsolvable).unwrap(), "", "{unsolvable}");
    }
}

#[test]
fn cryptarithm_takes_words_of_any_length() {
    let [op1, op2, sum] = ["ABC", "DEF", "GHI"].map(|block| block.repeat(40_000));
    assert_eq!(run_cryptarithm(&format!("{op1} {op2} {sum}")).unwrap().lines().count(), 3);
    assert_eq!(run_cryptarithm(&format!("{op1} J {op1}")).unwrap().lines().count(), 3);
    assert_eq!(run_cryptarithm(&format!("{op1} {op2} JJ{sum}A")).unwrap(), "");
}

#[test]
fn cryptarithm_names_what_is_wrong_with_its_input() {
    assert_invalid(run_cryptarithm(""), "found 0");
    assert_invalid(run_cryptarithm("A B C D"), "found 4");
    assert_invalid(run_cryptarithm("SEND more MONEY"), "'m'");
}

fn fits(size: usize, cells: &[u8], cell: usize, value: u8) -> bool {
    let side = size.isqrt();
    let box_of = |cell: usize| (cell / size / side, cell % size / side);
    (0..cells.len()).filter(|&other| other != cell && cells[other] == value).all(|other| {
        other / size != cell / size && other % size != cell % size && box_of(other) != box_of(cell)
    })
}

fn has_no_conflict(size: usize, cells: &[u8]) -> bool {
    (0..cells.len()).all(|cell| cells[cell] == 0 || fits(size, cells, cell, cells[cell]))
}

fn can_be_filled(size: usize, cells: &mut [u8]) -> bool {
    let Some(cell) = cells.iter().position(|&value| value == 0) else {
        return true;
    };
    let found = (1..=size as u8).any(|value| {
        cells[cell] = value;
        fits(size, cells, cell, value) && can_be_filled(size, cells)
    });
    cells[cell] = 0;
    found
}

fn assert_extends(size: usize, puzzle: &[u8], board: &[u8]) {
    assert_eq!(board.len(), size * size);
    assert!(has_no_conflict(size, board), "{board:?}");
    assert!(board.iter().all(|&value| usize::from(value) <= size));
    assert!(puzzle.iter().zip(board).all(|(&given, &value)| given == 0 || given == value));
}

fn run_sudoku(input: &str, seed: u64, display: Display) -> io::Result<String> {
    printed(|output| {
        sudoku::run(input.as_bytes(), output, Options { boxes: &[], seed: Some(seed), display })
    })
}

fn boards_shown(size: usize, empty_cells: usize, seed: u64, display: Display) -> Vec<Vec<u8>> {
    let transcript = run_sudoku(&format!("{size}\n{empty_cells}\n"), seed, display).unwrap();
    let rows = transcript.lines().filter(|line| line.starts_with('|'));
    let symbols = rows.flat_map(str::split_whitespace).filter(|&symbol| symbol != "|");
    let cells: Vec<u8> = symbols.map(|symbol| symbol.replace('.', "0").parse().unwrap()).collect();
    cells.chunks(size * size).map(<[u8]>::to_vec).collect()
}

#[test]
fn sudoku_agrees_with_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut solvable = 0;
    for seed in 0..600 {
        let (size, empty_cells) = if seed % 3 == 0 { (9, 45) } else { (4, 12) };
        let mut puzzle = boards_shown(size, empty_cells, seed, Display::Off).swap_remove(0);
        // A stray given may conflict, doom the puzzle in a way that takes search to see, or fit.
        puzzle[below(&mut random, size * size)] = 1 + below(&mut random, size) as u8;

        let expected = has_no_conflict(size, &puzzle) && can_be_filled(size, &mut puzzle.clone());
        let answer = sudoku::solve(BoxSize::square(size.isqrt()), &puzzle);
        assert_eq!(answer.is_some(), expected, "{puzzle:?}");
        if let Some(solution) = answer {
            assert_extends(size, &puzzle, &solution);
            assert!(!solution.contains(&0));
            solvable += 1;
        }
    }
    assert!((100..500).contains(&solvable), "both outcomes should be common: {solvable}");
}

#[test]
fn sudoku_proves_that_a_nearly_empty_board_has_no_solution() {
    // Three values are shut out of all but two cells of the first box.
    let mut puzzle = [0; 81];
    for (cell, value) in [(2, 4), (12, 1), (13, 2), (14, 3), (24, 1), (25, 2), (26, 3)] {
        puzzle[cell] = value;
    }
    assert_eq!(sudoku::solve(BoxSize::square(3), &puzzle), None);
}

#[test]
fn sudoku_finds_no_solution_to_what_is_not_a_board() {
    for (side, cells) in [(0, &[][..]), (2, &[0; 15]), (1, &[2]), (9, &[0; 81 * 81])] {
        assert_eq!(sudoku::solve(BoxSize::square(side), cells), None);
    }
}

#[test]
fn sudoku_shows_a_puzzle_then_some_frames_then_its_solution() {
    let small = [1, 4, 9].into_iter().flat_map(|size| (0..=size * size).map(move |n| (size, n)));
    let large = [(16, 2), (16, 160), (16, 256), (25, 150), (64, 3)];
    for (seed, (size, empty_cells)) in (0..).zip(small.chain(large)) {
        let boards = boards_shown(size, empty_cells, seed, Display::Frames);
        let [puzzle, frames @ .., solution] = &boards[..] else { panic!("too few boards") };
        assert_eq!(puzzle.iter().filter(|&&value| value == 0).count(), empty_cells);
        assert!(!solution.contains(&0));
        assert_eq!(frames.is_empty(), empty_cells < 2);
        assert!(frames.len() <= 100 && frames.iter().all(|f| f != puzzle && f != solution));
        boards.iter().for_each(|board| assert_extends(size, puzzle, board));
    }
}

#[test]
fn sudoku_makes_and_solves_boards_with_rectangular_boxes() {
    for (height, width) in [(2, 3), (3, 2), (2, 4), (5, 2), (3, 4)] {
        let (box_size, size) = (BoxSize { height, width }, height * width);
        for empty_cells in [0, size * size / 2, size * size] {
            let puzzle = sudoku::generate(box_size, empty_cells, 1).unwrap();
            let solution = sudoku::solve(box_size, &puzzle).unwrap();
            assert!(puzzle.iter().zip(&solution).all(|(&given, &it)| given == 0 || given == it));
            let mut seen = BTreeSet::new();
            for (cell, value) in solution.into_iter().enumerate() {
                let (row, column) = (cell / size, cell % size);
                let units = [(0, row, 0), (1, 0, column), (2, row / height, column / width)];
                assert!(value > 0 && units.into_iter().all(|unit| seen.insert((unit, value))));
            }
        }
    }
}

#[test]
fn sudoku_redraws_below_the_puzzle() {
    let [redrawn, frames] =
        [Display::Redraw, Display::Frames].map(|display| run_sudoku("4 3", 1, display).unwrap());
    let up_one_frame = "\x1b[9A\x1b[J";
    assert_eq!(redrawn.matches(up_one_frame).count(), 2);
    assert_eq!(redrawn.replace(up_one_frame, ""), frames);
}

#[test]
fn sudoku_never_changes_what_a_seed_prints() {
    let expected = "\
Board size: Number of empty cells: \n\
Puzzle
+-----+-----+
| . . | 4 . |
| . 4 | 3 1 |
+-----+-----+
| . . | 2 . |
| . . | 1 4 |
+-----+-----+

Solution
+-----+-----+
| 1 3 | 4 2 |
| 2 4 | 3 1 |
+-----+-----+
| 4 1 | 2 3 |
| 3 2 | 1 4 |
+-----+-----+
";
    assert_eq!(run_sudoku("4\n9\n", 7, Display::Off).unwrap(), expected);

    // A search with many guesses, so that their order is pinned too.
    let transcript = run_sudoku("16\n170\n", 7, Display::Frames).unwrap();
    let checksum = transcript.bytes().fold(0u32, |sum, b| sum.wrapping_mul(31) ^ u32::from(b));
    assert_eq!(checksum, 4_170_516_811);
}

#[test]
fn sudoku_gives_the_reason_and_asks_again() {
    let input = "\u{feff}5 9\r\n0\n-4\nfour\n81\n99999999999999999999999\n\n4\n17\n-1\n16\n";
    let transcript = run_sudoku(input, 1, Display::Off).unwrap();
    let reasons =
        ["square", "square", "negative", "whole", "is 64", "is 64", "at most 16", "negative"];
    for (line, reason) in transcript.lines().zip(reasons) {
        assert!(line.contains(reason), "{line} should mention {reason}");
    }
    assert!(transcript.contains("Solution"));
    assert_invalid(run_sudoku("5\n", 1, Display::Off), "board size");
    assert_invalid(run_sudoku("4\n", 1, Display::Off), "empty cells");
}

#[test]
fn sudoku_solver_reads_and_prints_rows_of_numbers() {
    let run = |input: &str| printed(|output| sudoku::run_solver(input.as_bytes(), output, &[]));
    let solved = run("1 0 3 4\r\n3 4 0 2\r\n\r\n2 1 4 0\r\n0 3 2 1").unwrap();
    assert_eq!(solved, "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n");
    assert_eq!(run("1 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n").unwrap(), "");
    assert_invalid(run(""), "no board");
    assert_invalid(run("1 2\n2 1\n"), "perfect square");
    assert_invalid(run("1 2 3 4\n"), "before row 2");
    assert_invalid(run("1 2 3 4\n1 2\n"), "row 2 has 2 numbers");
    assert_invalid(run("1 2 3 5\n"), "\"5\"");
}
