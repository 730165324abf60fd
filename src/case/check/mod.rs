//! Verdicts on an observation. Any check applies to any driver's.

mod call;
pub mod compare;
mod patterns;
mod side_output;

use std::sync::Arc;

pub use call::ValueJudge;
pub use compare::{Comparison, Layout};
pub use patterns::{Contains, Pattern};

use super::checker::Checker;
use super::driver::Driver;
use super::input::{Expected, Input};
use super::tools::Tools;
use crate::error::Result;
use crate::outcome::{self, Judgement, Observation};
use crate::puzzles;
use crate::reason::Reason;
use crate::runner::Limits;
use crate::text;
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub enum Check {
    /// No harness reported a fault.
    Harness,
    /// The program kept within its limits, and exited as expected.
    Ending,
    /// The driver's own verdict.
    Driver,
    /// A call returned or raised as expected.
    Call(ValueJudge),
    Compare(Comparison),
    Regex(Pattern),
    Contains(Contains),
    NoOutput,
    Checker(Checker),
    Puzzle(puzzles::Check),
    Stderr(Comparison),
    Files(Comparison),
}

impl Check {
    /// All of a case's checks, around those that its judge makes of the output.
    pub fn all(driver: &Driver, of_output: &[Self], expected: &Expected) -> Arc<[Self]> {
        let mut checks = vec![Self::Harness];
        if driver.judges_ending() {
            checks.push(Self::Driver);
            checks.extend(expected.exit_code.map(|_| Self::Ending));
        } else {
            checks.extend([Self::Ending, Self::Driver]);
        }
        let comparison = Self::comparison(of_output).unwrap_or_default();
        let others = [Self::Stderr(comparison), Self::Files(comparison)];
        checks.into_iter().chain(of_output.iter().cloned()).chain(others).collect()
    }

    /// The same checks for a call. A comparison then holds for its value too, and a checker for that alone.
    pub fn of_call(checks: &[Self]) -> Arc<[Self]> {
        let checker = checks.iter().find_map(|check| match check {
            Self::Checker(checker) => Some(ValueJudge::Checker(checker.clone())),
            _ => None,
        });
        let comparison = ValueJudge::Compare(Self::comparison(checks).unwrap_or_default());
        let is_kept = |check: &&Self| {
            !matches!(check, Self::Harness | Self::Ending | Self::Driver | Self::Checker(_))
        };
        let first = [Self::Ending, Self::Call(checker.unwrap_or(comparison))];
        first.into_iter().chain(checks.iter().filter(is_kept).cloned()).collect()
    }

    /// How these checks compare the output with the expected one, if they do.
    pub fn comparison(checks: &[Self]) -> Option<Comparison> {
        checks.iter().find_map(|check| match check {
            Self::Compare(comparison) => Some(*comparison),
            _ => None,
        })
    }

    pub fn judge(
        &self,
        input: &Input,
        seen @ Observation { run, verdict, .. }: &Observation,
        limits: &Limits,
        tools: &dyn Tools,
    ) -> Result<Judgement> {
        let printed = &run.stdout;
        let or_passed = |fault: Option<Judgement>| fault.unwrap_or_else(Judgement::passed);
        let mut judgement = match self {
            Self::Harness => or_passed(harness_report(&run.channel)),
            Self::Ending => or_passed(input.expected.failure(run, limits)),
            Self::Driver => or_passed(verdict.clone()),
            Self::Call(judge) => match judge.judge(input, seen, tools)? {
                crash if crash.verdict == Verdict::Crashed => {
                    outcome::with_cause(crash, run, limits)
                }
                judgement => judgement,
            },
            // A function may print what it likes, unless the case says what.
            Self::Compare(_) if input.call.is_some() && input.expected.stdout.data().is_none() => {
                Judgement::passed()
            }
            Self::Compare(comparison) => {
                compare::judge(comparison, &input.stdin()?, &input.expected_output()?, printed)
            }
            Self::Regex(pattern) => patterns::regex(pattern, printed),
            Self::Contains(contains) => patterns::contains(contains, printed),
            Self::NoOutput => patterns::silence(printed),
            Self::Checker(checker) => checker.judge(input, printed, tools)?,
            Self::Puzzle(check) => check.judge(&input.variant, &input.stdin()?, printed)?,
            Self::Stderr(comparison) => return side_output::stderr(comparison, input, run),
            Self::Files(comparison) => return side_output::files(comparison, input, run),
        };
        let is_shown =
            judgement.evidence.difference.is_some() || judgement.evidence.board.is_some();
        if !judgement.is_passed() && !is_shown {
            judgement.evidence.printed = outcome::shown(printed);
        }
        Ok(judgement)
    }
}

/// A harness reports a fault on its channel, as a line of a reason and a sentence.
fn harness_report(channel: &[u8]) -> Option<Judgement> {
    let text = String::from_utf8_lossy(channel);
    let found = text::pattern!(r"(?m)^([a-z][a-z0-9-]{0,60}) (.+)$").captures(&text)?;
    Some(Judgement::wrong(Reason::Harness(found[1].into()), text::clip(&found[2], 1)))
}
