//! What can be said of a case or a rule.

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Passed,
    WrongAnswer,
    Crashed,
    TimeLimit,
    IdleLimit,
    MemoryLimit,
    OutputLimit,
    NotRun,
    NeedsReview,
    GraderError,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The points are neither won nor lost.
    pub fn is_undecided(self) -> bool {
        matches!(self, Self::NeedsReview | Self::GraderError)
    }

    pub fn is_failure(self) -> bool {
        self != Self::Passed && !self.is_undecided()
    }

    pub fn is_timeout(self) -> bool {
        matches!(self, Self::TimeLimit | Self::IdleLimit)
    }
}
