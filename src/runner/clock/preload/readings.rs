//! The functions that read a clock.

use core::ffi::{c_int, c_long, c_void};
use core::ptr;

use crate::units::{
    CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME, ClockId, MICROSECOND, Nanos, SECOND,
    Timespec, Timeval,
};
use crate::{busy_wait, real, start, timeline};

fn read(clock: ClockId) -> Option<Nanos> {
    let first = match clock {
        CLOCK_REALTIME => start::DATE.first_reading(),
        CLOCK_MONOTONIC => start::UPTIME.first_reading(),
        _ => None,
    };
    first.or_else(|| busy_wait::watch(|| timeline::now(clock)))
}

#[unsafe(no_mangle)]
extern "C" fn clock_gettime(clock: ClockId, result: Option<&mut Timespec>) -> c_int {
    let (Some(now), Some(result)) = (read(clock), result) else { return -1 };
    *result = Timespec::new(now);
    0
}

#[unsafe(no_mangle)]
extern "C" fn timespec_get(result: Option<&mut Timespec>, base: c_int) -> c_int {
    const TIME_UTC: c_int = 1;
    if base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 { base } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gettimeofday(result: Option<&mut Timeval>, zone: *mut c_void) -> c_int {
    if let (Some(now), Some(result)) = (read(CLOCK_REALTIME), result) {
        *result = Timeval::new(now);
    }
    if zone.is_null() {
        return 0;
    }
    // SAFETY: the C contract covers `zone`, and the time may be null.
    unsafe {
        real::call!(gettimeofday(ptr::null_mut() => *mut Timeval, zone => *mut c_void) -> c_int)
    }
}

#[unsafe(no_mangle)]
extern "C" fn time(result: Option<&mut c_long>) -> c_long {
    start::DATE.note_reading_in_seconds();
    let now = busy_wait::watch(|| timeline::now(CLOCK_REALTIME));
    let seconds = now.map_or(-1, |now| now / SECOND);
    if let Some(result) = result {
        *result = seconds;
    }
    seconds
}

#[unsafe(no_mangle)]
extern "C" fn clock() -> c_long {
    read(CLOCK_PROCESS_CPUTIME_ID).map_or(-1, |used| used / MICROSECOND)
}
