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
const ACTIONS: &str = "`verdict`, `file`, `score`, `adjust`, `deadline` and `extra_days`";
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
            let message = format!("this grader reads format {FORMAT}, not {}", *format);
            problems.add(document.place(&format).problem(message));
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
    let lines = problems.into_lines();
    if !lines.is_empty() {
        let count = text::plural(lines.len(), "problem");
        bail!(Usage, "the overrides have {count}\n  {}", lines.join("\n  "));
    }
    Ok(Decisions(overrides))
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
        let is_meant =
            |each: &&Assignment| self.assignment.as_ref().is_none_or(|name| *name == each.name);
        let assignments: Vec<&Assignment> = suite.assignments.iter().filter(is_meant).collect();
        if assignments.is_empty() {
            return Ok(None);
        }
        let (assignment, reason) = (self.assignment.clone(), self.reason.clone());
        Ok(Some(Override { student, assignment, reason, action: self.action(&assignments)? }))
    }

    fn student(&self, students: &[&Student]) -> Result<String> {
        let id = match &self.student {
            toml::Value::String(id) => text::composed(id),
            toml::Value::Integer(id) => id.to_string(),
            _ => bail!(Usage, "`student` is an id, in quotes"),
        };
        let mut ids = students.iter().map(|student| student.id.as_str());
        let known: Vec<_> = students.iter().filter(|student| student.is_known_as(&id)).collect();
        match known[..] {
            [] => bail!(Usage, "there is no student `{id}`; {}", suggest(&id, ids)),
            [student] => Ok(student.id.clone()),
            _ if ids.any(|own| own == id) => Ok(id),
            _ => bail!(Usage, "several students are known as `{id}`: use the id in grades.csv"),
        }
    }

    fn action(&self, assignments: &[&Assignment]) -> Result<Action> {
        let exact = |number: f64| match points::exact(number) {
            Some(points) if number.abs() <= MOST_POINTS => Ok(points),
            _ => bail!(Usage, "{number} is not a number of points"),
        };
        let usual_deadline = || match assignments.iter().find_map(|each| each.late.as_ref()) {
            Some(policy) => Ok(&policy.deadline),
            None => bail!(Usage, "there is no deadline to extend: the suite has no [late]"),
        };
        let target = self.target(assignments)?;
        if target != Target::AwaitingReview && self.verdict.is_none() {
            bail!(Usage, "`case`, `criterion` and `rule` go with `verdict`");
        }
        match (self.verdict, &self.file, self.score, self.adjust, &self.deadline, self.extra_days) {
            (Some(verdict), None, None, None, None, None) => {
                Ok(Action::Verdict { target, passes: verdict == Ruling::Passed })
            }
            (None, Some(path), None, None, None, None) => {
                Ok(Action::File(text::composed(path).replace('\\', "/")))
            }
            (None, None, Some(score), None, None, None) => {
                let criteria = assignments.iter().flat_map(|each| &each.criteria);
                let maximum: Points = criteria.map(|each| &each.points).sum();
                let points = exact(score)?;
                if score < 0.0 || points > maximum {
                    let maximum = Score::of(&maximum);
                    bail!(Usage, "a `score` is from 0 to {maximum}; give a bonus with `adjust`");
                }
                Ok(Action::Score(points))
            }
            (None, None, None, Some(change), None, None) => exact(change).map(Action::Adjust),
            (None, None, None, None, Some(deadline), None) => {
                let usual = usual_deadline()?;
                let deadline = parse_deadline(deadline, Some(usual.time_zone()))?;
                if deadline <= *usual {
                    bail!(Usage, "this `deadline` is not after the suite's");
                }
                Ok(Action::Deadline(deadline))
            }
            (None, None, None, None, None, Some(days)) => {
                usual_deadline().map(|_| Action::ExtraDays(days.get()))
            }
            _ => bail!(Usage, "an override has one of {ACTIONS}"),
        }
    }

    fn target(&self, assignments: &[&Assignment]) -> Result<Target> {
        let all = assignments.iter();
        let (kind, name, known, target): (_, _, Vec<&str>, fn(String) -> Target) =
            match (&self.case, &self.criterion, &self.rule) {
                (None, None, None) => return Ok(Target::AwaitingReview),
                (Some(name), None, None) => {
                    let cases = all.flat_map(|each| &each.cases);
                    ("case", name, cases.map(|case| &*case.name).collect(), Target::Case)
                }
                (None, Some(name), None) => {
                    let own = all.flat_map(|each| &each.criteria);
                    ("criterion", name, own.map(|each| &*each.name).collect(), Target::Criterion)
                }
                (None, None, Some(name)) => {
                    let rules = all.flat_map(|each| &each.rules);
                    ("rule", name, rules.map(|rule| rule.name).collect(), Target::Rule)
                }
                _ => bail!(Usage, "an override has at most one of `case`, `criterion` and `rule`"),
            };
        match known.iter().filter(|known| *known == name).count() {
            0 => bail!(Usage, "there is no {kind} `{name}`; {}", suggest(name, known)),
            1 => Ok(target(name.clone())),
            _ => bail!(Usage, "several assignments have the {kind} `{name}`: add `assignment`"),
        }
    }
}
