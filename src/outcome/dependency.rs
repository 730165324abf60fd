//! A failure that the host may explain: a module, a header, a library or a tool that is not there.
//!
//! A program can forge these complaints, and gains only a review.

use super::Judgement;
use crate::reason::Reason;
use crate::text::{clip, pattern};

/// What a compiler's log or a program's stderr says is missing, as in "the module `numpy`".
pub fn missing_dependency(complaint: &str) -> Option<String> {
    let complaints = [
        (
            "the module",
            pattern!(r"(?m)^(?:ModuleNotFound|Import)Error: No module named '?([\w.]+)"),
        ),
        ("the package", pattern!(r"Cannot find (?:module|package) '(@?\w[\w./-]*)'")),
        // Without an import it is a slip such as `system.out`.
        ("the package", pattern!(r"error: package ([\w.]+) does not exist\s+import ")),
        ("the class", pattern!(r"NoClassDefFoundError: (\w+/[\w/$]+)\s")),
        ("the crate", pattern!(r"(?:can't find crate for|no matching package named) `([\w-]+)`")),
        (
            "the crate",
            pattern!(r"(?:(?:missing|unlinked) crate|undeclared crate or module) `([\w-]+)`"),
        ),
        (
            "the header",
            pattern!(
                r"fatal error: '?(\w[\w+/.-]*?)(?:: No such file or directory|' file not found)"
            ),
        ),
        ("the library", pattern!(r"cannot find -l([\w+.-]+)")),
        ("the library", pattern!(r"([\w+.-]+\.so[\d.]*): cannot open shared object file")),
        (
            "the library",
            pattern!(
                r"Package '?([\w+.-]+)'? was not found in the pkg-config|Could NOT find (\w+)"
            ),
        ),
        (
            "the option",
            pattern!(
                r"error: (?:unrecognized command.line option|invalid flag:) ['‘]?(-[\w=+.:-]+)"
            ),
        ),
        (
            "the tool",
            pattern!(
                r"(?m)^make(?:\[\d+\])?: ([\w+.-]+): (?:No such file or directory|Command not found)"
            ),
        ),
        ("the tool", pattern!(r"(?m)^\S+: (?:line )?\d+: ([\w+.-]+): (?:command )?not found")),
        (
            "a display for",
            pattern!(r"(?:_(tkinter)\.TclError: .*display|java\.(awt)\.HeadlessException)"),
        ),
    ];
    complaints.into_iter().find_map(|(kind, pattern)| {
        let found = pattern
            .captures_iter(complaint)
            .filter_map(|found| found.iter().skip(1).flatten().next());
        let name = found.map(|name| name.as_str()).find(|name| !is_never_needed(name))?;
        Some(format!("{kind} `{}`", clip(name, 1)))
    })
}

/// No machine has more of Java's own packages, a program runs as well without Windows's commands, and
/// Rust says the same of a module of its own library that was not imported.
fn is_never_needed(name: &str) -> bool {
    const OF_WINDOWS: &str = "pause cls color title chcp mode";
    const OF_RUST: &str = "io fmt env fs cmp mem collections process thread str iter ptr ops";
    let mut known = OF_WINDOWS.split(' ').chain(OF_RUST.split(' '));
    name.starts_with("java.") || known.any(|known| known.eq_ignore_ascii_case(name))
}

/// The review to ask for in place of a failure with this complaint.
pub fn review_of_dependency(complaint: &str) -> Option<Judgement> {
    let message = format!(
        "The program needs {}, which is not on this machine and was not handed in. A person must decide whether it should be.",
        missing_dependency(complaint)?
    );
    Some(Judgement::review(Reason::MissingDependency, message))
}
