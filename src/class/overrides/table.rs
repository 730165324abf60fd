//! One `[[override]]`, and whether it makes sense for this class.

use std::num::NonZeroU16;

use serde::Deserialize;

use super::Scope;
use crate::class::people::Student;
use crate::error::{Result, bail};
use crate::points::{self, MOST_POINTS, Points, Score};
use crate::score::{Action, AssignmentRubric, EVERYONE, Override, Target};
use crate::suite::parse_deadline;
use crate::text::{self, suggest};

const ACTIONS: &str = "`verdict`, `mark`, `file`, `score`, `adjust`, `deadline`, `extra_days`, `attempt` and `submitted`";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as in [[override]]")]
pub struct Table {
    student: toml::Value,
    reason: String,
    assignment: Option<String>,
    verdict: Option<Ruling>,
    case: Option<String>,
    criterion: Option<String>,
    rule: Option<String>,
    mark: Option<f64>,
    file: Option<String>,
    score: Option<f64>,
    adjust: Option<f64>,
    deadline: Option<toml::Value>,
    extra_days: Option<NonZeroU16>,
    attempt: Option<toml::Value>,
    submitted: Option<toml::Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Ruling {
    Passed,
    Failed,
}

impl Table {
    /// `None` if it concerns an assignment that is not being graded.
    pub fn check(&self, scope: &Scope) -> Result<Option<Override>> {
        let student = self.student(&scope.students)?;
        let all = || scope.assignments.iter().map(String::as_str);
        if let Some(name) =
            self.assignment.as_ref().filter(|name| all().all(|known| known != *name))
        {
            bail!(Usage, "there is no assignment `{name}`; {}", suggest(name, all()));
        } else if self.reason.trim().is_empty() {
            bail!(Usage, "an override needs a `reason`");
        } else if self.file.is_some() && student == EVERYONE {
            bail!(Usage, "a `file` is one student's: name the student");
        } else if self.attempt.is_some() && student == EVERYONE {
            bail!(Usage, "an `attempt` is one student's: name the student");
        } else if self.file.is_some() && self.assignment.is_none() && all().count() > 1 {
            bail!(Usage, "a `file` needs the `assignment` that it is for");
        }
        let is_meant = |each: &&AssignmentRubric| {
            self.assignment.as_ref().is_none_or(|name| *name == each.name)
        };
        let assignments: Vec<&AssignmentRubric> =
            scope.rubric.assignments.iter().filter(is_meant).collect();
        if assignments.is_empty() {
            return Ok(None);
        }
        let (assignment, reason) = (self.assignment.clone(), self.reason.clone());
        Ok(Some(Override {
            student,
            assignment,
            reason,
            action: self.action(&assignments)?,
            file: None,
        }))
    }

    pub fn student(&self, students: &[&Student]) -> Result<String> {
        let id = match &self.student {
            toml::Value::String(id) if id == EVERYONE => return Ok(id.clone()),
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

    fn action(&self, assignments: &[&AssignmentRubric]) -> Result<Action> {
        let exact = |number: f64| match points::exact(number) {
            Some(points) if number.abs() <= MOST_POINTS => Ok(points),
            _ => bail!(Usage, "{number} is not a number of points"),
        };
        let usual_deadline = || match assignments.iter().find_map(|each| each.late.as_ref()) {
            Some(policy) => Ok(&policy.deadline),
            None => {
                bail!(Usage, "there is no deadline to extend or to miss: the suite has no [late]")
            }
        };
        let target = self.target(assignments)?;
        let mut criteria = assignments.iter().flat_map(|each| &each.criteria);
        let criterion = criteria.find(|it| Some(&it.name) == self.criterion.as_ref());
        if target != Target::AwaitingReview && self.verdict.is_none() && self.mark.is_none() {
            bail!(
                Usage,
                "`case`, `criterion` and `rule` go with `verdict`, and `criterion` with `mark`"
            );
        } else if self.verdict.is_some() && criterion.is_some_and(|it| it.manual) {
            bail!(Usage, "this criterion is `manual`: give it a `mark`");
        }
        let mark = |mark: f64| match (criterion, exact(mark)?) {
            (None, _) => bail!(Usage, "a `mark` needs a `criterion`"),
            (Some(it), points) if mark < 0.0 || points > it.points => {
                bail!(Usage, "a `mark` for `{}` is from 0 to {}", it.name, Score::of(&it.points))
            }
            (Some(it), points) => Ok(Action::Mark { criterion: it.name.clone(), points }),
        };
        let verdict =
            self.verdict.map(|it| Action::Verdict { target, passes: it == Ruling::Passed });
        let file = self.file.as_ref().map(|path| text::composed(path).replace('\\', "/"));
        let score = |score: f64| {
            let criteria = assignments.iter().flat_map(|each| &each.criteria);
            let (maximum, points) =
                (criteria.map(|each| &each.points).sum::<Points>(), exact(score)?);
            if score < 0.0 || points > maximum {
                let maximum = Score::of(&maximum);
                bail!(Usage, "a `score` is from 0 to {maximum}; give a bonus with `adjust`");
            }
            Ok(Action::Score(points))
        };
        let time = |value| parse_deadline(value, Some(usual_deadline()?.time_zone()));
        let deadline = |value| match time(value)? {
            new if new <= *usual_deadline()? => {
                bail!(Usage, "this `deadline` is not after the suite's")
            }
            new => Ok(Action::Deadline(new)),
        };
        let attempt = |value: &toml::Value| match value {
            toml::Value::Integer(number) => Ok(Action::Attempt(number.to_string())),
            toml::Value::String(commit) => Ok(Action::Attempt(commit.trim().into())),
            _ => bail!(Usage, "`attempt` is a number, or a commit in quotes"),
        };
        let actions = [
            verdict.map(Ok),
            self.mark.map(mark),
            file.map(|path| Ok(Action::File(path))),
            self.score.map(score),
            self.adjust.map(|change| exact(change).map(Action::Adjust)),
            self.deadline.as_ref().map(deadline),
            self.extra_days.map(|days| usual_deadline().map(|_| Action::ExtraDays(days.get()))),
            self.attempt.as_ref().map(attempt),
            self.submitted.as_ref().map(|it| Ok(Action::Submitted(time(it)?.timestamp()))),
        ];
        let mut actions = actions.into_iter().flatten();
        match (actions.next(), actions.next()) {
            (Some(action), None) => action,
            _ => bail!(Usage, "an override has one of {ACTIONS}"),
        }
    }

    fn target(&self, assignments: &[&AssignmentRubric]) -> Result<Target> {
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
                    ("rule", name, rules.map(|rule| &*rule.name).collect(), Target::Rule)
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
