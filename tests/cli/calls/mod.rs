//! Cases that call a student's functions.

mod c;
mod cpp;
mod java;
mod javascript;
mod notebooks;
mod python;
mod rust;
mod suites;

use serde_json::Value;

use crate::support::*;

/// A suite with these settings, and a case for each call. Beside the call are its other keys, or else what it returns.
pub fn suite(settings: &str, calls: &[(&str, &str)]) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let cases = calls.iter().zip(1..).map(|(&(call, rest), number)| {
        let is_keys = rest.is_empty()
            || rest.split_once(" = ").is_some_and(|(key, _)| !key.contains(['\'', '"']));
        let keys = if is_keys { rest.to_owned() } else { format!("returns = {}", quoted(rest)) };
        format!("[[case]]\nname = \"case-{number}\"\ncall = {}\n{keys}\n", quoted(call))
    });
    format!("format = 1\n{settings}\n{}", String::from_iter(cases))
}

/// The staff's report on a submission of these files.
pub fn grade(suite: &str, files: &[(&str, &str)]) -> Value {
    let folder = Folder::with(&[("t.toml", suite)]);
    files.iter().for_each(|(name, text)| folder.write(&format!("work/{name}"), text));
    folder.report("--suite t.toml work")
}

/// Each case's reason, with "" for a pass.
#[track_caller]
pub fn assert_reasons(report: &Value, wanted: &[&str]) {
    assert_eq!(each(report, "reason"), wanted, "{report:#}");
}

#[track_caller]
pub fn assert_passes(report: &Value) {
    assert!(each(report, "verdict").iter().all(|verdict| *verdict == "passed"), "{report:#}");
}
