//! Sudoku faults that show seldom or only on large boards, and right programs that look like them.

use std::fs;

use serde_json::Value;

use crate::support::*;

const SPINS: &str = "for (volatile int turn = 0;; turn = 1)";

/// Grades the test program, with one macro defined, by these arguments.
fn graded(definition: &str, suite: &str, arguments: &str) -> Value {
    let program = fs::read_to_string(project("tests/programs/sudoku-with-options.c")).unwrap();
    let program = format!("#define {definition}\n{program}");
    Folder::with(&[("t.toml", suite), ("main.c", &program)]).report(&format!("main.c {arguments}"))
}

fn suite(input: &str, options: &str) -> String {
    format!(
        "format = 1\nskip_sleeps = true\n[[case]]\nname = 'a'\nstdin = '{input}'\n\
         judge = {{ kind = 'sudoku', {options} }}\n"
    )
}

/// Each row is a macro's definition, and the reason that the program must then get.
#[track_caller]
fn assert_reasons(suite: &str, rows: &[(&str, &str)]) {
    for (definition, reason) in rows {
        let report = graded(definition, suite, "--suite t.toml");
        assert_eq!(outcome(&report).1, *reason, "{definition}: {report}");
    }
}

#[test]
fn many_puzzles_find_a_fault_that_shows_on_few() {
    let rows = [("RIGHT", ""), ("AFTER_SEARCH if (rand() % 20 == 0) cells[0] = 0", "incomplete")];
    assert_reasons(&suite("4 3", "check = 'solves', puzzles = 150"), &rows);
}

#[test]
fn a_conflict_that_is_missed_only_above_size_nine_shows_in_the_search() {
    let rows = [("BOX_REACH 3", "conflict"), ("SHOWS_CANDIDATES 1", "")];
    assert_reasons(&suite("16 80", "check = 'solves', puzzles = 3"), &rows);
    assert_reasons(&suite("16 9", "check = 'solves'"), &[("CHECKS_LATE 1", "")]);
}

#[test]
fn a_huge_board_must_be_accepted_but_need_not_be_finished() {
    let slow = format!("BEFORE_PUZZLE {SPINS}");
    let hangs = format!("BEFORE_SEARCH {SPINS}");
    let rows = [
        ("RIGHT", ""),
        ("REFUSES size > 25", "rejected-valid"),
        ("AFTER_SEARCH cells[0] = cells[1]", "conflict"),
        (r#"PRINT(value) printf(" %c", value ? 'A' + value - 1 : '.')"#, ""),
        (&slow, ""),
        (&hangs, "time-limit"),
    ];
    let suite = suite("36 3", "check = 'solves', allow_unfinished = true");
    assert_reasons(&(suite + "limits.cpu = '300ms'"), &rows);
}

#[test]
fn a_generator_that_never_ends_goes_to_review_only_on_a_large_board() {
    for (input, reason) in [("16 3", "slow-generator"), ("9 3", "time-limit")] {
        let suite = suite(input, "check = 'solves'") + "limits.cpu = '100ms'";
        assert_reasons(&suite, &[(&format!("BEFORE_PUZZLE {SPINS}"), reason)]);
    }
}

#[test]
fn a_search_that_goes_in_circles_is_not_taken_for_a_long_one() {
    let circles = "AFTER_SEARCH for (;; cells[0] = cells[0] % 4 + 1) show()";
    let suite = suite("4 8", "check = 'solves', allow_unfinished = true");
    assert_reasons(&(suite + "limits.output = '64KiB'"), &[(circles, "output-limit")]);
}

#[test]
fn refusing_a_full_or_an_empty_board_fails_one_criterion() {
    let cases = "--case '*-4-full' --case '*-4-empty' --case solves-4-two";
    let arguments = format!("--suite {} --assignment sudoku {cases}", project("fixtures"));
    for refusal in ["REFUSES !empty", "REFUSES empty == size * size"] {
        let report = graded(refusal, "", &arguments);
        let results = each(&report, "criterion").into_iter().zip(each(&report, "verdict"));
        let failed: Vec<_> = results.filter(|(_, verdict)| *verdict != "passed").collect();
        assert_eq!(failed, [("accepts", "wrong-answer")], "{refusal}");
    }
}

#[test]
fn options_that_cannot_apply_are_refused() {
    for (input, options, problem) in [
        ("4 1", "puzzles = 0", "from 1 to 1000"),
        ("4 1", "check = 'solves', excused_by = ['solves']", "names others"),
        ("4 1", "excused_by = ['accepts']", "needs a `check`"),
        ("5 1", "puzzles = 2", "has no puzzle"),
    ] {
        let folder = Folder::with(&[("t.toml", &suite(input, options))]);
        folder.grader("run --suite t.toml -- true").exits(2).says(problem);
    }
}
