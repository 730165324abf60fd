//! Reading suites, and refusing faulty ones.

use crate::support::*;

fn refused(suite: &str) -> Said {
    Folder::with(&[("t.toml", suite)]).grader("run --suite t.toml -- true").exits(2)
}

#[test]
fn every_problem_is_listed_with_its_line_and_the_nearest_spelling() {
    refused("format = 1\ntitel = 'x'\n[limits]\ncpu = '2 fortnights'\n[[case]]\nname = 'a'\nstdot = 'x'\n")
        .says("t.toml:2:")
        .says("`title`")
        .says("t.toml:4:")
        .says("t.toml:7:")
        .says("`stdout`");
}

#[test]
fn one_slip_gets_one_message() {
    let case = "[[case]]\nname = 'a'\nstdout = 'x'\n";
    let rows = [
        ("[[case]]\nname = 1\nstdout = 'x'".into(), "expected a string"),
        ("[[case]]\nnmae = 'a'\nstdout = 'x'".into(), "did you mean `name`"),
        ("[[case]]\nname = 'a'\nstdout = 5".into(), "expected a string"),
        (format!("[rules]\nforbid = {{ penalty = 1, call = ['eval'] }}\n{case}"), "`calls`"),
        (format!("[[limits]]\ncpu = '1s'\n{case}"), "write [limits], not [[limits]]"),
        (format!("[criterion]\nname = 'c'\n{case}"), "write [[criterion]], not [criterion]"),
        (format!("[case]\nname = 'b'\n{case}"), "other brackets on line 2"),
    ];
    for (suite, message) in rows {
        refused(&format!("format = 1\n{suite}")).says("has 1 problem").says(message);
    }
}

#[test]
fn each_mistake_is_named() {
    let case = "[[case]]\nname = 'a'\nstdout = 'x'\n";
    let rows = [
        (String::new(), "no cases"),
        ("[[case]]\nname = 'a'".into(), "nothing to judge it by"),
        ("[[case]]\nname = 'a'\nstdout_file = 'gone.out'".into(), "gone.out does not exist"),
        (format!("{case}{case}"), "another case has the name"),
        (format!("{case}criterion = 'c'"), "no [[criterion]] is named `c`"),
        (format!("{case}points = -1"), "points are 0, or from"),
        (format!("{case}files = {{ '../x' = '' }}"), "inside the program's folder"),
        (
            format!("{case}judge = {{ kind = 'exact', tolerance = 1 }}"),
            "`tolerance` is an option of",
        ),
        (
            format!("[[criterion]]\nname = 'c'\nrequires = ['c']\n{case}criterion = 'c'"),
            "in a circle",
        ),
        (
            "[[case]]\nname = 'a'\njudge = { kind = 'regex', pattern = '(' }".into(),
            "pattern is not valid",
        ),
        (
            "[[case]]\nname = 'a'\njudge = { kind = 'checker', program = 't.toml' }".into(),
            "needs a `protocol`",
        ),
        ("[[case]]\nname = 'a'\ndialogue = [{ send = 'x' }]".into(), "checks nothing"),
        (
            "[[case]]\nname = 'a'\nstdin = 'a b'\njudge.kind = 'cryptarithm'".into(),
            "three upper-case words",
        ),
        ("[[case]]\nname = 'a'\ngenerate = { program = 't.toml' }".into(), "need a `reference`"),
        (
            "[[case]]\nname = 'a'\nhidden = true\ngenerate = { builtin = 'cryptarithm' }".into(),
            "need a `secret`",
        ),
        (
            "[[case]]\nname = 'a'\ngenerate = { builtin = 'cryptarithm', count = 4000000000 }"
                .into(),
            "`count` is from 1 to",
        ),
        (format!("[late]\ndeadline = '2027-01-01 12:00'\n{case}"), "needs a time zone"),
        (format!("x = {}", "[".repeat(100_000)), "t.toml:2:"),
    ];
    for (suite, message) in rows {
        refused(&format!("format = 1\n{suite}")).says(message);
    }
    refused(&format!("format = 2\n{case}")).says("format 2 is unknown");
}

#[test]
fn a_suite_saved_on_windows_loads_like_a_clean_one() {
    let clean = "format = 1\n[[case]]\nname = 'é'\nstdin = '''\né\nb\n'''\nstdout = \"é\\nb\\n\"\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let hashes = [clean.as_bytes(), windows.as_bytes(), &utf16].map(|bytes| {
        let folder = Folder::new();
        folder.write("t.toml", bytes);
        folder.grader("run --suite t.toml --format json -- cat").exits(0).json()["suite_hash"]
            .clone()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]));
}

#[test]
fn a_folder_shares_settings_and_passes_over_other_files() {
    let folder = Folder::with(&[
        ("s/suite.toml", "judge.kind = 'tokens'"),
        ("s/adder.toml", &sum_suite("")),
        ("s/other.toml", &sum_suite("")),
        ("s/pyproject.toml", "[tool]"),
        ("adder", "#!/bin/sh\necho '   5'"),
    ]);
    folder
        .grader("run --suite s adder")
        .exits(0)
        .says("pyproject.toml has no `format` key")
        .never_says("other");
    folder.grader("run --suite s -- echo 5").exits(2).says("--assignment");
    folder.grader("run --suite s --assignment other -- echo 5").exits(0);
    folder
        .grader("run --suite s --assignment addr -- echo 5")
        .exits(2)
        .says("did you mean `adder`");
}

#[test]
fn a_faulty_assignment_is_never_left_out_of_a_folder() {
    let cases = sum_suite("").replace("format = 1", "");
    for (name, text) in [
        ("b.toml", cases.clone()),
        ("b.TOML", cases.clone()),
        ("overrides.toml", cases.clone()),
        ("b.toml", format!("fromat = 1{cases}")),
        ("b.toml", format!("{cases}format = 1")),
        ("b.toml", cases.replace("[[case]]", "[[Cases]]")),
        ("b.toml", "case = [{ name = 'a', stdout = '5' }]".into()),
        ("b.toml", "Format = 1".into()),
        ("b.toml", "reference = 'b.py'".into()),
        ("b.toml", "format: 1\ntitle: B".into()),
    ] {
        let folder = Folder::with(&[("s/a.toml", &sum_suite("")), (&format!("s/{name}"), &text)]);
        folder.grader("check --suite s").exits(2).says(name);
        folder.grader("run --suite s --assignment a -- echo 5").exits(0);
    }
}

#[test]
fn other_tools_files_beside_a_suite_are_harmless() {
    let folder = Folder::with(&[
        ("s/a.toml", &sum_suite("")),
        ("s/Cargo.toml", "[package]\nname = 'a'\n[[test]]\nharness = false"),
        ("s/pyproject.toml", "[tool"),
        ("s/ruff.toml", "[format]\nquote-style = 'single'"),
        ("s/overrides.toml", "format = 1"),
        ("s/late.toml", "format = 1\n[[override]]\nstudent = 'ada'"),
    ]);
    folder.grader("run --suite s -- echo 5").exits(0);
}

#[test]
fn a_file_that_went_to_another_assignment_is_said_to_have() {
    let suite = sum_suite("");
    let files = [("s/adder.toml", &*suite), ("s/other.toml", &suite), ("in/adder.py", "print(5)")];
    if has(&["python3"]) {
        let said = Folder::with(&files).grader("run --suite s in").exits(1);
        said.says("found adder.py. That looks like work for another assignment.");
    }
}

#[test]
fn a_glob_makes_cases_in_natural_order_and_the_hash_covers_their_files() {
    let files = [("d/2.in", "2"), ("d/2.out", "2"), ("d/10.in", "10"), ("d/10.ans", "10")];
    let folder = Folder::with(&files);
    folder.write("t.toml", "format = 1\n[[case]]\nglob = 'd/*.in'");
    let before = folder.report("--suite t.toml -- cat");
    assert_eq!((each(&before, "name"), &before["score"]), (vec!["2", "10"], &2.into()));
    folder.write("d/10.ans", "11");
    assert_ne!(folder.report("--suite t.toml -- cat")["suite_hash"], before["suite_hash"]);
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(project("docs/suite.schema.json")).unwrap();
    assert!(
        Folder::new().grader("schema").stdout == published,
        "run: cargo run -- schema > docs/suite.schema.json"
    );
}

#[test]
fn a_glob_cannot_show_a_hidden_case() {
    let suite = "format = 1\n[[case]]\nglob = 'd/*.in'\n[[case]]\nname = 'h'\nglob = 'd/secret*.in'\nhidden = true";
    Folder::with(&[("t.toml", suite), ("d/secret.in", ""), ("d/secret.out", "")])
        .grader("run --suite t.toml -- cat")
        .exits(2)
        .says("a hidden case's input");
}
