//! Turns groups into criteria, as the legacy format's default grader scores them.

use std::ops::Range;

use num_traits::Zero;

use super::Version;
use super::groups::Group;
use super::scoring::Part;
use super::validator::Validator;
use crate::case::Scoring;
use crate::points::{self, Points, whole};
use crate::suite::Credit;
use crate::suite::document::Problem;

/// Packages in the later formats may still be scored this way, and their keys show it.
pub fn applies(data: &Group, version: Version) -> Result<bool, Problem> {
    let using = |keys: &str| {
        let mut files = data.tree().into_iter().filter_map(|group| group.own.as_ref());
        files.find(|own| keys.split(' ').any(|key| own.has(key)))
    };
    let legacy = using("on_reject grading grader_flags accept_score reject_score range");
    match (legacy, using("max_score score_aggregation require_pass scoring")) {
        (Some(file), Some(_)) => {
            Err(file.unsupported("a mixture of the legacy keys for scoring and the later ones"))
        }
        _ => Ok(version == Version::Legacy || legacy.is_some()),
    }
}

pub fn parts<'a>(data: &'a Group, validator: &Validator) -> Result<Vec<Part<'a>>, Problem> {
    let mut parts = Vec::new();
    add(data, validator, &mut parts)?;
    Ok(parts)
}

/// When a group counts as accepted.
#[derive(Clone, Copy, PartialEq)]
enum Acceptance {
    IfAll,
    IfAny,
    Always,
}

struct Rules {
    mode: &'static str,
    acceptance: Acceptance,
    /// Judging stops at the first rejection.
    breaks: bool,
    ignores_sample: bool,
}

impl Rules {
    fn of(group: &Group) -> Result<Self, Problem> {
        let settings = &group.settings;
        let flags = settings.words("grader_flags");
        let last = |words: &'static str| {
            flags.iter().rev().find_map(|flag| words.split(' ').find(|word| word == flag))
        };
        let ignores_sample = group.name.is_empty() && last("ignore_sample").is_some();
        let has_choice = !ignores_sample && group.tests.len() + group.groups.len() > 1;
        let mode = last("sum avg min max").unwrap_or("sum");
        if settings.text("grading").is_some_and(|grading| grading != "default") {
            return Err(settings.unsupported("a custom grader"));
        } else if settings.amount("reject_score")?.is_some_and(|score| score != 0.0) {
            return Err(settings.unsupported("a `reject_score` other than 0"));
        } else if has_choice && (mode == "max" || (!group.groups.is_empty() && mode != "sum")) {
            let name = format!("data/{}", group.name);
            return Err(settings.unsupported(&format!("`grader_flags: {mode}` for {name}")));
        }
        let acceptance = match last("worst_error first_error always_accept") {
            Some("always_accept") => Acceptance::Always,
            _ if last("accept_if_any_accepted").is_some() => Acceptance::IfAny,
            _ => Acceptance::IfAll,
        };
        let breaks = settings.choice("on_reject", &["break", "continue"])? != Some("continue");
        Ok(Self { mode, acceptance, breaks, ignores_sample })
    }
}

/// What it takes for a group to be accepted.
#[derive(Clone, Default)]
struct Condition {
    /// Every case of these parts is accepted.
    accepted: Vec<usize>,
    /// Each of these parts earns something.
    earning: Vec<usize>,
    /// And something that criteria cannot express.
    is_unclear: bool,
}

impl Condition {
    fn add(&mut self, other: Self) {
        self.accepted.extend(other.accepted);
        self.earning.extend(other.earning);
        self.is_unclear |= other.is_unclear;
    }

    /// Makes these parts earn nothing unless it holds.
    fn impose(&self, on: Range<usize>, parts: &mut [Part], group: &Group) -> Result<(), Problem> {
        if self.is_unclear || self.earning.iter().any(|&other| other >= on.start) {
            return Err(group.settings.unsupported(&format!(
                "`on_reject: break` for data/{}, with `accept_if_any_accepted` or `always_accept` placed as they are,",
                group.name
            )));
        }
        let names =
            Vec::from_iter(self.accepted.iter().map(|&it| parts[it].criterion.name.clone()));
        for Part { criterion, .. } in &mut parts[on] {
            criterion.requires.extend(&self.earning);
            let is_news = |name: &&String| {
                **name != criterion.name || criterion.credit != Credit::AllOrNothing
            };
            criterion.group.needs_accepted.extend(names.iter().filter(is_news).cloned());
        }
        Ok(())
    }
}

fn add<'a>(
    group: &'a Group,
    validator: &Validator,
    parts: &mut Vec<Part<'a>>,
) -> Result<Condition, Problem> {
    let (rules, first) = (Rules::of(group)?, parts.len());
    let is_top = group.name.is_empty();
    let loses_all = rules.breaks && rules.acceptance == Acceptance::IfAll && !is_top;
    let mut all = Condition::default();
    if !group.tests.is_empty() {
        parts.push(own_part(group, &rules, validator)?);
        all.accepted.push(first);
        // The cases lie among the groups, in the order of their names.
        all.is_unclear = rules.breaks && !loses_all && !group.groups.is_empty();
    }
    for inner in &group.groups {
        let start = parts.len();
        let condition = add(inner, validator, parts)?;
        if rules.ignores_sample && inner.is_sample() {
            parts.iter_mut().for_each(|part| part.criterion.points.set_zero());
            continue;
        } else if rules.breaks && !loses_all {
            all.impose(start..parts.len(), parts, group)?;
        }
        all.add(condition);
    }
    if loses_all {
        all.impose(first..parts.len(), parts, group)?;
    }
    let earns_if_any = group.groups.is_empty() && rules.mode != "min" && !validator.gives_scores;
    Ok(match rules.acceptance {
        Acceptance::Always => Condition::default(),
        Acceptance::IfAny if group.tests.len() + group.groups.len() > 1 => {
            Condition { accepted: Vec::new(), earning: vec![first], is_unclear: !earns_if_any }
        }
        _ => all,
    })
}

/// The cases that lie in the group's own folder.
fn own_part<'a>(
    group: &'a Group,
    rules: &Rules,
    validator: &Validator,
) -> Result<Part<'a>, Problem> {
    let settings = &group.settings;
    let shares = if rules.mode == "sum" { group.tests.len() } else { 1 };
    let highest = settings.words("range").get(1).and_then(|score| score.parse::<f64>().ok());
    let highest = highest.filter(|score| validator.gives_scores && (0.0..=1e9).contains(score));
    let each = settings.amount("accept_score")?.unwrap_or(1.0);
    let out_of = highest.map_or(each, |highest| highest / shares as f64);

    let mut part = Part::new(group, group.tests.iter().collect());
    let criterion = &mut part.criterion;
    let of_each = || points::exact(each).map_or(Points::zero(), |each| each * whole(shares));
    criterion.points = highest.and_then(points::exact).unwrap_or_else(of_each);
    let needs_all = rules.mode == "min" || (rules.breaks && rules.acceptance == Acceptance::IfAll);
    if !needs_all && rules.breaks && rules.mode == "avg" && group.tests.len() > 1 {
        return Err(settings.unsupported("an average of the cases up to a rejection"));
    }
    if validator.gives_scores || !needs_all {
        criterion.credit = Credit::Proportional;
        criterion.group.takes_least = rules.mode == "min";
        criterion.group.stops_at_rejection = rules.breaks;
    }
    if out_of > 0.0 {
        part.scoring = Scoring::Accepted(out_of);
    }
    Ok(part)
}
