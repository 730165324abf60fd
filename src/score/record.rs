//! The facts of one student's work, before any points and any decision.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::download::Time;
use crate::outcome::{Judgement, Outcome};
use crate::report::{BuildReport, Subject};
use crate::rules::Place;
use crate::runner::Level;
use crate::text::shell_line;

pub const RECORD_FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub grader_version: String,
    pub isolation: Level,
    pub seed: u64,
    pub subject: Subject,
    /// The student's id, or else the name of what was graded.
    pub student: String,
    /// Everyone who shares the work, the student too.
    pub team: Vec<String>,
    /// All that was graded, of which the best counts.
    pub attempts: Vec<Attempt>,
    /// By assignment. Only a record that is stored has them.
    #[serde(default)]
    pub versions: BTreeMap<String, Versions>,
}

/// What the work was built and run with.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Versions {
    /// What each tool says of itself.
    pub tools: BTreeMap<String, String>,
    /// Those that `requirements` installed.
    pub packages: BTreeMap<String, String>,
}

/// One piece of work.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// A hash of the files, if any were handed in.
    pub work: Option<String>,
    pub submitted: Option<Time>,
    /// The LMS says that it is late.
    pub flagged_late: bool,
    /// What staff should know of where it came from.
    pub notes: Vec<String>,
    /// What was passed over in it.
    pub warnings: Vec<String>,
    pub assignments: BTreeMap<String, AssignmentRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AssignmentRecord {
    pub build: BuildReport,
    pub rules: BTreeMap<String, RuleFinding>,
    /// A case that was skipped is here too, with the reason.
    pub cases: BTreeMap<String, Outcome>,
    pub replay: Replay,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RuleFinding {
    pub judgement: Judgement,
    pub places: Vec<Place>,
}

impl From<Judgement> for RuleFinding {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, places: Vec::new() }
    }
}

/// The command that runs a case again, as the words before and after those that name the case.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Replay {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Replay {
    pub fn flag(flag: &str, value: &str) -> Vec<String> {
        if value.starts_with('-') {
            vec![format!("{flag}={value}")]
        } else {
            vec![flag.into(), value.into()]
        }
    }

    pub fn command(&self, case: &str, is_hidden: bool) -> String {
        let audience = if is_hidden { Self::flag("--audience", "staff") } else { Vec::new() };
        shell_line(
            &[&self.before[..], &Self::flag("--case", case), &audience, &self.after].concat(),
        )
    }
}
