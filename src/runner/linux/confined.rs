//! The grader's side of the two levels that isolate. A helper process starts the programs.

use std::ffi::{CString, OsString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

use super::identity::{self, SandboxUser};
use super::ports::Connection;
use super::procfs::Procfs;
use super::program::{Parent, Program};
use super::tree::{Members, Tree, kill_session};
use super::wire::{self, Context, Instruction, Isolation, Job, Reply, Setup, Wire};
use crate::runner::ending::Exit;
use crate::runner::rlimits::Rlimits;
use crate::runner::scratch::{self, HostFolder};
use crate::runner::watch::{Folder, watch};
use crate::runner::{Level, Request, RunError, RunResult, Streams, View, environment, own_program};

/// No step of a helper takes anything like this long.
const HELPER_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Confined {
    level: Level,
    view: View,
    /// Absent after a fault, until the next run starts another.
    helper: Option<Helper>,
}

impl Confined {
    pub fn open(level: Level, view: &View) -> Result<Self, RunError> {
        let mut view = view.clone();
        view.masked.push(own_program()?);
        Ok(Self { level, helper: Some(Helper::start(level, &view)?), view })
    }

    pub fn run(&mut self, request: &Request, streams: Streams) -> Result<RunResult, RunError> {
        let helper =
            self.helper.take().map_or_else(|| Helper::start(self.level, &self.view), Ok)?;
        let outcome = helper.run(request, streams);
        if !matches!(outcome, Err(RunError::Sandbox(_))) {
            self.helper = Some(helper);
        }
        outcome
    }
}

struct Helper {
    process: Child,
    wire: Wire,
    owner: Option<u32>,
    /// Only the `landlock` level keeps files on the host.
    host_folder: Option<HostFolder>,
}

impl Helper {
    fn start(level: Level, view: &View) -> io::Result<Self> {
        let host_folder = (level == Level::Landlock).then(HostFolder::create).transpose()?;
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(HELPER_TIMEOUT))?;
        let process = Command::new("/proc/self/exe")
            .arg0("grader")
            .arg(wire::HELPER_FLAG)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"))
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .to("start a helper process")?;
        tracing::debug!("started a sandbox helper | isolation {}", level.name());

        let mut exposed = view.exposed.clone();
        exposed.extend(host_folder.iter().map(HostFolder::clock_folder));
        let run_as = SandboxUser::choose(process.id(), &exposed, host_folder.is_some());
        if host_folder.is_some() {
            identity::check_unprivileged(run_as, view)?;
        }
        let isolation =
            host_folder.as_ref().map_or(Isolation::Namespaces, |host_folder| Isolation::Landlock {
                host_folder: host_folder.path().into(),
                scratch: host_folder.scratch().into(),
            });
        let helper =
            Self { process, wire: Wire(ours), owner: run_as.map(|user| user.id), host_folder };
        let (exposed, masked) = (absolute(&exposed), absolute(&view.masked));
        helper.wire.send(&Setup { exposed, masked, run_as, isolation }, &[])?;
        loop {
            match helper.reply()?.0 {
                Reply::Unshared => helper.map_ids().to("map ids in a user namespace")?,
                Reply::Ready => return Ok(helper),
                other => return Err(unexpected(&other)),
            }
        }
    }

    /// Every id keeps its number. Root maps them all, and another user only their own.
    fn map_ids(&self) -> io::Result<()> {
        let write =
            |file, text| std::fs::write(format!("/proc/{}/{file}", self.process.id()), text);
        let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
        if self.owner.is_none() {
            write("setgroups", "deny".to_owned())?;
        }
        for (map, own) in [("uid_map", user.as_raw()), ("gid_map", group.as_raw())] {
            let lines = match self.owner {
                Some(_) => (identity::mapped_ids(map).iter())
                    .map(|ids| format!("{0} {0} {1}\n", ids.start, ids.len()))
                    .collect(),
                None => format!("{own} {own} 1"),
            };
            write(map, lines)?;
        }
        self.wire.send(&Instruction::Proceed, &[])
    }

    fn reply(&self) -> io::Result<(Reply, Vec<OwnedFd>)> {
        match self.wire.receive().to("hear from the helper process")? {
            (Reply::Failed(reason), _) => Err(io::Error::other(reason)),
            reply => Ok(reply),
        }
    }

    fn run(&self, request: &Request, streams: Streams) -> Result<RunResult, RunError> {
        request.program()?;
        let Connection { ports, descriptors, partner } =
            Connection::open(streams, request.channel, self.owner)?;
        let job = self.job(request, partner.is_some()).map_err(|nul| request.cannot_start(&nul))?;
        let on_host = self.host_folder.as_ref();
        let folder =
            on_host.map(|host| host.reset_scratch(request.files, self.owner)).transpose()?;
        folder.iter().try_for_each(|folder| scratch::arrange(folder, request, self.owner))?;
        // These stay open until the end, so that a program's exit wakes this thread only once.
        let borrowed: Vec<BorrowedFd> = descriptors.iter().map(AsFd::as_fd).collect();
        let launched = Instant::now();
        self.wire.send(&Instruction::Run(job), &borrowed)?;

        let mut supervisor = Supervisor { helper: self, session: None };
        let (earlier, shown) = loop {
            match self.reply()? {
                (Reply::Mounted, scratch) if scratch.len() == 1 => {
                    scratch::fill(&path_to(&scratch[0]), request.files, self.owner)?;
                    scratch::arrange(&path_to(&scratch[0]), request, self.owner)?;
                    self.wire.send(&Instruction::Proceed, &[])?;
                }
                (Reply::Leads { session }, _) => supervisor.session = Pid::from_raw(session),
                (Reply::Started(earlier), shown) => break (earlier, shown),
                (Reply::NotExecutable { errno }, _) => {
                    supervisor.session = None;
                    return Err(request.cannot_start(&io::Error::from_raw_os_error(errno)));
                }
                (other, _) => return Err(unexpected(&other).into()),
            }
        };
        let mut shown = shown.into_iter();
        let (mount, procfs) = (shown.next(), shown.next());
        let folder = folder.or_else(|| mount.as_ref().map(path_to));
        let folder = folder.ok_or_else(|| unexpected(&Reply::Started(earlier)))?;
        let mut tree = match (procfs, supervisor.session) {
            (Some(procfs), _) => Tree::new(Procfs(procfs), Members::After(earlier)),
            (None, Some(session)) => {
                Tree::new(Procfs::open()?, Members::Session(session.as_raw_pid()))
            }
            (None, None) => return Err(unexpected(&Reply::Started(earlier)).into()),
        };
        tree.ipc_tables = shown.map(std::fs::File::from).collect();
        let mut program = Program::new(supervisor, ports, tree, self.owner);
        let mount = mount.map(std::fs::File::from);
        let folder = Folder { path: &folder, mount: mount.as_ref() };
        Ok(watch(&mut program, request, partner, &folder, launched)?)
    }

    fn job(&self, request: &Request, on_terminal: bool) -> io::Result<Job> {
        let (scratch, clock_folder) = match &self.host_folder {
            Some(host_folder) => (host_folder.scratch(), host_folder.clock_folder()),
            None => (wire::SCRATCH.into(), wire::CLOCK_FOLDER.into()),
        };
        let other_tasks = match (self.owner, &self.host_folder) {
            (Some(_), _) => 0,
            // The helper and the init process.
            (None, None) => 2,
            (None, Some(_)) => identity::tasks_of_others(),
        };
        let forks = request.forks && !on_terminal && self.host_folder.is_none();
        let other_tasks = other_tasks + u64::from(forks);
        let variables = environment::variables(request, &scratch, &clock_folder, on_terminal);
        let command = request.command.iter().map(|word| CString::new(word.as_bytes()));
        let environment = (variables.iter())
            .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()));
        Ok(Job {
            command: command.collect::<Result<_, _>>()?,
            environment: environment.collect::<Result<_, _>>()?,
            rlimits: Rlimits::new(request, other_tasks),
            capacity: scratch::capacity(request),
            on_terminal,
            forks,
            awaits_files: !request.files.is_empty() || request.tree.is_some(),
            working_folder: CString::new(request.working_folder(&scratch).as_os_str().as_bytes())?,
        })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // A helper that finds its socket closed kills what it runs and exits, unless it is stopped.
        let _ = self.wire.0.shutdown(std::net::Shutdown::Both);
        let _ = rustix::process::kill_process(Pid::from_child(&self.process), Signal::CONT);
        let _ = self.process.wait();
    }
}

/// The helper, while it looks after one program.
struct Supervisor<'a> {
    helper: &'a Helper,
    /// The program's session, where no pid namespace would end it if the helper died.
    session: Option<Pid>,
}

impl Parent for Supervisor<'_> {
    fn exit_fd(&self) -> BorrowedFd<'_> {
        self.helper.wire.0.as_fd()
    }

    fn finish(&mut self) -> io::Result<Exit> {
        if rustix::io::ioctl_fionread(self.exit_fd())? == 0 {
            self.helper.wire.send(&Instruction::Kill, &[]).to("reach the helper process")?;
        }
        match self.helper.reply()?.0 {
            Reply::Finished { status, usage, tasks_started, refusals } => {
                self.session = None;
                Ok(Exit { status: ExitStatus::from_raw(status), usage, tasks_started, refusals })
            }
            other => Err(unexpected(&other)),
        }
    }
}

impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        if let Some(session) = self.session {
            kill_session(session);
        }
    }
}

fn path_to(folder: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}/.", folder.as_raw_fd()).into()
}

fn absolute(paths: &[PathBuf]) -> Vec<OsString> {
    paths.iter().flat_map(std::path::absolute).map(OsString::from).collect()
}

fn unexpected(reply: &Reply) -> io::Error {
    io::Error::other(format!("the helper process said {reply:?} out of turn"))
}
