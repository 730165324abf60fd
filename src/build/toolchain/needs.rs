//! Works out what a tool needs of the host, from its links, its first line and its ELF headers.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use super::shims::is_python;
use super::{is_own_home, is_personal, is_system, loader, real, root_of, search};
use crate::text::pattern;

const LONGEST_SCRIPT: u64 = 64 << 10;
const DEBIAN_MAVEN_REPOSITORY: &str = "/usr/share/maven-repo";

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// To expose. They are as the tool spells them, so that the links on the way are kept too.
    pub paths: BTreeSet<PathBuf>,
    /// Folders for the PATH.
    pub commands: Vec<PathBuf>,
    pub variables: BTreeMap<String, String>,
    /// The folders in which packages are installed for it.
    pub packages: BTreeSet<PathBuf>,
    /// What its files say is followed only if they cannot be a student's.
    is_trusted: bool,
    seen: BTreeSet<PathBuf>,
}

impl Needs {
    pub fn of(program: &Path, is_trusted: bool) -> Self {
        let mut needs = Self { is_trusted, ..Self::default() };
        needs.add_command(program);
        needs
    }

    pub fn add_repository(&mut self, folder: &Path) {
        self.show(folder);
        self.packages.insert(folder.to_owned());
    }

    fn show(&mut self, path: &Path) {
        // Such as /opt, /etc or /usr/share, which hold much besides.
        let is_wide = |path: &Path| path.iter().count() <= 2 || path == Path::new("/usr/share");
        if path.is_absolute()
            && path.exists()
            && !(is_shown_anyway(path) && is_shown_anyway(&real(path)))
            && !is_personal(path)
            && !is_wide(&real(path))
        {
            self.paths.insert(path.to_owned());
        }
    }

    fn show_parts(&mut self, root: &Path, parts: &str) {
        for path in parts.split(' ').map(|part| root.join(part)) {
            if self.is_trusted || real(&path).starts_with(real(root)) {
                self.show(&path);
            }
        }
    }

    /// A program that is called by its name.
    fn add_command(&mut self, program: &Path) {
        self.commands.extend(program.parent().filter(|bin| !is_system(bin)).map(Path::to_owned));
        self.add_program(program);
    }

    fn add_program(&mut self, program: &Path) {
        if !program.is_file() || !self.seen.insert(program.to_owned()) {
            return;
        }
        let file = real(program);
        self.show(program);
        for path in [program, &file] {
            self.add_installation(&root_of(path));
        }
        // A course's account may have tools in its home folder, with its solutions beside them.
        let prefix = file.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent);
        if let Some(home) = prefix.filter(|prefix| is_personal(prefix) && !is_own_home(prefix)) {
            self.show_parts(home, "bin include lib lib64 libexec");
        }
        self.add_package_manager(&file);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if is_python(&name) {
            self.add_python(program, &name);
        } else if name == "mvn" {
            self.add_maven();
        }
        match script_text(&file).filter(|_| self.is_trusted) {
            Some(script) => self.add_script(&script),
            None => self.add_libraries(&file),
        }
    }

    fn add_installation(&mut self, root: &Path) {
        if is_system(root) || !root.is_dir() || !self.seen.insert(root.to_owned()) {
            return;
        }
        if let Ok(settings) = fs::read_to_string(root.join("pyvenv.cfg")) {
            // `python3 -m venv .` makes one of a folder that holds other things.
            self.show_parts(root, "pyvenv.cfg bin lib lib64 include share");
            let home = pattern!(r"(?m)^home *= *(.*\S)").captures(&settings);
            if let Some(home) = home.filter(|_| self.is_trusted) {
                self.add_program(&root.join("bin/python"));
                self.add_program(&Path::new(&home[1]).join("python3"));
            }
            return;
        }
        if root.join("Cellar").is_dir() {
            return self.add_homebrew(root);
        }
        self.paths.insert(root.to_owned());
        // As Debian's Maven has to /etc/maven.
        let entries = WalkDir::new(root).max_depth(2).into_iter().flatten();
        for link in entries.filter(|entry| entry.path_is_symlink()) {
            let target = link.path().read_link().unwrap_or_default();
            let may_leave = !matches!(target.components().next(), Some(Component::Normal(_)));
            if self.is_trusted && may_leave && !real(link.path()).starts_with(real(root)) {
                self.show(link.path());
            }
        }
    }

    /// Homebrew and Nix keep each package in a folder of its own, and any may use any other.
    fn add_package_manager(&mut self, file: &Path) {
        for folder in file.ancestors().filter(|_| self.is_trusted).collect::<Vec<_>>() {
            if folder.ends_with("nix/store") || folder.ends_with("gnu/store") {
                self.show(folder);
            } else if let Some(prefix) = folder.parent().filter(|_| folder.ends_with("Cellar")) {
                self.add_homebrew(prefix);
            }
        }
    }

    /// Not its `var` or the rest of its `etc`, where servers keep their data and their passwords.
    fn add_homebrew(&mut self, prefix: &Path) {
        if self.seen.insert(prefix.join("Cellar")) {
            self.show_parts(prefix, "Cellar opt bin include lib libexec share");
            self.show_parts(prefix, "etc/ld.so.cache etc/openssl@3/openssl.cnf");
            self.packages.extend([prefix.join("opt")].into_iter().chain(site_folders(prefix)));
        }
    }

    fn add_python(&mut self, program: &Path, name: &str) {
        let prefix_of = |path: &Path| path.ancestors().nth(2).map(Path::to_owned);
        let own = prefix_of(program).unwrap_or_default();
        let settings = fs::read_to_string(own.join("pyvenv.cfg"));
        self.packages.extend(site_folders(&own));
        // Otherwise NumPy starts a thread for each processor, which the limits count.
        for name in ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"] {
            self.variables.insert(name.into(), "1".into());
        }
        if settings.is_ok_and(|text| !pattern!(r"(?i)site-packages *= *true").is_match(&text)) {
            return;
        }
        for prefix in prefix_of(&real(program)).into_iter().chain(["/usr/local".into()]) {
            self.packages.extend(site_folders(&prefix));
        }
        // `pip install --user`. The program's HOME is another.
        let chosen = env::var_os("PYTHONUSERBASE").filter(|base| !base.is_empty());
        let Some(base) =
            chosen.map(PathBuf::from).or(dirs::home_dir().map(|home| home.join(".local")))
        else {
            return;
        };
        let is_its = |site: &PathBuf| {
            !name.contains('.') || site.parent().is_some_and(|version| version.ends_with(name))
        };
        for site in site_folders(&base).into_iter().filter(is_its) {
            self.variables.insert("PYTHONUSERBASE".into(), base.to_string_lossy().into_owned());
            self.add_repository(&site);
        }
    }

    fn add_maven(&mut self) {
        let mut options =
            "-XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=."
                .to_owned();
        options += " -Djansi.mode=strip";
        // Not ~/.m2, where `mvn install` may have put the instructor's solution.
        if Path::new(DEBIAN_MAVEN_REPOSITORY).is_dir() {
            self.add_repository(Path::new(DEBIAN_MAVEN_REPOSITORY));
            options += &format!(" -Dmaven.repo.local={DEBIAN_MAVEN_REPOSITORY}");
        }
        self.variables.insert("MAVEN_ARGS".into(), "--offline --batch-mode".into());
        self.variables.insert("MAVEN_OPTS".into(), options);
    }

    /// Its interpreter, the program that it wraps, and Java if it starts that.
    fn add_script(&mut self, script: &str) {
        let wrapped =
            pattern!(r#"\bexec'?\s+(?:-a\s+\S+\s+)?(?:["'](/[^"'$\n]+)["']|(/[^\s"'$]+))"#);
        let found = wrapped.captures_iter(script);
        let programs = found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
        for name in interpreter(script)
            .into_iter()
            .chain(programs)
            .chain(script.contains("JAVA_HOME").then_some("java"))
        {
            if name.starts_with('/') {
                self.add_program(Path::new(name));
            } else if let Some(program) = search(name) {
                self.add_command(&program);
            }
        }
    }

    /// Its loader and the folders in which it finds libraries, and the same for each library.
    fn add_libraries(&mut self, file: &Path) {
        let is_packaged = file.starts_with("/usr/bin") || file.starts_with("/usr/lib");
        if !self.is_trusted || is_packaged {
            return;
        }
        let Some(links) = loader::of_file(file) else { return };
        let mut files = Vec::from_iter(links.loader);
        // Its own C library lies beside a loader.
        let beside = files.iter().filter_map(|loader| Some(real(loader).parent()?.to_owned()));
        let folders = Vec::from_iter(links.folders.into_iter().chain(beside));
        folders.iter().for_each(|folder| self.show(folder));
        let folders = [folders, library_path()].concat();
        files.extend(links.libraries.iter().filter_map(|name| {
            folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
        }));
        for path in files {
            self.show(&path);
            if self.seen.insert(real(&path)) {
                self.add_package_manager(&real(&path));
                self.add_libraries(&real(&path));
            }
        }
    }
}

/// Whether a path, as it is spelled, is among the system's programs and libraries.
pub fn is_shown_anyway(path: &Path) -> bool {
    let others =
        ["/lib", "/lib64", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/usr/share/java"];
    is_system(path) || others.iter().any(|folder| path.starts_with(folder))
}

/// The grader's own LD_LIBRARY_PATH, by which environment modules lead to a toolchain's libraries.
pub fn library_path() -> Vec<PathBuf> {
    let list = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

/// The folders that a command names as Maven's repository.
pub fn repositories(command: &[String]) -> Vec<PathBuf> {
    let option = pattern!(r"\A-Dmaven\.repo\.local=(/.*)|\s-Dmaven\.repo\.local=(/\S*)");
    let found = command.iter().flat_map(|word| option.captures_iter(word));
    found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().into())).collect()
}

/// The start of a file, if it is a script.
pub fn script_text(path: &Path) -> Option<String> {
    let (mut file, mut bytes) = (fs::File::open(path).ok()?, vec![0; 2]);
    file.read_exact(&mut bytes).ok().filter(|()| bytes == b"#!")?;
    file.take(LONGEST_SCRIPT).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The program that a script's first line names.
pub fn interpreter(script: &str) -> Option<&str> {
    Some(pattern!(r"\A#!\s*(?:\S*/env\s+(?:-\S+\s+)*)?(\S+)").captures(script)?.get(1)?.as_str())
}

/// Where Python's packages lie under a prefix.
fn site_folders(prefix: &Path) -> Vec<PathBuf> {
    let libraries = ["lib", "lib64"].map(|name| fs::read_dir(prefix.join(name)));
    let versions = libraries.into_iter().flatten().flatten().flatten();
    let versions = versions.filter(|entry| is_python(&entry.file_name().to_string_lossy()));
    let sites = versions
        .flat_map(|entry| ["site-packages", "dist-packages"].map(|name| entry.path().join(name)));
    sites.filter(|site| site.is_dir()).collect()
}
