//! Works out which of the host's files a program sees.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

/// What compilers and runtimes need of the system. A final `*` stands for any ending.
const SYSTEM: &[(&str, &[&str])] = &[
    ("/", &["bin", "lib", "lib32", "lib64"]),
    ("/usr", &["bin", "include", "lib", "lib32", "lib64", "libexec"]),
    ("/usr/local", &["bin", "include", "lib", "lib64", "libexec"]),
    ("/usr/share", &["cmake*", "java", "javazi*", "node*", "perl*", "terminfo", "zoneinfo"]),
    ("/etc", &["alternatives", "crypto-policies", "java*", "ld.so.cache", "ld-musl*", "terminfo"]),
    // Where Landlock refuses a file that exists, Python complains and Node does not start.
    ("/etc", &["python3*"]),
    ("/etc/ssl", &["openssl.cnf"]),
    ("/etc/pki/tls", &["openssl.cnf", "openssl.d"]),
    ("/nix", &["store"]),
];

/// The devices that hold nothing of the host's.
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];

const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Shown,
    Hidden,
}

#[derive(Debug, Default)]
pub struct Layout {
    /// The real paths at which visibility changes, each folder before what it holds.
    pub borders: BTreeMap<PathBuf, Visibility>,
    /// The symbolic links on the way to what is shown, and their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Layout {
    pub fn plan(exposed: &[OsString], masked: &[OsString]) -> io::Result<Self> {
        let mut layout = Self::default();
        let hidden = masked.iter().filter_map(|path| Path::new(path).canonicalize().ok());
        let mut requested: BTreeMap<_, _> = hidden.map(|path| (path, Visibility::Hidden)).collect();
        for path in system_paths().into_iter().chain(exposed.iter().map(PathBuf::from)) {
            requested.extend(layout.follow(&path).map(|real| (real, Visibility::Shown)));
        }
        if requested.get(Path::new("/")) == Some(&Visibility::Shown) {
            return Err(io::Error::other("the whole file system cannot be exposed"));
        }
        for (path, visibility) in requested {
            if layout.visibility_of(&path) != visibility {
                layout.borders.insert(path, visibility);
            }
        }
        Ok(layout)
    }

    pub fn visibility_of(&self, path: &Path) -> Visibility {
        let nearest = path.ancestors().find_map(|folder| self.borders.get(folder));
        nearest.copied().unwrap_or(Visibility::Hidden)
    }

    /// Returns the real path, if it exists, and notes the links that lead there.
    fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        'links: for _ in 0..MOST_LINKS {
            let mut real = PathBuf::new();
            let mut parts = path.components();
            while let Some(part) = parts.next() {
                if part == Component::ParentDir {
                    real.pop();
                    continue;
                }
                let next = real.join(part);
                if next.symlink_metadata().ok()?.is_symlink() {
                    let target = next.read_link().ok()?;
                    path = real.join(&target).join(parts.as_path());
                    self.links.insert(next, target);
                    continue 'links;
                }
                real = next;
            }
            return Some(real);
        }
        None
    }
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (folder, patterns) in SYSTEM {
        let matches = |name: &str| {
            patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == *pattern,
            })
        };
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let wanted = entries.filter(|entry| entry.file_name().to_str().is_some_and(matches));
        paths.extend(wanted.map(|entry| entry.path()));
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_path_decides_and_links_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().canonicalize().unwrap().join(path);
        std::fs::create_dir_all(at("tools/suite/program")).unwrap();
        std::os::unix::fs::symlink("tools", at("link")).unwrap();
        let exposed = ["link", "tools/suite/program", "absent"].map(|path| at(path).into());
        let layout = Layout::plan(&exposed, &[at("link/suite").into()]).unwrap();
        assert_eq!(layout.visibility_of(&at("beside")), Visibility::Hidden);
        assert_eq!(layout.visibility_of(&at("tools/compiler")), Visibility::Shown);
        assert_eq!(layout.visibility_of(&at("tools/suite/answers")), Visibility::Hidden);
        assert_eq!(layout.visibility_of(&at("tools/suite/program/main")), Visibility::Shown);
        assert_eq!(layout.links[&at("link")], Path::new("tools"));
    }
}
