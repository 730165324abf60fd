//! Waits on descriptors, where they stand for a sleep: with none to watch, or in an event loop.

use core::ffi::{c_int, c_ulong, c_void};

use crate::units::{MILLISECOND, Nanos, Timespec, Timeval};
use crate::{process, real, sleeps, timeline};

/// How long input may take to arrive before a timer that looks like a time-out on it fires.
const GRACE_MILLISECONDS: c_int = 100;

/// Memory that is passed on unread.
type Opaque = *mut c_void;

#[unsafe(no_mangle)]
unsafe extern "C" fn poll(descriptors: Opaque, count: c_ulong, timeout: c_int) -> c_int {
    if count == 0 && sleeps::skip(Nanos::from(timeout) * MILLISECOND) {
        return 0;
    }
    // SAFETY: the C contract covers `descriptors`.
    unsafe { real::call!(poll(descriptors => Opaque, count => c_ulong, timeout => c_int) -> c_int) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn select(
    count: c_int,
    read: Opaque,
    write: Opaque,
    except: Opaque,
    mut timeout: Option<&mut Timeval>,
) -> c_int {
    if watches_nothing(count, [read, write, except])
        && let Some(timeout) = &mut timeout
        && timeout.nanos().is_some_and(sleeps::skip)
    {
        // Linux leaves the time that remains here.
        **timeout = Timeval::new(0);
        return 0;
    }
    // SAFETY: the C contract covers the sets.
    unsafe {
        real::call!(select(
            count => c_int, read => Opaque, write => Opaque, except => Opaque,
            timeout => Option<&mut Timeval>
        ) -> c_int)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pselect(
    count: c_int,
    read: Opaque,
    write: Opaque,
    except: Opaque,
    timeout: *const Timespec,
    signals: Opaque,
) -> c_int {
    // SAFETY: the C contract covers every pointer.
    unsafe {
        if watches_nothing(count, [read, write, except]) && sleeps::skip_timespec(timeout) {
            return 0;
        }
        real::call!(pselect(
            count => c_int, read => Opaque, write => Opaque, except => Opaque,
            timeout => *const Timespec, signals => Opaque
        ) -> c_int)
    }
}

fn watches_nothing(count: c_int, sets: [Opaque; 3]) -> bool {
    count == 0 || sets.iter().all(|set| set.is_null())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_wait(
    epoll: c_int,
    events: Opaque,
    room: c_int,
    timeout: c_int,
) -> c_int {
    // SAFETY: the C contract covers `events`.
    wait_for_events(timeout, |timeout| unsafe {
        real::call!(epoll_wait(
            epoll => c_int, events => Opaque, room => c_int, timeout => c_int
        ) -> c_int)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_pwait(
    epoll: c_int,
    events: Opaque,
    room: c_int,
    timeout: c_int,
    signals: Opaque,
) -> c_int {
    // SAFETY: the C contract covers `events` and `signals`.
    wait_for_events(timeout, |timeout| unsafe {
        real::call!(epoll_pwait(
            epoll => c_int, events => Opaque, room => c_int, timeout => c_int, signals => Opaque
        ) -> c_int)
    })
}

/// Jumps to an event loop's next timer if nothing is ready. Loops on other threads are left alone,
/// since Node does its housekeeping in one.
fn wait_for_events(timeout_milliseconds: c_int, wait: impl Fn(c_int) -> c_int) -> c_int {
    if timeout_milliseconds <= 0 || !process::is_main_thread() {
        return wait(timeout_milliseconds);
    }
    let length = Nanos::from(timeout_milliseconds) * MILLISECOND;
    let grace = if length >= timeline::WATCHDOG { GRACE_MILLISECONDS } else { 0 };
    match wait(grace) {
        0 if sleeps::skip(length - Nanos::from(grace) * MILLISECOND) => 0,
        0 => wait(timeout_milliseconds - grace),
        ready_or_error => ready_or_error,
    }
}
