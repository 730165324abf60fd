//! Boards side by side, and verdicts that would rest on a board that cannot be read.

use crate::support::*;

const SOLVED: &str = "1234341221434321";

/// The solved board with this many of its cells in the last column still empty.
fn step(empty: usize) -> String {
    let cell = |(cell, value)| if cell % 4 == 3 && cell / 4 + empty >= 4 { '.' } else { value };
    SOLVED.chars().enumerate().map(cell).collect()
}

/// The boards in a row, with an arrow on one line only.
fn beside(boards: &[&str]) -> String {
    let line = |row: usize| {
        let cells = |board: &&str| -> String {
            board[4 * row..][..4].chars().map(|value| format!("| {value} ")).collect::<String>()
                + "|"
        };
        let parts: Vec<String> = boards.iter().map(cells).collect();
        parts.join(if row == 1 { "  =>  " } else { "      " }) + "\n"
    };
    (0..4).map(line).collect::<String>() + "Next\n"
}

/// The reason that a judge gives for this output.
fn reason(stdin: &str, judge: &str, output: &str) -> String {
    let suite = format!("[[case]]\nname = 'a'\nstdin = \"{stdin}\"\njudge = {{ {judge} }}");
    let script = format!("read a; read b\ncat <<'END'\n{output}END");
    outcome(&grade_script(&suite, &script)).1.to_owned()
}

fn searched(check: &str, output: &str) -> String {
    reason(r"4\n3\n", &format!("kind = 'sudoku', check = '{check}'"), output)
}

#[test]
fn a_search_beside_its_puzzle_is_judged_as_if_it_stood_alone() {
    let puzzle = step(3);
    let left = |board: &str| beside(&[&puzzle, board]);
    let right = |board: &str| beside(&[board, &puzzle]).replace('.', " ");
    for frame in [&left as &dyn Fn(&str) -> String, &right] {
        let steps = frame(&step(2)) + &frame(&step(1));
        for check in ["generates", "solves", "displays", "depth-first"] {
            assert_eq!(searched(check, &(steps.clone() + &frame(SOLVED))), "", "{check}");
        }
        assert_eq!(searched("solves", &(steps.clone() + &frame("1234341221434322"))), "conflict");
        assert_eq!(searched("solves", &(steps + &frame(SOLVED) + &frame(&puzzle))), "incomplete");
        assert_eq!(searched("displays", &frame(SOLVED)), "no-progress");
    }
}

#[test]
fn a_given_puzzle_may_stand_on_either_side_of_its_solution() {
    let stdin = r"1 2 3 4\n3 4 1 0\n2 1 4 0\n4 3 2 0";
    for (board, wanted) in [(SOLVED, ""), ("1234341221434322", "conflict")] {
        for output in [beside(&[&step(3), board]), beside(&[board, &step(3)])] {
            assert_eq!(reason(stdin, "kind = 'sudoku-solve'", &output), wanted, "{output}");
        }
    }
}

#[test]
fn a_board_that_cannot_be_read_never_leads_to_a_deduction() {
    let unreadable = "1 2 3 4\n3 4 1 {2,3}\n2 1 4 {1,2,3}\n4 3 2 {1,2}\nNext\n";
    let cell = |row: usize, column: usize| format!("{} ", (row * 3 + row / 3 + column + 4) % 9 + 1);
    let row = |row| (0..9).map(|column| cell(row, column)).collect::<String>() + "\n";
    let large = (0..9).map(row).collect::<String>() + "Next\n";
    let ragged = "1 2 3 4 5 6 7 {8,9}\n1 2 3 4 5 6 {7,8,9} {1,2}\n".repeat(4);
    let blank = beside(&[&".".repeat(16)]);
    for (output, wanted) in [
        (large.clone(), "wrong-size"),
        (large + &ragged, "unreadable-board"),
        (blank.clone(), "wrong-blank-count"),
        (blank + unreadable, "unreadable-board"),
    ] {
        assert_eq!(searched("generates", &output), wanted, "{output}");
    }
}

#[test]
fn cells_painted_onto_an_empty_board_are_not_taken_for_a_wrong_puzzle() {
    let paint = |cell: usize| {
        format!("\x1b[{};{}H{}", cell / 4 + 1, cell % 4 * 2 + 1, &SOLVED[cell..=cell])
    };
    let order = [0, 1, 2, 3, 4, 5, 7, 8, 10, 6, 9, 11, 12, 13, 14, 15];
    let output =
        format!("\x1b[2J\x1b[H{}{}\x1b[6H\n", ". . . .\n".repeat(4), order.map(paint).concat());
    let judge = "kind = 'sudoku', check = 'generates'";
    assert_eq!(reason(r"4\n16\n", judge, &output), "unreadable-board");
    assert_eq!(reason(r"4\n7\n", judge, &output), "");
}
