//! `Thread.sleep`. Further down it is a wait on a condition variable like any of the JVM's own, so
//! it is caught where the class library calls the JVM.

use core::ffi::c_void;

use crate::units::{MILLISECOND, Nanos};
use crate::{process, real, timeline};

/// The start of JNI's function table.
#[repr(C)]
struct Functions {
    reserved: [*const c_void; 4],
    get_version: unsafe extern "C" fn(Environment) -> i32,
}

type Environment = *const *const Functions;
type Class = *mut c_void;

/// Whether the caller belongs to a `Timer` or an executor, whose timed waits are for the next task.
pub fn is_timer_thread() -> bool {
    let name = process::thread_name();
    name.starts_with(b"Timer-") || name.starts_with(b"pool-")
}

/// What is left to sleep. The JVM is called even for 0, so that an interrupted thread throws.
fn after_skipping(length: i64, unit: Nanos) -> i64 {
    if timeline::skip_sleep(length.saturating_mul(unit)) { 0 } else { length }
}

/// Takes milliseconds up to Java 20, and nanoseconds in Java 21.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_Sleep(environment: Environment, class: Class, length: i64) {
    const JNI_VERSION_21: i32 = 21 << 16;
    // SAFETY: the C contract makes `environment` the calling thread's, and `class` a live handle.
    unsafe {
        let version = ((**environment).get_version)(environment);
        let left = after_skipping(length, if version < JNI_VERSION_21 { MILLISECOND } else { 1 });
        real::call!(JVM_Sleep(environment => Environment, class => Class, left => i64) -> ());
    }
}

/// Its name from Java 22 on.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_SleepNanos(environment: Environment, class: Class, length: Nanos) {
    let left = after_skipping(length, 1);
    // SAFETY: the C contract makes `environment` the calling thread's, and `class` a live handle.
    unsafe {
        real::call!(JVM_SleepNanos(environment => Environment, class => Class, left => i64) -> ());
    }
}
