//! The files that a package adds to every submission.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Constants, entries, file_name, language_named};
use crate::files::File;
use crate::hash::Fingerprint;
use crate::suite::document::Problem;
use crate::suite::{Package, supplied};

const DEFAULT: &str = "default";

pub fn read(
    package: &Path,
    constants: &Constants,
    hash: &mut Fingerprint,
) -> Result<BTreeMap<String, Vec<File>>, Problem> {
    let mut includes = BTreeMap::new();
    for folder in entries(&package.join("include")).iter().filter(|path| path.is_dir()) {
        let code = file_name(folder);
        let Some(language) = language_named(&code).or((code == DEFAULT).then_some(DEFAULT)) else {
            continue;
        };
        let mut files = Vec::new();
        for path in entries(folder) {
            files.extend(supplied::read(&path).map_err(|why| Problem::new(&path, why))?);
        }
        constants.fill_files(&mut files);
        hash.add(language);
        hash.add_files(&files);
        includes.insert(language.to_owned(), files);
    }
    Ok(includes)
}

impl Package {
    /// A language's own files take the place of all the default ones.
    pub fn includes_for(&self, language: Option<&str>) -> Vec<File> {
        let own = language.and_then(|language| self.includes.get(language));
        own.or(self.includes.get(DEFAULT)).cloned().unwrap_or_default()
    }
}
