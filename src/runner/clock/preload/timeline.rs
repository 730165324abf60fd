//! How far the virtual clocks are ahead of the real ones, and which sleeps may move them.

use core::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use crate::units::{
    CLOCK_BOOTTIME, CLOCK_MONOTONIC, CLOCK_MONOTONIC_COARSE, CLOCK_MONOTONIC_RAW,
    CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_TAI, ClockId,
    MICROSECOND, Nanos, SECOND,
};
use crate::{process, real, start};

/// From this length on, a sleep off the main thread is taken for a watchdog's.
pub const WATCHDOG: Nanos = 5 * SECOND;
/// From this length on, a sleep is meant never to end.
const FOR_EVER: Nanos = 24 * 60 * 60 * SECOND;
/// What a skipped sleep really lasts once several threads sleep.
const TURN: Nanos = 50 * MICROSECOND;

/// All the time that was skipped.
static SKIPPED: AtomicI64 = AtomicI64::new(0);
/// The part of it skipped in busy waits, which alone would have counted as CPU time.
static SPUN: AtomicI64 = AtomicI64::new(0);
static OTHER_THREADS_SLEEP: AtomicBool = AtomicBool::new(false);

pub fn skipped() -> Nanos {
    SKIPPED.load(Relaxed)
}

/// How far this clock is ahead of the real one.
pub fn lead(clock: ClockId) -> Nanos {
    match clock {
        CLOCK_REALTIME | CLOCK_REALTIME_COARSE | CLOCK_TAI => {
            skipped().saturating_add(start::DATE.offset())
        }
        CLOCK_MONOTONIC | CLOCK_MONOTONIC_COARSE | CLOCK_MONOTONIC_RAW | CLOCK_BOOTTIME => {
            skipped().saturating_add(start::UPTIME.offset())
        }
        CLOCK_PROCESS_CPUTIME_ID => SPUN.load(Relaxed),
        _ => 0,
    }
}

/// `None`, with `errno` set, if there is no such clock.
pub fn now(clock: ClockId) -> Option<Nanos> {
    Some(real::now(clock)?.saturating_add(lead(clock)))
}

/// Skips a sleep by the calling thread. On `false` the caller must really sleep.
pub fn skip_sleep(length: Nanos) -> bool {
    let is_main = process::is_main_thread();
    if !(1..if is_main { FOR_EVER } else { WATCHDOG }).contains(&length) {
        return false;
    }
    if !is_main {
        OTHER_THREADS_SLEEP.store(true, Relaxed);
    }
    // Threads that pace each other by sleeping must still take turns, and a spinner must not
    // take a whole core.
    if OTHER_THREADS_SLEEP.load(Relaxed) {
        real::sleep(length.min(TURN));
    }
    add(&SKIPPED, length);
    true
}

/// Skips a sleep that ends when `clock` shows `deadline`, as [`skip_sleep`] does.
pub fn skip_sleep_until(clock: ClockId, deadline: Nanos) -> bool {
    now(clock).is_some_and(|now| skip_sleep(deadline - now))
}

pub fn skip_spinning(length: Nanos) {
    add(&SKIPPED, length);
    add(&SPUN, length);
}

fn add(total: &AtomicI64, length: Nanos) {
    total.update(Relaxed, Relaxed, |total| total.saturating_add(length));
}
