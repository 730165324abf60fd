//! The versions of the tools and packages with which a student's work was graded.

use std::collections::BTreeMap;

use super::Grader;
use crate::score::{Attempt, Versions};

pub fn used_by(grader: &Grader, attempts: &[Attempt]) -> BTreeMap<String, Versions> {
    let versions = grader.assignments().map(|assignment| {
        let records = attempts.iter().filter_map(|each| each.assignments.get(&assignment.name));
        let languages = records.filter_map(|record| record.build.language.as_deref());
        let tools = languages.flat_map(|name| grader.builder.tool_versions(assignment, name));
        let packages = grader.builder.package_versions(assignment);
        (assignment.name.clone(), Versions { tools: tools.collect(), packages })
    });
    versions.collect()
}
