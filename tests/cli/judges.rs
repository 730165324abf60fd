//! What passes, and what verdict the rest gets.

use crate::support::*;

/// The outcome of a script that should print `expected`, by a judge with these options.
fn judged(options: &str, expected: &str, script: &str) -> String {
    let report = grade_script(
        &format!("[[case]]\nname = \"a\"\nstdout = \"{expected}\"\njudge = {{ {options} }}"),
        script,
    );
    outcome(&report).0.to_owned()
}

#[test]
fn comparisons_forgive_what_they_say_and_no_more() {
    let rows = [
        ("", r"a b\nc\n", r"a b  \r\nc\n\n\n", true),
        ("", r"a b\n", r"a  b\n", false),
        ("", r"a\nb\n", r"a\n\nb\n", false),
        ("", r"a\n", r"A\n", false),
        ("kind = 'exact'", r"a\n", r"a\n", true),
        ("kind = 'exact'", r"a\n", r"a", false),
        ("kind = 'tokens'", r"a b\nc", r" a\nb\tc\n", true),
        ("kind = 'tokens'", r"a b", r"ab", false),
        ("ignore_case = true", r"Zoë\n", r"ZOË\n", true),
        ("any_order = true", r"a\nb\nb\n", r"b\na\nb\n", true),
        ("any_order = true", r"a\nb\nb\n", r"b\na\na\n", false),
        ("tolerance = 0.1", r"x 1.0\n", r"x 1.1\n", true),
        ("tolerance = 0.1", r"x 1.0\n", r"x 1.11\n", false),
        ("absolute_tolerance = 0.1", r"100\n", r"101\n", false),
        ("relative_tolerance = 0.1", r"100\n", r"101\n", true),
        ("tolerance = 0.1", "inf", "inf", true),
        ("tolerance = 0.1", "inf", "0", false),
        ("tolerance = 0.1", "inf", "-inf", false),
        ("tolerance = 0.1", "1.0", "nan", false),
    ];
    for (options, expected, printed, passes) in rows {
        let verdict = judged(options, expected, &format!("printf -- '{printed}'"));
        assert_eq!(
            verdict,
            if passes { "passed" } else { "wrong-answer" },
            "{options}: {expected} and {printed}"
        );
    }
}

#[test]
fn patterns_and_joined_judges() {
    let all = "kind = 'all', judges = [{ kind = 'contains', text = 'sum' }, { kind = 'not-contains', text = ['debug'] }]";
    let rows = [
        (r"kind = 'regex', pattern = '^sum: \d+$'", "echo hello; echo sum: 12", ""),
        (r"kind = 'regex', pattern = '^sum: \d+$'", "echo sum: 12x", "no-match"),
        (all, "echo the sum", ""),
        (all, "echo nothing", "missing-text"),
        (all, "echo debug sum", "forbidden-text"),
        ("kind = 'no-output'", "echo", ""),
        ("kind = 'no-output'", "echo x", "unexpected-output"),
    ];
    for (judge, script, reason) in rows {
        assert_eq!(
            outcome(&grade_script(&format!("[[case]]\nname = 'a'\njudge = {{ {judge} }}"), script))
                .1,
            reason,
            "{judge}"
        );
    }
}

#[test]
fn files_saved_on_windows_pass_unless_the_judge_is_exact() {
    let case = "[[case]]\nname = 'a'\nstdin_file = 'a.in'\nstdout_file = 'a.out'\n";
    let folder = Folder::with(&[
        ("a.in", "\u{feff}5\r\n"),
        ("a.out", "6\r\n"),
        ("work", "#!/bin/sh\nread n; echo $((n + 1))"),
    ]);
    folder.write("t.toml", format!("format = 1\n{case}"));
    folder.grader("run --suite t.toml work").exits(0);
    folder.write("t.toml", format!("format = 1\njudge.kind = 'exact'\n{case}"));
    folder.grader("run --suite t.toml -- echo 6").exits(1).says(r"6\r\n");
}

#[test]
fn the_ending_comes_before_the_output() {
    let case = |keys: &str| {
        format!(
            "limits = {{ cpu = '300ms', wall = '1s' }}\n[[case]]\nname = 'a'\nstdout = '5'\n{keys}"
        )
    };
    let rows = [
        ("exit_code = 1", "echo 5; exit 1", "passed"),
        ("exit_code = 1", "echo 5", "crashed"),
        ("exit_code = 1", "echo 5; kill -SEGV $$", "crashed"),
        ("", "echo 5; exit 137", "crashed"),
        ("", "echo 5; sleep 60", "idle-limit"),
        ("", "echo 5; while :; do :; done", "time-limit"),
        ("", "echo 5; yes", "output-limit"),
        ("", "echo 5; yes >&2", "output-limit"),
    ];
    for (keys, script, verdict) in rows {
        assert_eq!(outcome(&grade_script(&case(keys), script)).0, verdict, "{script}");
    }
    let report = grade_script(&case(""), "echo 5; kill -SEGV $$");
    assert!(each(&report, "message")[0].contains("invalid memory access"), "{report}");
}

#[test]
fn a_case_gives_arguments_variables_and_files_and_checks_what_is_left() {
    let suite = r#"[[case]]
        name = "a"
        args = ["in put.txt"]
        env = { GREETING = "hi" }
        files = { "in put.txt" = "b\na\n" }
        expected_files = { "out/sorted" = "a\nb\n" }
        stdout = "hi"
        stderr = "done""#;
    let rows = [
        (r#"mkdir out; sort "$1" >out/sorted; echo $GREETING; echo done >&2"#, ""),
        (r#"mkdir out; cat "$1" >out/sorted; echo $GREETING; echo done >&2"#, "wrong-file"),
        ("echo hi; echo done >&2", "missing-file"),
        (r#"mkdir out; sort "$1" >out/sorted; echo hi"#, "wrong-stderr"),
    ];
    for (script, reason) in rows {
        assert_eq!(outcome(&grade_script(suite, script)).1, reason, "{script}");
    }
}

#[test]
fn a_tolerance_holds_for_a_number_that_touches_other_signs() {
    let rows = [
        ("(0.333, -2.5)", "(0.3333, -2.5001)", "passed"),
        ("x=1.25m;y=2e3", "x=1.2501m;y=2000.0", "passed"),
        ("[1,2]", "[1.0,2.0]", "passed"),
        ("(0.333, 0.5)", "(0.35, 0.5)", "wrong-answer"),
        ("(0.333, 0.5)", "[0.333, 0.5]", "wrong-answer"),
        ("(0.5,0.5)", "(0.5)", "wrong-answer"),
        ("id20000", "id20001", "wrong-answer"),
        ("v1.2.30000", "v1.2.30001", "wrong-answer"),
    ];
    for kind in ["lines", "tokens"] {
        for (expected, printed, verdict) in rows {
            let suite = format!(
                "judge = {{ kind = '{kind}', tolerance = 0.001 }}\n[[case]]\nname = 'a'\nstdout = '{expected}'"
            );
            assert_eq!(
                outcome(&grade_script(&suite, &format!("echo '{printed}'"))).0,
                verdict,
                "{printed}"
            );
        }
    }
}

#[test]
fn every_byte_of_binary_data_counts() {
    let rows = [
        (r#"stdout = "\u0001\r\n\u0002 ""#, r"printf '\1\r\n\2 '", r"printf '\1\n\2'"),
        (r#"expected_files.a = "\u0000\n\n""#, r"printf '\0\n\n' >a", r"printf '\0' >a"),
        (r#"expected_files."a.bin" = "A\r\n ""#, r"printf 'A\r\n ' >a.bin", r"printf 'A\n' >a.bin"),
    ];
    for (keys, right, wrong) in rows {
        let stdout = if keys.starts_with("stdout") { "" } else { "stdout = ''" };
        let suite = format!("[[case]]\nname = 'a'\n{stdout}\n{keys}");
        let verdicts =
            [right, wrong].map(|script| outcome(&grade_script(&suite, script)).0.to_owned());
        assert_eq!(verdicts, ["passed", "wrong-answer"], "{keys}");
    }
}

#[test]
fn a_pattern_can_be_said_in_words() {
    let words = "description = 'a line that gives the total'";
    let rows = [
        (
            format!("judge = {{ kind = 'regex', pattern = '^Total: \\d+$', {words} }}"),
            "The output must have",
        ),
        (
            format!("dialogue = [{{ expect_regex = '^Total: \\d+$', {words} }}]"),
            "The program ended without printing",
        ),
    ];
    for (keys, start) in rows {
        let report = grade_script(&format!("[[case]]\nname = 'a'\n{keys}"), "echo Sum");
        assert_eq!(each(&report, "message"), [format!("{start} a line that gives the total.")]);
    }
}

#[test]
fn a_case_can_take_any_exit_status_but_no_signal() {
    let rows = [
        ("echo 5; exit 43", "passed"),
        ("echo 6; exit 1", "wrong-answer"),
        ("echo 5; kill -SEGV $$", "crashed"),
    ];
    for (script, verdict) in rows {
        let report = grade_script("[[case]]\nname = 'a'\nstdout = '5'\nexit_code = 'any'", script);
        assert_eq!(outcome(&report).0, verdict, "{script}");
    }
}
