//! The system's random numbers, drawn from a seed so that a run can be repeated.
//!
//! Only the program's first process gets them. Its children would all draw the same numbers, and a
//! loop that starts one until it draws something new would never end.

use core::ffi::{c_char, c_int, c_uint, c_void};
use core::ptr;
use core::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

use crate::{process, real, start};

static STATE: AtomicU64 = AtomicU64::new(0);
static SEEDED_PROCESS: AtomicI32 = AtomicI32::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = take_seed;

extern "C" fn take_seed() {
    let name = c"GRADER_RANDOM_SEED";
    // Node takes the seed in `random.cjs`.
    if let Some(seed) = real::number_in(name).filter(|_| !process::is_node()) {
        STATE.store(seed.cast_unsigned(), Relaxed);
        SEEDED_PROCESS.store(real::getpid(), Relaxed);
        start::choose(mix(!seed.cast_unsigned()));
        // It must be glibc's function, and not the one of that name in Bash.
        // SAFETY: the name ends in NUL, and the program has not yet started a thread.
        unsafe { real::call!(unsetenv(name.as_ptr() => *const c_char) -> c_int) };
    }
}

pub fn is_seeded() -> bool {
    SEEDED_PROCESS.load(Relaxed) == real::getpid()
}

/// SplitMix64, whose state is one counter that threads can share.
pub fn draw() -> u64 {
    mix(STATE.fetch_add(0x9e37_79b9_7f4a_7c15, Relaxed))
}

fn mix(mut bits: u64) -> u64 {
    for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    bits
}

/// Python and Rust seed their generators from this.
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize {
    // SAFETY: the signature is glibc's, and the C contract covers the buffer.
    let filled = unsafe {
        real::call!(getrandom(buffer => *mut u8, length => usize, flags => c_uint) -> isize)
    };
    // The kernel has checked the arguments by now.
    if filled > 0 && is_seeded() {
        for start in (0..filled.cast_unsigned()).step_by(8) {
            let (bytes, count) = (draw().to_le_bytes(), (filled.cast_unsigned() - start).min(8));
            // SAFETY: the kernel has just written this part of the buffer.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), buffer.add(start), count) };
        }
    }
    filled
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(buffer: *mut u8, length: usize) -> c_int {
    // SAFETY: the signature is glibc's, and the C contract covers the buffer.
    unsafe {
        let status = real::call!(getentropy(buffer => *mut u8, length => usize) -> c_int);
        if status == 0 && is_seeded() {
            getrandom(buffer, length, 0);
        }
        status
    }
}

/// `std::random_device::operator()` in libstdc++, which asks the processor and not the kernel.
#[unsafe(no_mangle)]
extern "C" fn _ZNSt13random_device9_M_getvalEv(_device: *mut c_void) -> c_uint {
    if is_seeded() {
        return draw() as c_uint;
    }
    let mut bytes = [0; size_of::<c_uint>()];
    // The hidden function is out of reach where libstdc++ was loaded for one plug-in alone.
    // SAFETY: the buffer has that length.
    unsafe { getrandom(bytes.as_mut_ptr(), bytes.len(), 0) };
    c_uint::from_le_bytes(bytes)
}
