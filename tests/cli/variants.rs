//! The puzzles under other rules, and keys that would be ignored.

use crate::support::*;

const SIX: &str = r"1 2 3 4 5 0\n4 5 6 1 2 3\n2 3 1 5 6 4\n5 6 4 2 3 1\n3 1 2 6 4 5\n0 4 5 3 1 2\n";
const SIX_SOLVED: &str =
    r"1 2 3 4 5 6\n4 5 6 1 2 3\n2 3 1 5 6 4\n5 6 4 2 3 1\n3 1 2 6 4 5\n6 4 5 3 1 2\n";

fn suite(settings: &str, cases: &[&str]) -> Folder {
    let case = |(index, keys)| format!("[[case]]\nname = 'c{index}'\n{keys}\n");
    let cases: String = cases.iter().enumerate().map(case).collect();
    let folder = Folder::with(&[("t.toml", &format!("format = 1\n{settings}\n{cases}"))]);
    folder.write("work", "#!/bin/sh\n");
    folder
}

#[test]
fn a_cryptarithm_is_judged_by_its_options() {
    let rows = [
        ("leading_zeros = false", "SEND MORE MONEY", "9567 1085 10652", ""),
        ("leading_zeros = false", "SEND MORE MONEY", "2817 0368 03185", "leading-zero"),
        ("leading_zeros = false", "A B AB", "", ""),
        ("leading_zeros = false", "A B AB", "0 1 01", "output-when-unsolvable"),
        ("leading_zeros = false", "A B A", "1 0 1", ""),
        ("addends = 3", "NO NO TOO LATE", "74 + 74 + 944 = 1092", ""),
        ("addends = 3", "NO NO TOO LATE", r"1) 74\n2) 74\n3) 944\n4) 1092", ""),
        ("addends = 3", "NO NO TOO LATE", "74 74 944 1093", "wrong-sum"),
        ("addends = 3", "NO NO TOO LATE", "74 944 1092", "no-answer"),
        ("addends = 3", "AB AB AB CD", r"12 12 12 36\n16 16 16 48", "several-solutions"),
        ("addends = 3", "TO GO OUT", "21 81 102", ""),
        ("addends = 12", "A A A A A A A A A A A A BCD", "9 9 9 9 9 9 9 9 9 9 9 9 108", ""),
    ];
    for (option, puzzle, printed, reason) in rows {
        let suite = format!(
            "[judge]\nkind = 'cryptarithm'\n{option}\n[[case]]\nname = 'a'\nstdin = '{puzzle}'"
        );
        let report = grade_script(&suite, &format!("printf '{printed}'"));
        assert_eq!(outcome(&report).1, reason, "{printed}");
    }
}

#[test]
fn a_board_is_judged_by_its_boxes() {
    for (boxes, reason) in [("2x3", ""), ("3x2", "output-when-unsolvable")] {
        let suite = format!(
            "judge = {{ kind = 'sudoku-solve', boxes = '{boxes}' }}\n[[case]]\nname = 'a'\nstdin = \"{SIX}\""
        );
        assert_eq!(outcome(&grade_script(&suite, &format!("printf '{SIX_SOLVED}'"))).1, reason);
    }
}

#[test]
fn the_generator_and_the_reference_follow_an_option_that_is_stated_once() {
    let rows: [(&str, &str, &[&str], &str); 3] = [
        (
            "cryptarithm",
            "leading_zeros = false, addends = 3",
            &[
                "generate = { builtin = 'cryptarithm', count = 4 }",
                "generate = { builtin = 'cryptarithm', count = 4, solvable = false }",
                "stdin = \"A B AB\\n\"\njudge.kind = 'no-output'",
            ],
            "--no-leading-zeros --addends 3",
        ),
        (
            "sudoku-solve",
            "boxes = ['2x3', '4x2']",
            &[
                "generate = { builtin = 'sudoku-solve', count = 2 }",
                "generate = { builtin = 'sudoku-solve', solvable = false }",
                "generate.builtin = 'sudoku-solve'\njudge.boxes = '4x2'",
            ],
            "--boxes 2x3,4x2",
        ),
        (
            "sudoku",
            "boxes = '2x3'",
            &[
                "stdin = '6 20'\njudge.check = 'solves'",
                "stdin = '6 20'\njudge.check = 'generates'",
                "stdin = '4 6'\njudge.check = 'solves'",
                "stdin = '8 6'\njudge.check = 'rejects'",
                "stdin = '6 37'\njudge.check = 'rejects'",
            ],
            "--boxes 2x3",
        ),
    ];
    for (puzzle, options, cases, flags) in rows {
        let settings = format!(
            "skip_sleeps = true\nreference.builtin = '{puzzle}'\njudge = {{ kind = '{puzzle}', {options} }}"
        );
        let folder = suite(&settings, cases);
        folder.grader("bless --suite t.toml").exits(0);
        folder.grader("run --suite t.toml --reference").exits(0);
        folder
            .grader(&format!("run --suite t.toml -- {GRADER} reference {puzzle} {flags}"))
            .exits(0);
        folder.grader(&format!("run --suite t.toml -- {GRADER} reference {puzzle}")).exits(1);
    }
}

#[test]
fn a_smaller_input_keeps_the_number_of_addends() {
    let suite = "judge = { kind = 'cryptarithm', addends = 3 }\n[[case]]\nname = 'a'\nstdin = 'NO NO TOO LATE'";
    let report = grade_script(suite, "true");
    let smaller = cases(&report)[0]["evidence"]["smaller"]["input"].as_str().unwrap();
    assert_eq!(smaller.split_whitespace().count(), 4, "{smaller}");
}

#[test]
fn an_expected_output_that_breaks_the_judges_rules_is_refused_with_the_option_it_needs() {
    let six = |keys| format!("stdin = \"{SIX}\"\n{keys}");
    let solved = format!("stdout = \"{SIX_SOLVED}\"");
    let asked = |check| format!("stdin = '6 2'\njudge.check = '{check}'\n{solved}");
    let rows = [
        ("'cryptarithm'", "stdin = 'A B AB'\nstdout = ''".into(), "`leading_zeros = false`"),
        (
            "'cryptarithm', leading_zeros = false",
            "stdin = 'TWO TWO FOUR'\nstdout = '132 132 0264'".into(),
            "`leading_zeros = true`",
        ),
        ("'cryptarithm'", "stdin = 'AA BB CD'\nstdout = 'none'".into(), "No option of the judge"),
        ("'sudoku-solve', boxes = '3x2'", six(&*solved), "`boxes = \"2x3\"`"),
        ("'sudoku', boxes = '3x2'", asked("solves"), "`boxes = \"2x3\"`"),
        ("'sudoku'", asked("rejects"), "`boxes = \"2x3\"`"),
    ];
    for (judge, case, option) in rows {
        let folder = suite(&format!("judge = {{ kind = {judge} }}"), &[&case]);
        folder.grader("run --suite t.toml work").exits(2).says("case `c0`").says(option);
    }
}

#[test]
fn a_blessed_example_goes_stale_when_the_rules_change() {
    let settings = "reference.builtin = 'cryptarithm'\njudge.kind = 'cryptarithm'";
    let folder = suite(settings, &["stdin = 'A B AB'"]);
    folder.grader("bless --suite t.toml").exits(0);
    folder.write("t.toml", folder.read("t.toml") + "judge.leading_zeros = false\n");
    folder.grader("run --suite t.toml work").exits(2).says("run `grader bless`");
    folder.grader("bless --suite t.toml").exits(0);
    folder.grader("run --suite t.toml work").exits(0);
}

#[test]
fn a_reference_with_other_rules_stops_the_grading_even_if_it_passes_every_case() {
    let reference = "#include <stdio.h>\nint main() { if (getchar() == 'T') puts(\"21 81 102\"); }";
    let settings = "reference = 'right.cpp'\njudge.kind = 'cryptarithm'";
    for (second, named) in [("TO GO OUT", "on AB AB AC"), ("A B AB", "case `c1`")] {
        let folder = suite(settings, &["stdin = 'TO GO OUT'", &format!("stdin = '{second}'")]);
        folder.write("right.cpp", reference);
        folder.write("class/ada/sums.cpp", reference);
        for command in [
            "class --suite t.toml class --out results",
            "bless --suite t.toml",
            "check --suite t.toml",
        ] {
            let said = folder.grader(command).says(named).says("`leading_zeros = false`");
            assert_ne!(said.code, 0, "{command}");
        }
        assert_eq!(outcome(&folder.report("--suite t.toml class/ada")).0, "grader-error");
        folder.write(
            "t.toml",
            folder
                .read("t.toml")
                .replace(settings, &format!("{settings}\njudge.leading_zeros = false")),
        );
        folder.grader("run --suite t.toml class/ada").exits(0);
    }
}

#[test]
fn a_key_that_would_be_ignored_or_cannot_be_followed_is_an_error() {
    let harness = format!(
        "judge.kind = 'cryptarithm'\n[harness.cpp]\nfunction = 'cryptaSolver'\nprelude = '{0}/cryptarithm.h'\nsources = ['{0}/main.cpp']",
        project("fixtures/cryptarithm/harness")
    );
    let (sums, boards) = ("judge.kind = 'cryptarithm'", "judge.kind = 'sudoku'");
    let six = format!("stdin = \"{SIX}\"");
    let rows = [
        ("", "stdout = ''\njudge.addends = 3", "`addends` is an option of `cryptarithm`"),
        (sums, "stdin = 'A A B'\njudge.boxes = '2x3'", "`boxes` is an option of"),
        ("judge.pattern = 'a'", "stdout = ''\njudge.kind = 'exact'", "`pattern` is an option of"),
        (
            "",
            "stdout = ''\njudge = { tolerance = 1, absolute_tolerance = 1, relative_tolerance = 1 }",
            "`tolerance` is ignored",
        ),
        ("", "dialogue = [{ expect = '1' }]\njudge.tolerance = 1", "`tolerance` is ignored"),
        ("", "dialogue = [{ expect = '1' }]\njudge.kind = 'no-output'", "`kind` is ignored"),
        (boards, "stdin = '4 2'\njudge.plant = true", "no [harness]"),
        (boards, "stdin = '5 2'\njudge = { check = 'rejects', plant = true }", "has no puzzle"),
        (
            boards,
            "stdin = '4 2'\njudge = { check = 'solves', explicit_nodes = true }",
            "`explicit_nodes` is ignored",
        ),
        (sums, "generate.builtin = 'sudoku-solve'", "but it generates `sudoku-solve`"),
        (
            "reference.builtin = 'sudoku'",
            "stdin = 'A A B'\njudge.kind = 'cryptarithm'",
            "is `sudoku`",
        ),
        (
            "",
            "generate = { builtin = 'sudoku-solve', one_solution = true }",
            "`one_solution` is for",
        ),
        (sums, "stdin = 'A A A B'", "`addends = 3`"),
        (sums, "stdin = 'A A B'\njudge.addends = 1", "from 2 to 200"),
        (sums, "generate.builtin = 'cryptarithm'\njudge.addends = 7", "at most 6 addends"),
        (&harness, "stdin = 'A A A B'\njudge.addends = 3", "holds two addends"),
        ("judge.kind = 'sudoku-solve'", &six, "`boxes = \"2x3\"`"),
        (boards, "stdin = '6 2'\njudge.check = 'solves'", "`boxes = \"2x3\"`"),
        (boards, "stdin = '4 2'\njudge.boxes = '1x6'", "its rows and columns"),
        (boards, "stdin = '4 2'\njudge.boxes = ['2x3', '3x2']", "both for a 6x6 board"),
    ];
    for (settings, case, message) in rows {
        suite(settings, &[case]).grader("run --suite t.toml work").exits(2).says(message);
    }
    Folder::new().grader("reference sudoku --addends 3").exits(2).says("not an option");
}

#[test]
fn an_inherited_key_that_a_case_has_no_use_for_is_no_error() {
    let rows = [
        ("judge.tolerance = 0.1", "dialogue = [{ expect = '1' }]"),
        ("judge.tolerance = 0.1", "stdin = 'A A B'\njudge.kind = 'cryptarithm'"),
        ("judge = { kind = 'cryptarithm', addends = 3 }", "stdout = '1'\njudge.kind = 'lines'"),
        (
            "judge = { kind = 'sudoku', explicit_nodes = true }",
            "stdin = '4 2'\njudge.check = 'solves'",
        ),
    ];
    for (settings, case) in rows {
        suite(settings, &[case]).grader("run --suite t.toml work").exits(1);
    }
}
