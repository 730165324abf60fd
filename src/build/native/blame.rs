//! Tells an error in the instructor's files from a student's, and keeps their source out of logs.

use super::super::Suspicion;
use super::dependencies::resolve;
use super::joining::HARNESS_FOLDER;
use crate::files::File;
use crate::paths::file_name;
use crate::syntax::{Grammar, Outline};
use crate::text::{self, pattern};

/// The path, the line and the message of a log's first error.
pub fn first_error(log: &str) -> Option<(String, &str, &str)> {
    let error = pattern!(r"(?m)^(.+?):(\d+):(?:\d+:)? (?:(?:fatal )?error:|\*\*\*) (.*)");
    let (_, [path, line, message]) = error.captures(log)?.extract();
    Some((resolve(path), line, message))
}

/// Where the first error is. Its words may quote the source, so only the debug log has them.
pub fn place(log: &str) -> String {
    tracing::debug!("the compiler said of the suite's files:\n{log}");
    let Some((path, line, message)) = first_error(log) else { return "the link".into() };
    let absent = pattern!(r"^(.+): No such file").captures(message);
    let absent = absent.map(|found| format!(", which includes the absent {}", &found[1]));
    format!("{}:{line}{}", file_name(&path), absent.unwrap_or_default())
}

/// How far a failed build's log points to the instructor's `files`.
pub fn suspect(log: &str, files: &[File]) -> Option<Suspicion> {
    let Some((path, _, message)) = first_error(log) else {
        return (!files.is_empty()).then(|| Suspicion { place: place(log), is_strong: false });
    };
    let file = files.iter().find(|file| file.path == path)?;
    let text = text::decode(&file.bytes);
    // A student's code can be why a function, a type or a constant is unknown, but not a variable.
    let unknown = pattern!(r"^[‘']([a-z_]\w*)[’'] (?:undeclared|was not declared)");
    let is_variable = |name: &str| {
        let mut uses = text.match_indices(name).map(|(at, _)| text[at + name.len()..].trim_start());
        !uses.any(|rest| pattern!(r"\A(\(|<\s*\w+\s*>|[*&]*\s*[A-Za-z_])").is_match(rest))
    };
    let is_malformed = || {
        let has_flaws = |grammar| !Outline::read(grammar, &[(&path, &text)]).flaws.is_empty();
        has_flaws(Grammar::C) && has_flaws(Grammar::Cpp)
    };
    let is_strong = pattern!(r"No such file|^(missing (separator|terminating)|stray|unterminated)")
        .is_match(message)
        || unknown.captures(message).is_some_and(|found| is_variable(&found[1]))
        || (message.starts_with("expected") && is_malformed());
    Some(Suspicion { place: place(log), is_strong })
}

/// Keeps the errors in a harness's files, without the lines that they quote.
pub fn without_harness_source(log: &str) -> String {
    let mut is_in_harness = false;
    let kept = log.split_inclusive('\n').filter(|line| {
        if let Some(found) = pattern!(r"^[\s•*]*([^|]+?):\d+:").captures(line) {
            is_in_harness = resolve(&found[1]).starts_with(HARNESS_FOLDER);
            return !(is_in_harness && line.contains(": warning: "));
        }
        !(is_in_harness && pattern!(r"^\s*[\d+]*\s*\|").is_match(line))
    });
    kept.collect()
}
