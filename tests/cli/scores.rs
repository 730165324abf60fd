//! How verdicts become points and exit statuses.

use serde_json::json;

use crate::support::*;

/// Cases that give a number and expect it back.
fn echo_cases(numbers: std::ops::Range<usize>, keys: &str) -> String {
    numbers
        .map(|number| {
            format!(
                "[[case]]\nname = 'n{number}'\nstdin = '{number}'\nstdout = '{number}'\n{keys}\n"
            )
        })
        .collect()
}

#[test]
fn points_are_exact() {
    for count in [3, 6, 7] {
        let suite = format!(
            "[[criterion]]\nname = 'c'\npoints = 2\n{}",
            echo_cases(0..count, "criterion = 'c'")
        );
        assert_eq!(grade_script(&suite, "cat")["score"], 2);
    }
    assert_eq!(grade_script(&echo_cases(0..10, "points = 0.1"), "cat")["score"], 1);
}

#[test]
fn one_failure_never_shows_as_full_marks() {
    let suite = format!(
        "format = 1\n[[criterion]]\nname = 'c'\npoints = 1\n{}",
        echo_cases(0..250, "criterion = 'c'")
    );
    let folder = Folder::with(&[("t.toml", &suite)]);
    let reports = "--report json=j --report markdown=m --report html=h --report junit=x --report gradescope=g --report classroom50=c";
    folder.grader(&format!("run --suite t.toml {reports} -- sed s/^7$/x/")).exits(1).says("0.99/1");
    for name in ["j", "m", "h", "x", "g"] {
        assert!(folder.read(name).contains("0.99"), "{name}");
    }
    assert!(folder.read("c").contains("\"score\": 0"));
}

#[test]
fn credit_and_requirements() {
    let suite = format!(
        "[[criterion]]\nname = 'a'\npoints = 4\n[[criterion]]\nname = 'b'\npoints = 3\nrequires = ['a']\ncredit = 'all-or-nothing'\n{}{}",
        echo_cases(0..2, "criterion = 'a'"),
        echo_cases(2..4, "criterion = 'b'")
    );
    for (script, score) in [("cat", 7), ("tr 0 x", 5), ("tr 2 x", 4), ("tr 01 xx", 0)] {
        assert_eq!(grade_script(&suite, script)["score"], score, "{script}");
    }
}

#[test]
fn a_selection_is_partial_and_has_its_share_of_the_points() {
    let suite = format!(
        "format = 1\n[[criterion]]\nname = 'c'\npoints = 8\n{}",
        echo_cases(0..4, "criterion = 'c'")
    );
    let folder = Folder::with(&[("t.toml", &suite)]);
    let report = folder.report("--suite t.toml --case 'n[12]' -- cat");
    assert_eq!(
        (&report["partial"], &report["max_score"], each(&report, "name")),
        (&json!(true), &json!(4), vec!["n1", "n2"])
    );
    folder.grader("run --suite t.toml --case m1 -- cat").exits(2).says("no case matches");
}

#[test]
fn an_endless_loop_is_not_given_what_cannot_count_at_any_number_of_jobs() {
    let suite = format!(
        "format = 1\nlimits.cpu = '100ms'\ncriterion = [{{ name = 'small' }}, {{ name = 'large', requires = ['small'] }}]\n{}{}",
        echo_cases(0..3, "criterion = 'small'"),
        echo_cases(3..5, "criterion = 'large'\nlimits.cpu = '5s'")
    );
    let folder = Folder::with(&[("t.toml", &suite)]);
    for jobs in [1, 8] {
        let report =
            folder.report(&format!("--suite t.toml --jobs {jobs} -- sh -c 'while :; do :; done'"));
        assert_eq!(
            each(&report, "verdict"),
            ["time-limit", "time-limit", "time-limit", "not-run", "not-run"]
        );
    }
    let slow_once =
        folder.report("--suite t.toml -- sh -c 'read n; while [ $n = 0 ]; do :; done; echo $n'");
    assert_eq!(slow_once["score"], 4);
}

#[test]
fn our_own_fault_is_no_score() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("language.c.build = ['no-such-compiler', '{sources}']")),
        ("a.c", "int main() {}"),
    ]);
    let report = folder.grader("run --suite t.toml a.c --format json").exits(3).json();
    assert_eq!(
        (&report["score"], &report["score_certain"], &report["max_score"]),
        (&json!(null), &json!(0), &json!(1))
    );
    assert_eq!(report["assignments"][0]["build"]["status"], "grader-error");
}

#[test]
fn a_broken_rule_deducts_once_and_an_executable_is_not_held_to_it() {
    let rules =
        "rules = { no-globals.penalty = 0.25, forbid = { penalty = 5, calls = ['qsort'] } }";
    let source = "#include <stdio.h>\nint a;\nint b;\nint main() { scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    let folder = Folder::with(&[("t.toml", &sum_suite(rules)), ("a.c", source)]);
    folder.grader("run --suite t.toml a.c").exits(1).says("0.75/1").says("a.c:2").says("a.c:3");
    folder.grader("run --suite t.toml -- echo 5").exits(1).says("needs source code");
    folder.write("t.toml", sum_suite(&format!("source = 'optional'\n{rules}")));
    folder.grader("run --suite t.toml -- echo 5").exits(0).says("rules on source were not checked");
}

#[test]
fn a_penalty_can_be_a_percentage_of_the_maximum() {
    let suite = |points: u32, penalty: &str| {
        format!(
            "format = 1\nrules.recursive.penalty = '{penalty}'\n[[case]]\nname = 'a'\npoints = {points}\nstdout = '5'\n"
        )
    };
    let folder = Folder::with(&[("a.c", "#include <stdio.h>\nint main() { puts(\"5\"); }")]);
    for (points, score) in [(10, "8.75/10"), (40, "35/40")] {
        folder.write("t.toml", suite(points, "12.5%"));
        folder.grader("run --suite t.toml a.c").exits(1).says(score);
    }
    for penalty in ["101%", "-1%", "30", "nan%", "%"] {
        folder.write("t.toml", suite(10, penalty));
        folder.grader("run --suite t.toml a.c").exits(2).says("from \"0%\" to \"100%\"");
    }
}

#[test]
fn a_search_that_seems_to_try_taken_values_goes_to_review() {
    let source = "#include <stdio.h>\nint go(int *v, int i) {\n  if (i == 2) return v[0] != v[1] && v[0] + v[1] == 5;\n  \
        for (int d = 0; d < 10; d++) {\n    v[i] = d;\n    if (go(v, i + 1)) return 1;\n  }\n  return 0;\n}\n\
        int main() { int v[2]; go(v, 0); printf(\"%d\", v[0] + v[1]); }";
    let rules = "rules = { backtracking.penalty = '30%', no-wasted-search.penalty = '10%' }";
    let folder = Folder::with(&[("t.toml", &sum_suite(rules)), ("a.c", source)]);
    let report = folder.report("--suite t.toml a.c");
    assert_eq!((&report["score"], &report["score_certain"]), (&json!(null), &json!(0.9)));
    let rule = &report["assignments"][0]["rules"][1];
    assert_eq!(
        (&rule["reason"], &rule["places"][0]["line"]),
        (&json!("unchecked-choice"), &json!(4))
    );
}
