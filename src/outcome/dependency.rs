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
        ("the library", pattern!(r#"a package configuration file provided by\s+"([\w+.-]+)""#)),
        (
            "the artifact",
            pattern!(concat!(
                r"in offline mode and the artifact (\S+)|\bPlugin (\S+) or one of its dependencies could not",
                r"|No plugin found for prefix '([\w.-]+)'|No cached version of (\S+) available"
            )),
        ),
        // Of Go, R, Ruby, Perl and Haskell, which a suite can add.
        (
            "the package",
            pattern!(concat!(
                r"no required module provides package ([\w./-]+)|there is no package called .([\w.]+)",
                r"|cannot load such file -- (\w[\w/-]*)|Can't locate ([\w/]+\.pm) in @INC",
                r"|Could not find module .(\w+\.[\w.]+)"
            )),
        ),
        (
            "the version",
            pattern!(concat!(
                r"(CMake [\d.]+) or higher is required|(release version \d+) not supported",
                r"|invalid (?:target|source) (release: \d+)|requires (rustc [\d.]+\d)"
            )),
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
    let may_lack = |kind: &str| kind != "the header" || !is_cpp_as_c(complaint);
    complaints.into_iter().filter(|(kind, _)| may_lack(kind)).find_map(|(kind, pattern)| {
        let found = pattern
            .captures_iter(complaint)
            .filter_map(|found| found.iter().skip(1).flatten().next());
        let name = found.map(|name| name.as_str()).find(|name| !is_never_needed(kind, name))?;
        Some(format!("{kind} `{}`", clip(name, 1)))
    })
}

/// Whether a source in C asks for a header of C++'s, which no machine gives to C.
pub fn is_cpp_as_c(complaint: &str) -> bool {
    let request = pattern!(concat!(
        r"(?m)(?:\.c:\d+:\d+:|from .*\.c:\d+:\n.*:\d+:) fatal error: '?",
        r"(?:(?:io|f|s|i|o)stream|iomanip|string|vector|array|list|deque|queue|stack|(?:unordered_)?(?:map|set)",
        r"|algorithm|numeric|utility|memory|limits|random|chrono|functional|iterator|stdexcept|bitset|tuple",
        r"|c(?:std[a-z]+|string|math|ctype|time|limits|float|assert)|bits/stdc\+\+\.h)",
        r"(?:: No such file|' file not found)"
    ));
    request.is_match(complaint)
}

/// No machine has more of Java's own packages, a program runs as well without Windows's commands, and
/// Rust says the same of a module of its own library that was not imported.
fn is_never_needed(kind: &str, name: &str) -> bool {
    let known = match kind {
        "the tool" => "pause cls color title chcp mode",
        "the crate" => "io fmt env fs cmp mem collections process thread str iter ptr ops",
        _ => return name.starts_with("java."),
    };
    known.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// The review to ask for in place of a failure with this complaint.
pub fn review_of_dependency(complaint: &str) -> Option<Judgement> {
    let message = format!(
        "The program needs {}, which is not on this machine or among the files that are graded. Installed packages that are handed in are not used. A person must decide whether it should be here.",
        missing_dependency(complaint)?
    );
    Some(Judgement::review(Reason::MissingDependency, message))
}

#[cfg(test)]
mod tests {
    use super::missing_dependency;

    #[test]
    fn what_a_build_system_or_an_added_language_lacks_is_named() {
        for (complaint, lack) in [
            (
                "[ERROR] Plugin org.x:x-plugin:9.9 or one of its dependencies could not be resolved",
                "the artifact `org.x:x-plugin:9.9`",
            ),
            (
                "Cannot access central in offline mode and the artifact a:b:jar:1 has not been downloaded",
                "the artifact `a:b:jar:1`",
            ),
            ("> No cached version of a:b:1 available for offline mode.", "the artifact `a:b:1`"),
            (
                "Could not find a package configuration file provided by\n  \"fmt\" with",
                "the library `fmt`",
            ),
            (
                "CMake 4.1 or higher is required.  You are running version 3.25.1",
                "the version `CMake 4.1`",
            ),
            ("error: release version 25 not supported", "the version `release version 25`"),
            ("Error in library(dplyr) : there is no package called ‘dplyr’", "the package `dplyr`"),
            ("Can't locate Text/CSV.pm in @INC (you may need to", "the package `Text/CSV.pm`"),
        ] {
            assert_eq!(missing_dependency(complaint).as_deref(), Some(lack));
        }
    }

    #[test]
    fn a_students_own_slip_is_no_lack() {
        for complaint in [
            "Main.java:3: error: package system does not exist\n    system.out.println(1);",
            "[ERROR] Failed to execute goal org.x:x-plugin:3.1:compile: Compilation failure",
            "error[E0433]: failed to resolve: use of unresolved module or unlinked crate `fmt`",
            "cannot load such file -- /own/helper (LoadError)",
        ] {
            assert_eq!(missing_dependency(complaint), None);
        }
    }
}
