//! Every check applies, whichever driver runs the program.

use crate::support::*;

const SOLVED: &str = r"1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n";

/// For each driver: a case's keys, and a script that satisfies it.
fn drivers() -> [(&'static str, String); 5] {
    let echo = || "read line; echo $line".to_owned();
    [
        ("stdin = '7'\nstdout = '7'", echo()),
        ("stdin = '7'\nstdout = \"7\\n7\"\ndialogue = true", echo()),
        ("dialogue = [{ send = '7' }, { expect = '7' }]", echo()),
        ("judge = { kind = 'interactor', program = 'ask.sh', protocol = 'icpc' }", echo()),
        (
            "stdin = '4 0'\njudge = { kind = 'sudoku', check = 'solves' }",
            format!("read size; read count; printf '{SOLVED}'"),
        ),
    ]
}

/// "verdict reason"
fn grade(keys: &str, script: &str) -> String {
    let shell = "language.shell = { extensions = ['sh'], run = ['sh', '{folder}/{entry}'] }";
    let folder = Folder::with(&[
        ("t.toml", &format!("format = 1\n{shell}\n[[case]]\nname = 'a'\n{keys}")),
        ("ask.sh", "echo 7; read line; [ \"$line\" = 7 ] && exit 42; exit 43"),
        ("work", &format!("#!/bin/sh\n{script}\n")),
    ]);
    let report = folder.report("--suite t.toml work");
    format!("{} {}", outcome(&report).0, outcome(&report).1).trim_end().to_owned()
}

#[test]
fn files_stderr_and_the_exit_status_are_checked_under_every_driver() {
    let rows = [
        ("expected_files.log = 'done'", "echo done >log", "passed"),
        ("expected_files.log = 'done'", "echo other >log", "wrong-answer wrong-file"),
        ("expected_files.log = 'done'", "true", "wrong-answer missing-file"),
        ("stderr = 'done'", "echo done >&2", "passed"),
        ("stderr = 'done'", "echo other >&2", "wrong-answer wrong-stderr"),
        ("exit_code = 3", "exit 3", "passed"),
        ("exit_code = 3", "exit 0", "crashed exit-status"),
    ];
    for (keys, script) in drivers() {
        for (check, ending, expected) in rows {
            let got = grade(&format!("{check}\n{keys}"), &format!("{script}; {ending}"));
            assert_eq!(got, expected, "{check} with {keys}");
        }
    }
}

#[test]
fn a_sudoku_program_may_reject_with_any_status_unless_the_suite_names_one() {
    let keys = "stdin = '5 0'\njudge.kind = 'sudoku'";
    let script = "read size; echo No.; exit 1";
    assert_eq!(grade(keys, script), "passed");
    assert_eq!(grade(&format!("exit_code = 0\n{keys}"), script), "crashed exit-status");
}

#[test]
fn a_sudoku_program_that_pauses_is_let_finish_before_its_files_are_checked() {
    let [.., (keys, script)] = drivers();
    let keys = format!("expected_files.log = 'done'\nstderr = ''\n{keys}");
    let pausing = format!("{script}; printf 'Press Enter'; read key; echo done >log");
    assert_eq!(grade(&keys, &pausing), "passed");
    let menu = format!("{script}; while read choice; do echo 'Choose:'; done; echo done >log");
    assert_eq!(grade(&keys, &menu), "needs-review still-waiting");
}

#[test]
fn pythons_prompts_are_not_its_stderr() {
    if !has(&["python3"]) {
        return;
    }
    let [_, _, (steps, _), _, (sudoku, _)] = drivers();
    let asks = r"input('Welcome!\nNumber: ')";
    for (keys, program) in
        [(steps, format!("print({asks})")), (sudoku, format!("{asks}; {asks}; print('{SOLVED}')"))]
    {
        for (start, reason) in [("", ""), ("import sys; sys.stderr.write('x')", "wrong-stderr")] {
            let folder = Folder::with(&[
                ("t.toml", &format!("format = 1\n[[case]]\nname = 'a'\nstderr = ''\n{keys}")),
                ("work.py", &format!("{start}\n{program}")),
            ]);
            assert_eq!(outcome(&folder.report("--suite t.toml work.py")).1, reason, "{keys}");
        }
    }
}
