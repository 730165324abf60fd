//! Where the clocks start. Many programs seed their random numbers from a clock's first reading, so
//! that reading follows from the seed, down to the nanosecond, and the clock runs on from there.

use core::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use crate::units::{CLOCK_MONOTONIC, CLOCK_REALTIME, ClockId, Nanos, SECOND};
use crate::{random, real, timeline};

const UNKNOWN: Nanos = Nanos::MIN;
/// The monotonic clock starts within this time of the machine's seeming start.
const LONGEST_UPTIME: Nanos = 100_000 * SECOND;

pub struct Start {
    clock: ClockId,
    /// The first reading, without skipped sleeps.
    time: AtomicI64,
    offset: AtomicI64,
    was_read: AtomicBool,
    was_read_in_seconds: AtomicBool,
}

pub static DATE: Start = Start::new(CLOCK_REALTIME, UNKNOWN);
pub static UPTIME: Start = Start::new(CLOCK_MONOTONIC, 0);

/// Called as the program's first process is loaded.
pub fn choose(bits: u64) {
    let date = real::number_in(c"GRADER_CLOCK_START_NS").unwrap_or(UNKNOWN);
    let uptime = SECOND + (bits % LONGEST_UPTIME.cast_unsigned()).cast_signed();
    for (start, time) in [(&DATE, date), (&UPTIME, uptime)] {
        // Another library may have read the clock as it was loaded.
        if !start.was_read.load(Relaxed) {
            start.time.store(time, Relaxed);
            start.set(0);
        }
    }
}

impl Start {
    const fn new(clock: ClockId, offset: Nanos) -> Self {
        let (time, offset) = (AtomicI64::new(UNKNOWN), AtomicI64::new(offset));
        let (was_read, was_read_in_seconds) = (AtomicBool::new(false), AtomicBool::new(false));
        Self { clock, time, offset, was_read, was_read_in_seconds }
    }

    /// How far the clock is ahead of the real one, without skipped sleeps.
    pub fn offset(&self) -> Nanos {
        if self.offset.load(Relaxed) == UNKNOWN {
            let offset = real::number_in(c"GRADER_CLOCK_OFFSET_NS").unwrap_or(0);
            self.offset.store(offset.max(0), Relaxed);
        }
        self.offset.load(Relaxed)
    }

    /// `None` if the clock has been read before.
    pub fn first_reading(&self) -> Option<Nanos> {
        if self.was_read.swap(true, Relaxed) {
            return None;
        }
        let second = || Some((real::now(self.clock)? + self.offset()) / SECOND);
        let is_unseen = !self.was_read_in_seconds.load(Relaxed)
            || second() == Some(self.time.load(Relaxed) / SECOND);
        if is_unseen { self.set(0) } else { None }
    }

    /// Python reads whole seconds as it starts, so such a reading leaves the fraction to be set.
    pub fn note_reading_in_seconds(&self) {
        if !self.was_read_in_seconds.swap(true, Relaxed) && !self.was_read.load(Relaxed) {
            self.set(0);
        }
    }

    /// As [`Self::set`], unless the clock has passed that time.
    pub fn set_forward(&self, later: Nanos) -> Option<Nanos> {
        let now = real::now(self.clock)? + self.offset();
        if now < self.time.load(Relaxed) + later { self.set(later) } else { None }
    }

    /// Sets the clock to this long after its start, and returns what it then reads.
    pub fn set(&self, later: Nanos) -> Option<Nanos> {
        let time = self.time.load(Relaxed);
        if time == UNKNOWN || !random::is_seeded() {
            return None;
        }
        self.offset.store(time + later - real::now(self.clock)?, Relaxed);
        Some((time + later).saturating_add(timeline::skipped()))
    }
}
