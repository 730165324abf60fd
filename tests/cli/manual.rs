//! The manual's own commands.

use std::fs;

use crate::support::*;

/// A block marked `title="PATH"` is a file to write. In a `console` block each `$` line is run, and
/// must print the lines that follow it, with any others between them.
#[test]
fn the_tutorial_works_as_written() {
    let (folder, mut commands) = (Folder::new(), 0);
    for block in
        fs::read_to_string(project("docs/tutorial.md")).unwrap().split("```").skip(1).step_by(2)
    {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some(path) = info.split('"').nth(1) {
            folder.write(path, body);
            continue;
        }
        for step in format!("\n{body}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let said = Said::by(&mut folder.shell(command));
            assert!((0..2).contains(&said.code), "{said:?}");
            let mut printed = said.stdout.lines();
            for line in shown.lines().filter(|line| !["", "…"].contains(&line.trim())) {
                assert!(
                    printed.any(|printed| printed == line),
                    "{command} did not print {line:?}:\n{}",
                    said.stdout
                );
            }
            commands += 1;
        }
    }
    assert!(commands >= 5);
}

#[test]
fn completions_and_the_manual_page_know_the_commands() {
    let folder = Folder::new();
    Said::by(&mut folder.shell("grader completions bash >c; . ./c; complete -p grader")).exits(0);
    folder.grader("man").exits(0).says(".SH \"GRADER CLASS\"").says(r"\-\-gradebook");
    folder.grader("doctor").exits(0).says("✓ none").says("✓ cpp");
}
