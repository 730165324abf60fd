//! Finds the real program behind a name, and the installation that it needs.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::error::{Result, error};

/// A program of the host's.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    /// What a sandbox must expose for it, beyond the system.
    pub installation: Vec<PathBuf>,
}

impl Tool {
    /// Changes when the program is replaced, as by an upgrade.
    pub fn identity(&self) -> String {
        identity(&self.program)
    }
}

/// Changes when the grader is replaced.
pub fn own_identity() -> &'static str {
    static OWN: LazyLock<String> =
        LazyLock::new(|| identity(&env::current_exe().unwrap_or_default()));
    &OWN
}

fn identity(program: &Path) -> String {
    let stamp = fs::metadata(program).map(|metadata| (metadata.len(), metadata.modified().ok()));
    format!("{:?} {:?}", program.canonicalize().ok(), stamp.ok())
}

/// Finds a program by its name on the PATH, or by its path.
pub fn locate(name: &str) -> Result<Tool> {
    static KNOWN: LazyLock<Mutex<HashMap<String, Option<Tool>>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let tool = known.entry(name.to_owned()).or_insert_with(|| {
        let mut found = which::which_all(name).ok()?;
        // A compiler cache needs a home folder to write to.
        found
            .find_map(|path| resolve(&path).filter(|tool| !real(&tool.program).ends_with("ccache")))
    });
    tool.clone().ok_or_else(|| error!(Host, "`{name}` is not installed, or is not on the PATH"))
}

fn resolve(found: &Path) -> Option<Tool> {
    let name = found.file_name()?;
    // The name stays, since one file may be a C or a C++ compiler according to what it is called.
    let found = real(found.parent()?).join(name);
    let program = match ask_shim(&found) {
        Some(answer) => answer?,
        None => found,
    };
    let mut installation = vec![root_of(&program), root_of(&real(&program))];
    installation.retain(|folder| !is_system(folder));
    installation.dedup();
    let is_only_a_link = installation.first() == Some(&program);
    Some(Tool { program: if is_only_a_link { real(&program) } else { program }, installation })
}

/// Version managers put a small program on the PATH, which picks the real one at every run.
fn ask_shim(found: &Path) -> Option<Option<PathBuf>> {
    let name = found.file_name()?.to_str()?;
    let ask = |program: &Path, arguments: &[&str]| {
        let mut command = Command::new(program);
        // Not in the current folder, where a student's file could choose the version.
        command.args(arguments).current_dir(env::temp_dir());
        command.stdin(Stdio::null()).stderr(Stdio::null());
        let output = command.output();
        let status = output.as_ref().map_or_else(ToString::to_string, |ran| ran.status.to_string());
        tracing::debug!("ran {command:?} | isolation none | {status}");
        let output = output.ok().filter(|output| output.status.success())?;
        Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim()))
    };
    let rustup = found.with_file_name("rustup");
    let is_rust = ["rustc", "cargo"].contains(&name);
    if is_rust && rustup.exists() {
        return Some(ask(&rustup, &["which", name]));
    }
    let mut start = [0; 2];
    let is_script = fs::File::open(found).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!";
    let is_shim =
        is_script || found.parent()?.ends_with("shims") || real(found).ends_with("volta-shim");
    match name {
        _ if !is_shim => None,
        _ if name.starts_with("python") || name.starts_with("pypy") => {
            Some(ask(found, &["-I", "-c", "import sys; print(sys.executable)"]))
        }
        "node" => Some(ask(found, &["-p", "process.execPath"])),
        _ => None,
    }
}

/// The folder above `bin`, unless that would be a home folder or hold one's private files.
fn root_of(program: &Path) -> PathBuf {
    let bin = program.parent().filter(|folder| folder.file_name() == Some(OsStr::new("bin")));
    let is_personal = |root: &Path| {
        let home = dirs::home_dir().map(|home| real(&home));
        home.is_some_and(|home| home.starts_with(root) || home.join(".local") == root)
    };
    let is_installation = |root: &&Path| {
        !is_personal(root) && (root.join("lib").exists() || root.join("libexec").exists())
    };
    bin.and_then(Path::parent).filter(is_installation).unwrap_or(program).to_owned()
}

/// Whether every sandbox has this already.
pub fn is_system(path: &Path) -> bool {
    let folders = ["/bin", "/usr/bin", "/usr/lib", "/usr/libexec", "/usr/local/bin"];
    ["/usr", "/usr/local"].iter().any(|root| path == Path::new(root))
        || folders.iter().any(|folder| path.starts_with(folder))
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Several tools, as a sandbox needs them.
#[derive(Clone, Debug)]
pub struct Tools(pub Vec<Tool>);

impl Tools {
    /// Finds the program of a command, and puts its real path there, and then the `others`. A
    /// program that is named by a relative path or a placeholder is the submission's own.
    pub fn locate(command: &mut [String], others: &[String]) -> Result<Self> {
        let is_own = |name: &str| {
            name.starts_with('{') || (name.contains('/') && !Path::new(name).is_absolute())
        };
        let mut program = None;
        if let Some(name) = command.first_mut().filter(|name| !is_own(name)) {
            *name = program.insert(locate(name)?).program.to_string_lossy().into_owned();
        }
        let others = others.iter().map(|name| locate(name));
        program.map(Ok).into_iter().chain(others).collect::<Result<_>>().map(Self)
    }

    pub fn exposed(&self) -> Vec<PathBuf> {
        let folders = self.0.iter().flat_map(|tool| tool.installation.clone());
        Vec::from_iter(BTreeSet::from_iter(folders))
    }

    /// A PATH on which the tools find one another, where the usual one will not do.
    pub fn environment(&self) -> Vec<(String, String)> {
        let folders = self.0.iter().filter_map(|tool| tool.program.parent());
        let mut folders: Vec<&Path> = folders.filter(|folder| !is_system(folder)).collect();
        if folders.is_empty() {
            return Vec::new();
        }
        folders.extend(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        let path = env::join_paths(folders).ok();
        Vec::from_iter(path.map(|path| ("PATH".to_owned(), path.to_string_lossy().into_owned())))
    }
}
