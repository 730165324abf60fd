//! Finding the work in what was handed in.

use std::os::unix::fs::symlink;

use crate::support::*;

const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }\n";
const WRONG: &str = "#include <stdio.h>\nint main() { puts(\"6\"); }\n";

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("t.toml", sum_suite(""));
    folder
}

#[test]
fn a_zip_with_litter_is_unwrapped() {
    let folder = folder(&[]);
    folder.zip(
        "w.zip",
        &[("hw1/main.c", RIGHT), ("__MACOSX/hw1/._main.c", "\0\x05"), (".DS_Store", "")],
    );
    folder.grader("run --suite t.toml w.zip").exits(0);
}

#[test]
fn two_different_programs_go_to_review() {
    let folder = folder(&[("w/a/main.c", RIGHT), ("w/b/main.c", WRONG)]);
    folder.grader("run --suite t.toml w").exits(4).says("a/main.c and b/main.c");
    folder.write("w/b/main.c", RIGHT);
    folder.grader("run --suite t.toml w").exits(0);
}

#[test]
fn odd_names_never_meet_a_shell() {
    for name in ["O'Brien, Zoë/my file.c", "a+b&c.c", "-x.c", "@x.c", "$(touch pwned).c"] {
        let folder = folder(&[(&format!("w/{name}"), RIGHT)]);
        folder.grader("run --suite t.toml w").exits(0);
        assert!(!folder.path("pwned").exists());
    }
}

#[test]
fn links_and_pipes_are_named_and_left_alone() {
    let folder = folder(&[("elsewhere.c", RIGHT), ("w/notes.txt", "")]);
    symlink("../elsewhere.c", folder.path("w/main.c")).unwrap();
    symlink("loop", folder.path("w/loop")).unwrap();
    Said::by(folder.command("mkfifo").arg("w/pipe.c")).exits(0);
    let said = folder
        .grader("run --suite t.toml w")
        .exits(1)
        .says("main.c is a symbolic link")
        .says("pipe.c is not a regular file");
    said.says("found notes.txt").says("--assignment");
}

#[test]
fn a_hostile_zip_goes_to_review() {
    let folder = folder(&[]);
    folder.zip("out.zip", &[("../main.c", RIGHT)]);
    folder.grader("run --suite t.toml out.zip").exits(4).says("leads out of it");
    folder.zip("big.zip", &[("zeros", vec![0; 129 << 20])]);
    folder.grader("run --suite t.toml big.zip").exits(4).says("more than 128 MiB");
}

#[test]
fn a_suite_inside_the_submission_is_ignored() {
    let folder =
        folder(&[("w/main.c", WRONG), ("w/t.toml", &sum_suite("").replace("5\\n", "6\\n"))]);
    let (ours, theirs) = (folder.report("--suite t.toml w"), folder.report("--suite w/t.toml w"));
    assert_eq!((&ours["score"], &theirs["score"]), (&0.into(), &1.into()));
    assert_ne!(ours["suite_hash"], theirs["suite_hash"]);
}

#[test]
fn the_current_folder_is_graded_unless_it_is_an_authors() {
    let folder = Folder::with(&[
        ("t.toml", &sum_suite("reference = 'key/right.c'")),
        ("key/right.c", RIGHT),
        ("main.c", WRONG),
    ]);
    folder.grader("run --suite t.toml").exits(1).never_says("reference");
    folder.write(".grader-author", "");
    folder.grader("run --suite t.toml").exits(0).says("Graded the reference");
}

#[test]
fn a_program_for_another_system_goes_to_review() {
    folder(&[("work.exe", "MZ\0\0\0")])
        .grader("run --suite t.toml work.exe")
        .exits(4)
        .says("does not start on this machine");
}

#[test]
fn each_assignment_finds_its_own_work() {
    let sample =
        |path: &str| std::fs::read_to_string(project(&format!("fixtures/{path}"))).unwrap();
    let folder = Folder::with(&[
        ("w/part1.cpp", &sample("cryptarithm/samples/stanford-sets.cpp")),
        ("w/Source.cpp", &sample("sudoku/samples/sampled-stack.cpp")),
    ]);
    let report = folder
        .report(&format!("--suite {} w --case to-go-out --case solves-4-one", project("fixtures")));
    // Only a case that passed has this reason.
    for index in [0, 1] {
        assert_eq!(
            report["assignments"][index]["cases"][0]["reason"], "copied-program",
            "{report}"
        );
    }
    assert_eq!(report["assignments"][1]["build"]["files"][0], "Source.cpp");
}

#[test]
fn source_with_the_wrong_ending_goes_to_review() {
    for name in ["w/main.c.txt", "w/main"] {
        folder(&[(name, RIGHT)]).grader("run --suite t.toml w").exits(4).says("wrong ending");
    }
}
