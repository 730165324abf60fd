//! ICPC problem packages as suites.

use crate::support::*;

fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int n; scanf(\"%d\", &n); {body} }}"
    )
}

fn package(settings: &str) -> Folder {
    Folder::with(&[
        ("half/problem.yaml", settings),
        ("half/data/sample/1.in", "2"),
        ("half/data/sample/1.ans", "Half 1.0"),
        ("half/data/secret/g/1.in", "5"),
        ("half/data/secret/g/1.ans", "Half 2.5"),
        ("half/data/secret/h/1.in", "8"),
        ("half/data/secret/h/1.ans", "Half 4"),
        ("half/data/secret/.gitkeep", ""),
        ("half/data/secret/notes.txt", ""),
        ("half/submissions/accepted/a.c", &program(r#"printf("half %f\n", n / 2.0);"#)),
    ])
}

const TOLERANT: &str = "name: Halving\nvalidator_flags: float_tolerance 1e-6\n";

#[test]
fn check_holds_each_submission_to_its_label() {
    let folder = package(TOLERANT);
    folder.write("half/submissions/wrong_answer/whole.c", program(r#"printf("Half %d", n / 2);"#));
    folder.write(
        "half/submissions/time_limit_exceeded/loop.c",
        program("for (volatile int i = 0;;) i++;"),
    );
    folder.write("half/submissions/run_time_error/folder/abort.c", program("abort();"));
    folder.write("half/submissions/accepted/b.kt", "fun main() {}");
    folder.write("half/submissions/maybe/c.c", "");
    folder
        .grader("check --suite half")
        .exits(0)
        .says("time limit is 1 s")
        .says("b.kt is passed over")
        .says("maybe is passed over");
    folder.write("half/submissions/wrong_answer/crash.c", program("abort();"));
    folder.grader("check --suite half").exits(1).says("wrong_answer/crash.c must get wrong-answer");
    folder
        .grader("run --suite half half/submissions/wrong_answer/whole.c")
        .exits(1)
        .says("0/100")
        .never_says("2.5");
}

#[test]
fn the_default_validators_flags() {
    let rows = [
        ("", 1),
        ("float_absolute_tolerance 0.1", 0),
        ("float_tolerance 0.1 case_sensitive", 1),
        ("float_tolerance 0.1 space_change_sensitive", 1),
        ("fuzzy", 2),
    ];
    for (flags, code) in rows {
        package(&format!("validator_flags: {flags}"))
            .grader("run --suite half --reference")
            .exits(code);
    }
}

#[test]
fn scored_groups_are_criteria() {
    let folder = package(&format!("{TOLERANT}type: scoring"));
    folder.write("half/data/testdata.yaml", "grader_flags: ignore_sample");
    folder.write("half/data/secret/testdata.yaml", "on_reject: continue");
    folder.write("half/data/secret/g/testdata.yaml", "grader_flags: min\naccept_score: 30");
    folder.write("half/data/secret/h/testdata.yaml", "grader_flags: min\naccept_score: 70");
    folder.grader("run --suite half -- echo Half 4").exits(1).says("70/100");
}

#[test]
fn custom_and_interactive_validators() {
    let folder = package("validation: custom\nvalidator_flags: magic");
    folder.write(
        "half/output_validators/v/v.c",
        "int main(int n, char** a) { return n == 5 && a[4][0] == 'm' ? 42 : 1; }",
    );
    folder.grader("run --suite half -- echo anything").exits(0);
    let folder = package("validation: custom interactive");
    folder.write("half/.timelimit", "1.5\n");
    folder.write(
        "half/output_validators/v/run",
        "#!/bin/sh\ncat $1; echo; read word rest; [ $word = half ] && exit 42; exit 43",
    );
    folder.grader("run --suite half --reference").exits(0);
    folder.grader("run --suite half -- echo other").exits(1);
}

#[test]
fn what_is_not_supported_is_named() {
    for (settings, name) in [
        ("problem_format_version: 2031-01", "2031-01"),
        ("problem_format_version: 2025-09\ntype: [pass-fail, submit-answer]", "submit-answer"),
        ("problem_format_version: 2025-09\nlanguages: [cobol]", "cobol"),
        ("type: multi-pass", "multi-pass"),
        ("type: scoring\nscoring:\n  objective: min", "`objective`"),
        ("limits: [", "not valid YAML"),
    ] {
        package(settings).grader("check --suite half").exits(2).says(name);
    }
    package(&format!("{TOLERANT}colour: red"))
        .grader("run --suite half --reference")
        .exits(0)
        .says("`colour` is not supported");
}

#[test]
fn the_students_copy_gives_none_of_the_secret_points() {
    let folder = package(TOLERANT);
    folder.grader("export student --suite half --out repo").exits(0);
    assert!(folder.files_with("repo", "2.5").is_empty());
    folder.grader("run --suite repo/.grader/half -- echo Half 1").exits(0).says("0/0");
    folder.grader("run --suite repo/.grader/half -- echo Half 2").exits(1);
}

/// Each case gives a number and expects it back, and `work` fails on those from 100 up.
fn echoes(settings: &str, cases: &[(&str, &str)], others: &[(&str, &str)]) -> Folder {
    let work = "#!/bin/sh\nread n; [ $n -lt 100 ] && echo $n; exit 0";
    let folder =
        Folder::with(&[("p/problem.yaml", settings), ("p/.timelimit", "2"), ("work", work)]);
    for (name, number) in cases {
        folder.write(&format!("p/data/{name}.in"), number);
        folder.write(&format!("p/data/{name}.ans"), number);
    }
    others.iter().for_each(|(name, text)| folder.write(&format!("p/{name}"), text));
    folder
}

fn score(folder: &Folder) -> f64 {
    folder.report("--suite p work")["score"].as_f64().unwrap()
}

const LATEST: &str = "problem_format_version: 2025-09\n";
const SCORED: &str = "problem_format_version: 2025-09\ntype: [scoring]\n";

#[test]
fn a_legacy_group_stops_at_its_first_rejection() {
    let cases = [
        ("sample/1", "1"),
        ("secret/1", "1"),
        ("secret/2", "2"),
        ("secret/3", "100"),
        ("secret/4", "4"),
    ];
    for (keys, wanted) in
        [("", 0.0), ("on_reject: continue", 75.0), ("grader_flags: accept_if_any_accepted", 50.0)]
    {
        let keys = format!("accept_score: 25\n{keys}");
        let files = [
            ("data/secret/testdata.yaml", &*keys),
            ("data/sample/testdata.yaml", "accept_score: 0"),
        ];
        let folder = echoes("type: scoring", &cases, &files);
        assert_eq!(score(&folder), wanted, "{keys}");
        folder.grader("run --suite p -- cat").exits(0).says("100/100");
        folder.write("p/data/sample/1.in", "100");
        assert_eq!(score(&folder), 0.0, "{keys}");
    }
    let cases = [("secret/a/1", "1"), ("secret/b/1", "100"), ("secret/c/1", "1")];
    for (keys, wanted) in
        [("", 0.0), ("grader_flags: always_accept", 1.0), ("on_reject: continue", 2.0)]
    {
        let files = [
            ("data/secret/testdata.yaml", keys),
            ("data/secret/b/testdata.yaml", "grader_flags: min"),
        ];
        assert_eq!(score(&echoes("type: scoring", &cases, &files)), wanted, "{keys}");
    }
}

#[test]
fn later_groups_aggregate_and_require_each_other() {
    let cases = [
        ("sample/1", "1"),
        ("secret/a/1", "1"),
        ("secret/b/1", "1"),
        ("secret/b/deeper/2", "100"),
        ("secret/c/1", "100"),
        ("secret/d/1", "1"),
        ("secret/e/1", "1"),
    ];
    let groups = [
        ("data/secret/a/test_group.yaml", "max_score: {{first}}\nrequire_pass: sample"),
        ("data/secret/b/test_group.yaml", "max_score: 30\nscore_aggregation: sum"),
        ("data/secret/c/test_group.yaml", "max_score: 0"),
        ("data/secret/d/test_group.yaml", "max_score: 20\nrequire_pass: [secret/c]"),
        ("data/secret/e/test_group.yaml", "max_score: 43\nrequire_pass: secret/d"),
    ];
    let folder = echoes(&format!("{SCORED}constants: {{first: 7}}"), &cases, &groups);
    assert_eq!(score(&folder), 22.0);
    folder.grader("run --suite p -- cat").exits(0).says("100/100");
    for (keys, complaint) in [
        ("max_score: 44", "worth more"),
        ("", "unbounded"),
        ("max_score: 1\nrequire_pass: secret/z", "not an earlier group"),
        ("max_score: 1\naccept_score: 1", "mixture"),
        ("max_score: 1\nscore_aggregation: best", "must be one of"),
    ] {
        folder.write("p/data/secret/e/test_group.yaml", keys);
        folder.grader("run --suite p work").exits(2).says(complaint);
    }
}

#[test]
fn a_later_validator_gets_its_arguments_and_gives_scores() {
    let validator = "#!/bin/sh\n[ \"$4\" = '{{word}}' ] || exit 1\ncat $1 > $3$5.txt; exit 42";
    let grade = |keys: &str, scores: [&str; 3]| {
        let cases = [("secret/1", scores[0]), ("secret/2", scores[1]), ("secret/3", scores[2])];
        let files = [("output_validator/run", validator), ("data/secret/test_group.yaml", keys)];
        let folder =
            echoes(&format!("{SCORED}constants:\n  word:\n    value: two words"), &cases, &files);
        folder.report("--suite p -- true")["score"].as_f64()
    };
    let (plain, multiplied) = (
        "output_validator_args: [two words, score]",
        "output_validator_args: [two words, score_multiplier]",
    );
    assert_eq!(grade(plain, ["33.333333", "33.333334", "33.3333"]), Some(100.0));
    assert_eq!(grade(plain, ["0", "10", "20"]), Some(30.0));
    assert_eq!(
        grade(&format!("{multiplied}\nscore_aggregation: min"), ["1", "0.25", "0.5"]),
        Some(25.0)
    );
    assert_eq!(grade(&format!("{multiplied}\nscore_aggregation: pass-fail"), ["1"; 3]), None);
}

#[test]
fn a_case_has_its_own_files_arguments_and_feedback() {
    let files = [
        ("data/secret/test_group.yaml", "args: [other.txt]"),
        ("data/secret/1.yaml", "args: [in/a b.txt]\nfull_feedback: true"),
        ("data/secret/1.files/in/a b.txt", "1"),
        ("data/secret/2.files/other.txt", "2"),
        ("data/secret/3.yaml", "args: []"),
    ];
    let folder = echoes(LATEST, &[("secret/1", "1"), ("secret/2", "2"), ("secret/3", "3")], &files);
    folder.write("p/data/secret/1.in", "");
    folder.grader("run --suite p -- cat").exits(0);
    let report = folder.report("--suite p -- true");
    assert_eq!(Vec::from_iter(cases(&report).iter().map(|it| &it["hidden"])), [false, true, true]);
}

#[test]
fn included_files_join_a_submission_of_their_language() {
    let files = [
        (
            "include/c/main.c",
            "#include <stdio.h>\nint twice(int);\nint main() { printf(\"%d\", twice({{n}})); }",
        ),
        ("include/default/n.h", "#define N 8"),
    ];
    let folder = echoes(
        &format!("{LATEST}constants: {{n: 4}}\nlimits: {{code: 1}}"),
        &[("secret/1", "8")],
        &files,
    );
    folder.write("a.c", "int twice(int n) { return n + n; }");
    folder.write("b.cpp", "#include <cstdio>\n#include \"n.h\"\nint main() { printf(\"%d\", N); }");
    folder.grader("run --suite p a.c").exits(0);
    folder.grader("run --suite p b.cpp").exits(0);
    folder.write("p/data/sample/1.in", "");
    folder.write("p/data/sample/1.ans", "8");
    folder.write("p/data/sample/1.files/a.txt", "given");
    folder.grader("export student --suite p --out repo").exits(0).says("students can read");
    assert_eq!(folder.read("repo/.grader/p/data/sample/1.files/a.txt"), "given");
    folder.grader("run --suite repo/.grader/p a.c").exits(0);
    folder.write("long.c", folder.read("a.c") + &"\n".repeat(1024));
    folder.grader("run --suite p long.c").exits(1).says("limit of 1");
}

#[test]
fn submissions_yaml_adds_to_the_folders_labels() {
    let files = [
        ("submissions/accepted/a.c", &*program(r#"printf("%d", n + {{zero}});"#)),
        ("submissions/easy/b.c", &program(r#"printf("%d", n % 100);"#)),
    ];
    let cases = [("secret/1-easy", "1"), ("secret/2-hard", "100")];
    let folder = echoes(&format!("{SCORED}constants: {{zero: 0}}"), &cases, &files);
    for (rules, code, text) in [
        ("", 0, "easy is passed over"),
        (
            "easy/{b,c}.c:\n  score: 50\n  secret/*-easy: {permitted: [AC]}\n  secret/*-hard: {required: [WA]}",
            0,
            "1 of 1",
        ),
        ("easy:\n  secret/*-hard: {permitted: [AC, TLE]}", 1, "AC or TLE on `secret/2-hard`"),
        ("easy: {score: [60, 70]}", 1, "a score from 60 to 70"),
        ("accepted/*: {required: [RTE]}", 1, "RTE on some case"),
        ("easy: {required: [OK]}", 2, "not `OK`"),
    ] {
        folder.write("p/submissions/submissions.yaml", rules);
        folder.grader("check --suite p").exits(code).says(text);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_huge_allocation_is_a_run_time_error_only_in_a_program_that_fails() {
    let folder = echoes("limits: {memory: 64}", &[("secret/1", "1")], &[(".timelimit", "0.5")]);
    let reserve = "volatile char *all = malloc(200 << 20); all[0] = 1;";
    folder.write("spin.c", program(&format!("{reserve} for (;;) all[0]++;")));
    folder.write("fine.c", program(&format!("{reserve} puts(\"1\");")));
    assert_eq!(outcome(&folder.report("--suite p spin.c")), ("memory-limit", "huge-allocation"));
    folder.grader("run --suite p fine.c").exits(0);
}

#[test]
fn testlibs_points_info_is_a_score_only_if_it_is_a_number() {
    for (info, wanted) in
        [("1", "passed"), ("0.5 close", "wrong-answer"), ("a=1,b=2 far", "needs-review")]
    {
        let folder = Folder::with(&[
            (
                "t.toml",
                &sum_suite(
                    "judge = { kind = \"checker\", program = \"judge\", protocol = \"testlib\" }",
                ),
            ),
            ("judge", &format!("#!/bin/sh\necho points points_info={info} >&2; exit 7")),
        ]);
        assert_eq!(outcome(&folder.report("--suite t.toml -- true")).0, wanted);
    }
}
