//! The suites that come with the grader. Anybody can read them.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::{SHARED_FILE, Suite};
use crate::error::{Result, bail};

pub static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures");
pub static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The files in a folder, at any depth.
pub fn files_under(folder: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_under)).collect()
}

pub fn new_secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

fn is_published(secret: &str) -> bool {
    let files = [&BUNDLED, &TEMPLATES].into_iter().flat_map(files_under);
    let shared = files.filter(|file| file.path().ends_with(Path::new(SHARED_FILE)));
    let mut tables = shared.filter_map(|file| file.contents_utf8()?.parse::<toml::Table>().ok());
    tables.any(|table| table.get("secret").and_then(toml::Value::as_str) == Some(secret))
}

impl Suite {
    /// Refuses hidden cases that any student could draw for themselves.
    pub fn check_secret(&self) -> Result<()> {
        for assignment in &self.assignments {
            let mut cases = assignment.cases.iter();
            if cases.any(|case| case.hidden && case.input.generated.is_some())
                && assignment.secret.as_deref().is_some_and(is_published)
            {
                bail!(
                    Usage,
                    "the `secret` of {} is published with the grader, so students could work out its hidden cases. \
                     Run `grader init course` for a copy of the bundled suite with a secret of its own, and give --suite course. \
                     Or put this line in place of the old one in {SHARED_FILE}:\n  secret = \"{}\"",
                    assignment.name,
                    new_secret()
                );
            }
        }
        Ok(())
    }
}
