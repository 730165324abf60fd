//! Runs the grader at a chosen level, as a chosen user.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use serde_json::Value;

use super::case::{self, Case};
use crate::support::{Folder, GRADER, Said, has, project, skip};

const LEVELS: [&str; 2] = ["namespaces", "landlock"];
/// What root becomes in order to be an ordinary user.
const ORDINARY_ID: u32 = 54_321;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum User {
    Root,
    Ordinary,
}

impl User {
    pub fn current() -> Self {
        if rustix::process::geteuid().is_root() { Self::Root } else { Self::Ordinary }
    }
}

/// Runs a test at both isolating levels, as both users.
pub fn everywhere(test: impl Fn(&Stage)) {
    users().into_iter().for_each(|user| at_both_levels(user, &test));
}

pub fn at_both_levels(user: User, test: impl Fn(&Stage)) {
    for level in LEVELS.into_iter().filter(|level| offers(level, user)) {
        test(&Stage::new(level, user));
    }
}

pub fn users() -> Vec<User> {
    if User::current() == User::Root {
        return vec![User::Root, User::Ordinary];
    }
    skip("only its repeat as root, since the tests run as an ordinary user");
    vec![User::Ordinary]
}

/// Whether this host gives the user that level. If not, the test is reported as skipped.
pub fn offers(level: &str, user: User) -> bool {
    static ADVICE: LazyLock<Mutex<HashMap<User, String>>> = LazyLock::new(Mutex::default);
    if !has(&["gcc"]) {
        return false;
    }
    let ask = || Said::by(Stage::new("auto", user).launch("").arg("doctor")).exits(0).stdout;
    let advice = ADVICE.lock().unwrap().entry(user).or_insert_with(ask).clone();
    let refusal = advice.lines().find(|line| line.contains(&format!("✗ {level}")));
    refusal.inspect(|line| skip(&format!("for {user:?}: {}", line.trim()))).is_none()
}

/// A program from `tests/programs/isolation`, built once.
pub fn built(name: &'static str) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<&str, PathBuf>>> = LazyLock::new(Mutex::default);
    let build = || {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        // Another run of the tests may be using the old one.
        let fresh = path.with_extension(std::process::id().to_string());
        let source = project(&format!("tests/programs/isolation/{name}.c"));
        Said::by(Command::new("gcc").args([&source, "-pthread", "-lrt", "-o"]).arg(&fresh))
            .exits(0);
        fs::rename(fresh, &path).unwrap();
        path
    };
    BUILT.lock().unwrap().entry(name).or_insert_with(build).clone()
}

/// A folder whose permissions stop nobody, so that whatever is denied is denied by the sandbox.
pub struct Stage {
    pub level: &'static str,
    pub user: User,
    /// The grader's binary, where the user can reach it.
    pub binary: PathBuf,
    folder: Folder,
}

impl Deref for Stage {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Stage {
    pub fn new(level: &'static str, user: User) -> Self {
        // The test harness shows this only after a failure.
        eprintln!("at {level}, as {user:?}");
        let folder = Folder::new();
        let stage = Self { level, user, binary: folder.path("tools/lib/grader"), folder };
        ["tools/lib", "tmp", "home"].iter().for_each(|name| stage.open_folder(name));
        // A copy that this process wrote could still be open in a child that it has just forked.
        if fs::hard_link(GRADER, &stage.binary).is_err() {
            Said::by(Command::new("cp").arg(GRADER).arg(&stage.binary)).exits(0);
        }
        stage
    }

    /// The same user without isolation, to show that a test can fail.
    pub fn control(&self) -> Self {
        Self::new("none", self.user)
    }

    fn other_id(&self) -> Option<u32> {
        (self.user != User::current()).then_some(ORDINARY_ID)
    }

    pub fn open_to_all(&self, path: &Path) {
        fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
        chown(path, self.other_id(), self.other_id()).unwrap();
    }

    fn open_folder(&self, name: impl AsRef<Path>) {
        fs::create_dir_all(self.root().join(&name)).unwrap();
        name.as_ref().ancestors().for_each(|folder| self.open_to_all(&self.root().join(folder)));
    }

    /// Writes a file of the user's, and returns its absolute path.
    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        self.open_folder(Path::new(name).parent().unwrap());
        self.write(name, bytes);
        self.open_to_all(&self.path(name));
        self.path(name).display().to_string()
    }

    /// The grader, on a host that these options of `launch.c` have changed.
    pub fn launch(&self, options: &str) -> Command {
        let mut command = self.command(built("launch"));
        command.args(self.other_id().map(|id| format!("--user={id}")));
        command.args(options.split_whitespace()).arg(&self.binary);
        command.env("TMPDIR", self.path("tmp")).env("GRADER_CACHE", self.path("cache"));
        if self.other_id().is_some() {
            command.env("HOME", self.path("home"));
        }
        command
    }

    /// `grader run` at this stage's level, by `task.toml` unless another suite is named.
    pub fn run(&self, options: &str, arguments: &str) -> Command {
        let mut command = self.launch(options);
        command.args(["run", "--isolation", self.level]);
        if !arguments.contains("--suite") {
            command.args(["--suite", "task.toml"]);
        }
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Writes `task.toml`, and a copy of a test program under its own name.
    pub fn prepare(&self, program: &'static str, settings: &str, cases: &[Case]) {
        self.put(program, fs::read(built(program)).unwrap());
        self.put("task.toml", case::suite(settings, cases));
    }

    /// Starts the grader on its way to the staff's report.
    pub fn start(&self, options: &str, arguments: &str) -> Running {
        let mut command = self.run(options, &format!("--format json --audience staff {arguments}"));
        let stdout = fs::File::create(self.path("stdout")).unwrap();
        command.process_group(0).stdout(stdout).stderr(Stdio::piped());
        Running { child: Some(command.spawn().unwrap()), stdout: self.path("stdout") }
    }

    #[track_caller]
    pub fn grade(&self, options: &str, arguments: &str) -> Value {
        let report = self.start(options, arguments).finish().json();
        assert_eq!(report["isolation"], self.level);
        report
    }

    /// Gives `behave.c` these cases, and checks their outcomes.
    #[track_caller]
    pub fn expect(&self, cases: &[Case]) -> Value {
        self.expect_of("behave", "", "-j1", cases)
    }

    #[track_caller]
    pub fn expect_of(
        &self,
        program: &'static str,
        options: &str,
        arguments: &str,
        cases: &[Case],
    ) -> Value {
        self.prepare(program, "", cases);
        let report = self.grade(options, &format!("{arguments} {program}"));
        case::check(&report, cases);
        report
    }
}

/// A grader that leads a process group, and does not outlive a failed test.
pub struct Running {
    child: Option<Child>,
    stdout: PathBuf,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    pub fn finish(mut self) -> Said {
        let output = self.child.take().unwrap().wait_with_output().unwrap();
        Said {
            code: output.status.code().unwrap_or(-1),
            stdout: fs::read_to_string(&self.stdout).unwrap(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}
