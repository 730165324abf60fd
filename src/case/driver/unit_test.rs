//! Judges what a framework said of one test, and keeps from students what they may not see of it.

use crate::framework::{Ended, TestOutcome};
use crate::outcome::{self, Evidence, Judgement, Outcome, Usage};
use crate::reason::Reason;
use crate::text::{clip, pattern};
use crate::verdict::Verdict;

const MESSAGE_LINES: usize = 12;

pub fn judge(test: &Ended) -> Outcome {
    let (first, rest) = test.message.trim().split_once('\n').unwrap_or((test.message.trim(), ""));
    let said = |start: &str| match first.trim_end_matches([':', '.']) {
        "" => format!("{start}."),
        first => format!("{start}: {}", clip(first, 1)),
    };
    let is_overflow = pattern!(r"\b(RecursionError|StackOverflowError)\b").is_match(first);
    let mut judgement = match (test.outcome, test.share) {
        (TestOutcome::Skipped, _) => {
            Judgement::wrong(Reason::TestSkipped, "The test was skipped, so it earns nothing.")
        }
        (TestOutcome::Passed, None) => Judgement::passed(),
        (TestOutcome::Passed, Some(1.0..)) => Judgement::passed(),
        (TestOutcome::Passed, Some(_)) => {
            Judgement::wrong(Reason::PartialCredit, "The test gave part of its points.")
        }
        (TestOutcome::Failed, _) => Judgement::wrong(Reason::TestFailed, said("The test failed")),
        (TestOutcome::Error, _) => {
            let reason = if is_overflow { Reason::StackOverflow } else { Reason::Exception };
            Judgement::new(Verdict::Crashed, reason, said("The test stopped"))
        }
    };
    if !judgement.is_passed() {
        judgement.credit = test.share.filter(|share| *share > 0.0 && *share < 1.0);
        let parts = [clip(rest, MESSAGE_LINES), clip(&test.trace, 2 * MESSAGE_LINES)];
        let trace = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
        judgement.evidence.trace = Some(trace).filter(|trace| !trace.is_empty());
        judgement.evidence.printed = outcome::shown(test.output.as_bytes());
        test.public_message.iter().for_each(|told| seal(&mut judgement, &clip(told, 3)));
    }
    Outcome { judgement, usage: Usage { wall_ms: test.ms.map(|ms| ms as u64), ..Usage::default() } }
}

pub fn missing() -> Judgement {
    Judgement::wrong(
        Reason::TestMissing,
        "The framework did not run this test, so it earns nothing.",
    )
}

/// Leaves a student only these words, since any other text may have been read from a hidden test.
pub fn seal(judgement: &mut Judgement, told: &str) {
    if judgement.is_passed() || judgement.verdict == Verdict::GraderError {
        return;
    }
    let Evidence { compiler, trace, printed, stderr, for_staff, .. } =
        *std::mem::take(&mut judgement.evidence);
    let message = Some(std::mem::replace(&mut judgement.message, told.into()));
    let all = [message, compiler, trace, printed, stderr, for_staff];
    judgement.evidence.for_staff = Some(Vec::from_iter(all.into_iter().flatten()).join("\n"));
}
