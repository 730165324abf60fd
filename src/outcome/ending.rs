//! Judges how a run ended.

use super::Judgement;
use crate::reason::Reason;
use crate::runner::{Ending, Limits, Resource, RunResult, describe_signal};
use crate::units::{show_duration, show_size};
use crate::verdict::Verdict;

/// What is wrong with a run that passed a limit, or did not exit with `expected_status`.
pub fn failure(run: &RunResult, limits: &Limits, expected_status: i32) -> Option<Judgement> {
    let (verdict, reason, what) = match run.ending {
        Ending::Stopped => return None,
        Ending::Exited(status) if status == expected_status => return None,
        Ending::WallLimit if run.starved => {
            return Some(Judgement::error("the machine was too busy to run the program"));
        }
        Ending::CpuLimit => {
            let what =
                format!("was still working after {} of processor time", show_duration(limits.cpu));
            (Verdict::TimeLimit, Reason::TimeLimit, what)
        }
        Ending::WallLimit => {
            let what = format!("was still asleep or waiting after {}", show_duration(limits.wall));
            (Verdict::IdleLimit, Reason::IdleLimit, what)
        }
        Ending::MemoryLimit => {
            let what = format!("used more than {} of memory", show_size(limits.memory));
            (Verdict::MemoryLimit, Reason::MemoryLimit, what)
        }
        Ending::OutputLimit => {
            let what = format!("printed more than {}", show_size(limits.output));
            (Verdict::OutputLimit, Reason::OutputLimit, what)
        }
        Ending::Signalled(signal) => {
            (Verdict::Crashed, Reason::Signal, format!("was ended by {}", describe_signal(signal)))
        }
        Ending::Exited(status) => {
            let what = format!("exited with status {status}, not {expected_status}");
            (Verdict::Crashed, Reason::ExitStatus, what)
        }
    };
    Some(with_cause(Judgement::new(verdict, reason, format!("The program {what}.")), run, limits))
}

/// Adds to a failure what the program had run out of, if anything.
pub fn with_cause(failure: Judgement, run: &RunResult, limits: &Limits) -> Judgement {
    let (reason, cause) = match run.exhausted {
        None => return failure,
        Some(Resource::Stack) => (
            Reason::StackOverflow,
            " The likely cause is a stack overflow: does every recursion end?".into(),
        ),
        Some(Resource::Processes) => (
            Reason::ProcessLimit,
            format!(
                " The likely cause is the limit of {} processes and threads at one time.",
                limits.processes
            ),
        ),
        Some(Resource::Disk) => (
            Reason::DiskLimit,
            format!(" It had reached the limit of {} written to files.", show_size(limits.disk)),
        ),
    };
    Judgement { reason: Some(reason), message: failure.message + &cause, ..failure }
}

/// Whether the system's loader gave up on an executable. A program can forge this, and gains only a review.
pub fn lacks_library(run: &RunResult) -> bool {
    let complaint = crate::text::pattern!(
        r"^[^\n]*(error while loading shared libraries|version `[\w.]+' not found|LinkageError occurred|no main manifest attribute)"
    );
    matches!(run.ending, Ending::Exited(1 | 127))
        && complaint.is_match(&String::from_utf8_lossy(&run.stderr.head))
}
