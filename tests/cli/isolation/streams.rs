//! Input and output arrive whole, whatever a program does with them.

use super::case::{case, script};
use super::stage::everywhere;
use crate::support::cases;

fn megabyte() -> String {
    ("x".repeat(1023) + "\n").repeat(1024)
}

#[test]
fn a_large_input_may_be_read_wholly_in_part_or_not_at_all() {
    everywhere(|stage| {
        stage.put("large", format!("first\n{}", megabyte()));
        let cases = [
            script("exec true").judged_by("judge = { kind = 'no-output' }"),
            script("exec head -n1").prints("first"),
            script("exec cat").judged_by("stdout_file = 'large'"),
            script("cat /dev/stdin > /dev/stdout").judged_by("stdout_file = 'large'"),
        ];
        stage.expect(&cases.map(|case| case.with("stdin_file = 'large'")));
    });
}

#[test]
fn a_thousand_cases_at_once_lose_nothing_and_share_no_pipe() {
    everywhere(|stage| {
        stage.put("large", megabyte() + "ok\n");
        let mut cases = vec![case("descriptors"); 1000];
        cases[500] = case("print 1 1024").judged_by("stdout_file = 'large'");
        stage.expect_of("behave", "", "-j32", &cases);
    });
}

#[test]
fn a_prompt_needs_no_flush_and_is_answered_only_when_it_waits() {
    everywhere(|stage| {
        // It shows no board, so the report quotes the screen.
        let dialogue = case("ask").judged_by("judge = { kind = 'sudoku' }");
        let report = stage.expect(&[dialogue.with(r#"stdin = "4\n3\n""#).gets("wrong-answer")]);
        let screen = cases(&report)[0]["evidence"]["printed"].as_str().unwrap_or_default();
        assert!(screen.contains("Size: 4\nEmpty cells: 3\ngot 4 and 3"), "{report:#}");
    });
}
