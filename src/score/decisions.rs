//! What the staff have decided.

use std::mem::discriminant;

use jiff::{Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::rubric::AssignmentRubric;
use crate::hash::Fingerprint;
use crate::points::{Points, fraction};
use crate::suite::stored_deadline;

/// The `student` of an override for all who handed in work.
pub const EVERYONE: &str = "*";

/// In the order in which they were written.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Decisions(pub Vec<Override>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Override {
    /// The id that the student's row has, or [`EVERYONE`].
    pub student: String,
    /// Every assignment by default.
    pub assignment: Option<String>,
    pub reason: String,
    pub action: Action,
    /// The real path of the file that it is in. `None` for the results folder's own.
    #[serde(default)]
    pub file: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A person's verdict, in place of the grader's.
    Verdict {
        target: Target,
        passes: bool,
    },
    /// A person's points for one criterion.
    Mark {
        criterion: String,
        #[serde(with = "fraction")]
        points: Points,
    },
    /// The file at which the work starts.
    File(String),
    Score(#[serde(with = "fraction")] Points),
    Adjust(#[serde(with = "fraction")] Points),
    Deadline(#[serde(deserialize_with = "stored_deadline")] ZonedDateTime),
    ExtraDays(u16),
    /// The number of the attempt that counts, or the start of its commit.
    Attempt(String),
    /// When the latest attempt was handed in.
    Submitted(Timestamp),
}

/// A case, a criterion and a rule may all have one name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    AwaitingReview,
    Case(String),
    Criterion(String),
    Rule(String),
}

impl Override {
    pub fn is_for_everyone(&self) -> bool {
        self.student == EVERYONE
    }

    pub fn covers(&self, assignment: &str) -> bool {
        self.assignment.as_ref().is_none_or(|name| name == assignment)
    }

    /// Whether it changes one student's score, and not a whole team's.
    pub fn is_adjustment(&self) -> bool {
        matches!(self.action, Action::Score(_) | Action::Adjust(_))
    }

    pub fn is_extension(&self) -> bool {
        matches!(self.action, Action::Deadline(_) | Action::ExtraDays(_))
    }

    /// Whether staff looked at one student's files to make it.
    pub fn is_about_work(&self) -> bool {
        !self.is_for_everyone()
            && !self.is_extension()
            && !matches!(self.action, Action::Attempt(_))
    }

    /// A hash of what it says. A student's id is left out, since a download can change it.
    pub fn key(&self) -> String {
        let said = serde_json::to_vec(&(&self.assignment, &self.reason, &self.action));
        Fingerprint::of([said.unwrap_or_default()]).to_hex()
    }

    /// Whether both decide one thing, so that only one of them can hold. Adjustments add up.
    pub fn rivals(&self, other: &Self) -> bool {
        match (&self.action, &other.action) {
            _ if self.assignment.as_ref().is_some_and(|name| !other.covers(name)) => false,
            (Action::Verdict { target: own, .. }, Action::Verdict { target, .. }) => own == target,
            (Action::Mark { criterion: own, .. }, Action::Mark { criterion, .. }) => {
                own == criterion
            }
            (Action::Adjust(_), _) => false,
            _ if self.is_extension() => other.is_extension(),
            (own, theirs) => discriminant(own) == discriminant(theirs),
        }
    }
}

impl Decisions {
    /// Those for everyone, less any that a named one beats, and then the named ones.
    fn of_students(
        &self,
        students: &[String],
        wanted: impl Fn(&Override) -> bool,
    ) -> Vec<&Override> {
        let all = || self.0.iter().filter(|each| wanted(each));
        let is_named =
            |each: &&Override| !each.is_for_everyone() && students.contains(&each.student);
        let named: Vec<&Override> = all().filter(is_named).collect();
        let shared = all()
            .filter(|each| each.is_for_everyone() && !named.iter().any(|own| own.rivals(each)));
        shared.chain(named.iter().copied()).collect()
    }

    /// Those that hold for a whole team on one assignment, in the order in which they apply.
    pub fn for_team(&self, team: &[String], assignment: &str) -> Vec<&Override> {
        self.of_students(team, |each| each.covers(assignment) && !each.is_adjustment())
    }

    /// Those that change one student's score, in the order in which they apply.
    pub fn adjustments(&self, student: &str) -> Vec<&Override> {
        self.of_students(&[student.to_owned()], Override::is_adjustment)
    }

    /// All that may bear on a team.
    pub fn concerning<'a>(&'a self, team: &'a [String]) -> impl Iterator<Item = &'a Override> {
        self.0.iter().filter(|each| each.is_for_everyone() || team.contains(&each.student))
    }

    pub fn pass_something(&self, team: &[String]) -> bool {
        self.concerning(team)
            .any(|each| matches!(each.action, Action::Verdict { passes: true, .. }))
    }

    /// The latest deadline that any of a team has been granted.
    pub fn extension(
        &self,
        team: &[String],
        assignment: &AssignmentRubric,
    ) -> Option<ZonedDateTime> {
        let usual = &assignment.late.as_ref()?.deadline;
        let deadlines = self.for_team(team, &assignment.name).into_iter().filter_map(|each| {
            match &each.action {
                Action::Deadline(deadline) => Some(deadline.clone()),
                Action::ExtraDays(days) => usual.checked_add(Span::new().days(*days)).ok(),
                _ => None,
            }
        });
        deadlines.max()
    }
}
