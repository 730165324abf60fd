//! The debug log.

use crate::support::*;

const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }\n";

fn run(folder: &Folder, log: &str, arguments: &[&str]) -> Said {
    let mut command = folder.command(GRADER);
    command.env("GRADER_LOG", log).env("GRADER_CACHE", folder.path("cache"));
    Said::by(command.args(["run", "--suite", "t.toml"]).args(arguments))
}

#[test]
fn the_log_shows_builds_runs_and_cache_hits() {
    let folder = Folder::with(&[("t.toml", &sum_suite("")), ("main.c", RIGHT)]);
    let first = run(&folder, "debug", &["main.c", "--format", "json"]).exits(0);
    first.json();
    let line = |text| first.stderr.lines().rfind(|line| line.contains(text)).unwrap();
    assert!(line("build: ran ").contains(" main.c ") && line("build: ran ").contains("cpu 60 s"));
    for part in [
        r#"assignment="t"}:case{name="small"}: ran "#,
        "| isolation ",
        "| limits: cpu ",
        "| used: cpu ",
        "| ending Exited(0)",
    ] {
        assert!(line("/program.out").contains(part), "{first:?}");
    }
    first.never_says("cache hit");
    run(&folder, "debug", &["main.c"]).says("build cache hit").never_says("build: ran ");
}

#[test]
fn the_log_names_the_limit_that_ended_a_run() {
    let folder = Folder::with(&[("t.toml", &sum_suite(""))]);
    run(&folder, "debug", &["--", "yes"]).exits(1).says("ending OutputLimit");
}

#[test]
fn the_log_is_off_unless_asked_for_and_a_bad_value_is_named() {
    let folder = Folder::with(&[("t.toml", &sum_suite(""))]);
    let run = |log| run(&folder, log, &["--", "echo", "5"]).exits(0);
    run("").never_says("DEBUG").never_says("GRADER_LOG");
    run("off").never_says("DEBUG").never_says("GRADER_LOG");
    run("1").never_says("DEBUG").says("GRADER_LOG is \"1\", so there is no log");
}

#[test]
fn a_students_text_stays_text() {
    let name = "a\x1b[2J\r\n::error::##[error]\u{202e}.c";
    let folder = Folder::with(&[("t.toml", &sum_suite("")), (&format!("w/{name}"), RIGHT)]);
    let log = run(&folder, "debug", &["w"]).stderr;
    assert!(log.contains(r"\n::error::##\[error]"), "{log}");
    assert!(!log.contains(['\x1b', '\r', '\u{202e}']) && !log.contains("\n::"), "{log}");
}

#[test]
fn nothing_is_logged_into_a_programs_stderr() {
    let folder = Folder::with(&[("t.toml", &(sum_suite("") + "stderr = ''\n"))]);
    run(&folder, "debug", &["--", "sh", "-c", "echo 5$GRADER_LOG"]).exits(0).says("DEBUG");
}
