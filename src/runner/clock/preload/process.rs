//! What kind of process this is, and which of its threads is calling.

use core::ffi::{CStr, c_int};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::real;

pub fn is_java() -> bool {
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    has_symbol(c"JLI_Launch", &ANSWER)
}

pub fn is_node() -> bool {
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    has_symbol(c"node_module_register", &ANSWER)
}

const UNKNOWN: u8 = u8::MAX;

fn has_symbol(name: &CStr, answer: &AtomicU8) -> bool {
    if answer.load(Relaxed) == UNKNOWN {
        answer.store(u8::from(!real::symbol(name).is_null()), Relaxed);
    }
    answer.load(Relaxed) != 0
}

/// Whether the caller is the thread that runs the program's `main`.
pub fn is_main_thread() -> bool {
    if is_java() {
        // The launcher starts a thread for `main`, the only one that the JVM does not rename.
        thread_name().starts_with(b"java\0")
    } else {
        real::gettid() == real::getpid()
    }
}

/// False where it cannot be known, which is before glibc 2.32.
pub fn has_one_thread() -> bool {
    let flag = real::symbol(c"__libc_single_threaded").cast::<u8>();
    // SAFETY: the symbol is a `char` that glibc lets any thread read.
    !flag.is_null() && unsafe { *flag } != 0
}

/// The calling thread's name, padded with NULs.
pub fn thread_name() -> [u8; 16] {
    const PR_GET_NAME: c_int = 16;
    let mut name = [0; 16];
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe { real::prctl(PR_GET_NAME, name.as_mut_ptr()) };
    name
}
