//! Turns a policy into a seccomp filter.
//!
//! The filter is assembled here because its rules need several different answers, and because a
//! list of refusals must also refuse what it cannot name: other ABIs, and calls yet to be invented.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use syscalls::{aarch64, x86, x86_64};

use super::policy::Test::{self, Has, Is, IsNot, Lacks};
use super::policy::{Action, BUSIEST_CALLS, Policy};

/// `fchmodat2`, from Linux 6.6. It and all later calls are answered as an older kernel would.
const FIRST_UNKNOWN_CALL: u32 = 452;

/// A numbering of system calls, as `linux/audit.h` names it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Abi {
    X86_64 = 0xC000_003E,
    X86 = 0x4000_0003,
    Aarch64 = 0xC000_00B7,
}

impl Abi {
    /// Those that programs may use on this machine.
    pub const ALLOWED: &[Self] = if cfg!(target_arch = "x86_64") {
        &[Self::X86_64, Self::X86]
    } else if cfg!(target_arch = "aarch64") {
        &[Self::Aarch64]
    } else {
        &[]
    };

    pub fn number(self, name: &str) -> Option<u32> {
        let number = match self {
            Self::X86_64 => name.parse::<x86_64::Sysno>().ok()?.id(),
            Self::X86 => name.parse::<x86::Sysno>().ok()?.id(),
            Self::Aarch64 => name.parse::<aarch64::Sysno>().ok()?.id(),
        };
        Some(number as u32)
    }

    pub fn name(self, number: usize) -> Option<&'static str> {
        Some(match self {
            Self::X86_64 => x86_64::Sysno::new(number)?.name(),
            Self::X86 => x86::Sysno::new(number)?.name(),
            Self::Aarch64 => aarch64::Sysno::new(number)?.name(),
        })
    }
}

pub struct Filter {
    with_broker: Vec<sock_filter>,
    without_broker: Vec<sock_filter>,
}

impl Filter {
    pub fn new(policy: &Policy) -> Self {
        let alone = |action: Action| action.without_broker().map_or(SECCOMP_RET_ALLOW, fail);
        let brokered = |action| match action {
            Action::Deny(errno) => fail(errno),
            _ => SECCOMP_RET_USER_NOTIF,
        };
        Self { with_broker: assemble(policy, brokered), without_broker: assemble(policy, alone) }
    }

    /// Returns the descriptor on which the calls for the broker arrive. There is none if a container
    /// manager has taken the one listener that the kernel allows.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        if Abi::ALLOWED.is_empty() {
            return Err(io::Error::other("only x86-64 and AArch64 are supported"));
        }
        rustix::thread::set_no_new_privs(true)?;
        // From Linux 5.19, a signal need not interrupt a call that the broker has taken up.
        for waiting in [SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0] {
            let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | waiting;
            if let Ok(listener) = install(&self.with_broker, flags) {
                // SAFETY: with this flag the call returns a new descriptor.
                return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) }));
            }
        }
        install(&self.without_broker, 0).map(|_| None)
    }
}

fn install(steps: &[sock_filter], flags: c_ulong) -> io::Result<c_int> {
    let program = sock_fprog { len: steps.len() as u16, filter: steps.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads the program, which outlives the call.
    match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as c_int),
    }
}

/// At `landlock` every run pays for the filter's length, so all ABIs share one copy of the rules.
fn assemble(policy: &Policy, encode: impl Fn(Action) -> u32) -> Vec<sock_filter> {
    let mut steps =
        vec![load(CALL_OFFSET), jump(BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1), answer(fail(ENOSYS))];
    // Each ABI's numbers are moved to a range of their own.
    steps.extend([step(BPF_MISC | BPF_TAX, 0), load(ABI_OFFSET)]);
    for (index, &abi) in Abi::ALLOWED.iter().enumerate() {
        let later = (Abi::ALLOWED.len() - index - 1) as u32;
        steps.push(jump(BPF_JEQ, abi as u32, 0, 2));
        steps.extend([
            step(BPF_LD | BPF_IMM, range_start(index)),
            jump(BPF_JA, 3 * later + 1, 0, 0),
        ]);
    }
    steps.push(answer(SECCOMP_RET_KILL_PROCESS));
    steps.extend([step(BPF_ALU | BPF_ADD | BPF_X, 0), step(BPF_MISC | BPF_TAX, 0)]);
    steps.extend(assemble_rule(BUSIEST_CALLS, &[], SECCOMP_RET_ALLOW));
    for rule in &policy.0 {
        steps.extend(assemble_rule(rule.calls, &rule.tests, encode(rule.action)));
    }
    steps.push(answer(SECCOMP_RET_ALLOW));
    steps
}

fn range_start(abi_index: usize) -> u32 {
    abi_index as u32 * FIRST_UNKNOWN_CALL
}

/// The steps start, and fall through, with the call's moved number in both registers.
fn assemble_rule(calls: &str, tests: &[Test], action: u32) -> Vec<sock_filter> {
    // Written from the end, so that each jump knows how much it skips.
    let reload = tests.first().map(|_| step(BPF_MISC | BPF_TXA, 0));
    let mut steps = Vec::from_iter(reload.into_iter().chain([answer(action)]));
    for &test in tests {
        let to_reload = steps.len() as u8 - 1;
        let (index, check) = match test {
            Is(index, value) => (index, jump(BPF_JEQ, value, 0, to_reload)),
            IsNot(index, value) => (index, jump(BPF_JEQ, value, to_reload, 0)),
            Has(index, bits) => (index, jump(BPF_JSET, bits as u32, 0, to_reload)),
            Lacks(index, bits) => (index, jump(BPF_JSET, bits as u32, to_reload, 0)),
        };
        steps.extend([check, load(ARGUMENTS_OFFSET + 8 * index)]);
    }
    let body = steps.len();
    let numbers = Abi::ALLOWED.iter().enumerate().flat_map(|(index, abi)| {
        calls.split(' ').filter_map(move |name| Some(range_start(index) + abi.number(name)?))
    });
    for (to_body, number) in (0..).zip(numbers) {
        steps.push(jump(BPF_JEQ, number, to_body, if to_body == 0 { body as u8 } else { 0 }));
    }
    if steps.len() == body {
        steps.clear();
    }
    steps.reverse();
    steps
}

const fn fail(errno: c_int) -> u32 {
    SECCOMP_RET_ERRNO | errno as u32
}

// Places in the kernel's `seccomp_data`.
const CALL_OFFSET: u32 = 0;
const ABI_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

fn step(code: u32, value: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k: value }
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn jump(comparison: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | comparison | BPF_K) as u16, jt: if_true, jf: if_false, k: value }
}

fn answer(action: u32) -> sock_filter {
    step(BPF_RET | BPF_K, action)
}
