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
        ("problem_format_version: 2025-09", "2025-09"),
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
