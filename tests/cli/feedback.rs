//! What a student reads.

use crate::support::*;

fn text(expected: &str, script: &str) -> Said {
    let suite = "format = 1\nlimits.output = '64MiB'\n[[case]]\nname = 'a'\nstdout_file = 'a.out'";
    Folder::with(&[
        ("t.toml", suite),
        ("a.out", expected),
        ("work", &format!("#!/bin/sh\n{script}")),
    ])
    .grader("run --suite t.toml work")
}

#[test]
fn a_failure_has_its_input_evidence_hint_and_a_command_that_replays_it() {
    let suite = "format = 1\n[[criterion]]\nname = 'c'\ntitle = 'adds'\nhint = 'Use +.'\n\
        [[case]]\nname = 'it [works]'\ncriterion = 'c'\nstdin = '2 3'\nstdout = '5'\n[[case]]\nname = 'other'\nstdout = '6'";
    let folder = Folder::with(&[("t.toml", suite), ("my work", "#!/bin/sh\necho 6")]);
    let said = folder.grader("run --suite t.toml 'my work'").exits(1);
    let wanted = "\
Graded my work (isolation: LEVEL)

t                                                                          1/2
  ✗ Start here. 1 case fails in this way.

    mistake   The task prints `5`, and you print `6`.
    case      it [works]
    input     2 3
    diff      - expected, + printed
              -    1  5
              +    1  6
                      ^
    hint      Use +.
    again     grader run --suite t.toml 'my work' --case 'it [works]'

  ✗ adds                                                  0 of 1 case      0/1

    failed    it [works]: see above

  ✓ other                                                      passed      1/1

total                                                                      1/2
";
    assert_eq!(said.stdout.split_once('\n').unwrap().1, wanted.split_once('\n').unwrap().1);
    folder
        .grader("run --suite t.toml 'my work' --case 'it [works]'")
        .exits(1)
        .says("0/1")
        .never_says("other");
}

#[test]
fn the_view_centres_on_a_far_difference() {
    let start = "x".repeat(199);
    text(&format!("{start}A tail"), &format!("echo {start}B tail"))
        .says("The task prints `…xxxxxxxxxxxxxxxxxxxxA tail`")
        .says("xA tail")
        .says("xB tail");
}

#[test]
fn unseen_bytes_are_shown() {
    text("ab", r"printf 'a\377\376\000\033[31mb'")
        .says(r"a\xff\xfe\x00\x1b[31mb")
        .never_says("\x1b");
    let report =
        grade_script("[[case]]\nname = 'a'\nstdout = 'a'\njudge.kind = 'exact'", "printf 'a '");
    assert!(cases(&report)[0]["evidence"]["difference"].as_str().unwrap().contains("a·"));
}

#[test]
fn huge_outputs_give_short_reports() {
    let expected: String = (0..200_000).map(|line| format!("e{line}\n")).collect();
    for script in ["seq 200000", "head -c 10000000 /dev/zero | tr '\\0' x"] {
        assert!(text(&expected, script).exits(1).stdout.len() < 3000);
    }
    let said = text("a", "echo first >&2; yes | head -c 5000000 >&2; echo last >&2")
        .says("first")
        .says("last")
        .says("4.8 MiB in all");
    assert!(said.stdout.len() < 3000);
}

#[test]
fn a_syntax_error_is_shown_once() {
    let cases: String =
        (0..10).map(|number| format!("[[case]]\nname = 'n{number}'\nstdout = ''\n")).collect();
    let folder = Folder::with(&[
        ("t.toml", &format!("format = 1\n{cases}")),
        ("my sum.c", "int main() {\n  return 0\n}\n"),
    ]);
    let said =
        folder.grader("run --suite t.toml 'my sum.c'").exits(1).says("my sum.c:2").says("0/10");
    assert_eq!(said.stdout.matches("error").count(), 1, "{}", said.stdout);
    assert_eq!(each(&folder.report("--suite t.toml 'my sum.c'"), "verdict"), ["not-run"; 10]);
}

#[test]
fn a_hidden_case_shows_only_its_verdict_in_every_format() {
    let suite = "format = 1\n[[case]]\nname = 'open'\nstdout = ''\n\
        [[case]]\nname = 'MARKER-name'\nhidden = true\nargs = ['MARKER-arg']\nstdin = 'MARKER-in'\nstdout = 'MARKER-out'";
    let folder = Folder::with(&[("t.toml", suite), ("work", "#!/bin/sh\ntee /dev/stderr")]);
    for format in ["text", "json", "junit", "markdown", "html", "gradescope", "classroom50"] {
        let run = format!("run --suite t.toml work --format {format}");
        folder
            .grader(&run)
            .exits(1)
            .says("hidden 1")
            .never_says("MARKER")
            .never_says("Every case passed");
        folder.grader(&format!("{run} --audience staff")).says("MARKER");
    }
    let report = folder.grader("run --suite t.toml work --format json").json();
    assert!(
        ["reason", "cpu_ms", "wall_ms", "memory_kib", "replay"]
            .iter()
            .all(|field| cases(&report)[1][field].is_null())
    );
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = Folder::with(&[("t.toml", &sum_suite(""))]);
    let run =
        |variables: &str| {
            Said::by(&mut folder.shell(&format!(
                "{variables} grader run --suite t.toml --report text=saved -- echo 5"
            )))
        };
    run("").never_says("\x1b");
    run("CLICOLOR_FORCE=1 NO_COLOR=1").never_says("\x1b");
    run("CLICOLOR_FORCE=1 NO_COLOR=").says("\x1b[32m✓");
    assert!(!folder.read("saved").contains('\x1b'));
}
