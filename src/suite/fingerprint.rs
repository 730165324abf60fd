//! Hashes the files that decide an assignment's marks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Assignment, Reference, files_of_program};
use crate::case::Data;
use crate::error::Result;
use crate::files::unreadable;
use crate::hash::Fingerprint;
use crate::text;

/// Sets the `content` of the assignment and of each case, and adds to `suite` what they are made of.
pub fn stamp(assignment: &mut Assignment, suite: &mut Fingerprint) -> Result<()> {
    suite.add_files(assignment.harnesses.values().flat_map(|harness| harness.files()));
    let supplied = || assignment.provided.iter().chain(&assignment.requirements);
    suite.add_files(supplied());
    let starter = assignment.starter.iter().flat_map(|path| files_of_program(path));
    let mut content = Fingerprint::default();
    content.add_files(supplied());
    for path in starter {
        content.add(format!("{:?}", path.file_name()));
        content.add_from_disk(&path).map_err(|error| unreadable(&path, error))?;
    }
    assignment.content = content.to_bytes();
    let mut programs: HashMap<PathBuf, [u8; 32]> = HashMap::new();
    let mut runs = HashMap::new();
    for case in &mut assignment.cases {
        let mut content = Fingerprint::default();
        for data in case.input.data().filter(|data| !data.is_absent()) {
            match data.path() {
                Some(path) => {
                    content.add_from_disk(path).map_err(|error| unreadable(path, error))?
                }
                None => content.add(data.read()?),
            }
        }
        case.input.call.iter().for_each(|call| content.add(&call.text));
        case.input.expected.result.iter().for_each(|it| content.add(format!("{:?}", it.as_key())));
        if let Some((run, index)) = case.unit_test() {
            let files = runs.entry(Arc::as_ptr(run)).or_insert_with(|| format!("{:?}", run.tests));
            content.add(format!("{files} {:?}", run.listed.get(index)));
        }
        let reference = match &assignment.reference {
            Some(Reference::Path(path)) if case.input.generated.is_some() => Some(path.as_path()),
            _ => None,
        };
        for path in case.tools().chain(reference) {
            if !programs.contains_key(path) {
                programs.insert(path.to_owned(), program(path)?);
            }
            content.add(programs[path]);
        }
        case.content = content.to_bytes();
        suite.add(&case.name);
        suite.add(case.content);
    }
    Ok(())
}

fn program(path: &Path) -> Result<[u8; 32]> {
    let mut hash = Fingerprint::default();
    for file in files_of_program(path) {
        hash.add(text::normalise(&Data::File(file).read()?));
    }
    Ok(hash.to_bytes())
}
