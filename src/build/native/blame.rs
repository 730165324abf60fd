//! Tells an error in the instructor's files from a student's, and keeps their source out of logs.

use super::super::{Notes, Suspicion};
use super::dependencies::resolve;
use super::joining::HARNESS_FOLDER;
use crate::files::File;
use crate::outcome::is_cpp_as_c;
use crate::paths::file_name;
use crate::reason::Reason;
use crate::suite::{Assignment, accepts};
use crate::syntax::{Grammar, Outline};
use crate::text::{self, pattern};

/// The path, the line and the message of a log's first error.
pub fn first_error(log: &str) -> Option<(String, &str, &str)> {
    let error = pattern!(r"(?m)^(.+?):(\d+):(?:\d+:)? (?:(?:fatal )?error:|\*\*\*) (.*)");
    let (_, [path, line, message]) = error.captures(log)?.extract();
    Some((resolve(path), line, message))
}

/// Where the first error is, without its words, which may quote the source.
pub fn place(log: &str) -> String {
    first_error(log)
        .map_or("the link".into(), |(path, line, _)| format!("{}:{line}", file_name(&path)))
}

/// How far a failed build's log points to the instructor's `files`.
pub fn suspect(log: &str, files: &[File]) -> Option<Suspicion> {
    let Some((path, _, message)) = first_error(log) else {
        return (!files.is_empty()).then(|| Suspicion {
            place: place(log),
            is_strong: false,
            doubt: None,
        });
    };
    let file = files.iter().find(|file| file.path == path)?;
    let text = text::decode(&file.bytes);
    let absent = pattern!(r"^(.+): No such file|^'(.+)' file not found").captures(message);
    let absent = absent.and_then(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    if let Some(name) = absent.filter(|name| text.contains(&format!("\"{name}\""))) {
        let doubt = format!(
            "The assignment's code includes {name}, which was not handed in. \
             A person must decide whether the submission or the suite was to have it."
        );
        return Some(Suspicion { place: place(log), is_strong: false, doubt: Some(doubt) });
    }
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
    Some(Suspicion { place: place(log), is_strong, doubt: None })
}

/// Says so if a file that is named as C is C++. Where C++ is accepted, only its name is wrong.
pub fn explain_cpp_as_c(notes: &mut Notes, assignment: &Assignment) {
    if is_cpp_as_c(&notes.log) && notes.suspicion.is_none() {
        let cause = "This is C++, but a file whose name ends in .c is compiled as C.";
        notes.log.insert_str(0, &format!("{cause}\n\n"));
        if accepts(&assignment.accepted_languages, "cpp") {
            let message = format!("{cause} A person must decide whether to rename it.");
            notes.doubt = Some((Reason::BuildFailed, message));
        }
    }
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
