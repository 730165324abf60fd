//! The instructor's own checkers and interactors.

use serde_json::{Value, json};

use crate::support::*;

fn folder(judge: &str, tool: &str, program: &str) -> Folder {
    let suite = format!(
        "format = 1\nlimits.wall = '2s'\n[[case]]\nname = 'a'\nstdin = 'IN'\nstdout = 'ANSWER'\njudge = {{ program = 'tool', cpu = '1s', {judge} }}"
    );
    Folder::with(&[
        ("t.toml", &suite),
        ("tool", &format!("#!/bin/sh\n{tool}")),
        ("work", &format!("#!/bin/sh\n{program}")),
    ])
}

fn checked(protocol: &str, checker: &str) -> Value {
    folder(&format!("kind = 'checker', protocol = '{protocol}'"), checker, "echo OUT")
        .report("--suite t.toml work")
}

#[test]
fn each_convention_gets_its_files_and_gives_its_scores() {
    let rows = [
        ("icpc", r#"[ "$(cat $1 $2 -)" = INANSWEROUT ] && exit 42"#, json!(1)),
        ("icpc", "exit 43", json!(0)),
        ("icpc", "echo 0.25 >$3score.txt; exit 42", json!(0.25)),
        ("icpc", "echo 7 >$3score.txt; exit 42", json!(null)),
        ("icpc", "exit 0", json!(null)),
        ("icpc", "kill -SEGV $$", json!(null)),
        ("icpc", "sleep 60", json!(null)),
        ("testlib", r#"[ "$(cat $1 $3 $2)" = INANSWEROUT ]"#, json!(1)),
        ("testlib", "echo wrong answer too big >&2; exit 1", json!(0)),
        ("testlib", "echo too big >&2; exit 2", json!(0)),
        ("testlib", "echo points 0.5 half >&2; exit 7", json!(0.5)),
        ("testlib", "echo 'partially correct (30)' >&2; exit 30", json!(0.3)),
        ("testlib", "echo 'Traceback (most recent call last):' >&2; exit 1", json!(null)),
        ("testlib", "echo FAIL >&2; exit 3", json!(null)),
    ];
    for (protocol, checker, score) in rows {
        assert_eq!(checked(protocol, checker)["score"], score, "{checker}");
    }
}

#[test]
fn the_judges_message_is_for_staff() {
    let checker = "echo too big >$3teammessage.txt; echo it is 41 >$3judgemessage.txt; exit 43";
    let folder = folder("kind = 'checker', protocol = 'icpc'", checker, "echo OUT");
    folder.grader("run --suite t.toml work").exits(1).says("too big").never_says("it is 41");
    folder.grader("run --suite t.toml work --audience staff").says("it is 41");
}

#[test]
fn a_checker_is_built_with_the_header_beside_it() {
    let suite = sum_suite("judge = { kind = 'checker', program = 'check.c', protocol = 'icpc' }");
    let folder = Folder::with(&[
        ("t.toml", &suite),
        ("codes.h", "#define ACCEPT 42"),
        ("check.c", "#include \"codes.h\"\nint main() { return ACCEPT; }"),
    ]);
    let accepting = folder.grader("run --suite t.toml --format json -- true").exits(0).json();
    folder.write("codes.h", "#define ACCEPT 43");
    assert_ne!(
        folder.grader("run --suite t.toml --format json -- true").exits(1).json()["suite_hash"],
        accepting["suite_hash"]
    );
    folder.write("check.c", "int main( {");
    folder.grader("run --suite t.toml -- true").exits(3).says("check.c does not build");
}

#[test]
fn whoever_fails_first_decides_an_interaction_every_time() {
    let talks = "echo 20; read answer; [ \"$answer\" = 40 ] && exit 42; exit 43";
    let rows = [
        (talks, "read n; echo $((n * 2))", "passed", 10),
        (talks, "read n; echo 1", "wrong-answer", 10),
        ("read line; exit 43", "yes", "wrong-answer", 100),
        ("yes", "read line; kill -SEGV $$", "crashed", 100),
        (talks, "exit 1", "crashed", 4),
        (talks, "read a; read b", "idle-limit", 1),
        ("exit 1", "read a", "grader-error", 4),
    ];
    for (interactor, program, verdict, count) in rows {
        let folder = folder("kind = 'interactor', protocol = 'icpc'", interactor, program);
        let suite = folder.read("t.toml");
        let (settings, case) = suite.split_once("[[case]]").unwrap();
        let cases: String = (0..count)
            .map(|number| format!("[[case]]{}\n", case.replace("'a'", &format!("'n{number}'"))))
            .collect();
        folder.write("t.toml", format!("{settings}{cases}"));
        assert_eq!(
            each(&folder.report("--suite t.toml work --jobs 6"), "verdict"),
            vec![verdict; count],
            "{interactor} with {program}"
        );
    }
}

#[test]
fn a_testlib_interactor_that_leaves_its_result_to_a_checker_has_not_judged() {
    for (ending, expected) in
        [("", ("passed", "")), ("echo $guess >$2", ("needs-review", "needs-checker"))]
    {
        let folder = folder(
            "kind = 'interactor', protocol = 'testlib'",
            &format!("read guess; {ending}"),
            "echo 3",
        );
        assert_eq!(outcome(&folder.report("--suite t.toml work")), expected);
    }
}
