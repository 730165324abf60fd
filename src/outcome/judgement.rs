//! A verdict with its grounds.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::mistake::Mistake;
use crate::points::{Points, exact, whole};
use crate::reason::Reason;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    /// For the student too, unless the evidence has another for them.
    pub message: String,
    pub evidence: Box<Evidence>,
    /// The share of the points that a checker gave to an answer that is not quite right.
    pub credit: Option<f64>,
}

/// What bears a verdict out. Every text is short, and safe to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// These three are written as in the student's language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returned: Option<String>,
    /// What a unit test says that it tests, and the rest of its failure's message with the lines that led there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The errors of a build that this case alone needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// The case's shell line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    /// One right answer, where there may be others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// Lines that start with `-` were expected, and those with `+` printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<MarkedBoard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smaller: Option<Smaller>,
    /// What a checker said that may give the answer away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_staff: Option<String>,
    /// What a student reads in place of the message. It is in records, and in no report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_student: Option<String>,
    /// A report has it beside the evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
}

/// A smaller input on which the program fails in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smaller {
    pub input: String,
    pub message: String,
}

/// A square board of numbers, with the cells at fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedBoard {
    pub size: usize,
    /// Row by row, with 0 for an empty cell.
    pub cells: Vec<u8>,
    /// Indices into `cells`.
    pub marked: Vec<usize>,
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl MarkedBoard {
    /// The side of a box, or the whole size if that is no square.
    pub fn box_side(&self) -> usize {
        if self.size.isqrt().pow(2) == self.size { self.size.isqrt().max(1) } else { self.size }
    }
}

impl Judgement {
    pub fn new(verdict: Verdict, reason: Reason, message: impl Into<String>) -> Self {
        Self { verdict, reason: Some(reason), message: message.into(), ..Self::passed() }
    }

    pub fn passed() -> Self {
        let (message, evidence) = Default::default();
        Self { verdict: Verdict::Passed, reason: None, message, evidence, credit: None }
    }

    pub fn wrong(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Verdict::WrongAnswer, reason, message)
    }

    pub fn review(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(Verdict::NeedsReview, reason, message)
    }

    /// A fault of ours or of the suite's, in words that a student may read.
    pub fn error(cause: &str) -> Self {
        Self::new(
            Verdict::GraderError,
            Reason::GraderError,
            format!("The grader failed, which is no fault of the submission: {cause}"),
        )
    }

    /// The same, of which a student reads only what is known to be public.
    pub fn of_error(error: &Error) -> Self {
        let (mut judgement, public) = (Self::error(&error.to_string()), error.for_student());
        if public != error.to_string() {
            let public = public.trim_end_matches('.');
            let told = format!("{public}. Staff can see why with `--audience staff`.");
            judgement.evidence.for_student = Some(Self::error(&told).message);
        }
        judgement
    }

    pub fn is_passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }

    /// The share of the case's points that it earns.
    pub fn share(&self) -> Points {
        self.credit.and_then(exact).unwrap_or_else(|| whole(self.is_passed().into()))
    }

    pub fn has_earned_nothing(&self) -> bool {
        self.verdict.is_failure() && self.credit.is_none()
    }

    pub fn has_reason(&self, reason: Reason) -> bool {
        self.reason == Some(reason)
    }
}
