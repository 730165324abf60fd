//! Signals, in words.

use std::process::ExitStatus;

// These have the same numbers on every Unix.
/// Also how an uncaught exception ends a C++ program.
pub const SIGABRT: i32 = 6;
pub const SIGSEGV: i32 = 11;
/// As Linux numbers it.
pub const SIGSYS: i32 = 31;
/// SIGHUP, SIGINT, SIGQUIT, SIGKILL and SIGTERM.
pub const SENT_BY_OTHERS: [i32; 5] = [1, 2, 3, 9, 15];

#[cfg(unix)]
const DESCRIPTIONS: &[(i32, &str)] = &[
    (libc::SIGHUP, "SIGHUP (the terminal was closed)"),
    (libc::SIGINT, "SIGINT (interrupted)"),
    (libc::SIGQUIT, "SIGQUIT (told to quit)"),
    (libc::SIGILL, "SIGILL (illegal instruction)"),
    (libc::SIGTRAP, "SIGTRAP (trap or breakpoint)"),
    (libc::SIGABRT, "SIGABRT (aborted)"),
    (libc::SIGBUS, "SIGBUS (invalid memory access)"),
    (libc::SIGFPE, "SIGFPE (arithmetic error, such as division by zero)"),
    (libc::SIGKILL, "SIGKILL (killed)"),
    (libc::SIGSEGV, "SIGSEGV (invalid memory access)"),
    (libc::SIGPIPE, "SIGPIPE (wrote to a closed pipe)"),
    (libc::SIGALRM, "SIGALRM (an alarm went off)"),
    (libc::SIGTERM, "SIGTERM (told to end)"),
    (libc::SIGXCPU, "SIGXCPU (out of CPU time)"),
    (libc::SIGXFSZ, "SIGXFSZ (wrote too large a file)"),
    (libc::SIGSYS, "SIGSYS (forbidden system call)"),
];
#[cfg(not(unix))]
const DESCRIPTIONS: &[(i32, &str)] = &[];

/// A signal's name and meaning, such as "SIGSEGV (invalid memory access)".
pub fn describe_signal(signal: i32) -> String {
    let known = DESCRIPTIONS.iter().find(|(number, _)| *number == signal);
    known.map_or_else(|| format!("signal {signal}"), |(_, words)| (*words).to_owned())
}

#[cfg(unix)]
pub fn that_ended(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
pub fn that_ended(_status: ExitStatus) -> Option<i32> {
    None
}
