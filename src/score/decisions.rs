//! What the staff have decided.

use jiff::{Span, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::rubric::AssignmentRubric;
use crate::points::{Points, fraction};
use crate::suite::stored_deadline;

/// In the order in which they apply.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Decisions(pub Vec<Override>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Override {
    /// The id that the student's row has.
    pub student: String,
    /// Every assignment by default.
    pub assignment: Option<String>,
    pub reason: String,
    pub action: Action,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A person's verdict, in place of the grader's.
    Verdict {
        target: Target,
        passes: bool,
    },
    /// The file at which the work starts.
    File(String),
    Score(#[serde(with = "fraction")] Points),
    Adjust(#[serde(with = "fraction")] Points),
    Deadline(#[serde(deserialize_with = "stored_deadline")] ZonedDateTime),
    ExtraDays(u16),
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

impl Decisions {
    /// Those that hold for a whole team on one assignment.
    pub fn for_team<'a>(
        &'a self,
        team: &'a [String],
        assignment: &'a str,
    ) -> impl Iterator<Item = &'a Override> {
        self.0.iter().filter(move |each| {
            team.contains(&each.student)
                && each.assignment.as_ref().is_none_or(|name| name == assignment)
                && !matches!(each.action, Action::Score(_) | Action::Adjust(_))
        })
    }

    pub fn pass_something(&self, team: &[String]) -> bool {
        let mut own = self.0.iter().filter(|each| team.contains(&each.student));
        own.any(|each| matches!(each.action, Action::Verdict { passes: true, .. }))
    }

    /// The latest deadline that any of a team has been granted.
    pub fn extension(
        &self,
        team: &[String],
        assignment: &AssignmentRubric,
    ) -> Option<ZonedDateTime> {
        let usual = &assignment.late.as_ref()?.deadline;
        let deadlines =
            self.for_team(team, &assignment.name).filter_map(|each| match &each.action {
                Action::Deadline(deadline) => Some(deadline.clone()),
                Action::ExtraDays(days) => usual.checked_add(Span::new().days(*days)).ok(),
                _ => None,
            });
        deadlines.max()
    }
}
