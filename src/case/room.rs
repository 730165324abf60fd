//! Makes sure that a right program fits within a case's limits.

use super::{Case, Data};
use crate::error::{Result, bail};
use crate::units::show_size;

/// What a default limit leaves over, beyond twice what is expected.
const SPARE: u64 = 4 << 20;
/// The start and the end of stderr are kept, and no more.
const LONGEST_STDERR: u64 = 128 << 10;
const LARGEST_OUTPUT: u64 = 1 << 30;

/// The limits that the suite gives. The others are defaults, which grow as they must.
#[derive(Clone, Copy, Debug, Default)]
pub struct StatedLimits {
    pub output: bool,
    pub disk: bool,
}

impl Case {
    /// Raises the default limits to hold what is expected. The error is a case that nobody could pass.
    pub fn make_room(&mut self) -> Result<()> {
        let Self { input, limits, stated, .. } = self;
        let size =
            |files: &[(String, Data)]| files.iter().map(|(_, data)| data.size()).sum::<u64>();
        let (given, written) = (size(&input.files), size(&input.expected.files));
        let stdout = input.expected.stdout.data().map_or(0, Data::size);
        let stderr = input.expected.stderr.as_ref().map_or(0, Data::size);
        if !stated.output {
            limits.output = limits.output.max(2 * stdout + SPARE);
        }
        if !stated.disk {
            limits.disk = limits.disk.max(given + 2 * written + SPARE);
        }
        let is_compared = super::Check::comparison(&self.checks).is_some();
        // The file may be larger than its text, by its encoding and its line ends.
        let length = || input.expected_output().map(|text| text.trim_ascii_end().len() as u64);
        let (what, size, limit) = if stderr > LONGEST_STDERR {
            ("`stderr`", stderr, LONGEST_STDERR)
        } else if is_compared
            && stdout + stderr > limits.output
            && length()? + stderr > limits.output
        {
            ("output", stdout + stderr, limits.output)
        } else if written > limits.disk {
            ("files", written, limits.disk)
        } else {
            return Ok(());
        };
        let (size, limit) = (show_size(size), show_size(limit));
        bail!(
            Suite,
            "nobody can pass this case: it expects {size} of {what}, and the limit is {limit}"
        )
    }

    /// For the run of the reference that finds out what to expect.
    pub fn with_room_for_any_output(&self) -> Self {
        let mut case = self.clone();
        if !case.stated.output {
            case.limits.output = LARGEST_OUTPUT;
        }
        case
    }
}
