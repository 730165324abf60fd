//! The tree keeps the shape that docs/architecture.md gives it.

use std::fs;

use regex::Regex;

use crate::support::*;

/// The path under `src` and the text of each file of Rust there.
fn sources() -> impl Iterator<Item = (String, String)> {
    walkdir::WalkDir::new(project("src")).into_iter().flatten().filter_map(|entry| {
        let path = entry.path().strip_prefix(project("src")).unwrap().to_str().unwrap();
        path.ends_with(".rs").then(|| (path.to_owned(), fs::read_to_string(entry.path()).unwrap()))
    })
}

#[test]
fn modules_import_only_from_the_rows_below_their_own() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows: Vec<&str> = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .filter_map(|line| line.split('|').nth(1))
        .collect();
    let row = |module: &str| rows.iter().position(|row| row.contains(&format!("`{module}`")));
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    for (path, text) in sources().filter(|(path, _)| !path.contains("tests")) {
        let module = path.split(['/', '.']).next().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = row(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        for found in import.captures_iter(&text) {
            for used in
                found[1].split(['{', '}', ',', ':', ' ', '\n']).filter(|used| *used != module)
            {
                assert!(row(used).is_none_or(|other| other > own), "{path} imports {used}");
            }
        }
    }
}

#[test]
fn the_puzzles_are_named_only_where_users_spell_them_and_the_engine_names_no_language() {
    let puzzle = Regex::new("(?i)sudoku|cryptarithm").unwrap();
    let language = Regex::new(r"(?i)python|\bjava|\brust\b|\bcpp\b|c\+\+").unwrap();
    let spellings = ["puzzles/", "suite/schema/", "suite/judge.rs", "author/init.rs"];
    for (path, text) in sources().filter(|(path, _)| !path.contains("tests")) {
        let may_name = spellings.iter().any(|start| path.starts_with(start));
        assert!(may_name || !puzzle.is_match(&text), "{path} names a puzzle");
        assert!(
            !path.starts_with("engine/") || !language.is_match(&text),
            "{path} names a language"
        );
    }
}
