//! The Debian packages that a hosted grader needs for a suite.

use std::collections::BTreeSet;

use crate::build::{Installer, instructors_files};
use crate::language::debian_packages;
use crate::suite::{Assignment, Suite, accepts};

/// `changes` pairs a package with what the host needs in its place, which may be nothing.
pub fn needed_by(suite: &Suite, changes: &[(&str, &'static str)]) -> String {
    let languages = suite.assignments.iter().flat_map(languages_run);
    // Build scripts and the hosts' own steps call these.
    let usual = languages.flat_map(debian_packages).copied().chain(["g++", "make", "python3"]);
    let usual = usual.chain(suite.assignments.iter().flat_map(for_commands));
    let changed = |package| changes.iter().find(|(from, _)| *from == package).map(|(_, to)| *to);
    let mut packages: BTreeSet<&str> = usual.map(|usual| changed(usual).unwrap_or(usual)).collect();
    packages.remove("");
    Vec::from_iter(packages).join(" ")
}

/// What installs its `requirements`, and the well-known tools of its `[build]`.
fn for_commands(assignment: &Assignment) -> Vec<&'static str> {
    let mut packages = match Installer::of(assignment) {
        Some(Installer::Pip) => vec!["python3-pip", "ca-certificates"],
        Some(Installer::Npm) => vec!["nodejs", "npm", "ca-certificates"],
        None => Vec::new(),
    };
    let project = assignment.project.iter();
    for tool in project.flat_map(|project| project.build.iter().take(1).chain(&project.tools)) {
        packages.extend(match tool.as_str() {
            "cmake" => &["cmake"][..],
            "mvn" => &["maven", "default-jdk-headless"],
            _ => &[],
        });
    }
    packages
}

/// Those that students may use, and those of the instructor's own programs.
fn languages_run(assignment: &Assignment) -> Vec<&str> {
    let Assignment { languages, accepted_languages: accepted, .. } = assignment;
    let files = instructors_files(assignment).into_iter();
    let instructors = files.filter_map(|file| Some(languages.of(&file.to_string_lossy())?.0));

    languages.names().filter(|name| accepts(accepted, name)).chain(instructors).collect()
}
