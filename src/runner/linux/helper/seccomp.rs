//! The system calls that a program may not make.
//!
//! The filter is assembled here because its rules need several different answers, and because a
//! list of refusals must also refuse what it cannot name: other ABIs, and calls yet to be invented.

use std::ffi::{c_int, c_long};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

/// This machine's ABI, as `linux/audit.h` numbers it.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};
/// `fchmodat2`, from Linux 6.6. It and all later calls are answered as an older kernel would.
const FIRST_UNKNOWN_CALL: u32 = 452;
const FS_IOC_FSSETXATTR: u32 = 0x401C_5820;

#[cfg(target_arch = "x86_64")]
mod legacy {
    pub const CHMOD: &[i64] = &[libc::SYS_chmod];
    pub const OPEN: &[i64] = &[libc::SYS_open];
    pub const STAMP: &[i64] = &[
        libc::SYS_chown,
        libc::SYS_lchown,
        libc::SYS_utime,
        libc::SYS_utimes,
        libc::SYS_futimesat,
    ];
}
#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    pub const CHMOD: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
    pub const STAMP: &[libc::c_long] = &[];
}

const fn fail(errno: c_int) -> u32 {
    SECCOMP_RET_ERRNO | errno as u32
}
const PRETEND: u32 = fail(0);

/// A test of the low half of the argument with this index.
#[derive(Clone, Copy)]
enum Test {
    Is(u32, u32),
    IsNot(u32, u32),
    Has(u32, c_int),
    Lacks(u32, c_int),
}
use Test::{Has, Is, IsNot, Lacks};

pub struct Filter(Vec<sock_filter>);

impl Filter {
    fn common() -> Self {
        let mut filter = Self::knowing_only_this_abi();
        // A user namespace would give back capabilities. The flags of clone3 cannot be inspected.
        filter.rule(&[SYS_unshare, SYS_clone], &[Has(0, CLONE_NEWUSER)], fail(EPERM));
        filter.rule(&[SYS_clone3, SYS_setns], &[], fail(ENOSYS));
        // Things that outlive a process, or hold memory that no process shows.
        filter.rule(&[SYS_shmget, SYS_shmat, SYS_shmctl], &[], fail(ENOSYS));
        filter.rule(&[SYS_mq_open, SYS_mq_unlink], &[], fail(ENOSYS));
        filter.rule(&[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl], &[], fail(ENOSYS));
        filter.rule(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], &[], fail(ENOSYS));
        filter.rule(&[SYS_add_key, SYS_request_key, SYS_keyctl], &[], fail(ENOSYS));
        filter.rule(&[SYS_memfd_create, SYS_memfd_secret], &[], fail(ENOSYS));
        // Ways round this filter, and into the host.
        filter.rule(&[SYS_io_uring_setup, SYS_bpf, SYS_userfaultfd], &[], fail(ENOSYS));
        filter.rule(&[SYS_open_by_handle_at, SYS_perf_event_open, SYS_syslog], &[], fail(EPERM));
        filter.rule(&[SYS_ioctl], &[Is(1, TIOCSETD as u32)], fail(EPERM));
        // Meddling with other processes of the same user.
        filter.rule(&[SYS_prlimit64, SYS_sched_setaffinity], &[IsNot(0, 0)], fail(EPERM));
        filter.rule(&[SYS_sched_setscheduler, SYS_sched_setattr], &[], fail(EPERM));
        filter.rule(&[SYS_setpriority, SYS_ioprio_set], &[], PRETEND);
        filter
    }

    pub fn for_namespaces() -> Self {
        let mut filter = Self::common();
        // Some families, such as vsock, reach out of a network namespace.
        let confined =
            [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK].map(|family| IsNot(0, family as u32));
        filter.rule(&[SYS_socket, SYS_socketpair], &confined, fail(EAFNOSUPPORT));
        filter.allowing_the_rest()
    }

    /// `shares_user` says that the program runs as the owner of files outside its folder.
    pub fn for_landlock(shares_user: bool) -> Self {
        let mut filter = Self::common();
        filter.rule(&[SYS_socket], &[], fail(EACCES));
        // One of a pair of datagram sockets could still send to any address.
        filter.rule(&[SYS_socketpair], &[IsNot(0, AF_UNIX as u32)], fail(EACCES));
        filter.rule(&[SYS_socketpair], &[Has(1, SOCK_DGRAM)], fail(EACCES));
        // The process group is how the run is killed.
        filter.rule(&[SYS_setsid, SYS_setpgid], &[], PRETEND);
        filter.rule(&[SYS_kill], &[Is(0, u32::MAX)], fail(EPERM));
        // Changes to files that Landlock does not govern, or not on every kernel.
        filter.rule(&[SYS_utimensat, SYS_fchown, SYS_fchownat], &[], PRETEND);
        filter.rule(legacy::STAMP, &[], PRETEND);
        filter.rule(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], &[], fail(EOPNOTSUPP));
        filter.rule(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], &[], fail(EOPNOTSUPP));
        filter.rule(&[SYS_ioctl], &[Is(1, FS_IOC_SETFLAGS as u32)], fail(EPERM));
        filter.rule(&[SYS_ioctl], &[Is(1, FS_IOC_FSSETXATTR)], fail(EPERM));
        filter.rule(&[SYS_truncate, SYS_inotify_add_watch, SYS_fanotify_mark], &[], fail(EACCES));
        for (calls, flags) in [(legacy::OPEN, 1), (&[SYS_openat], 2)] {
            filter.rule(calls, &[Has(flags, O_TRUNC), Lacks(flags, O_ACCMODE)], fail(EACCES));
            filter.rule(calls, &[Has(flags, O_WRONLY), Has(flags, O_RDWR)], fail(EACCES));
        }
        filter.rule(&[SYS_openat2], &[], fail(ENOSYS));
        // It would take disk space without making a file any longer.
        filter.rule(&[SYS_fallocate], &[], fail(EOPNOTSUPP));
        if shares_user {
            filter.rule(&[SYS_fchmod, SYS_fchmodat], &[], SECCOMP_RET_USER_NOTIF);
            filter.rule(legacy::CHMOD, &[], SECCOMP_RET_USER_NOTIF);
        }
        filter.allowing_the_rest()
    }

    fn knowing_only_this_abi() -> Self {
        Self(vec![
            load(ABI_OFFSET),
            jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
            answer(SECCOMP_RET_KILL_PROCESS),
            load(CALL_OFFSET),
            jump(BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1),
            answer(fail(ENOSYS)),
        ])
    }

    /// Gives `action` to each of `calls` whose arguments pass all the tests.
    fn rule(&mut self, calls: &[c_long], tests: &[Test], action: u32) {
        for &call in calls {
            // A failed test skips to the end of the rule, where the call's number is loaded again.
            let mut left = 2 * tests.len() as u8 + 1;
            self.0.push(jump(BPF_JEQ, call as u32, 0, left + u8::from(!tests.is_empty())));
            for &test in tests {
                left -= 2;
                let (index, check) = match test {
                    Is(index, value) => (index, jump(BPF_JEQ, value, 0, left)),
                    IsNot(index, value) => (index, jump(BPF_JEQ, value, left, 0)),
                    Has(index, bits) => (index, jump(BPF_JSET, bits as u32, 0, left)),
                    Lacks(index, bits) => (index, jump(BPF_JSET, bits as u32, left, 0)),
                };
                self.0.extend([load(ARGUMENTS_OFFSET + 8 * index), check]);
            }
            self.0.push(answer(action));
            self.0.extend(tests.first().map(|_| load(CALL_OFFSET)));
        }
    }

    fn allowing_the_rest(mut self) -> Self {
        self.0.push(answer(SECCOMP_RET_ALLOW));
        self
    }

    pub fn install(&self) -> io::Result<()> {
        self.install_with(0).map(drop)
    }

    /// Returns the descriptor on which the calls that are referred to the helper arrive.
    pub fn install_listening(&self) -> io::Result<OwnedFd> {
        let listener = self.install_with(SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with this flag the call returns a new descriptor.
        Ok(unsafe { OwnedFd::from_raw_fd(listener) })
    }

    fn install_with(&self, flags: c_ulong) -> io::Result<c_int> {
        ARCHITECTURE.ok_or_else(|| io::Error::other("only x86-64 and AArch64 are supported"))?;
        rustix::thread::set_no_new_privs(true)?;
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads the program, which outlives the call.
        match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result as c_int),
        }
    }
}

// Places in the kernel's `seccomp_data`.
const CALL_OFFSET: u32 = 0;
const ABI_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump(comparison: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | comparison | BPF_K) as u16, jt: if_true, jf: if_false, k: value }
}

fn answer(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}
