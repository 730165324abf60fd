//! Speeds the clock up under a loop that does nothing but read it.
//!
//! Such a loop shows as a long streak of readings with no time for work between them, all from one
//! depth of one stack. The depth tells it from a recursive search that looks at every call.
//! A quick loop that works and watches a deadline looks the same, so the grader is told of the guess.

use core::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};

use crate::units::{CLOCK_MONOTONIC, MICROSECOND, MILLISECOND, Nanos};
use crate::{real, timeline};

/// Long enough for one turn of Python's `while datetime.now() < end: pass`.
const LONGEST_GAP: Nanos = 2 * MICROSECOND;
const SHORTEST_STREAK: i64 = 500;
/// Each jump is this much longer than the last, so a delay overshoots by a small part of itself.
const JUMP_GROWTH: Nanos = 20 * MICROSECOND;
const LONGEST_JUMP: Nanos = 10 * MILLISECOND;

// Threads share these. One that cuts in has another stack, so it only ends the streak.
static LAST_DEPTH: AtomicUsize = AtomicUsize::new(0);
static LAST_RETURN: AtomicI64 = AtomicI64::new(0);
static STREAK: AtomicI64 = AtomicI64::new(0);

/// Takes a reading for the program. The time that the reading itself takes is no part of a gap.
pub fn watch<T>(read: impl FnOnce() -> T) -> T {
    let on_stack = 0_u8;
    let depth = (&raw const on_stack).addr();
    let gap = real_time() - LAST_RETURN.load(Relaxed);
    let continues = depth == LAST_DEPTH.load(Relaxed) && gap <= LONGEST_GAP;
    let streak = if continues { STREAK.load(Relaxed) + 1 } else { 0 };
    STREAK.store(streak, Relaxed);
    LAST_DEPTH.store(depth, Relaxed);

    if streak > SHORTEST_STREAK && may_hurry() {
        timeline::skip_spinning(((streak - SHORTEST_STREAK) * JUMP_GROWTH).min(LONGEST_JUMP));
    }
    let reading = read();
    LAST_RETURN.store(real_time(), Relaxed);
    reading
}

/// Only if the grader names a mark to leave, by which it knows to run a failed case again without.
fn may_hurry() -> bool {
    static HAS_ASKED: AtomicBool = AtomicBool::new(false);
    static ANSWER: AtomicBool = AtomicBool::new(false);
    if !HAS_ASKED.swap(true, Relaxed) {
        // SAFETY: the name ends in NUL, and so does a value that `getenv` finds.
        unsafe {
            let mark = real::getenv(c"GRADER_HURRIED_MARK".as_ptr());
            if !mark.is_null() {
                real::mkdir(mark, 0o700);
                ANSWER.store(true, Relaxed);
            }
        }
    }
    ANSWER.load(Relaxed)
}

fn real_time() -> Nanos {
    real::now(CLOCK_MONOTONIC).unwrap_or(0)
}
