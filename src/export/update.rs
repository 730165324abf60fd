//! Brings a checkout of a published handout up to date, touching only what an export wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::student::SUITE_FOLDER;
use crate::error::{Result, bail, error};
use crate::files::{self, File};
use crate::hash::Fingerprint;
use crate::report::json;
use crate::text::{list, short_list};

const RECORD: &str = ".grader/.exported.json";
const WORKFLOW: &str = ".github/workflows/grade.yml";
const LARGEST_RECORD: u64 = 64 << 20;
const MOST_NAMED: usize = 10;

/// What an export handed out. Students can read it, so it names only what is public.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The hash of each file as it was written, by its path.
    files: BTreeMap<String, String>,
    cases: BTreeSet<String>,
}

fn hash(bytes: &[u8]) -> String {
    Fingerprint::of([bytes]).to_hex()
}

/// The file by which a later export knows these files and cases.
pub fn record(files: &[File], cases: BTreeSet<String>) -> File {
    let files = files.iter().map(|file| (file.path.clone(), hash(&file.bytes))).collect();
    File::new(RECORD, json(&Record { files, cases }))
}

/// Writes a handout, which ends with its [`record`], to a new folder or over an earlier one. Returns warnings.
pub fn write(handout: &[File], out: &Path) -> Result<Vec<String>> {
    let Some((record, handout)) = handout.split_last() else { return Ok(Vec::new()) };
    let (old, mut new) = (earlier(out)?, parse(&record.bytes, out)?);
    let paths = BTreeSet::from_iter(old.files.keys().chain(new.files.keys()).cloned());
    let is_ours = |path: &str| {
        let known = [&old, &new].map(|record| record.files.get(path));
        is_replaceable(out, path, |found| known.contains(&Some(&found)))
    };
    let kept = BTreeSet::from_iter(paths.iter().filter(|path| !is_ours(path)));
    // A suite that is half old and half new might not load, or might keep a hidden case.
    let in_suite = Vec::from_iter(kept.iter().filter(|it| Path::new(it).starts_with(SUITE_FOLDER)));
    if !in_suite.is_empty() {
        bail!(
            Usage,
            "nothing was written, since somebody else wrote or edited {} in {}: make the change in your own suite, and remove the file there",
            list(in_suite.iter().take(MOST_NAMED)),
            out.display()
        );
    }

    let mut removed = Vec::new();
    for path in paths.iter().filter(|it| !kept.contains(it) && !new.files.contains_key(*it)) {
        let file = out.join(path);
        if file.exists() {
            fs::remove_file(&file).map_err(|error| files::unwritable(&file, error))?;
            removed.push(path.clone());
        }
        // This stops at the first folder that is not empty.
        _ = file.ancestors().skip(1).take_while(|it| *it != out).try_for_each(fs::remove_dir);
    }
    for file in handout.iter().filter(|file| !kept.contains(&file.path)) {
        let path = out.join(&file.path);
        files::write(&path, &file.bytes)?;
        if file.executable {
            files::set_mode(&path, 0o755).map_err(|error| files::unwritable(&path, error))?;
        }
    }

    let mut warnings = Vec::new();
    let outdated = kept.into_iter().filter(|it| old.files.get(*it) != new.files.get(*it));
    for path in Vec::from_iter(outdated) {
        warnings.push(match new.files.remove(path) {
            Some(_) => format!("{path} was left as it is, since somebody else wrote or edited it: to get the new one, remove it and export again"),
            None => format!("{path} is no longer handed out, but was left, since somebody edited it"),
        });
        new.files.extend(old.files.get(path).map(|known| (path.clone(), known.clone())));
    }
    let gone = Vec::from_iter(old.cases.difference(&new.cases).cloned());
    for (what, names) in [("cases", gone), ("files", removed)] {
        if !names.is_empty() {
            warnings.push(format!(
                "these {what} were removed, but git history and students' copies still have them, so they are no secret: {}",
                short_list(names, MOST_NAMED)
            ));
        }
    }
    files::write(&out.join(RECORD), json(&new)).map(|()| warnings)
}

/// The record of the handout in `out`. The error is a folder that holds something else.
fn earlier(out: &Path) -> Result<Record> {
    if out.join(RECORD).exists() {
        if !is_replaceable(out, RECORD, |_| true) {
            bail!(
                Usage,
                "{RECORD} in {} is a link or a folder, so nothing was written",
                out.display()
            );
        }
        return parse(&files::read_at_most(&out.join(RECORD), LARGEST_RECORD)?, out);
    }
    let workflow = files::read_at_most(&out.join(WORKFLOW), LARGEST_RECORD).unwrap_or_default();
    if !String::from_utf8_lossy(&workflow).contains(&format!("--suite {SUITE_FOLDER}")) {
        super::check_is_empty(out)?;
    } else if out.join(SUITE_FOLDER).exists() {
        bail!(
            Usage,
            "the handout in {} has no record of which files are ours, so nothing was written: remove its folder {SUITE_FOLDER}, and export again. Git history will still have the cases that were in it",
            out.display()
        );
    }
    Ok(Record::default())
}

fn parse(bytes: &[u8], out: &Path) -> Result<Record> {
    let is_inside = |path: &String| {
        Path::new(path)
            .components()
            .all(|it| matches!(it, Component::Normal(name) if name != ".git"))
    };
    let record = serde_json::from_slice::<Record>(bytes).ok();
    record.filter(|it| it.files.keys().all(is_inside)).ok_or_else(|| {
        let path = out.join(RECORD);
        error!(Usage, "{} is damaged, so nothing was written: restore it, or remove the folder {SUITE_FOLDER}", path.display())
    })
}

/// Whether nothing is there, or a plain file whose hash is known. A link on the way is somebody else's.
fn is_replaceable(out: &Path, path: &str, is_known: impl Fn(String) -> bool) -> bool {
    let kind = |path: &Path| out.join(path).symlink_metadata().map(|it| it.file_type()).ok();
    let mut folders = Path::new(path).ancestors().skip(1).filter(|it| *it != Path::new(""));
    let is_unedited = |bytes: Vec<u8>| {
        // Git may have changed the line ends in this checkout.
        let with_line_feeds = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        is_known(hash(&bytes)) || is_known(hash(with_line_feeds.as_bytes()))
    };
    folders.all(|folder| kind(folder).is_none_or(|it| it.is_dir()))
        && kind(Path::new(path))
            .is_none_or(|it| it.is_file() && fs::read(out.join(path)).is_ok_and(is_unedited))
}
