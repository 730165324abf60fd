//! The way to glibc, and to the functions that this library hides.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::units::{ClockId, Nanos, Timespec};

unsafe extern "C" {
    pub safe fn abort() -> !;
    pub safe fn getpid() -> c_int;
    pub safe fn gettid() -> c_int;
    pub fn getenv(name: *const c_char) -> *const c_char;
    pub fn mkdir(path: *const c_char, mode: c_uint) -> c_int;
    pub fn prctl(option: c_int, ...) -> c_int;
    pub fn strtod(text: *const c_char, end: *mut *const c_char) -> f64;
    fn strtoll(text: *const c_char, end: *mut *const c_char, base: c_int) -> i64;
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlvsym(handle: *mut c_void, name: *const c_char, version: *const c_char) -> *mut c_void;
}

const RTLD_DEFAULT: *mut c_void = ptr::null_mut();
const RTLD_NEXT: *mut c_void = ptr::without_provenance_mut(usize::MAX);

/// Calls the hidden function of this name, given its signature. Needs an `unsafe` block.
macro_rules! call {
    ($name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {{
        static ADDRESS: core::sync::atomic::AtomicPtr<core::ffi::c_void> =
            core::sync::atomic::AtomicPtr::new(core::ptr::null_mut());
        let address = $crate::real::hidden(&ADDRESS, concat!(stringify!($name), "\0"));
        type Function = unsafe extern "C" fn($($type),*) -> $result;
        core::mem::transmute::<*mut core::ffi::c_void, Function>(address)($($argument),*)
    }};
}
pub(crate) use call;

/// Looks up on first use, because other libraries' constructors run before this one's would.
pub fn hidden(cache: &AtomicPtr<c_void>, name_with_nul: &str) -> *mut c_void {
    let mut address = cache.load(Relaxed);
    if address.is_null() {
        let Ok(name) = CStr::from_bytes_with_nul(name_with_nul.as_bytes()) else { abort() };
        address = next_definition(name);
        if address.is_null() {
            abort();
        }
        cache.store(address, Relaxed);
    }
    address
}

fn next_definition(name: &CStr) -> *mut c_void {
    // On x86-64 an older glibc's `dlsym` finds a version for an obsolete `pthread_cond_t`.
    if cfg!(target_arch = "x86_64") && name == c"pthread_cond_timedwait" {
        // SAFETY: both strings end in NUL.
        return unsafe { dlvsym(RTLD_NEXT, name.as_ptr(), c"GLIBC_2.3.2".as_ptr()) };
    }
    // SAFETY: the string ends in NUL.
    unsafe { dlsym(RTLD_NEXT, name.as_ptr()) }
}

/// The address of a symbol anywhere in the process, or null.
pub fn symbol(name: &CStr) -> *mut c_void {
    // SAFETY: the string ends in NUL.
    unsafe { dlsym(RTLD_DEFAULT, name.as_ptr()) }
}

/// The value of an environment variable that holds a whole number.
pub fn number_in(variable: &CStr) -> Option<i64> {
    // SAFETY: the name ends in NUL, and so does a value that `getenv` finds.
    unsafe {
        let text = getenv(variable.as_ptr());
        (!text.is_null()).then(|| strtoll(text, ptr::null_mut(), 10))
    }
}

/// `None`, with `errno` set, if there is no such clock.
pub fn now(clock: ClockId) -> Option<Nanos> {
    let mut time = Timespec::default();
    // SAFETY: the signature is glibc's, and `time` is writable.
    let status =
        unsafe { call!(clock_gettime(clock => ClockId, &mut time => *mut Timespec) -> c_int) };
    if status == 0 { time.nanos() } else { None }
}

pub fn sleep(length: Nanos) {
    let length = Timespec::new(length);
    // SAFETY: the signature is glibc's, `length` is readable, and the remainder may be null.
    unsafe {
        call!(nanosleep(&length => *const Timespec, ptr::null_mut() => *mut Timespec) -> c_int)
    };
}
