//! Ends the grader's programs and removes its temporary folders when it is told to end.
//!
//! The grader first replaces itself with a fresh copy. That stops every thread at once, so none can
//! write to a folder again, or record the loss of its files as a student's failure.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{WaitOptions, wait};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::{groups, temporary};

/// The signals by which a person or a system asks the grader to end.
pub const ENDINGS: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
/// The signal's number follows it, and then the folders to look in.
const FLAG: &str = "--internal-interrupted";
/// Sandboxes end as soon as they lose the grader. An installer may not.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

pub fn listen() -> io::Result<()> {
    static IS_LISTENING: Mutex<bool> = Mutex::new(false);
    let mut is_listening = IS_LISTENING.lock().unwrap_or_else(PoisonError::into_inner);
    if !*is_listening {
        let heeded = ENDINGS.into_iter().filter(|&signal| !groups::is_ignored(signal));
        let mut signals = Signals::new(heeded)?;
        let listen = move || signals.forever().for_each(hand_over);
        std::thread::Builder::new().name("interrupts".into()).spawn(listen)?;
        *is_listening = true;
    }
    Ok(())
}

fn hand_over(signal: i32) {
    let (parents, _groups) = (temporary::parents(), groups::kill_all());
    for ending in ENDINGS {
        // SAFETY: an ignored signal runs no code. A second one must not cut the removal short.
        unsafe { libc::signal(ending, libc::SIG_IGN) };
    }
    let own = if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    };
    if let Ok(own) = own {
        _ = Command::new(own)
            .arg0("grader")
            .arg(FLAG)
            .arg(signal.to_string())
            .args(&*parents)
            .exec();
    }
    _ = emulate_default_handler(signal);
}

/// In the fresh copy, clears up and ends by the signal. In any other process, does nothing.
pub fn enter() {
    let mut words = std::env::args_os().skip(1);
    if words.next().is_none_or(|word| word != FLAG) {
        return;
    }
    let Some(signal) = words.next().and_then(|word| word.to_str()?.parse().ok()) else { return };
    let began = Instant::now();
    while let Ok(ended) = wait(WaitOptions::NOHANG)
        && began.elapsed() < LONGEST_WAIT
    {
        if ended.is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
    words.for_each(|parent| temporary::remove_abandoned(parent.as_ref()));
    _ = emulate_default_handler(signal);
}
