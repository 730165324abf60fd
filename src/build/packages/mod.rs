//! Installs a suite's `requirements`, once, and without running any package's code.

mod npm;
mod pip;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use wait_timeout::ChildExt;
use walkdir::WalkDir;

use super::cache::{PACKAGES, UNUSED_FOR_TOO_LONG};
use super::cannot_write;
use super::toolchain::{Tool, Tools, locate_trusted};
use crate::error::{Result, bail, error};
use crate::files::{self, set_mode};
use crate::hash::Fingerprint;
use crate::runner::TemporaryFolder;
use crate::suite::Assignment;
use crate::text;
use crate::units::show_duration;

const LONGEST_INSTALL: Duration = Duration::from_secs(20 * 60);
/// In an installation that is complete.
const VERSIONS: &str = "versions.json";

type Versions = BTreeMap<String, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installer {
    Pip,
    Npm,
}

impl Installer {
    pub fn of(assignment: &Assignment) -> Option<Self> {
        let is_json = assignment.requirements.as_ref()?.path.to_lowercase().ends_with(".json");
        Some(if is_json { Self::Npm } else { Self::Pip })
    }

    /// The language whose programs use its packages.
    fn language(self) -> &'static str {
        match self {
            Self::Pip => "python",
            Self::Npm => "javascript",
        }
    }

    /// Checks the file, and returns the other files and folders that it names.
    fn inputs(self, path: &Path) -> Result<Vec<PathBuf>> {
        match self {
            Self::Pip => pip::inputs(path),
            Self::Npm => npm::inputs(path),
        }
    }
}

fn requirements(assignment: &Assignment) -> Option<(Installer, PathBuf)> {
    let name = &assignment.requirements.as_ref()?.path;
    let path = assignment.public_paths.iter().rfind(|path| path.ends_with(name))?;
    Some((Installer::of(assignment)?, std::path::absolute(path).ok()?))
}

/// The files that `requirements` names, such as a wheel beside it.
pub fn local_packages(assignment: &Assignment) -> Result<Vec<PathBuf>> {
    requirements(assignment).map_or(Ok(Vec::new()), |(installer, path)| installer.inputs(&path))
}

pub struct Packages {
    pub versions: Versions,
    installer: Installer,
    /// The interpreter for which they were chosen.
    runtime: Tool,
    key: String,
    folder: PathBuf,
    _temporary: Option<TemporaryFolder>,
}

impl Packages {
    pub fn install(assignment: &Assignment, cache: Option<&Path>) -> Result<Option<Self>> {
        let Some((installer, path)) = requirements(assignment) else { return Ok(None) };
        let name = path.file_name().unwrap_or_default().display();
        let failed = format!("cannot install the suite's {name}");
        let packages = Self::find_or_install(installer, &path, assignment, cache);
        packages.map(Some).map_err(|error| error.context(&failed).told_as(&failed))
    }

    fn find_or_install(
        installer: Installer,
        path: &Path,
        assignment: &Assignment,
        cache: Option<&Path>,
    ) -> Result<Self> {
        let language = assignment.languages.0.get(installer.language());
        let run = language.and_then(|language| language.run.as_ref()?.first());
        // A suite may run its programs through a command of a package's, such as `pytest`.
        let usual = if installer == Installer::Pip { "python3" } else { "node" };
        let is_runtime = |name: &&String| {
            text::pattern!(r"(^|/)((python|pypy)[\d.]*t?|node|nodejs)$").is_match(name)
        };
        let runtime = locate_trusted(run.filter(is_runtime).map_or(usual, String::as_str))?;
        let mut key = Fingerprint::of([runtime.identity(), format!("{:?}", runtime.program)]);
        for input in [path.to_owned()].into_iter().chain(installer.inputs(path)?) {
            key.add(input.file_name().unwrap_or_default().as_encoded_bytes());
            key.add_from_disk(&input).map_err(|error| files::unreadable(&input, error))?;
        }
        let key = key.to_hex();
        let install = |folder: &Path| match installer {
            Installer::Pip => pip::install(&runtime, path, folder),
            Installer::Npm => npm::install(&runtime, path, folder),
        };

        let store = cache.map(|cache| cache.join(PACKAGES));
        let ready = store.as_ref().and_then(|store| read_versions(&store.join(&key)));
        // A cache that cannot be written only costs time.
        let (store, temporary) = match store.filter(|store| ready.is_some() || is_writable(store)) {
            Some(store) => (store, None),
            None => {
                let made = TemporaryFolder::create().map_err(cannot_write)?;
                made.admit_all().map_err(cannot_write)?;
                (made.path().to_owned(), Some(made))
            }
        };
        let store = store.canonicalize().map_err(cannot_write)?;
        let versions = ready.map_or_else(|| install_once(&store, &key, install), Ok)?;
        let folder = store.join(&key);
        Ok(Self { versions, installer, runtime, key, folder, _temporary: temporary })
    }

    pub fn stamp(&self) -> String {
        format!("{} {:?} {}", self.key, self.versions, self.runtime.stamp())
    }

    fn modules(&self) -> PathBuf {
        self.folder.join(match self.installer {
            Installer::Pip => pip::MODULES,
            Installer::Npm => npm::MODULES,
        })
    }

    fn commands(&self) -> PathBuf {
        self.modules().join(if self.installer == Installer::Pip { "bin" } else { ".bin" })
    }

    /// A command that one of the packages brought.
    pub fn command(&self, name: &str) -> Option<PathBuf> {
        Some(self.commands().join(name)).filter(|path| !name.contains('/') && path.is_file())
    }

    pub fn add_to(&self, tools: &mut Tools) {
        let variable = if self.installer == Installer::Pip { "PYTHONPATH" } else { "NODE_PATH" };
        tools.add_packages(
            &self.runtime,
            &self.folder,
            self.commands(),
            (variable, &self.modules()),
        );
    }

    /// An ES module ignores NODE_PATH, and looks only in the folders above its own.
    pub fn link_in(&self, above: &Path) -> io::Result<Option<PathBuf>> {
        if self.installer != Installer::Npm {
            return Ok(None);
        }
        let link = above.join(npm::MODULES);
        #[cfg(unix)]
        std::os::unix::fs::symlink(self.modules(), &link)?;
        #[cfg(windows)]
        std::os::windows::fs::symlink_dir(self.modules(), &link)?;
        Ok(Some(link))
    }
}

fn is_writable(folder: &Path) -> bool {
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
}

/// Also marks the installation as used.
fn read_versions(folder: &Path) -> Option<Versions> {
    let file = fs::File::open(folder.join(VERSIONS)).ok()?;
    _ = file.set_modified(SystemTime::now());
    serde_json::from_reader(io::BufReader::new(file)).ok()
}

/// Installs under another name, so that the folder `key` is complete or absent whenever we are killed.
fn install_once(
    store: &Path,
    key: &str,
    install: impl FnOnce(&Path) -> Result<Versions>,
) -> Result<Versions> {
    let folder = store.join(key);
    let lock = fs::File::create(store.join(format!("{key}.lock"))).map_err(cannot_write)?;
    // Where there are no locks, as on some network disks, two graders both do the work.
    let is_alone = lock.lock().is_ok();
    if let Some(versions) = read_versions(&folder) {
        return Ok(versions);
    }
    for entry in fs::read_dir(store).map_err(cannot_write)?.flatten() {
        let is_left_over = is_alone && entry.file_name().to_string_lossy().starts_with(key);
        let used = entry.path().join(VERSIONS).metadata().or_else(|_| entry.metadata());
        let age = used.ok().and_then(|used| used.modified().ok()?.elapsed().ok());
        if is_left_over || age.is_some_and(|age| age > UNUSED_FOR_TOO_LONG) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
    let draft = TemporaryFolder::create_in(store).map_err(cannot_write)?;
    let part = draft.path().join(key);
    fs::create_dir(&part).map_err(cannot_write)?;
    let versions = install(&part)?;
    files::write(&part.join(VERSIONS), serde_json::json!(versions).to_string())?;
    open_to_all(&part).map_err(cannot_write)?;
    match fs::rename(&part, &folder) {
        Ok(()) => Ok(versions),
        Err(error) => read_versions(&folder).ok_or_else(|| cannot_write(error)),
    }
}

/// Whatever the umask, for programs may run as another user.
fn open_to_all(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.path_is_symlink() {
            let is_executable = files::is_executable(&entry.path().metadata()?);
            set_mode(entry.path(), if is_executable { 0o755 } else { 0o644 })?;
        }
    }
    Ok(())
}

/// Runs an installer with the user's own settings and network, and fails in its words.
fn run(name: &str, command: &mut Command) -> Result<()> {
    let mut log = tempfile::tempfile().map_err(cannot_write)?;
    let temporary = TemporaryFolder::create().map_err(cannot_write)?;
    command.env("TMPDIR", temporary.path());
    let copy = || log.try_clone().map_err(cannot_write);
    command.stdin(Stdio::null()).stdout(copy()?).stderr(copy()?);
    let cannot_run = |cause| error!(Host, "cannot run {name}").caused_by(cause);
    let mut child = command.spawn().map_err(cannot_run)?;
    let status = child.wait_timeout(LONGEST_INSTALL).map_err(cannot_run)?;
    let ending = status.map_or("stopped".into(), |status| status.to_string());
    tracing::debug!("ran {name} install | isolation none | {ending}");
    if status.is_some_and(|status| status.success()) {
        return Ok(());
    }
    _ = (child.kill(), child.wait());
    let mut said = Vec::new();
    _ = log.rewind().and_then(|()| log.read_to_end(&mut said));
    let said = complaint(&String::from_utf8_lossy(&said));
    match status {
        Some(_) => bail!(Host, "{name} failed: {said}"),
        None => bail!(Host, "{name} took over {}: {said}", show_duration(LONGEST_INSTALL)),
    }
}

/// An installer's errors, and then the package that it was last at, which they may not name.
fn complaint(log: &str) -> String {
    let errors = text::pattern!(r"(?m)^(?:ERROR:|SystemExit:|npm error|npm ERR!) +(\S.*)")
        .captures_iter(log);
    let mut lines: Vec<&str> = errors.map(|found| found.extract::<1>().1[0]).collect();
    // These two only announce what follows.
    lines.retain(|line| !line.starts_with("code ") && *line != "Exception:");
    if lines.is_empty() {
        return text::last_lines(log.trim().as_bytes(), 10);
    }
    lines.truncate(6);
    lines.extend(
        log.lines().rfind(|line| text::pattern!("^(Collecting|Processing) ").is_match(line)),
    );
    text::clip(lines.join("\n"), 7)
}
