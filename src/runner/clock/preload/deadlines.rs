//! Waits that end at a deadline. The program reckons it by the virtual clock and the kernel by the
//! real one, so without translation each would overrun by all the time skipped so far.

use core::ffi::{c_int, c_long, c_void};
use core::ptr;

use crate::units::{CLOCK_MONOTONIC, CLOCK_REALTIME, ClockId, Timespec};
use crate::{java, process, real, timeline};

/// A lock, semaphore or condition variable, passed on unread.
type Object = *mut c_void;

/// The same moment on the real clock. An invalid deadline is left for glibc to refuse.
pub fn real(clock: ClockId, deadline: Timespec) -> Timespec {
    deadline
        .nanos()
        .map_or(deadline, |time| Timespec::new(time.saturating_sub(timeline::lead(clock)).max(0)))
}

/// Moves the clock to the deadline if the wait is only a way to sleep.
fn skip_if_sleep(clock: ClockId, deadline: &Timespec) {
    let is_sleep = if process::is_java() {
        java::is_timer_thread()
    } else if process::is_node() {
        // `Atomics.wait`.
        process::is_main_thread()
    } else {
        // There is nobody to end it early.
        process::has_one_thread()
    };
    if is_sleep && let Some(deadline) = deadline.nanos() {
        timeline::skip_sleep_until(clock, deadline);
    }
}

/// A condition variable keeps its clock private, but the two clocks read decades apart.
fn nearest_clock(deadline: &Timespec) -> ClockId {
    let distance = |clock| Some(timeline::now(clock)?.abs_diff(deadline.nanos()?));
    if distance(CLOCK_MONOTONIC) < distance(CLOCK_REALTIME) {
        CLOCK_MONOTONIC
    } else {
        CLOCK_REALTIME
    }
}

/// Replaces a function whose last argument is a deadline on the given clock.
macro_rules! translate {
    ($name:ident($($argument:ident: $type:ty),*; $deadline:ident) on $clock:expr $(, $first:expr)?) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type,)* $deadline: Option<&Timespec>) -> c_int {
            let deadline = $deadline.map(|$deadline| {
                let clock = $clock;
                $($first(clock, $deadline);)?
                real(clock, *$deadline)
            });
            // SAFETY: the C contract covers the arguments that are passed on.
            unsafe {
                real::call!($name(
                    $($argument => $type,)* deadline.as_ref() => Option<&Timespec>
                ) -> c_int)
            }
        }
    };
}

translate!(pthread_cond_timedwait(condition: Object, mutex: Object; deadline)
    on nearest_clock(deadline), skip_if_sleep);
translate!(pthread_cond_clockwait(condition: Object, mutex: Object, clock: ClockId; deadline)
    on clock, skip_if_sleep);
translate!(cnd_timedwait(condition: Object, mutex: Object; deadline)
    on CLOCK_REALTIME, skip_if_sleep);
// Another process may post a semaphore, so a wait on one is never taken for a sleep.
translate!(sem_timedwait(semaphore: Object; deadline) on CLOCK_REALTIME);
translate!(sem_clockwait(semaphore: Object, clock: ClockId; deadline) on clock);
translate!(mtx_timedlock(mutex: Object; deadline) on CLOCK_REALTIME);
translate!(pthread_mutex_timedlock(mutex: Object; deadline) on CLOCK_REALTIME);
translate!(pthread_mutex_clocklock(mutex: Object, clock: ClockId; deadline) on clock);
translate!(pthread_rwlock_timedrdlock(lock: Object; deadline) on CLOCK_REALTIME);
translate!(pthread_rwlock_timedwrlock(lock: Object; deadline) on CLOCK_REALTIME);
translate!(pthread_rwlock_clockrdlock(lock: Object, clock: ClockId; deadline) on clock);
translate!(pthread_rwlock_clockwrlock(lock: Object, clock: ClockId; deadline) on clock);
translate!(pthread_timedjoin_np(thread: usize, result: Object; deadline) on CLOCK_REALTIME);

/// A setting is an interval and then a first expiry, at which 0 stops the timer.
#[unsafe(no_mangle)]
unsafe extern "C" fn timerfd_settime(
    timer: c_int,
    flags: c_int,
    setting: Option<&[Timespec; 2]>,
    old: Object,
) -> c_int {
    const ABSOLUTE: c_int = 1;
    let setting = setting.map(|&[interval, expiry]| match expiry.nanos() {
        Some(time @ 1..) if flags & ABSOLUTE != 0 => {
            let lead = timeline::lead(nearest_clock(&expiry));
            [interval, Timespec::new(time.saturating_sub(lead).max(1))]
        }
        _ => [interval, expiry],
    });
    // SAFETY: the C contract covers the arguments that are passed on.
    unsafe {
        real::call!(timerfd_settime(
            timer => c_int, flags => c_int,
            setting.as_ref() => Option<&[Timespec; 2]>, old => Object
        ) -> c_int)
    }
}

const SYS_FUTEX: c_long = if cfg!(target_arch = "x86_64") { 202 } else { 98 };

/// The clock of a futex operation's deadline, if it has one.
fn futex_clock(operation: c_int) -> Option<ClockId> {
    const WAIT_BITSET: c_int = 9;
    const PRIVATE: c_int = 128;
    const ON_REALTIME: c_int = 256;
    let clock = if operation & ON_REALTIME == 0 { CLOCK_MONOTONIC } else { CLOCK_REALTIME };
    (operation & !(PRIVATE | ON_REALTIME) == WAIT_BITSET).then_some(clock)
}

/// Rust's and C++'s standard libraries wait on futexes through this. It is variadic in C, but both
/// architectures pass variadic integers just as they pass fixed ones.
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(
    number: c_long,
    first: usize,
    second: usize,
    third: usize,
    mut fourth: *const Timespec,
    fifth: usize,
    sixth: usize,
) -> c_long {
    let translated;
    if number == SYS_FUTEX
        && let Some(clock) = futex_clock(second as c_int)
        // SAFETY: the C contract makes this operation's deadline null or readable.
        && let Some(deadline) = unsafe { fourth.as_ref() }
    {
        translated = real(clock, *deadline);
        fourth = ptr::from_ref(&translated);
    }
    // SAFETY: the C contract covers the arguments, and the kernel ignores those it does not need.
    unsafe {
        real::call!(syscall(
            number => c_long, first => usize, second => usize, third => usize,
            fourth => *const Timespec, fifth => usize, sixth => usize
        ) -> c_long)
    }
}
