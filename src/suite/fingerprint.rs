//! Hashes the files that decide an assignment's marks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Assignment, Data, Reference};
use crate::hash::Fingerprint;
use crate::text;

/// Sets the `content` of each case, and adds it and the harnesses to `suite`.
pub fn stamp(assignment: &mut Assignment, suite: &mut Fingerprint) -> Result<(), String> {
    suite.add_files(assignment.harnesses.values().flat_map(|harness| harness.files()));
    let mut programs: HashMap<PathBuf, [u8; 32]> = HashMap::new();
    for case in &mut assignment.cases {
        let mut content = Fingerprint::default();
        for data in case.data() {
            content.add(data.read()?);
        }
        let reference = match &assignment.reference {
            Some(Reference::Path(path)) if case.generated.is_some() => Some(path.as_path()),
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

/// A source file, or all those in a folder.
fn program(path: &Path) -> Result<[u8; 32], String> {
    let mut hash = Fingerprint::default();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "__pycache__")
    };
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let file = entry.map_err(|error| error.to_string())?.into_path();
        if file.is_file() {
            hash.add(text::tidy(&Data::File(file).read()?));
        }
    }
    Ok(hash.to_bytes())
}
