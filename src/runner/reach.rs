//! Finds out whether a user who owns nothing could use the files that a program needs.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The worst of what permissions would deny.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    None,
    Reading,
    Executing,
}

/// Looks at the paths and what they directly hold, and if asked at the folders above them, which a
/// member of `group` can enter if they belong to it.
pub fn obstacle(paths: &[PathBuf], through_parents: bool, group: Option<u32>) -> Obstacle {
    let is_closed = |folder: &Path| {
        mode(folder) & 0o001 == 0 && folder.metadata().is_ok_and(|it| Some(it.gid()) != group)
    };
    let of_path = |path: &PathBuf| {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let mut parents = path.ancestors().skip(1).chain(real.ancestors().skip(1));
        let barred = through_parents && parents.any(is_closed);
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let way_in = if barred { Obstacle::Reading } else { Obstacle::None };
        entries.map(|entry| of_file(&entry.path())).fold(of_file(path).max(way_in), Ord::max)
    };
    paths.iter().map(of_path).max().unwrap_or(Obstacle::None)
}

fn of_file(path: &Path) -> Obstacle {
    let mode = mode(path);
    let only_owner_executes = mode & 0o101 == 0o100;
    if only_owner_executes && path.is_file() {
        Obstacle::Executing
    } else if only_owner_executes || mode & 0o004 == 0 {
        Obstacle::Reading
    } else {
        Obstacle::None
    }
}

fn mode(path: &Path) -> u32 {
    path.metadata().map_or(0o777, |metadata| metadata.mode())
}
