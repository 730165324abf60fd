//! Where the instructor's files lie in a copy for students, which tells nothing of the machine.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::bundle::plain;
use crate::error::{Result, bail};

/// Takes what lies outside the suite's folder, with a number for each folder that it came from.
const OUTSIDE: &str = "outside-";

#[derive(Default)]
pub struct Places {
    /// The folder of the suite's files.
    pub root: PathBuf,
    outside: Vec<PathBuf>,
}

impl Places {
    /// From the root, with `/` between its parts.
    pub fn of(&mut self, path: &Path) -> String {
        let path = plain(path);
        if let Ok(inner) = path.strip_prefix(&self.root) {
            return inner.to_string_lossy().replace('\\', "/");
        }
        let folder = path.parent().unwrap_or(&path);
        let number = self.outside.iter().position(|known| known == folder).unwrap_or_else(|| {
            self.outside.push(folder.to_owned());
            self.outside.len() - 1
        });
        format!("{OUTSIDE}{}/{}", number + 1, path.file_name().unwrap_or_default().display())
    }

    /// Rewrites the path, or the list of paths, that each of these keys has.
    pub fn rewrite(&mut self, table: &mut Table, keys: &[&str]) {
        for (_, value) in table.iter_mut().filter(|(key, _)| keys.contains(&key.as_str())) {
            let values = match value {
                Value::Array(values) => &mut values[..],
                value => std::slice::from_mut(value),
            };
            for value in values {
                if let Value::String(written) = value {
                    *written = self.of(&self.resolve(written));
                }
            }
        }
    }

    pub fn resolve(&self, written: &str) -> PathBuf {
        plain(&self.root.join(written.replace('\\', "/")))
    }

    /// A command cannot be rewritten, and one that names the instructor's folders works nowhere else.
    pub fn check_commands(&self, table: &Table) -> Result<()> {
        let own = std::env::home_dir().into_iter().chain([self.root.clone()]);
        for folder in own.filter(|folder| folder.parent().is_some()) {
            let folder = format!("{}/", folder.display());
            let names_it =
                |key: &&str| table.get(*key).is_some_and(|it| it.to_string().contains(&folder));
            if let Some(key) = ["language", "build"].into_iter().find(names_it) {
                bail!(
                    Usage,
                    "[{key}] names a path in {folder}, which students do not have: name programs as the PATH finds them, and list files in `provide`"
                );
            }
        }
        Ok(())
    }
}
