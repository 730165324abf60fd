//! The staff's decisions, as they are written in a file of overrides.

use std::num::NonZeroU16;
use std::path::Path;

use serde::Deserialize;

use super::people::{Student, Team};
use super::summary::{Class, Column, Status};
use crate::error::{Result, bail, error};
use crate::points::{self, MOST_POINTS, Points, Score};
use crate::score::{Action, Decisions, Override, Target};
use crate::suite::{Assignment, At, Document, Problems, Suite, parse_deadline};
use crate::text::{self, suggest};

const FORMAT: u32 = 1;
pub const BLANK: &str = include_str!("overrides.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OverridesFile {
    format: Option<At<u32>>,
    #[serde(default, rename = "override")]
    tables: Vec<At<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[override]]")]
struct Table {
    student: toml::Value,
    reason: String,
    assignment: Option<String>,
    verdict: Option<Ruling>,
    case: Option<String>,
    criterion: Option<String>,
    rule: Option<String>,
    file: Option<String>,
    score: Option<f64>,
    adjust: Option<f64>,
    deadline: Option<toml::Value>,
    extra_days: Option<NonZeroU16>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Ruling {
    Passed,
    Failed,
}

pub fn read(path: &Path, suite: &Suite, teams: &[Team]) -> Result<Decisions> {
    let mut problems = Problems::default();
    let document = Document::read(path)?;
    let mut overrides = Vec::new();
    if let Some(file) = document.parse::<OverridesFile>(&mut problems) {
        if let Some(format) = file.format.filter(|format| **format != FORMAT) {
            problems.add(
                document
                    .place(&format)
                    .problem(format!("this grader reads format {FORMAT}, not {}", *format)),
            );
        }
        let students: Vec<&Student> = teams.iter().flat_map(|team| &team.members).collect();
        for table in &file.tables {
            let place = document.place(table);
            if !problems.is_whole(&place) {
                problems.take(&place, table.student(&students));
                continue;
            }
            let checked = table.check(suite, &students).and_then(|new| match &new {
                Some(new) if overrides.iter().any(|old| sets_same_score(new, old)) => {
                    Err(error!(Usage, "an earlier override sets the same score"))
                }
                _ => Ok(new),
            });
            overrides.extend(problems.take(&place, checked).flatten());
        }
    }
    match problems.into_lines() {
        lines if lines.is_empty() => Ok(Decisions(overrides)),
        lines => Err(error!(
            Usage,
            "the overrides have {}\n  {}",
            text::plural(lines.len(), "problem"),
            lines.join("\n  ")
        )),
    }
}

/// A warning for each `verdict` on a review that settled nothing, or passed work unseen.
pub fn warnings(decisions: &Decisions, class: &Class) -> Vec<String> {
    let warning = |each: &Override| {
        let Action::Verdict { target: Target::AwaitingReview, .. } = each.action else {
            return None;
        };
        let row = class.rows.iter().find(|row| row.id == each.student)?;
        let is_unearned = |(column, score): (&Column, &Option<Score>)| {
            !row.ran.contains(&column.assignment) && score.is_some_and(|score| !score.is_zero())
        };
        let effect = if class.columns.iter().zip(&row.criteria).any(is_unearned) {
            "gives points for work that never ran: to have it graded, name its `file` instead"
        } else if ![Status::Overridden, Status::NeedsReview].contains(&row.status) {
            "changes nothing, as nothing awaits review: name a `case`, `criterion` or `rule`, or set a `score`"
        } else {
            return None;
        };
        Some(format!("the `verdict` for {} {effect}", each.student))
    };
    decisions.0.iter().filter_map(warning).collect()
}

fn sets_same_score(a: &Override, b: &Override) -> bool {
    matches!((&a.action, &b.action), (Action::Score(_), Action::Score(_)))
        && (&a.student, &a.assignment) == (&b.student, &b.assignment)
}

impl Table {
    /// `None` if it concerns an assignment that is not being graded.
    fn check(&self, suite: &Suite, students: &[&Student]) -> Result<Option<Override>> {
        let student = self.student(students)?;
        let all = || suite.signs.iter().map(|signs| signs.assignment.as_str());
        if let Some(name) =
            self.assignment.as_ref().filter(|name| all().all(|known| known != *name))
        {
            bail!(Usage, "there is no assignment `{name}`; {}", suggest(name, all()));
        } else if self.reason.trim().is_empty() {
            bail!(Usage, "an override needs a `reason`");
        } else if self.file.is_some() && self.assignment.is_none() && all().count() > 1 {
            bail!(Usage, "a `file` needs the `assignment` that it is for");
        }
        let assignments = suite
            .assignments
            .iter()
            .filter(|each| self.assignment.as_ref().is_none_or(|name| *name == each.name));
        let assignments: Vec<&Assignment> = assignments.collect();
        if assignments.is_empty() {
            return Ok(None);
        }
        let action = self.action(&assignments)?;
        Ok(Some(Override {
            student,
            assignment: self.assignment.clone(),
            reason: self.reason.clone(),
            action,
        }))
    }

    fn student(&self, students: &[&Student]) -> Result<String> {
        let id = self
            .student
            .as_str()
            .map(String::from)
            .or(self.student.as_integer().map(|id| id.to_string()));
        let id = crate::text::composed(
            &id.ok_or_else(|| error!(Usage, "`student` is an id, in quotes"))?,
        );
        let exact = students.iter().find(|student| student.id == id);
        match (
            exact,
            &students.iter().filter(|student| student.is_known_as(&id)).collect::<Vec<_>>()[..],
        ) {
            (Some(student), _) | (None, &[student]) => Ok(student.id.clone()),
            (None, []) => Err(error!(
                Usage,
                "there is no student `{id}`; {}",
                suggest(&id, students.iter().map(|student| student.id.as_str()))
            )),
            _ => {
                Err(error!(Usage, "several students are known as `{id}`: use the id in grades.csv"))
            }
        }
    }

    fn action(&self, assignments: &[&Assignment]) -> Result<Action> {
        let exact = |number: f64| {
            points::exact(number)
                .filter(|_| number.abs() <= MOST_POINTS)
                .ok_or_else(|| error!(Usage, "{number} is not a number of points"))
        };
        let policy = || {
            assignments.iter().find_map(|each| each.late.as_ref()).ok_or_else(|| {
                error!(Usage, "there is no deadline to extend: the suite has no [late]")
            })
        };
        let target = self.target(assignments)?;
        if target != Target::AwaitingReview && self.verdict.is_none() {
            bail!(Usage, "`case`, `criterion` and `rule` go with `verdict`");
        }
        let keys = [
            self.verdict.is_some(),
            self.file.is_some(),
            self.score.is_some(),
            self.adjust.is_some(),
            self.deadline.is_some(),
            self.extra_days.is_some(),
        ];
        let only_one = error!(
            Usage,
            "an override has one of `verdict`, `file`, `score`, `adjust`, `deadline` and `extra_days`"
        );
        if keys.into_iter().filter(|is_set| *is_set).count() > 1 {
            Err(only_one)
        } else if let Some(verdict) = self.verdict {
            Ok(Action::Verdict { target, passes: verdict == Ruling::Passed })
        } else if let Some(path) = &self.file {
            Ok(Action::File(text::composed(path).replace('\\', "/")))
        } else if let Some(score) = self.score {
            let criteria = assignments.iter().flat_map(|each| &each.criteria);
            let maximum: Points = criteria.map(|each| &each.points).sum();
            let points = exact(score)?;
            if score < 0.0 || points > maximum {
                let maximum = Score::of(&maximum);
                bail!(Usage, "a `score` is from 0 to {maximum}; give a bonus with `adjust`");
            }
            Ok(Action::Score(points))
        } else if let Some(change) = self.adjust {
            exact(change).map(Action::Adjust)
        } else if let Some(deadline) = &self.deadline {
            let usual = &policy()?.deadline;
            let deadline = parse_deadline(deadline, Some(usual.time_zone()))?;
            if deadline <= *usual {
                bail!(Usage, "this `deadline` is not after the suite's");
            }
            Ok(Action::Deadline(deadline))
        } else {
            let days = self.extra_days.ok_or(only_one)?;
            Ok(policy().map(|_| Action::ExtraDays(days.get()))?)
        }
    }

    fn target(&self, assignments: &[&Assignment]) -> Result<Target> {
        let all = || assignments.iter();
        let known_once = |kind: &str, name: &String, known: Vec<&str>| match known
            .iter()
            .filter(|known| *known == name)
            .count()
        {
            0 => Err(error!(Usage, "there is no {kind} `{name}`; {}", suggest(name, known))),
            1 => Ok(name.clone()),
            _ => {
                Err(error!(Usage, "several assignments have the {kind} `{name}`: add `assignment`"))
            }
        };
        match (&self.case, &self.criterion, &self.rule) {
            (None, None, None) => Ok(Target::AwaitingReview),
            (Some(name), None, None) => {
                let known = all().flat_map(|each| &each.cases).map(|case| case.name.as_str());
                known_once("case", name, known.collect()).map(Target::Case)
            }
            (None, Some(name), None) => {
                let known = all().flat_map(|each| &each.criteria).map(|each| each.name.as_str());
                known_once("criterion", name, known.collect()).map(Target::Criterion)
            }
            (None, None, Some(name)) => {
                let known = all().flat_map(|each| &each.rules).map(|rule| rule.name);
                known_once("rule", name, known.collect()).map(Target::Rule)
            }
            _ => {
                Err(error!(Usage, "an override has at most one of `case`, `criterion` and `rule`"))
            }
        }
    }
}
