//! A virtual clock, for `LD_PRELOAD`: a sleep returns at once and moves the clocks on instead.
//!
//! This is a convenience, not a defence. A program that goes round it only sleeps for real.
//!
//! Every exported function replaces the one of the same name in glibc, libstdc++ or the JVM, and
//! asks of its caller what that one does. The `SAFETY` comments call this "the C contract".

#![no_std]
#![warn(clippy::undocumented_unsafe_blocks)]

mod busy_wait;
mod deadlines;
mod java;
mod java_random;
mod polls;
mod process;
mod random;
mod readings;
mod real;
mod sleeps;
mod start;
mod timeline;
mod units;

#[panic_handler]
fn abort_on_panic(_: &core::panic::PanicInfo) -> ! {
    real::abort()
}
