//! Gives a program one puzzle after another, since a fault may show on few of them.

use std::time::Duration;

use super::driver::Runs;
use super::request::BoardRequest;
use super::{Run, unfinished};
use crate::error::Result;
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::verdict::Verdict;

/// Further puzzles that a program gets when the one it made may be to blame.
const RETRIES: u32 = 2;
/// A generator that fills a 16x16 board by a search ends soon only now and then.
const RETRIES_OF_A_GENERATOR: u32 = 5;
/// A series ends early when its runs have used this many times the case's limit on processor time.
const MOST_CPU: u32 = 2;
/// The same for time by the clock, which sleeps take where they cannot be skipped.
const MOST_WALL: u32 = 20;

/// The first puzzle that fails, or else one that passed.
pub fn judge(runs: &mut Runs, request: BoardRequest, puzzles: u32) -> Result<(Judgement, Run)> {
    let mut kept = with_retries(runs, request, true)?;
    if !kept.0.is_passed() {
        return Ok(kept);
    }
    let (mut cpu, mut wall, mut has_doubt) = (Duration::ZERO, Duration::ZERO, false);
    for number in 2..=puzzles {
        let Run { result, limits, .. } = &kept.1;
        (cpu, wall) = (cpu + result.cpu.unwrap_or_default(), wall + result.wall);
        let is_spent = cpu > limits.cpu * MOST_CPU || wall > limits.cpu * MOST_WALL;
        if is_spent || unfinished::met_limit(&kept.1) {
            break;
        }
        let (mut judgement, run) = with_retries(runs, request, false)?;
        // This generator has ended before, so it may only be slow.
        if !judgement.is_passed() && unfinished::was_generating(&run) {
            if request.size >= unfinished::LARGE {
                break;
            }
            judgement = unfinished::slow_generator(&run);
        }
        match judgement.verdict {
            Verdict::Passed => kept = (judgement, run),
            // Another puzzle has shown what this one does not.
            _ if judgement.has_reason(Reason::UnclearSearch) => {}
            // Among many runs, one that cannot be read is to be expected.
            Verdict::NeedsReview if !has_doubt => has_doubt = true,
            _ => {
                judgement.message +=
                    &format!(" This was puzzle {number}: the fault does not show on every one.");
                return Ok((judgement, run));
            }
        }
    }
    Ok(kept)
}

fn with_retries(
    runs: &mut Runs,
    request: BoardRequest,
    is_first: bool,
) -> Result<(Judgement, Run)> {
    let mut retries = 0;
    loop {
        let (judgement, run) = runs.next(request)?;
        let allowed = match judgement.reason {
            Some(Reason::SlowGenerator) if is_first => RETRIES_OF_A_GENERATOR,
            Some(Reason::UnclearSearch) if is_first => RETRIES,
            Some(Reason::NoProgress) => RETRIES,
            _ if !judgement.is_passed() && unfinished::was_unlucky(&run) => RETRIES,
            _ => 0,
        };
        if retries >= allowed {
            return Ok((judgement, run));
        }
        retries += 1;
    }
}
