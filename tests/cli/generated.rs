//! Seeded cases, and the search for a smaller failing input.

use serde_json::Value;

use crate::support::*;

fn inputs(report: &Value) -> Vec<&str> {
    cases(report).iter().map(|case| case["evidence"]["input"].as_str().unwrap()).collect()
}

#[test]
fn cases_depend_on_the_seed_the_student_and_the_secret() {
    let suite = |secret: &str| {
        let case = |name: &str, keys: &str| {
            format!("[[case]]\nname = '{name}'\ngenerate = {{ builtin = 'cryptarithm'{keys} }}\n")
        };
        format!(
            "format = 1\nsecret = '{secret}'\njudge.kind = 'cryptarithm'\n{}{}{}hidden = true",
            case("own", ""),
            case("common", ", per_student = false"),
            case("unseen", "")
        )
    };
    let folder = Folder::with(&[("a/t.toml", &suite("a")), ("b/t.toml", &suite("b"))]);
    let first = folder.report("--suite a -- true");
    // These must never change: an instructor may regrade with a later release.
    assert_eq!(inputs(&first), ["IWX OOI WXN", "PBA ASP PTP", "MLX ZX LAA"]);
    let same_as_first = |arguments: &str| -> Vec<bool> {
        inputs(&folder.report(&format!("{arguments} -- true")))
            .iter()
            .zip(inputs(&first))
            .map(|(a, b)| *a == b)
            .collect()
    };
    assert_eq!(same_as_first("--suite a --seed 1"), [false, false, false]);
    assert_eq!(same_as_first("--suite a --student ada"), [false, true, false]);
    assert_eq!(same_as_first("--suite b"), [true, true, false]);
}

fn summing_suite(keys: &str) -> Folder {
    Folder::with(&[
        (
            "t.toml",
            &format!(
                "format = 1\nsecret = 's'\nreference = 'right'\n[[case]]\nname = 'r'\ngenerate = {{ program = 'make', size = 50 }}\n{keys}"
            ),
        ),
        ("make", "#!/bin/sh\nseq $(($1 % 5)) $(($1 % 5 + $2 - 1))"),
        ("right", "#!/bin/sh\nwc -l"),
    ])
}

#[test]
fn the_reference_answers_and_a_failure_shrinks_by_size() {
    let folder = summing_suite("");
    folder.grader("run --suite t.toml -- grep -c ^").exits(0);
    let report = folder.report("--suite t.toml -- sh -c 'head -n2 | wc -l'");
    assert_eq!(
        cases(&report)[0]["evidence"]["smaller"]["input"].as_str().unwrap().lines().count(),
        3
    );
    summing_suite("hidden = true")
        .grader("run --suite t.toml --audience staff -- echo 1")
        .exits(1)
        .never_says("also fails");
}

#[test]
fn a_failing_generator_or_reference_is_our_error() {
    for name in ["make", "right"] {
        let folder = summing_suite("");
        folder.write(name, "#!/bin/sh\nexit 1");
        let run = "run --suite t.toml --audience staff --format json -- wc -l";
        folder.grader(run).exits(3).says("failed on a generated case");
    }
}

#[test]
fn a_sudoku_board_shrinks() {
    let folder = Folder::new();
    let suite = project("templates/sudoku-solve");
    let report = folder.report(&format!(
        "--suite {suite} {suite}/sudoku-solve/samples/always-prints.cpp --case impossible-1"
    ));
    assert_eq!(
        cases(&report)[0]["evidence"]["smaller"]["input"].as_str().unwrap().lines().count(),
        4
    );
}

#[test]
fn check_finds_a_generator_that_ignores_its_seed() {
    let folder = summing_suite("");
    folder.write("make", "#!/bin/sh\nod -N16 /dev/urandom");
    folder.grader("check --suite t.toml").exits(1).says("other inputs for the same seed");
}
