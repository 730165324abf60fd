//! The virtual clock: a library that, preloaded into a program, makes its sleeps take no time and
//! its random numbers repeat.
//!
//! Its source is in `preload/`, a crate of its own that `build.rs` compiles.

use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::files::set_mode;

/// The shared library. Empty on every target but Linux with glibc on x86-64 and AArch64.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/virtual_clock.so"));
const LIBRARY_NAME: &str = "clock.so";
const NODE_SCRIPT_NAME: &str = "random.cjs";
/// What the library leaves in the scratch folder when it speeds the clock up under a loop.
const HURRIED_MARK: &str = ".grader-hurried";

/// Programs start in the two years from this second, which end before 2038.
const EPOCH: u64 = 2_060_000_000;
const SPAN: u64 = 60_000_000;

/// The clock of one run.
#[derive(Clone, Copy, Debug)]
pub struct VirtualClock {
    /// Decides the starting time and the system's random numbers.
    pub seed: u64,
    /// Takes a loop that reads the clock at every turn for a delay, and shortens it.
    pub hurries_loops: bool,
}

impl VirtualClock {
    /// The variables that put a program on this clock. The paths are as the program sees them.
    ///
    /// The loader splits `installed` at spaces and colons, so it must hold neither.
    pub(super) fn environment(
        self,
        installed: &Path,
        scratch: &Path,
    ) -> Vec<(&'static str, String)> {
        if LIBRARY.is_empty() {
            return Vec::new();
        }
        // Early in its second, so that the readings that soon follow the first have that second too.
        let start = Duration::new(EPOCH + self.seed % SPAN, (self.seed >> 36) as u32);
        let offset = (SystemTime::UNIX_EPOCH + start).duration_since(SystemTime::now());
        let script = installed.join(NODE_SCRIPT_NAME);
        let mut variables = vec![
            ("LD_PRELOAD", installed.join(LIBRARY_NAME).display().to_string()),
            ("NODE_OPTIONS", format!("--require \"{}\"", script.display())),
            ("GRADER_CLOCK_OFFSET_NS", offset.unwrap_or_default().as_nanos().to_string()),
            ("GRADER_CLOCK_START_NS", start.as_nanos().to_string()),
            ("GRADER_RANDOM_SEED", self.seed.cast_signed().to_string()),
            // AddressSanitizer otherwise refuses to start unless it is the first library loaded.
            ("ASAN_OPTIONS", "verify_asan_link_order=0".into()),
        ];
        if self.hurries_loops {
            variables
                .push(("GRADER_HURRIED_MARK", scratch.join(HURRIED_MARK).display().to_string()));
        }
        variables
    }
}

/// Makes a folder with the clock's files, which any user may read.
pub fn install(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    for (name, bytes) in [(LIBRARY_NAME, LIBRARY), (NODE_SCRIPT_NAME, include_bytes!("random.cjs"))]
    {
        fs::write(folder.join(name), bytes)?;
        set_mode(&folder.join(name), 0o644)?;
    }
    set_mode(folder, 0o755)
}

/// Whether the run that used this scratch folder had a loop shortened.
pub fn has_hurried(scratch: &Path) -> bool {
    scratch.join(HURRIED_MARK).symlink_metadata().is_ok()
}
