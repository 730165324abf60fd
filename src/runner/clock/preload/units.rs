//! C's types for time, as 64-bit Linux lays them out.

use core::ffi::c_int;

/// A length of time or a clock's reading. Arithmetic saturates, since "for ever" is a common wait.
pub type Nanos = i64;

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

pub type ClockId = c_int;

pub const CLOCK_REALTIME: ClockId = 0;
pub const CLOCK_MONOTONIC: ClockId = 1;
pub const CLOCK_PROCESS_CPUTIME_ID: ClockId = 2;
pub const CLOCK_MONOTONIC_RAW: ClockId = 4;
pub const CLOCK_REALTIME_COARSE: ClockId = 5;
pub const CLOCK_MONOTONIC_COARSE: ClockId = 6;
pub const CLOCK_BOOTTIME: ClockId = 7;
pub const CLOCK_TAI: ClockId = 11;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Timespec {
    seconds: i64,
    nanoseconds: i64,
}

impl Timespec {
    pub fn new(time: Nanos) -> Self {
        Self { seconds: time / SECOND, nanoseconds: time % SECOND }
    }

    /// `None` for a value that the kernel would refuse.
    pub fn nanos(&self) -> Option<Nanos> {
        let is_valid = self.seconds >= 0 && (0..SECOND).contains(&self.nanoseconds);
        is_valid.then(|| self.seconds.saturating_mul(SECOND).saturating_add(self.nanoseconds))
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timeval {
    seconds: i64,
    microseconds: i64,
}

impl Timeval {
    pub fn new(time: Nanos) -> Self {
        Self { seconds: time / SECOND, microseconds: time % SECOND / MICROSECOND }
    }

    /// `None` for a value that the kernel would refuse.
    pub fn nanos(&self) -> Option<Nanos> {
        let is_valid = self.seconds >= 0 && self.microseconds >= 0;
        let fraction = self.microseconds.saturating_mul(MICROSECOND);
        is_valid.then(|| self.seconds.saturating_mul(SECOND).saturating_add(fraction))
    }
}
