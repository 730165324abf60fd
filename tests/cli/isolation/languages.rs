//! Every runtime starts under the default limits, and its sleeps can be skipped.

use std::fs;
use std::process::Command;

use super::case::{Case, case, check, suite};
use super::stage::{Stage, User, at_both_levels, everywhere};
use crate::support::{Folder, has, project, skip};

#[track_caller]
fn expect(stage: &Stage, settings: &str, name: &str, source: &str, cases: &[Case]) {
    stage.put("task.toml", suite(settings, cases));
    stage.put(name, source);
    check(&stage.grade("", name), cases);
}

fn starts(tools: &[&str], name: &str, source: &str) {
    if has(tools) {
        // A runtime that misses a file may only complain.
        let quiet = [case("").limits("memory = '256MiB'").with("stderr = ''")];
        everywhere(|stage| expect(stage, "", name, source, &quiet));
    }
}

#[test]
fn java_starts_and_can_make_a_temporary_file() {
    let source = r#"class Main { public static void main(String[] a) throws Exception {
        java.nio.file.Files.createTempFile("work", ".txt"); System.out.println("ok"); } }"#;
    starts(&["javac", "java"], "Main.java", source);
}

#[test]
fn node_starts() {
    starts(&["node"], "main.js", "console.log('ok');");
}

#[test]
fn python_starts() {
    starts(&["python3"], "main.py", "print('ok')");
}

#[test]
fn a_sanitizer_starts_and_finds_a_leak() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char** words) {\n\
                  for (int i = 1; i < count; i++) { char* volatile lost = malloc(9); lost = 0; }\n\
                  puts(\"ok\"); }";
    let folder = Folder::with(&[("main.c", source)]);
    let succeeds = |command: &mut Command| command.output().is_ok_and(|said| said.status.success());
    if !succeeds(folder.command("gcc").args(["-fsanitize=address,undefined", "main.c"]))
        || !succeeds(&mut folder.command(folder.path("a.out")))
    {
        return skip("gcc's sanitizers do not work here");
    }
    let settings = "[language.c]\nflags = ['-fsanitize=address,undefined']";
    let cases = [case("").with("stderr = ''"), case("leak leak leak").gets("crashed")];
    everywhere(|stage| expect(stage, settings, "main.c", source, &cases));
}

/// Each of the programs would sleep for more than ten minutes.
fn skips_sleeps(stage: &Stage, name: &str) {
    let source = fs::read_to_string(project(&format!("tests/programs/sleep/{name}"))).unwrap();
    let done = case("").prints("done").limits("cpu = '20s', wall = '30s'");
    expect(stage, "skip_sleeps = true", name, &source, &[done]);
}

/// As one user only, since a toolchain may lie in that user's home folder.
fn skips_sleeps_with(tools: &[&str], name: &str) {
    if has(tools) {
        at_both_levels(User::current(), |stage| skips_sleeps(stage, name));
    }
}

#[test]
fn sleeps_are_skipped_in_c() {
    everywhere(|stage| skips_sleeps(stage, "sleep.c"));
}

#[test]
fn sleeps_are_skipped_in_cpp() {
    skips_sleeps_with(&["g++"], "sleep.cpp");
}

#[test]
fn sleeps_are_skipped_in_java() {
    skips_sleeps_with(&["javac", "java"], "Sleep.java");
}

#[test]
fn sleeps_are_skipped_in_javascript() {
    skips_sleeps_with(&["node"], "sleep.js");
}

#[test]
fn sleeps_are_skipped_in_python() {
    skips_sleeps_with(&["python3"], "sleep.py");
}

#[test]
fn sleeps_are_skipped_in_rust() {
    skips_sleeps_with(&["rustc"], "sleep.rs");
}

#[test]
fn a_quick_loop_that_watches_a_deadline_is_not_made_to_give_up() {
    let source = r#"#include <stdio.h>
#include <time.h>
int main(int count, char** words) {
    time_t start = time(0);
    for (int step = 0; step < 200000; step++) if (time(0) - start > 100) return 1;
    puts(count > 1 ? "wrong" : "ok");
}"#;
    let cases = [case(""), case("errs").gets("wrong-answer")];
    everywhere(|stage| expect(stage, "skip_sleeps = true", "main.c", source, &cases));
}

#[test]
fn a_pool_of_python_processes_works() {
    let source = "import multiprocessing\nif __name__ == '__main__':\n    print(*multiprocessing.get_context('fork').Pool(2).map(str, ['ok']))";
    if has(&["python3"]) {
        at_both_levels(User::current(), |stage| {
            expect(stage, "", "main.py", source, &[case("").limits("memory = '256MiB'")]);
        });
    }
}

#[test]
fn a_program_that_waits_for_ever_still_ends_where_sleeps_are_skipped() {
    everywhere(|stage| {
        let reads = case("read-for-ever").judged_by("judge = { kind = 'sudoku' }");
        let all = [
            case("pause").limits("wall = '200ms'").gets("idle-limit"),
            reads.with(r#"stdin = "4\n3\n""#).limits("wall = '60s'").gets("wrong-answer"),
        ];
        stage.prepare("behave", "skip_sleeps = true", &all);
        let report = stage.grade("", "behave");
        check(&report, &all);
    });
}
