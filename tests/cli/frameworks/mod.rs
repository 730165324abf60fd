//! The instructor's own unit tests, under the real frameworks.

mod googletest;
mod junit;
mod pytest;
mod xml;

use serde_json::Value;

use crate::support::*;

/// A blessed suite `t.toml`, with these lines after its `format`, among these files.
#[track_caller]
pub fn blessed(suite: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("t.toml", format!("format = 1\n{suite}"));
    folder.grader("bless --suite t.toml").exits(0);
    folder
}

/// Writes a submission of these files, and returns the staff's report on it.
pub fn grade(folder: &Folder, files: &[(&str, &str)]) -> Value {
    _ = std::fs::remove_dir_all(folder.path("work"));
    files.iter().for_each(|(name, text)| folder.write(&format!("work/{name}"), text));
    folder.report("--suite t.toml work")
}

/// The cases that did not pass, each as its name and its reason.
pub fn failures(report: &Value) -> Vec<(&str, &str)> {
    let all = each(report, "name").into_iter().zip(each(report, "reason"));
    all.filter(|(_, reason)| !reason.is_empty()).collect()
}
