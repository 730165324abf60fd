//! Joins the shards of a class.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::people::Student;
use super::summary::{Class, Row, Shard};
use super::{Folder, overrides};
use crate::error::{Error, Fault, Result, bail, error};
use crate::files;
use crate::paths::as_file_name;
use crate::score::score;
use crate::text::list;

/// Shards that are known to make up one whole class.
pub struct Shards(Vec<(Folder, Class)>);

/// Checks the shards, and writes nothing.
pub fn merge(paths: &[PathBuf]) -> Result<Shards> {
    let mut shards: Vec<(Folder, Class)> = Vec::new();
    for path in paths {
        if shards
            .iter()
            .any(|(known, _)| known.path.canonicalize().ok() == path.canonicalize().ok())
        {
            bail!(Usage, "{} is given twice", path.display());
        }
        let (folder, class) = Folder::open_finished(path)?;
        for (other, known) in &shards {
            if let Some(why) = clash(known, &class) {
                bail!(Usage, "{} and {} {why}", other.path.display(), path.display());
            }
        }
        let is_name = |name: String| as_file_name(&name) == name;
        if let Some(row) = class.rows.iter().find(|row| !is_name(row.folder.replace('%', ""))) {
            bail!(Usage, "{} is damaged: {} is not a folder's name", path.display(), row.folder);
        }
        shards.push((folder, class));
    }
    let count = shards.first().map_or(1, |(_, class)| shard(class).count);
    let absent: Vec<usize> = (1..=count)
        .filter(|&number| shards.iter().all(|(_, class)| shard(class).number != number))
        .take(20)
        .collect();
    match absent.len() {
        0 => Ok(Shards(shards)),
        1 => Err(error!(Usage, "shard {} of {count} is missing", absent[0])),
        _ => Err(error!(Usage, "shards {} of {count} are missing", list(absent))),
    }
}

fn shard(class: &Class) -> Shard {
    class.shard.unwrap_or(Shard { number: 1, count: 1 })
}

fn clash(a: &Class, b: &Class) -> Option<&'static str> {
    let clashes = [
        (a.suite_hash != b.suite_hash, "were graded by different suites"),
        (a.seed != b.seed || a.columns != b.columns, "were graded with different seeds or cases"),
        (a.roll_hash != b.roll_hash, "are from different classes"),
        (shard(a).count != shard(b).count, "are from different divisions of the class"),
        (shard(a) == shard(b), "are the same shard"),
    ];
    clashes.into_iter().find(|(clashes, _)| *clashes).map(|(_, why)| why)
}

impl Shards {
    pub fn titles(&self) -> &[(String, String)] {
        self.0.first().map_or(&[], |(_, class)| &class.assignments)
    }

    /// Copies every student's files to `out`, and returns the whole class.
    pub fn copy_to(self, out: &Folder) -> Result<Class> {
        let mut whole: Option<Class> = None;
        for (folder, mut class) in self.0 {
            for path in class.rows.iter().flat_map(|row| Folder::paths_of(&row.folder)) {
                copy(&folder.path.join(&path), &out.path.join(&path))?;
            }
            score_again(&folder, &mut class);
            class.warnings.extend(carry_overrides(&folder, out)?);
            match &mut whole {
                None => whole = Some(Class { shard: None, ..class }),
                Some(whole) => {
                    whole.add_rows(&class);
                    class.warnings.retain(|warning| !whole.warnings.contains(warning));
                    whole.warnings.extend(class.warnings);
                }
            }
        }
        whole.ok_or_else(|| error!(Usage, "there are no shards"))
    }
}

/// Scores each row that has a record, by the rubric and the decisions that the folder holds.
fn score_again(folder: &Folder, class: &mut Class) {
    let Some(rubric) = &class.rubric else { return };
    for row in &mut class.rows {
        if let Some((record, hash)) = folder.record(row) {
            let Row { id, name, aliases, ids, folder, is_off_roster, .. } = row.clone();
            let report = score(&record, rubric, &class.decisions);
            *row = Row::new(
                &Student { id, name, aliases, ids, folder },
                is_off_roster,
                &record,
                hash,
                &report,
            );
        }
    }
}

/// Keeps a shard's overrides for regrades of the whole. Warns of any that the scores do not have.
fn carry_overrides(shard: &Folder, out: &Folder) -> Result<Option<String>> {
    let read = |folder: &Folder| {
        fs::read(folder.overrides_path()).ok().filter(|bytes| bytes != overrides::BLANK.as_bytes())
    };
    match (read(shard), read(out)) {
        (Some(own), None) => files::write(&out.overrides_path(), own).map(|()| None),
        (own, known) if own == known => Ok(None),
        _ => Ok(Some(format!(
            "{} differs from a shard's overrides. Merging applies none: regrade to apply it",
            out.overrides_path().display()
        ))),
    }
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    _ = fs::remove_dir_all(to);
    for entry in WalkDir::new(from).into_iter().filter(|_| from.exists()) {
        let entry = entry.map_err(|error| Error::wrap(Fault::Usage, error))?;
        if entry.file_type().is_file() {
            let inner =
                entry.path().strip_prefix(from).ok().filter(|inner| !inner.as_os_str().is_empty());
            let bytes = files::read(entry.path())?;
            files::write(&inner.map_or(to.to_owned(), |inner| to.join(inner)), bytes)?;
        }
    }
    Ok(())
}
