//! Turns groups into criteria: for a pass-fail problem, and for one that is scored as in 2025-09.

use num_traits::Zero;

use super::groups::{Group, Test};
use super::settings::Settings;
use crate::case::Scoring;
use crate::points::{self, Points, whole};
use crate::suite::document::Problem;
use crate::suite::{Credit, Criterion};

const USUAL_POINTS: usize = 100;

/// A criterion with its tests.
pub struct Part<'a> {
    pub criterion: Criterion,
    pub tests: Vec<&'a Test>,
    /// How to read the validator's score for each of them.
    pub scoring: Scoring,
}

impl<'a> Part<'a> {
    /// One that is worth nothing yet, and in which every test must pass.
    pub fn new(group: &Group, tests: Vec<&'a Test>) -> Self {
        let (name, title) = (group.name.clone(), group.name.clone());
        let criterion =
            Criterion { name, title, credit: Credit::AllOrNothing, ..Criterion::default() };
        Self { criterion, tests, scoring: Scoring::Ignored }
    }
}

/// One verdict for the whole problem, so groups within sample and secret only name their cases.
pub fn pass_fail(data: &Group, is_withheld: bool) -> Vec<Part<'_>> {
    let mut parts = Vec::from_iter(data.groups.iter().map(|it| Part::new(it, it.all_tests())));
    if let Some((last, earlier)) = parts.split_last_mut().filter(|_| !is_withheld) {
        last.criterion.points = whole(USUAL_POINTS);
        last.criterion.requires = (0..earlier.len()).collect();
    }
    parts
}

pub fn parts(data: &Group) -> Result<Vec<Part<'_>>, Problem> {
    let mut parts = Vec::new();
    for group in &data.groups {
        match group.is_sample() {
            true => parts.push(Part::new(group, group.all_tests())),
            false => add_secret(group, &mut parts)?,
        }
    }
    Ok(parts)
}

/// What a group's own file says of its score. These keys are not inherited.
struct Rules {
    maximum: Option<f64>,
    aggregation: &'static str,
    required: Vec<String>,
}

impl Rules {
    fn of(group: &Group, usual_aggregation: &'static str) -> Result<Self, Problem> {
        let (none, settings) = (Settings::default(), &group.settings);
        let own = group.own.as_ref().unwrap_or(&none);
        // The draft has each key under another name.
        let key = |key, draft| if own.has(key) { key } else { draft };
        let maximum = key("max_score", "scoring.score");
        if own.text(maximum).is_some_and(|score| score == "unbounded") {
            return Err(settings.unsupported("a score that is `unbounded`"));
        }
        let aggregation = key("score_aggregation", "scoring.aggregation");
        let aggregation = own.choice(aggregation, &["pass-fail", "sum", "min"])?;
        let aggregation = aggregation.unwrap_or(usual_aggregation);
        // Some drafts give this score to each case, and others share it out.
        if aggregation == "sum" && group.tests.len() > 1 && own.text("scoring.score").is_some() {
            return Err(settings.problem(
                "`scoring.score` has had two meanings for a sum: give the group's `max_score`"
                    .into(),
            ));
        } else if own.text("scoring.max_score").is_some() {
            return Err(settings.unsupported("`max_score` under `scoring`"));
        }
        let required = own.words(key("require_pass", "scoring.require_pass"));
        Ok(Self { maximum: own.amount(maximum)?, aggregation, required })
    }
}

fn add_secret<'a>(secret: &'a Group, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    let settings = &secret.settings;
    let mut rules = Rules::of(secret, "sum")?;
    let maximum = *rules.maximum.get_or_insert(USUAL_POINTS as f64);
    let has_groups = secret.tree()[1..].iter().any(|inner| inner.own.is_some());
    if !has_groups || rules.aggregation == "pass-fail" {
        return add(secret, rules, parts);
    } else if rules.aggregation == "min" {
        return Err(settings.unsupported("the aggregation `min` over groups"));
    }
    let is_group =
        |it: &Group| it.own.is_some() && it.tree()[1..].iter().all(|it| it.own.is_none());
    if !secret.tests.is_empty() || !secret.groups.iter().all(is_group) {
        return Err(settings.problem(
            "secret has groups, so it may hold only folders that each have one test_group.yaml, at their top".into(),
        ));
    }
    for group in &secret.groups {
        let mut own = Rules::of(group, "pass-fail")?;
        own.required.extend(rules.required.iter().cloned());
        add(group, own, parts)?;
    }
    let total: Points = parts.iter().map(|part| &part.criterion.points).sum();
    match Some(total) > points::exact(maximum) {
        true => Err(settings
            .problem(format!("the groups are worth more than secret's `max_score` of {maximum}"))),
        false => Ok(()),
    }
}

fn add<'a>(group: &'a Group, rules: Rules, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    let Some(maximum) = rules.maximum else {
        return Err(group.settings.unsupported("a group with no `max_score`, which is unbounded,"));
    };
    let mut part = Part::new(group, group.all_tests());
    let criterion = &mut part.criterion;
    criterion.points = points::exact(maximum).unwrap_or_default();
    part.scoring = match rules.aggregation {
        "pass-fail" => Scoring::Forbidden,
        _ if criterion.points.is_zero() => Scoring::Ignored,
        "min" => Scoring::Accepted(maximum),
        _ => Scoring::Accepted(maximum / part.tests.len() as f64),
    };
    if rules.aggregation != "pass-fail" {
        criterion.credit = Credit::Proportional;
        criterion.group.takes_least = rules.aggregation == "min";
    }
    for name in rules.required {
        let full_names = [name.clone(), format!("secret/{name}")];
        let needs = &mut criterion.group.needs_accepted;
        match parts.iter().map(|it| &it.criterion).find(|it| full_names.contains(&it.name)) {
            // A group that is not run counts as rejected, so what it needs is needed too.
            Some(other) => {
                needs.extend(other.group.needs_accepted.iter().chain([&other.name]).cloned())
            }
            None if name == "sample" => {}
            None => {
                let message =
                    format!("`require_pass` names `{name}`, which is not an earlier group");
                return Err(group.settings.problem(message));
            }
        }
    }
    parts.push(part);
    Ok(())
}
