//! The Debian packages that a hosted grader needs for a suite.

use std::collections::BTreeSet;

use crate::language::debian_packages;
use crate::suite::{Assignment, Reference, Suite, accepts, files_of_program};

/// `changes` pairs a package with what the host needs in its place, which may be nothing.
pub fn needed_by(suite: &Suite, changes: &[(&str, &'static str)]) -> String {
    let languages = suite.assignments.iter().flat_map(languages_run);
    // Build scripts and the hosts' own steps call these.
    let usual = languages.flat_map(debian_packages).copied().chain(["g++", "make", "python3"]);
    let changed = |package| changes.iter().find(|(from, _)| *from == package).map(|(_, to)| *to);
    let mut packages: BTreeSet<&str> = usual.map(|usual| changed(usual).unwrap_or(usual)).collect();
    packages.remove("");
    Vec::from_iter(packages).join(" ")
}

/// Those that students may use, and those of the instructor's own programs.
fn languages_run(assignment: &Assignment) -> Vec<&str> {
    let Assignment { languages, accepted_languages: accepted, .. } = assignment;
    let mut programs = assignment.tools();
    if let Some(Reference::Path(path)) = &assignment.reference {
        programs.insert(path);
    }
    let files = programs.into_iter().flat_map(files_of_program);
    let instructors = files.filter_map(|file| Some(languages.of(&file.to_string_lossy())?.0));

    languages.names().filter(|name| accepts(accepted, name)).chain(instructors).collect()
}
