//! The functions that do nothing but sleep.

use core::ffi::{CStr, c_char, c_int, c_uint};
use core::ptr;

use crate::units::{CLOCK_PROCESS_CPUTIME_ID, ClockId, MICROSECOND, Nanos, SECOND, Timespec};
use crate::{deadlines, process, real, timeline};

/// In Java the program's sleeps go through `java.rs`. Those that come here are the JVM's own.
pub fn skip(length: Nanos) -> bool {
    !process::is_java() && timeline::skip_sleep(length)
}

/// # Safety
/// `length` is null or readable.
pub unsafe fn skip_timespec(length: *const Timespec) -> bool {
    // SAFETY: the caller promises it.
    unsafe { length.as_ref() }.and_then(Timespec::nanos).is_some_and(skip)
}

#[unsafe(no_mangle)]
extern "C" fn sleep(seconds: c_uint) -> c_uint {
    if skip(Nanos::from(seconds) * SECOND) {
        return 0;
    }
    // SAFETY: the signature is glibc's.
    unsafe { real::call!(sleep(seconds => c_uint) -> c_uint) }
}

#[unsafe(no_mangle)]
extern "C" fn usleep(microseconds: c_uint) -> c_int {
    if skip(Nanos::from(microseconds) * MICROSECOND) {
        return 0;
    }
    // SAFETY: the signature is glibc's.
    unsafe { real::call!(usleep(microseconds => c_uint) -> c_int) }
}

macro_rules! sleep_for_timespec {
    ($name:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(length: *const Timespec, left: *mut Timespec) -> c_int {
            // SAFETY: the C contract covers both pointers.
            unsafe {
                if skip_timespec(length) {
                    return 0;
                }
                real::call!($name(length => *const Timespec, left => *mut Timespec) -> c_int)
            }
        }
    };
}

sleep_for_timespec!(nanosleep);
sleep_for_timespec!(thrd_sleep);

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_nanosleep(
    clock: ClockId,
    flags: c_int,
    time: *const Timespec,
    left: *mut Timespec,
) -> c_int {
    const TIMER_ABSTIME: c_int = 1;
    let is_absolute = flags & TIMER_ABSTIME != 0;
    // SAFETY: the C contract makes `time` readable.
    let requested = unsafe { time.as_ref() }.copied();
    let is_skipped = |time| match clock {
        ..0 | CLOCK_PROCESS_CPUTIME_ID => false,
        _ if is_absolute => timeline::skip_sleep_until(clock, time),
        _ => skip(time),
    };
    if requested.as_ref().and_then(Timespec::nanos).is_some_and(is_skipped) {
        return 0;
    }
    let time = requested.map(|time| if is_absolute { deadlines::real(clock, time) } else { time });
    // SAFETY: the C contract covers `left`.
    unsafe {
        real::call!(clock_nanosleep(
            clock => ClockId, flags => c_int, time.as_ref() => Option<&Timespec>,
            left => *mut Timespec
        ) -> c_int)
    }
}

/// A child would skip `sleep 0.1` too, but on a clock of its own and at the price of a shell.
#[unsafe(no_mangle)]
unsafe extern "C" fn system(command: *const c_char) -> c_int {
    // SAFETY: the C contract makes `command` null or a string.
    unsafe {
        if !command.is_null() && sleep_in_command(CStr::from_ptr(command)).is_some_and(skip) {
            return 0;
        }
        real::call!(system(command => *const c_char) -> c_int)
    }
}

fn sleep_in_command(command: &CStr) -> Option<Nanos> {
    let number = command.to_bytes_with_nul().strip_prefix(b"sleep ")?;
    let mut end = ptr::null();
    // SAFETY: `number` ends in NUL, and `strtod` leaves `end` inside it.
    let (seconds, next) = unsafe { (real::strtod(number.as_ptr().cast(), &mut end), *end) };
    (next == 0).then_some((seconds * SECOND as f64) as Nanos)
}
