//! Makes processes that share the helper's memory while it waits, which is far cheaper than a fork.
//!
//! The helper has one thread, and it is suspended, so such a child may run ordinary Rust.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::time::Duration;

use rustix::process::{Pid, WaitOptions, waitpid};

use crate::runner::interrupts::ENDINGS;
use crate::runner::linux::wire::{Context, Job};

const STACK_BYTES: usize = 256 << 10;

/// The element type gives the alignment that a stack needs.
pub struct Stack(Box<[MaybeUninit<u128>]>);

impl Stack {
    pub fn new() -> Self {
        Self(Box::new_uninit_slice(STACK_BYTES / size_of::<u128>()))
    }
}

/// How an attempt to execute a program went.
pub enum Started {
    Running(Pid),
    NotExecutable { errno: i32 },
}

/// Runs `body` as the first process of new pid and mount namespaces.
pub fn as_init(stack: &mut Stack, body: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    // With the descriptor table shared too, the body can own descriptors as usual.
    let flags = libc::CLONE_NEWPID | libc::CLONE_NEWNS | libc::CLONE_FILES;
    let (init, outcome) = vfork(stack, flags, body).to("make pid and mount namespaces")?;
    let Some(outcome) = outcome else {
        // Init was killed, perhaps while it was changing the heap, so nothing here can be trusted.
        std::process::abort();
    };
    waitpid(Some(init), WaitOptions::empty())?;
    outcome
}

/// Executes the job's command in a new process, after `prepare`, which must only borrow descriptors.
pub fn program(
    stack: &mut Stack,
    job: &Job,
    prepare: impl FnOnce() -> io::Result<()>,
) -> io::Result<Started> {
    let (command, environment) = (pointers(&job.command), pointers(&job.environment));
    let prepare = || prepare().and_then(|()| Ok(rustix::process::chdir(&*job.working_folder)?));
    let (child, outcome) = vfork(stack, 0, || prepare().map(|()| execute(&command, &environment)))
        .to("start a process")?;
    let Some(failure) = outcome else { return Ok(Started::Running(child)) };
    waitpid(Some(child), WaitOptions::empty())?;
    failure.map(|errno| Started::NotExecutable { errno })
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

/// Returns only on failure, with the reason.
fn execute(command: &[*const c_char], environment: &[*const c_char]) -> i32 {
    // SAFETY: all zeros is the empty set of signals.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
    let mut errno = 0;
    for attempt in 0..10 {
        // SAFETY: both lists end in a null and point to strings that outlive the call.
        unsafe { libc::execve(command[0], command.as_ptr(), environment.as_ptr()) };
        errno = io::Error::last_os_error().raw_os_error().unwrap_or(0);
        if errno != libc::ETXTBSY {
            break;
        }
        // A child that the grader forked while it wrote this file holds it open for a moment.
        std::thread::sleep(Duration::from_millis(1 << attempt));
    }
    errno
}

/// Returns the child and what `body` returned: nothing if it executed a program or was killed.
fn vfork<T>(
    stack: &mut Stack,
    flags: c_int,
    body: impl FnOnce() -> T,
) -> io::Result<(Pid, Option<T>)> {
    extern "C" fn enter(task: *mut c_void) -> c_int {
        // SAFETY: this is the pointer made below, and its owner is suspended.
        let task = unsafe { &mut *task.cast::<&mut dyn FnMut()>() };
        task();
        0
    }
    let (mut body, mut outcome) = (Some(body), None);
    let mut task: &mut dyn FnMut() = &mut || outcome = body.take().map(|body| body());
    let flags = flags | libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let top = stack.0.as_mut_ptr_range().end.cast();
    // SAFETY: the child has the stack to itself, and until it exits or executes nothing else runs
    // in this memory: the process has one thread, which CLONE_VFORK suspends.
    let child = unsafe { libc::clone(enter, top, flags, (&raw mut task).cast()) };
    let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
    Ok((child, outcome))
}

/// Keeps the helper alive to clear up when a signal goes to every process of the grader, as from
/// `pkill`. It ends when its socket closes.
pub fn block_termination() {
    // SAFETY: all zeros is the empty set of signals.
    unsafe {
        let mut signals = std::mem::zeroed();
        for signal in ENDINGS {
            libc::sigaddset(&mut signals, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
    }
}

/// Undoes what the grader's own parent may have left, so that no program inherits it.
pub fn forget_inheritance() {
    // SAFETY: nothing in this process owns a descriptor above 2 yet, and no handler is installed.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        // Writing too large a file should fail as on a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
}
