//! Notices that something was installed, from the sizes and times of a few files and folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::hash::Fingerprint;

/// What the package managers of Debian, Fedora, SUSE, Arch and Alpine write at every change.
const DATABASES: [&str; 6] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/usr/lib/sysimage/rpm/Packages.db",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
];

/// What is copied into the system by hand is found by looking this deep.
const SYSTEM: [(&str, usize); 12] = [
    ("/etc/alternatives", 0),
    ("/etc/ld.so.cache", 0),
    ("/usr/bin", 0),
    ("/usr/include", 1),
    ("/usr/lib", 1),
    ("/usr/lib64", 0),
    ("/usr/share/java", 0),
    ("/usr/share/nodejs", 0),
    ("/usr/local/bin", 1),
    ("/usr/local/include", 3),
    ("/usr/local/lib", 1),
    ("/usr/local/lib64", 1),
];

/// And the same in a tool's own installation.
const INSTALLATION: [(&str, usize); 5] =
    [("bin", 0), ("conda-meta", 0), ("include", 2), ("lib", 1), ("lib64", 1)];

pub fn of_path(path: &Path) -> String {
    let stamp = fs::metadata(path).map(|metadata| (metadata.len(), metadata.modified().ok()));
    format!("{:?}", stamp.ok())
}

/// The system's headers, libraries and programs.
pub fn of_system() -> &'static str {
    static STAMP: LazyLock<String> = LazyLock::new(|| {
        let mut stamp = Fingerprint::of(DATABASES.map(|path| of_path(Path::new(path))));
        SYSTEM.iter().for_each(|(path, depth)| add(&mut stamp, Path::new(path), *depth));
        stamp.to_hex()
    });
    &STAMP
}

pub fn of_tool(paths: &BTreeSet<PathBuf>, packages: &BTreeSet<PathBuf>) -> String {
    let mut stamp = Fingerprint::default();
    for path in paths {
        stamp.add(format!("{:?}", path.canonicalize().ok()));
        // An installation's top folder may change for other reasons, as a Nix store does.
        let own = INSTALLATION.iter().find(|(name, _)| path.ends_with(name));
        match own {
            Some((_, depth)) => add(&mut stamp, path, *depth),
            None if path.is_file() => stamp.add(of_path(path)),
            None => INSTALLATION
                .iter()
                .for_each(|(name, depth)| add(&mut stamp, &path.join(name), *depth)),
        }
    }
    for folder in packages {
        // Maven files each package under the parts of its group's name.
        let is_flat = folder.ends_with("opt") || folder.to_string_lossy().ends_with("-packages");
        add(&mut stamp, folder, if is_flat { 1 } else { 6 });
    }
    stamp.to_hex()
}

/// A folder that is listed counts by what it holds, and any other by its own time.
fn add(stamp: &mut Fingerprint, path: &Path, depth: usize) {
    let walk = WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != "__pycache__").flatten() {
        stamp.add(entry.path().as_os_str().as_encoded_bytes());
        if entry.depth() == depth || !entry.file_type().is_dir() {
            stamp.add(of_path(entry.path()));
        }
    }
}
