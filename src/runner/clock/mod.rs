//! The virtual clock: a library that, preloaded into a program, makes its sleeps take no time.
//!
//! Its source is in `preload/`, a crate of its own that `build.rs` compiles.

use std::path::Path;
use std::time::Duration;

/// The shared library. Empty on every target but Linux with glibc on x86-64 and AArch64.
pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/virtual_clock.so"));

/// The variables that put a program on a clock whose date starts `offset` ahead of the real one.
///
/// `library` is where the program sees a copy of [`LIBRARY`]. The loader splits that path at
/// spaces and colons, so it must hold neither.
pub fn environment(library: &Path, offset: Duration) -> Vec<(String, String)> {
    vec![
        ("LD_PRELOAD".into(), library.display().to_string()),
        ("GRADER_CLOCK_OFFSET_NS".into(), offset.as_nanos().to_string()),
        // AddressSanitizer otherwise refuses to start unless it is the first library loaded.
        ("ASAN_OPTIONS".into(), "verify_asan_link_order=0".into()),
    ]
}
