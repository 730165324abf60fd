//! Works out a time limit for an ICPC package that states none.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use super::check::read_sample;
use crate::case::{Case, Driver};
use crate::engine::{Grader, Settings, Task};
use crate::error::{Result, bail};
use crate::files;
use crate::hash::Fingerprint;
use crate::reason::Reason;
use crate::report::BuildStatus;
use crate::suite::{self, Assignment, Demand, Problems, Requirement, Suite};

/// Python's own limit is this many times its slowest solution, where the common limit is less.
const PYTHON_MULTIPLIER: f64 = 2.0;

/// The slowest case of the slowest accepted solution, in seconds, by language.
type Slowest = BTreeMap<String, f64>;

/// Gives each such package its limit. The error is a fault of the package's.
pub fn derive_time_limits(suite: &mut Suite, settings: &Settings) -> Result<()> {
    for index in 0..suite.assignments.len() {
        let assignment = &suite.assignments[index];
        let timing = assignment.package.as_ref().map(|it| (it.time_multiplier, it.time_resolution));
        let Some((Some(multiplier), step)) = timing else { continue };
        let mut slowest = measure(suite, assignment, settings)?;
        // Contests time Python under PyPy. Under CPython it would make the limit too long for the others.
        let python = slowest.remove("python");
        let Some(base) = slowest.into_values().reduce(f64::max).or(python) else {
            let name = &assignment.name;
            bail!(Suite, "no accepted solution of {name} runs, so it has no time limit");
        };
        let seconds = (base * multiplier / step).ceil().max(1.0) * step;
        let python_factor = (python.unwrap_or(0.0) * PYTHON_MULTIPLIER / seconds).ceil().max(1.0);
        let factors = Arc::new(BTreeMap::from([("python".to_owned(), python_factor)]));

        let assignment = &mut suite.assignments[index];
        assignment.limits.cpu = Duration::from_secs_f64(seconds);
        assignment.limits.wall = assignment.limits.cpu * 2 + Duration::from_secs(2);
        for case in &mut assignment.cases {
            (case.limits.cpu, case.limits.wall) = (assignment.limits.cpu, assignment.limits.wall);
            case.time_factors = factors.clone();
        }
    }
    Ok(())
}

/// Whether the limit must leave room for this sample's run of this case.
fn bounds_time(demand: &Demand, case: &Case) -> bool {
    let Demand::Meets(all) = demand else { return demand.is_right() };
    // A program that an interactor has rejected may spin until it is stopped.
    let can_be_timed = demand.is_right() || !matches!(case.driver, Driver::Interactor(_));
    can_be_timed && all.iter().any(|it: &Requirement| it.bounds_time && it.covers(&case.name))
}

/// The result is kept beside the builds, so that every later run has the same limit.
fn measure(suite: &Suite, assignment: &Assignment, settings: &Settings) -> Result<Slowest> {
    let samples = suite::samples(assignment, &mut Problems::default(), &mut Vec::new());
    let mut key = Fingerprint::of(assignment.cases.iter().map(|case| case.content));
    key.add(format!("{:?}", assignment.package.as_ref().map(|it| (&it.includes, &it.constants))));
    let mut timed = Vec::new();
    for sample in &samples {
        let cases = assignment.cases.iter().filter(|case| bounds_time(&sample.demand, case));
        let cases = Vec::from_iter(cases.cloned());
        if !cases.is_empty() {
            let solution = read_sample(assignment, sample)?;
            key.add_files(&solution.files);
            cases.iter().for_each(|case| key.add(&case.name));
            timed.push((solution, cases));
        }
    }
    let path = settings.cache.as_ref().map(|cache| cache.join("times").join(key.to_hex()));
    let saved = path.as_ref().and_then(|path| fs::read(path).ok());
    if let Some(known) = saved.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(known);
    }

    let grader = Grader::new(suite, Settings { cases: Vec::new(), ..settings.clone() });
    let (mut slowest, mut is_whole) = (Slowest::default(), true);
    for (solution, cases) in timed {
        let task = Task::new(Some(&solution), settings.jobs).without_feedback();
        let report = grader.grade_assignment(&Assignment { cases, ..assignment.clone() }, task);
        is_whole &= !report.cases.iter().any(|case| case.verdict.is_undecided());
        let finished = report.cases.iter().filter(|case| {
            !case.verdict.is_timeout() && case.reason != Some(Reason::HugeAllocation)
        });
        let longest =
            finished.filter_map(|case| case.usage.cpu_ms.or(case.usage.wall_ms)).max().unwrap_or(0);
        if report.build.status == BuildStatus::Ok {
            let known = slowest.entry(report.build.language.unwrap_or_default()).or_default();
            *known = known.max(longest as f64 / 1000.0);
        }
    }
    if let Some(path) = path.filter(|_| is_whole && !slowest.is_empty()) {
        // A cache that cannot be written only costs time.
        _ = files::write(&path, crate::report::json(&slowest));
    }
    Ok(slowest)
}
