//! What each reader may see. This is the one place that decides it.

use std::collections::{HashMap, HashSet};

use super::{AssignmentReport, CaseReport, Report};
use crate::outcome::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Audience {
    /// Sees only the number, the criterion and the verdict of a hidden case
    Student,
    /// Sees everything
    Staff,
}

impl Report {
    pub fn seen_by(&self, audience: Audience) -> Self {
        let mut report = self.clone();
        if audience == Audience::Student {
            report.assignments.iter_mut().for_each(conceal);
        }
        report
    }

    /// For a reader who lacks the suite, which the command that replays a case needs.
    pub fn without_replays(&self) -> Self {
        let mut report = self.clone();
        let cases = report.assignments.iter_mut().flat_map(|assignment| &mut assignment.cases);
        cases.for_each(|case| case.replay = None);
        report
    }
}

fn conceal(assignment: &mut AssignmentReport) {
    let AssignmentReport { criteria, cases, .. } = assignment;
    cases.iter_mut().for_each(|case| case.evidence.for_staff = None);
    // A criterion that stands for one case has that case's name, which must go too.
    let implied: HashSet<String> =
        criteria.iter().filter(|each| each.implied).map(|each| each.name.clone()).collect();
    let mut renamed = HashMap::new();
    for (case, number) in cases.iter_mut().filter(|case| case.hidden).zip(1..) {
        let name = format!("hidden {number}");
        let mut criterion = std::mem::take(&mut case.criterion);
        if implied.contains(&criterion) {
            renamed.insert(std::mem::replace(&mut criterion, name.clone()), name.clone());
        }
        *case = CaseReport {
            name,
            criterion,
            hidden: true,
            verdict: case.verdict,
            reason: None,
            message: String::new(),
            usage: Usage::default(),
            evidence: Box::default(),
            replay: None,
        };
    }
    for criterion in criteria {
        if let Some(name) = renamed.get(&criterion.name) {
            (criterion.name, criterion.title) = (name.clone(), name.clone());
        }
        for required in &mut criterion.unmet {
            *required = renamed.get(required).unwrap_or(required).clone();
        }
    }
}
