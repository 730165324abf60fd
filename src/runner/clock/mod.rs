//! The virtual clock: a library that, preloaded into a program, makes its sleeps take no time and
//! its random numbers repeat.
//!
//! Its source is in `preload/`, a crate of its own that `build.rs` compiles.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// The shared library. Empty on every target but Linux with glibc on x86-64 and AArch64.
pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/virtual_clock.so"));

/// Programs start in the two years from this second, which end before 2038.
const EPOCH: u64 = 2_060_000_000;
const SPAN: u64 = 60_000_000;

/// The variables that put a program on a clock whose starting second `seed` decides.
///
/// `library` is where the program sees a copy of [`LIBRARY`]. The loader splits that path at
/// spaces and colons, so it must hold neither.
pub fn environment(library: &Path, seed: u64) -> Vec<(String, String)> {
    let epoch = SystemTime::UNIX_EPOCH + Duration::from_secs(EPOCH);
    let offset = epoch.duration_since(SystemTime::now()).unwrap_or_default()
        + Duration::from_secs(seed % SPAN);
    vec![
        ("LD_PRELOAD".into(), library.display().to_string()),
        ("GRADER_CLOCK_OFFSET_NS".into(), offset.as_nanos().to_string()),
        ("GRADER_RANDOM_SEED".into(), seed.cast_signed().to_string()),
        // AddressSanitizer otherwise refuses to start unless it is the first library loaded.
        ("ASAN_OPTIONS".into(), "verify_asan_link_order=0".into()),
    ]
}
