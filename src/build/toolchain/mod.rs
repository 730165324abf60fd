//! Finds the real program behind a name, and the installation that it needs.

mod loader;
mod needs;
mod shims;
pub mod stamps;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use crate::error::{Result, error};
use crate::files::File;
use needs::Needs;

/// A program of the host's.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    /// The folder in which it is installed, or else its own file. Empty for the system's.
    pub installation: Vec<PathBuf>,
    needs: Arc<Needs>,
    stamp: Arc<OnceLock<String>>,
}

impl Tool {
    /// Changes when the program is replaced, as by an upgrade.
    pub fn identity(&self) -> String {
        format!("{:?} {}", self.program.canonicalize().ok(), stamps::of_path(&self.program))
    }

    /// Changes also when a package is installed for it.
    pub fn stamp(&self) -> &str {
        self.stamp.get_or_init(|| {
            let Needs { paths, packages, variables, .. } = &*self.needs;
            format!("{} {variables:?} {}", self.identity(), stamps::of_tool(paths, packages))
        })
    }

    fn has(&self, path: &Path) -> bool {
        let path = real(path);
        self.needs.paths.iter().any(|own| path.starts_with(real(own)))
    }
}

/// Changes when the grader is replaced.
pub fn own_identity() -> &'static str {
    static OWN: LazyLock<String> = LazyLock::new(|| {
        let program = env::current_exe().unwrap_or_default();
        format!("{:?} {}", program.canonicalize().ok(), stamps::of_path(&program))
    });
    &OWN
}

/// By the name that was asked for, and a trusted one by its path too.
static KNOWN: LazyLock<Mutex<HashMap<String, Option<Tool>>>> = LazyLock::new(Mutex::default);

/// Finds a program by its name on the PATH, or by its path.
pub fn locate(name: &str) -> Result<Tool> {
    // A path may lead to a student's file, which must not choose what else is exposed.
    find(name, !name.contains(['/', '\\']))
}

/// The same for a name that the suite gives.
pub fn locate_trusted(name: &str) -> Result<Tool> {
    find(name, true)
}

fn find(name: &str, is_trusted: bool) -> Result<Tool> {
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let tool = known.get(name).cloned().unwrap_or_else(|| {
        let tool = search(name).map(|program| describe(program, is_trusted));
        if is_trusted {
            known.insert(name.to_owned(), tool.clone());
            let path = tool.as_ref().map(|tool| tool.program.to_string_lossy().into_owned());
            known.extend(path.map(|path| (path, tool.clone())));
        }
        tool
    });
    tool.ok_or_else(|| error!(Host, "`{name}` is not installed, or is not on the PATH")).map_err(
        // A name with a folder in it is a place on the instructor's machine.
        |error| if name.contains('/') { error } else { error.public() },
    )
}

fn search(name: &str) -> Option<PathBuf> {
    which::which_all(name).ok()?.find_map(|found| {
        // The name stays, since one file may be a C or a C++ compiler according to what it is called.
        let found = real(found.parent()?).join(found.file_name()?);
        // A compiler cache needs a home folder to write to.
        shims::see_through(found).filter(|program| !real(program).ends_with("ccache"))
    })
}

fn describe(program: PathBuf, is_trusted: bool) -> Tool {
    let mut installation = vec![root_of(&program), root_of(&real(&program))];
    installation.retain(|folder| !is_system(folder));
    installation.dedup();
    let is_only_a_link = installation.first() == Some(&program);
    let program = if is_only_a_link { real(&program) } else { program };
    let needs = Arc::new(Needs::of(&program, is_trusted));
    Tool { program, installation, needs, stamp: Arc::default() }
}

/// The folder above `bin`, unless that would be a home folder or hold one's private files.
fn root_of(program: &Path) -> PathBuf {
    let bin = program.parent().filter(|folder| folder.file_name() == Some(OsStr::new("bin")));
    let is_installation = |root: &&Path| {
        !is_personal(root) && (root.join("lib").exists() || root.join("libexec").exists())
    };
    bin.and_then(Path::parent).filter(is_installation).unwrap_or(program).to_owned()
}

/// Whether a folder is, or holds, somebody's home folder.
fn is_personal(folder: &Path) -> bool {
    let folder = real(folder);
    let owner = folder.parent().filter(|_| folder.ends_with(".local")).unwrap_or(&folder);
    is_own_home(&folder)
        || ["/", "/home", "/root"].iter().any(|path| owner == Path::new(path))
        || owner.parent() == Some(Path::new("/home"))
}

fn is_own_home(folder: &Path) -> bool {
    let home = dirs::home_dir().map(|home| real(&home));
    home.is_some_and(|home| home.starts_with(folder) || home.join(".local") == folder)
}

/// Whether every sandbox has this already.
pub fn is_system(path: &Path) -> bool {
    let folders = ["/bin", "/usr/bin", "/usr/lib", "/usr/libexec", "/usr/local/bin"];
    ["/usr", "/usr/local"].iter().any(|root| path == Path::new(root))
        || folders.iter().any(|folder| path.starts_with(folder))
}

/// Whether a command's program is the submission's own: a relative path or a placeholder.
pub fn is_own(name: &str) -> bool {
    name.starts_with('{') || (name.contains('/') && !Path::new(name).is_absolute())
}

/// The program that a file's first line names, if it is a script.
pub fn interpreter_of(path: &Path) -> Option<String> {
    needs::interpreter(&needs::script_text(path)?).map(String::from)
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The Python of the virtual environment that is active.
pub fn active_environment() -> Option<Tool> {
    let root = PathBuf::from(env::var_os("VIRTUAL_ENV")?);
    let is_one = root.is_absolute() && root.join("pyvenv.cfg").is_file();
    is_one.then(|| locate_trusted(root.join("bin/python").to_str()?).ok())?
}

/// Several tools, as a sandbox needs them.
#[derive(Clone, Debug, Default)]
pub struct Tools(pub Vec<Tool>);

impl Tools {
    /// Adds installed packages, with the folder of their commands and the variable that finds them.
    pub fn add_packages(
        &mut self,
        runtime: &Tool,
        shown: &Path,
        bin: PathBuf,
        list: (&str, &Path),
    ) {
        let mut needs = Needs::clone(&runtime.needs);
        needs.paths.insert(shown.to_owned());
        needs.variables.insert(list.0.into(), list.1.to_string_lossy().into_owned());
        self.0.push(Tool { needs: Arc::new(needs), ..runtime.clone() });
        Arc::make_mut(&mut self.0[0].needs).commands.insert(0, bin);
    }

    /// Adds a repository of packages that a command of the suite's names.
    pub fn add_repository(&mut self, command: &[String]) {
        if let Some(tool) = self.0.first_mut() {
            for folder in needs::repositories(command) {
                Arc::make_mut(&mut tool.needs).add_repository(&folder);
                tool.stamp = Arc::default();
            }
        }
    }

    /// Adds those of the suite's tools whose libraries these programs load. The programs only
    /// choose among the tools, for a student's build can name any folder.
    pub fn add_runtimes(&mut self, files: &[File], names: &[String]) {
        let programs = files.iter().filter_map(|file| loader::of_bytes(&file.bytes));
        let wanted = programs.flat_map(|links| {
            let mut searched = needs::library_path();
            searched.retain(|folder| links.libraries.iter().any(|name| folder.join(name).exists()));
            links.loader.into_iter().chain(links.folders).chain(searched)
        });
        for path in BTreeSet::from_iter(wanted) {
            if path.is_absolute() && !needs::is_shown_anyway(&path) {
                let mut tools = names.iter().filter_map(|name| locate_trusted(name).ok());
                self.0.extend(tools.find(|tool| tool.has(&path)));
            }
        }
    }

    pub fn exposed(&self) -> Vec<PathBuf> {
        let folders = self.0.iter().flat_map(|tool| tool.needs.paths.clone());
        Vec::from_iter(BTreeSet::from_iter(folders))
    }

    /// Their variables, and a PATH on which they find one another where the usual one will not do.
    pub fn environment(&self) -> Vec<(String, String)> {
        let needs = || self.0.iter().map(|tool| &*tool.needs);
        let mut variables: BTreeMap<_, _> =
            needs().rev().flat_map(|needs| needs.variables.clone()).collect();
        let mut join = |name: &str, mut folders: Vec<PathBuf>, usual: &[&str]| {
            let mut seen = BTreeSet::new();
            folders.retain(|folder| seen.insert(folder.clone()));
            let all = folders.iter().cloned().chain(usual.iter().map(PathBuf::from));
            if let Some(list) = env::join_paths(all).ok().filter(|_| !folders.is_empty()) {
                variables.insert(name.into(), list.to_string_lossy().into_owned());
            }
        };
        let commands = needs().flat_map(|needs| needs.commands.clone()).collect();
        join("PATH", commands, &["/usr/local/bin", "/usr/bin", "/bin"]);
        let is_theirs = |folder: &PathBuf| self.0.iter().any(|tool| tool.has(folder));
        join("LD_LIBRARY_PATH", needs::library_path().into_iter().filter(is_theirs).collect(), &[]);
        Vec::from_iter(variables)
    }
}
