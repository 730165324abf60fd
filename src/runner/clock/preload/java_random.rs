//! Java's random numbers. Its generators take their seeds from `System.nanoTime` and
//! `System.currentTimeMillis`, so those give random bits when the caller is a generator.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::ptr;
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering::Relaxed};

use crate::units::{MILLISECOND, Nanos, SECOND};
use crate::{random, real, start};

/// A pointer to a table of JNI's or JVMTI's functions, or a handle that is passed on unread.
type Handle = *mut c_void;

const GENERATORS: [&[u8]; 4] = [
    b"Ljava/util/Random;",
    b"Ljava/util/SplittableRandom;",
    b"Ljava/util/concurrent/ThreadLocalRandom;",
    b"Ljdk/internal/util/random/",
];
/// These read the clock before `main`, as they load classes.
const LIBRARY: [&[u8]; 3] = [b"Ljava/", b"Ljdk/", b"Lsun/"];
/// But these read it for the program, and keep deadlines that must not pass in a jump.
const SCHEDULERS: [&[u8]; 2] = [b"Ljava/util/concurrent/", b"Ljava/util/Timer"];
/// Finding the caller is slow, and a program may make a generator at every turn of a long loop.
const MOST_LOOKS: u32 = 20_000;
/// The JVM has read the monotonic clock while it started, so that clock can only be set forward.
const LONGEST_START: Nanos = 60 * SECOND;

enum Caller {
    Generator,
    Library,
    Program,
}

/// Calls the function in a slot of an interface's table. Needs an `unsafe` block.
macro_rules! slot {
    ($interface:ident[$index:expr]($($argument:expr => $type:ty),*)) => {{
        type Function = unsafe extern "C" fn(Handle, $($type),*) -> c_int;
        (*(*$interface.cast::<*const Function>()).add($index))($interface, $($argument),*) == 0
    }};
}

/// JVMTI, which cannot be had early in the JVM's start.
unsafe fn tool_interface(jni: Handle) -> Option<Handle> {
    const GET_JAVA_VM: usize = 219;
    const GET_ENV: usize = 6;
    const JVMTI_VERSION_1: c_int = 0x3001_0000;
    static TOOLS: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
    let (mut machine, mut tools): (Handle, Handle) = (ptr::null_mut(), TOOLS.load(Relaxed));
    // SAFETY: `jni` is the calling thread's, and the slots and signatures are those of `jni.h`.
    let is_found = !tools.is_null()
        || unsafe {
            slot!(jni[GET_JAVA_VM](&mut machine => *mut Handle))
                && slot!(machine[GET_ENV](&mut tools => *mut Handle, JVMTI_VERSION_1 => c_int))
        };
    is_found.then(|| {
        TOOLS.store(tools, Relaxed);
        tools
    })
}

/// Whose method called the native method that is running on the thread of `jni`.
unsafe fn caller(jni: Handle) -> Option<Caller> {
    const GET_FRAME_LOCATION: usize = 18;
    const DEALLOCATE: usize = 46;
    const GET_CLASS_SIGNATURE: usize = 47;
    const GET_METHOD_DECLARING_CLASS: usize = 64;
    static LOOKS: AtomicU32 = AtomicU32::new(0);
    if LOOKS.load(Relaxed) >= MOST_LOOKS || !random::is_seeded() {
        return None;
    }
    LOOKS.fetch_add(1, Relaxed);
    let [this_thread, mut method, mut class]: [Handle; 3] = [ptr::null_mut(); 3];
    let (mut location, mut name) = (0, ptr::null_mut());
    // SAFETY: the slots and signatures are those of `jvmti.h`. The name ends in NUL, and is read
    // only after the call that gives it has succeeded, and before it is freed.
    unsafe {
        let tools = tool_interface(jni)?;
        let is_named = slot!(tools[GET_FRAME_LOCATION](
            this_thread => Handle, 1 => c_int, &mut method => *mut Handle, &mut location => *mut i64
        )) && slot!(tools[GET_METHOD_DECLARING_CLASS](
            method => Handle, &mut class => *mut Handle
        )) && slot!(tools[GET_CLASS_SIGNATURE](
            class => Handle, &mut name => *mut *mut c_char, ptr::null_mut() => Handle
        ));
        let text = is_named.then(|| CStr::from_ptr(name).to_bytes())?;
        let is_among = |prefixes: &[&[u8]]| prefixes.iter().any(|each| text.starts_with(each));
        let caller = match () {
            _ if is_among(&GENERATORS) => Caller::Generator,
            _ if is_among(&LIBRARY) && !is_among(&SCHEDULERS) => Caller::Library,
            _ => Caller::Program,
        };
        slot!(tools[DEALLOCATE](name => *mut c_char)).then_some(caller)
    }
}

/// What a clock's reading is replaced with. `first` gives the program's own first reading.
fn seeded(
    caller: Option<Caller>,
    was_read: &AtomicBool,
    first: impl FnOnce() -> Option<i64>,
) -> Option<i64> {
    match caller? {
        Caller::Generator => Some(random::draw().cast_signed()),
        Caller::Program if !was_read.swap(true, Relaxed) => first(),
        _ => None,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_NanoTime(jni: Handle, class: Handle) -> i64 {
    static WAS_READ: AtomicBool = AtomicBool::new(false);
    // SAFETY: the C contract makes `jni` the calling thread's, and `class` a live handle.
    unsafe {
        seeded(caller(jni), &WAS_READ, || start::UPTIME.set_forward(LONGEST_START))
            .unwrap_or_else(|| real::call!(JVM_NanoTime(jni => Handle, class => Handle) -> i64))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_CurrentTimeMillis(jni: Handle, class: Handle) -> i64 {
    static WAS_READ: AtomicBool = AtomicBool::new(false);
    // SAFETY: the C contract makes `jni` the calling thread's, and `class` a live handle.
    unsafe {
        seeded(caller(jni), &WAS_READ, || Some(start::DATE.set(0)? / MILLISECOND)).unwrap_or_else(
            || real::call!(JVM_CurrentTimeMillis(jni => Handle, class => Handle) -> i64),
        )
    }
}
