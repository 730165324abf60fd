//! The system calls that a program may not simply make, and what happens when it tries.
//!
//! Calls go by name, so that one rule binds 64-bit and 32-bit programs alike. The first rule that
//! matches decides. A call that no rule matches is allowed.

use std::ffi::c_int;

use libc::*;

use self::Action::*;
use self::Test::*;
use super::fork_server::SERVER_PID;

const FS_IOC_FSSETXATTR: u32 = 0x401C_5820;
const FS_IOC32_SETFLAGS: u32 = 0x4004_6602;
/// The bits of a socket's type that `SOCK_STREAM` lacks.
const NOT_STREAM: c_int = 0xE;
/// What a 32-bit program passes to `socketcall` to mean `socket` and `socketpair`.
const NEW_SOCKET: [u32; 2] = [1, 8];
const PRETEND: c_int = 0;

/// Allowed before any rule is tried, for speed.
pub const BUSIEST_CALLS: &str = "read write futex";
const NEW_IPC: &str = "shmget semget msgget mq_open ipc";
const OTHER_IPC: &str =
    "shmat shmctl semop semtimedop semtimedop_time64 semctl msgsnd msgrcv msgctl mq_unlink";

/// A test of the low half of the argument with this index.
#[derive(Clone, Copy)]
pub enum Test {
    Is(u32, u32),
    IsNot(u32, u32),
    Has(u32, c_int),
    Lacks(u32, c_int),
}

/// All but the first are carried out by the broker.
#[derive(Clone, Copy)]
pub enum Action {
    /// Fails with this error, and is no excuse: runtimes try the call and do without it.
    Deny(c_int),
    /// Fails with this error, and is reported.
    Refuse(c_int),
    /// The same, for a call that the `namespaces` level allows.
    NeedNamespaces(c_int),
    RefuseConnection,
    RefuseRing,
    AllowIpc,
    AllowOnOwnTask,
    AllowNewGroup,
    /// Allowed, unless the process that it names is a fork server.
    GuardServer,
    /// Landlock decides, unless the broker carries it out in the scratch folder.
    Redirect,
    /// Landlock would not stop it, so it is carried out in the scratch folder or not at all.
    Perform,
}

impl Action {
    /// The error that the filter itself gives where there is no broker. `None` allows the call.
    pub fn without_broker(self) -> Option<c_int> {
        match self {
            Deny(errno) | Refuse(errno) | NeedNamespaces(errno) => Some(errno),
            RefuseConnection | Perform => Some(EACCES),
            RefuseRing => Some(ENOSYS),
            AllowOnOwnTask => Some(EPERM),
            AllowNewGroup => Some(PRETEND),
            AllowIpc | GuardServer | Redirect => None,
        }
    }
}

pub struct Rule {
    /// Names, with spaces between them. No ABI need have them all.
    pub calls: &'static str,
    /// The arguments must pass them all.
    pub tests: Vec<Test>,
    pub action: Action,
}

pub struct Policy(pub Vec<Rule>);

impl Policy {
    fn common() -> Self {
        let mut policy = Self(Vec::new());
        // A user namespace would give back capabilities. The flags of clone3 cannot be inspected.
        policy.rule("unshare clone", &[Has(0, CLONE_NEWUSER)], Refuse(EPERM));
        policy.rule("clone3", &[], Deny(ENOSYS));
        // Things that outlive a process, or hold memory that no process shows.
        policy.rule("add_key request_key keyctl memfd_create memfd_secret", &[], Refuse(ENOSYS));
        // Ways round this filter, and into the host.
        policy.rule("io_uring_setup", &[], RefuseRing);
        policy.rule("setns bpf userfaultfd", &[], Refuse(ENOSYS));
        policy.rule("open_by_handle_at perf_event_open syslog", &[], Refuse(EPERM));
        policy.rule("ioctl", &[Is(1, TIOCSETD as u32)], Refuse(EPERM));
        // A program that starves itself would look like the victim of a busy machine.
        policy.rule("sched_setscheduler sched_setattr", &[], Refuse(EPERM));
        policy.rule("setpriority ioprio_set", &[], Refuse(PRETEND));
        policy
    }

    pub fn for_namespaces() -> Self {
        let mut policy = Self::common();
        // Init is the only process in sight that is not the program's.
        policy.rule("prlimit64 sched_setaffinity", &[Is(0, 1)], Refuse(EPERM));
        // Apart from a fork server. Its entries in `/proc` are read-only, and a signal only ends it.
        policy.rule("ptrace", &[Is(1, SERVER_PID)], GuardServer);
        let changes =
            "prlimit64 sched_setaffinity process_vm_writev pidfd_open migrate_pages move_pages";
        policy.rule(changes, &[Is(0, SERVER_PID)], GuardServer);
        policy.rule(NEW_IPC, &[], AllowIpc);
        // Some families, such as vsock, reach out of a network namespace.
        let confined =
            [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK].map(|family| IsNot(0, family as u32));
        policy.rule("socket socketpair", &confined, Refuse(EAFNOSUPPORT));
        // This call keeps the family in memory, where a filter cannot look.
        for kind in NEW_SOCKET {
            policy.rule("socketcall", &[Is(0, kind)], Refuse(EAFNOSUPPORT));
        }
        policy
    }

    /// `shares_user` says that the program runs as the owner of other files and processes.
    pub fn for_landlock(shares_user: bool, landlock_version: u32) -> Self {
        let mut policy = Self::common();
        policy.rule(NEW_IPC, &[], NeedNamespaces(ENOSYS));
        policy.rule(OTHER_IPC, &[], Deny(ENOSYS));
        policy.allow_only_idle_sockets();
        // The session is how the run's processes are found.
        policy.rule("setsid", &[], NeedNamespaces(PRETEND));
        policy.rule("setpgid", &[], AllowNewGroup);
        policy.rule("kill", &[Is(0, u32::MAX)], NeedNamespaces(EPERM));
        policy.rule("prlimit64 sched_setaffinity", &[IsNot(0, 0)], AllowOnOwnTask);
        policy.cover_landlocks_gaps(shares_user, landlock_version);
        // What may be meant for a temporary folder. Plain reads are too many to look at.
        let writes = O_ACCMODE | O_CREAT | O_NOFOLLOW;
        policy.rule("open", &[Has(1, writes)], Redirect);
        policy.rule("openat", &[Has(2, writes)], Redirect);
        policy.rule("creat mkdir mkdirat mknod mknodat symlink symlinkat", &[], Redirect);
        policy.rule("link linkat rename renameat renameat2 unlink unlinkat", &[], Redirect);
        policy
    }

    /// Runtimes make stream sockets to see what the host offers. Until one is bound or connected it
    /// reaches nothing, whereas a datagram socket could send to any address.
    fn allow_only_idle_sockets(&mut self) {
        let refuse = NeedNamespaces(EACCES);
        self.rule("socket", &[Is(0, AF_NETLINK as u32)], Deny(EACCES));
        self.rule("socket", &[AF_UNIX, AF_INET, AF_INET6].map(|it| IsNot(0, it as u32)), refuse);
        self.rule("socket", &[Has(1, NOT_STREAM)], refuse);
        self.rule("socket", &[IsNot(2, 0), IsNot(2, IPPROTO_TCP as u32)], refuse);
        self.rule("socketpair", &[IsNot(0, AF_UNIX as u32)], refuse);
        self.rule("socketpair", &[Has(1, SOCK_DGRAM)], refuse);
        self.rule("bind listen socketcall", &[], refuse);
        self.rule("connect", &[], RefuseConnection);
        // With this flag, sending connects.
        self.rule("sendto sendmmsg", &[Has(3, MSG_FASTOPEN)], refuse);
        self.rule("sendmsg", &[Has(2, MSG_FASTOPEN)], refuse);
    }

    /// Changes to files that Landlock does not govern, or not on every kernel.
    fn cover_landlocks_gaps(&mut self, shares_user: bool, landlock_version: u32) {
        let stamps = "utime utimes futimesat utimensat utimensat_time64";
        self.rule(stamps, &[], NeedNamespaces(PRETEND));
        self.rule("chown lchown fchown fchownat chown32 lchown32 fchown32", &[], Deny(PRETEND));
        let attributes = "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr";
        self.rule(attributes, &[], NeedNamespaces(EOPNOTSUPP));
        for request in [FS_IOC_SETFLAGS as u32, FS_IOC32_SETFLAGS, FS_IOC_FSSETXATTR] {
            self.rule("ioctl", &[Is(1, request)], NeedNamespaces(EPERM));
        }
        self.rule("inotify_add_watch fanotify_mark", &[], NeedNamespaces(EACCES));
        for (call, flags) in [("open", 1), ("openat", 2)] {
            self.rule(call, &[Has(flags, O_TRUNC), Lacks(flags, O_ACCMODE)], Refuse(EACCES));
            self.rule(call, &[Has(flags, O_WRONLY), Has(flags, O_RDWR)], Refuse(EACCES));
        }
        self.rule("openat2", &[], NeedNamespaces(ENOSYS));
        // It takes disk space faster than that can be sampled.
        self.rule("fallocate", &[], NeedNamespaces(EOPNOTSUPP));
        if shares_user {
            self.rule("chmod fchmod fchmodat", &[], Perform);
        }
        if landlock_version < 3 {
            self.rule("truncate truncate64", &[], Perform);
        }
    }

    fn rule(&mut self, calls: &'static str, tests: &[Test], action: Action) {
        self.0.push(Rule { calls, tests: tests.to_vec(), action });
    }

    /// What the filter decided about this call.
    pub fn action(&self, name: &str, arguments: [u64; 6]) -> Option<Action> {
        let low = |index: u32| arguments[index as usize] as u32;
        let passes = |test: &Test| match *test {
            Is(index, value) => low(index) == value,
            IsNot(index, value) => low(index) != value,
            Has(index, bits) => low(index) & bits as u32 != 0,
            Lacks(index, bits) => low(index) & bits as u32 == 0,
        };
        let mut named = self.0.iter().filter(|rule| rule.calls.split(' ').any(|call| call == name));
        named.find(|rule| rule.tests.iter().all(passes)).map(|rule| rule.action)
    }
}

#[cfg(test)]
mod tests {
    use super::super::seccomp::Abi;
    use super::*;

    /// A misspelt name would let its call through.
    #[test]
    fn every_name_is_a_system_call() {
        for policy in [Policy::for_namespaces(), Policy::for_landlock(true, 1)] {
            for name in policy.0.iter().flat_map(|rule| rule.calls.split(' ')) {
                assert!(
                    [Abi::X86_64, Abi::X86].iter().any(|abi| abi.number(name).is_some()),
                    "{name}"
                );
            }
        }
    }
}
