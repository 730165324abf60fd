//! The mistake that is named for a failure.

mod calls;
mod class;
mod feedback;
mod programs;

use serde_json::Value;

use crate::support::*;

/// The kind of each case's mistake and its first line, with "" and 0 for none.
fn mistakes(report: &Value) -> Vec<(&str, u64)> {
    let each = cases(report).iter().map(|case| &case["mistake"]);
    let line = |mistake: &Value| mistake["places"][0]["line"].as_u64().unwrap_or(0);
    each.map(|it| (it["kind"].as_str().unwrap_or_default(), line(it))).collect()
}

/// A suite with a case for each input and output, after these lines of settings.
fn suite(settings: &str, cases: &[(&str, &str)]) -> String {
    let case = |(index, (stdin, stdout)): (usize, &(&str, &str))| {
        format!("[[case]]\nname = 'n{index}'\nstdin = {stdin:?}\nstdout = {stdout:?}\n")
    };
    format!("format = 1\n{settings}\n{}", String::from_iter(cases.iter().enumerate().map(case)))
}

fn grade(suite: &str, file: &str, source: &str) -> Value {
    Folder::with(&[("t.toml", suite), (file, source)]).report(&format!("--suite t.toml {file}"))
}
