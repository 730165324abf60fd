//! The helper: a single-threaded copy of the grader that builds a sandbox and starts its programs.
//!
//! Every step that confines a program is called, in order, from this file.
#![allow(unsafe_code)]

mod broker;
mod call;
mod files;
mod fork_server;
mod layout;
mod namespaces;
mod policy;
mod queues;
mod renewable;
mod ruleset;
mod seccomp;
mod spawn;
mod supervise;
mod temporary;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::process::{self, DumpableBehavior, Signal};

use self::broker::Broker;
use self::files::Files;
use self::layout::Layout;
use self::policy::Policy;
use self::renewable::Network;
use self::ruleset::Ruleset;
use self::seccomp::Filter;
use self::spawn::{Stack, Started};
use self::supervise::Scope;
use self::temporary::Temporary;
use super::identity::{self, SandboxUser};
use super::launcher::take_streams;
use super::wire::{Context, HELPER_FLAG, Instruction, Isolation, Job, Reply, Setup, Wire};
use crate::runner::scratch;

/// In a helper, serves the grader and exits. In any other process, does nothing.
pub fn enter() {
    if !std::env::args_os().skip(1).eq([HELPER_FLAG]) {
        return;
    }
    spawn::forget_inheritance();
    spawn::block_termination();
    if let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() {
        let wire = Wire(socket.into());
        if let Err(error) = serve(&wire) {
            let _ = wire.send(&Reply::Failed(error.to_string()), &[]);
        }
    }
    std::process::exit(0);
}

fn serve(wire: &Wire) -> io::Result<()> {
    // Away from the grader's terminal, no program can open it, and the helper outlives a Ctrl-C.
    process::setsid().to("leave the grader's session")?;
    let (Setup { exposed, masked, run_as, isolation }, _) = wire.receive()?;
    let layout = Layout::plan(&exposed, &masked)?;
    let helper = Helper { wire, run_as, child_signals: supervise::child_signals()? };
    match isolation {
        Isolation::Namespaces => helper.serve_in_namespaces(&layout),
        Isolation::Landlock { host_folder, scratch } => {
            let served = helper.serve_under_landlock(&layout, scratch.into());
            // A grader that was killed cannot do this.
            let _ = scratch::empty(Path::new(&host_folder))
                .and_then(|()| std::fs::remove_dir(host_folder));
            served
        }
    }
}

/// A job, with the program's descriptors.
type Run = (Job, Vec<OwnedFd>);

/// What the runs in one set of namespaces share.
struct Shared<'a> {
    temporary: &'a Temporary,
    ipc_tables: &'a [File],
    network: &'a mut Network,
}

struct Helper<'a> {
    wire: &'a Wire,
    run_as: Option<SandboxUser>,
    child_signals: OwnedFd,
}

impl Helper<'_> {
    fn serve_in_namespaces(&self, layout: &Layout) -> io::Result<()> {
        // Once: a loopback network, a read-only root that holds only the layout, and fewer system calls.
        namespaces::unshare_user()?;
        self.wire.send(&Reply::Unshared, &[])?;
        self.wire.receive::<Instruction>()?;
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        namespaces::unshare_host()?;
        let (mut network, mut ipc_tables) = (Network::enter()?, renewable::enter_ipc()?);
        let temporary = namespaces::enter_root(layout, self.owner())?;
        // From here on, the helper itself must make no call that the policy names.
        let policy = Policy::for_namespaces();
        let listener = Filter::new(&policy).install().to("install a seccomp filter")?;

        // For each run: new pid and mount namespaces, under an init whose end is the end of all.
        let (mut init_stack, mut stack) = (Stack::new(), Stack::new());
        self.wire.send(&Reply::Ready, &[])?;
        let mut declined = None;
        loop {
            let run = declined.take().map_or_else(|| self.next_run(), Ok)?;
            let mut broker = Broker::new(listener.as_ref().map(AsFd::as_fd), &policy, None);
            spawn::as_init(&mut init_stack, || {
                let shared = Shared {
                    temporary: &temporary,
                    ipc_tables: &ipc_tables,
                    network: &mut network,
                };
                declined = self.serve_as_init(run, shared, &mut stack, &mut broker)?;
                Ok(())
            })?;
            if broker.may_have_used_ipc {
                ipc_tables = renewable::enter_ipc()?;
            }
            if network.was_used() {
                network = Network::enter()?;
            }
        }
    }

    /// Makes one run or, with a fork server, as many as that can serve. Returns the one that it cannot.
    fn serve_as_init(
        &self,
        (mut job, mut descriptors): Run,
        Shared { temporary, ipc_tables, network }: Shared,
        stack: &mut Stack,
        broker: &mut Broker,
    ) -> io::Result<Option<Run>> {
        let procfs = namespaces::mount_proc()?;
        let mut scratch = temporary.enter(job.capacity, self.owner())?;
        // Only the broker keeps a run out of its server.
        let has_server = job.forks && broker.listener.is_some();
        let server = has_server.then(|| self.start_server(stack, &job)).transpose()?.flatten();
        let mut requested = server.as_ref().and_then(|server| server.request(&descriptors).ok());
        loop {
            let forked =
                requested.take().and_then(|it| Some((it, server.as_ref()?.await_process()?)));
            if forked.is_none() && server.is_some() {
                supervise::end_all();
            }
            broker.server = server.as_ref().filter(|_| forked.is_some()).map(|it| it.process);
            if job.awaits_files {
                self.wire.send(&Reply::Mounted, &[scratch.as_fd()])?;
                self.wire.receive::<Instruction>()?;
            }
            let started = match forked {
                Some((forked, main)) => forked.start(main, &job)?,
                None => self.start(stack, &job, std::mem::take(&mut descriptors), || {
                    // A session is dear, for the kernel may make a scheduling group of each.
                    if job.on_terminal {
                        process::setsid()?;
                    } else {
                        process::setpgid(None, None)?;
                    }
                    Ok(())
                })?,
            };
            descriptors.clear();
            let shown =
                Vec::from_iter([&scratch, &procfs].into_iter().chain(ipc_tables).map(AsFd::as_fd));
            self.supervise(started, Scope::Namespace(network), &shown, broker)?;

            let is_clean =
                broker.server.is_some() && !broker.may_have_used_ipc && !network.was_used();
            let Some(server) = server.as_ref().filter(|_| is_clean) else { return Ok(None) };
            (job, descriptors) = self.next_run()?;
            if !server.can_serve(&job) {
                return Ok(Some((job, descriptors)));
            }
            requested = server.request(&descriptors).ok();
            temporary.leave()?;
            scratch = temporary.enter(job.capacity, self.owner())?;
        }
    }

    fn serve_under_landlock(&self, layout: &Layout, scratch: PathBuf) -> io::Result<()> {
        // Once: the rules, and the adoption of orphans.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        process::set_child_subreaper(Some(process::getpid()))?;
        process::chdir(&scratch)?;
        let mut ruleset = Ruleset::new(layout, &scratch)?;
        let landlock_version = ruleset::kernels_version();
        let policy = Policy::for_landlock(self.run_as.is_none(), landlock_version);
        let filter = Filter::new(&policy);
        // A new program's process hands its filter's listener back through these.
        let (outbox, inbox) = UnixStream::pair()?;
        inbox.set_nonblocking(true)?;
        let (outbox, inbox) = (Wire(outbox), Wire(inbox));

        // For each run: a Landlock domain of its own, and a session that it cannot leave.
        let mut stack = Stack::new();
        self.wire.send(&Reply::Ready, &[])?;
        loop {
            let (job, descriptors) = self.next_run()?;
            if let Some(terminal) = descriptors.first().filter(|_| job.on_terminal) {
                ruleset.allow_device(terminal)?;
            }
            let started = self.start(&mut stack, &job, descriptors, || {
                // Whenever the helper dies, the grader must already know what to kill.
                let session = process::setsid()?.as_raw_pid();
                process::set_parent_process_death_signal(Some(Signal::KILL))?;
                self.wire.send(&Reply::Leads { session }, &[])?;
                ruleset.enforce()?;
                let listener = filter.install().to("install a seccomp filter")?;
                listener.map_or(Ok(()), |listener| outbox.send(&(), &[listener.as_fd()]))
            })?;
            let listener = inbox.receive().ok().and_then(|((), mut received)| received.pop());
            let (owner, largest_file) = (self.owner(), job.capacity);
            let files = Files { scratch: &scratch, layout, owner, largest_file, landlock_version };
            let mut broker = Broker::new(listener.as_ref().map(AsFd::as_fd), &policy, Some(files));
            self.supervise(started, Scope::Session, &[], &mut broker)?;
        }
    }

    fn owner(&self) -> Option<u32> {
        self.run_as.map(|user| user.id)
    }

    /// The last steps, which the program's own process takes.
    fn start(
        &self,
        stack: &mut Stack,
        job: &Job,
        descriptors: Vec<OwnedFd>,
        restrict: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Started> {
        spawn::program(stack, job, || {
            job.rlimits.apply().to("set limits")?;
            identity::drop_privileges(self.run_as).to("drop privileges")?;
            restrict()?;
            take_streams(&descriptors, job.on_terminal).to("connect the streams")
        })
    }

    fn next_run(&self) -> io::Result<Run> {
        loop {
            // An order to kill may have crossed the news that the program had ended.
            if let (Instruction::Run(job), descriptors) = self.wire.receive()? {
                return Ok((job, descriptors));
            }
        }
    }
}
