//! Tests a suite by grading programs whose verdicts are known.

use std::path::PathBuf;

use super::{labels, matrix};
use crate::engine::{Grader, Task};
use crate::error::{Error, Result};
use crate::parallel;
use crate::points::Score;
use crate::reason::Reason;
use crate::report::marked_by_hand;
use crate::report::{AssignmentReport, BuildStatus, CaseReport, Standing};
use crate::submission::Submission;
use crate::suite::{self, Assignment, Demand, Problems, Sample};
use crate::text::clip;
use crate::verdict::Verdict;

/// A right program may use this share of a limit, which leaves room for a slower machine.
const MOST_OF_A_LIMIT: f64 = 2.0 / 3.0;

enum Role {
    Reference,
    Starter(PathBuf),
    Sample(Sample),
}

impl Role {
    fn name(&self) -> String {
        match self {
            Self::Reference => "the reference".into(),
            Self::Starter(_) => "the starter".into(),
            Self::Sample(sample) => format!("sample {}", sample.name),
        }
    }

    fn is_right(&self) -> bool {
        match self {
            Self::Reference => true,
            Self::Starter(_) => false,
            Self::Sample(sample) => sample.demand.is_right(),
        }
    }
}

/// The programs to grade for one assignment.
pub struct Check<'a> {
    assignment: &'a Assignment,
    roles: Vec<Role>,
    problems: Vec<String>,
    notes: Vec<String>,
}

pub struct Checked {
    pub summary: String,
    pub problems: Vec<String>,
    pub has_grader_error: bool,
}

impl<'a> Check<'a> {
    pub fn plan(assignment: &'a Assignment) -> Self {
        let mut problems = Problems::default();
        let mut notes =
            assignment.package.as_ref().map(|package| package.notes.clone()).unwrap_or_default();
        // A package's reference is one of its samples.
        let reference = assignment.reference.iter().filter(|_| assignment.package.is_none());
        let mut roles: Vec<Role> = reference.map(|_| Role::Reference).collect();
        roles.extend(assignment.starter.clone().map(Role::Starter));
        let samples = suite::samples(assignment, &mut problems, &mut notes);
        roles.extend(samples.into_iter().map(Role::Sample));
        let mut problems = problems.into_lines();
        for (sentence, is_named) in suite::inexpressible_calls(assignment) {
            (if is_named { &mut problems } else { &mut notes }).push(sentence);
        }
        if !roles.iter().any(Role::is_right) {
            problems.push("nothing shows that full marks can be had: name a `reference`, or add a right sample".into());
        }
        Self { assignment, roles, problems, notes }
    }

    pub fn program_count(&self) -> usize {
        self.roles.len()
    }

    pub fn run(self, grader: &Grader, progress: &(dyn Fn() + Sync)) -> Checked {
        let Self { assignment, roles, mut problems, notes } = self;
        let jobs = grader.settings.jobs;
        let reports = parallel::map(jobs, &roles, |role| {
            let submission = match role {
                Role::Reference => None,
                Role::Starter(path) => Some(Submission::read_for_one(path)?),
                Role::Sample(sample) => Some(read_sample(assignment, sample)?),
            };
            let skips_nothing = matches!(
                role,
                Role::Sample(Sample { demand: Demand::Meets(all), .. }) if labels::needs_every_case(all)
            );
            let task = Task::new(submission.as_ref(), (jobs / roles.len()).max(1));
            let report = grader
                .grade_assignment(assignment, Task { skips_nothing, ..task.without_feedback() });
            progress();
            Ok::<_, Error>(report)
        });
        let mut graded = Vec::new();
        for (role, report) in roles.iter().zip(reports) {
            match report {
                Ok(report) => graded.push((role, report)),
                Err(why) => problems.push(why.to_string()),
            }
        }
        for (role, report) in &graded {
            problems.extend(fault(role, report).map(|fault| format!("{} {fault}", role.name())));
        }
        problems.extend(grader.disagreement(assignment));
        problems.extend(super::bless::unsteady_generators(grader, assignment));
        let closest = closest_to_limit(&graded);
        if let Some((share, description)) = &closest
            && *share > MOST_OF_A_LIMIT
            && assignment.package.is_none()
        {
            problems.push(format!("a limit leaves too little room: {description}"));
        }
        let has_grader_error =
            graded.iter().any(|(_, report)| report.standing() == Standing::GraderError);
        let summary = summary(assignment, &graded, closest, &notes);
        Checked { summary, problems, has_grader_error }
    }
}

pub fn read_sample(assignment: &Assignment, sample: &Sample) -> Result<Submission> {
    let mut submission = Submission::read_for_one(&sample.path)?;
    assignment.package.iter().for_each(|it| it.constants.fill_files(&mut submission.files));
    // Java's entry point is a class, which is named as its file is.
    let names = sample.entry.iter().flat_map(|entry| [entry.clone(), format!("{entry}.java")]);
    let entry = names.into_iter().find(|name| submission.files.iter().any(|it| it.path == *name));
    submission.chosen.extend(entry.map(|entry| (assignment.name.clone(), entry)));
    Ok(submission)
}

/// How a program's report differs from what its role demands.
fn fault(role: &Role, report: &AssignmentReport) -> Option<String> {
    let total = &report.total;
    let is_labelled = matches!(
        role,
        Role::Sample(Sample { demand: Demand::Label { .. } | Demand::Meets(_), .. })
    );
    match role {
        _ if report.standing() == Standing::GraderError => {
            Some(format!("was not graded: {}", first_fault(report)))
        }
        _ if role.is_right() && !is_labelled => (report.standing() != Standing::Passed)
            .then(|| format!("must pass, but gets {total}: {}", first_fault(report))),
        _ if total.is_full() && !is_labelled => Some("earns full marks".into()),
        Role::Sample(sample) => unmet(&sample.demand, report)
            .map(|wanted| format!("must get {wanted}, but gets {total}: {}", first_fault(report))),
        _ => None,
    }
}

/// What a wrong sample should have got, if it did not.
fn unmet(demand: &Demand, report: &AssignmentReport) -> Option<String> {
    match demand {
        Demand::Passes => None,
        Demand::Partly => {
            report.total.score_certain().is_zero().then(|| "some of the points".into())
        }
        Demand::Gets(verdict, reason) => {
            let is_declared = |found: (Verdict, Option<&Reason>)| {
                found.0 == *verdict
                    && (reason.is_none() || found.1.map(Reason::to_string) == *reason)
            };
            (!report.findings().any(is_declared)).then(|| label(*verdict, reason.as_ref()))
        }
        Demand::Label { needs, allows } => {
            (!labels::has_label(report, needs, allows)).then(|| needs[0].name().into())
        }
        Demand::Meets(all) => all.iter().find_map(|it| labels::unmet(it, report)),
    }
}

fn label(verdict: Verdict, reason: Option<impl ToString>) -> String {
    match reason.map(|reason| reason.to_string()).filter(|reason| *reason != verdict.name()) {
        Some(reason) => format!("{} ({reason})", verdict.name()),
        None => verdict.name().to_owned(),
    }
}

fn first_fault(report: &AssignmentReport) -> String {
    if report.build.status != BuildStatus::Ok {
        return format!("{} {}", report.build.message, clip(&report.build.log, 6))
            .trim_end()
            .replace('\n', "\n    ");
    }
    let cases = report.cases.iter().filter(|case| !case.is_missed_extra());
    let cases = cases.map(|case| (case.verdict, &case.name, &case.reason, &case.message));
    let rules =
        report.rules.iter().map(|rule| (rule.verdict, &rule.name, &rule.reason, &rule.message));
    let faults = cases.chain(rules).filter(|(verdict, ..)| *verdict != Verdict::Passed);
    let first = faults.min_by_key(|(verdict, ..)| Standing::of([*verdict]));
    first.map_or_else(String::new, |(verdict, name, reason, message)| {
        let case = report.cases.iter().find(|case| case.name == *name);
        let said = case.and_then(|case| case.evidence.for_staff.as_ref());
        let said: String =
            said.iter().flat_map(|text| text.lines()).map(|line| format!("\n    {line}")).collect();
        format!("`{name}` is {}: {message}{said}", label(verdict, reason.as_ref()))
    })
}

/// The largest share of a time limit that a right program used, and a description of that run.
fn closest_to_limit(graded: &[(&Role, AssignmentReport)]) -> Option<(f64, String)> {
    let share = |case: &CaseReport| {
        Some(case.usage.cpu_ms? as f64 / case.usage.cpu_limit_ms?.max(1) as f64)
    };
    let right = graded.iter().filter(|(role, _)| role.is_right());
    let runs = right.flat_map(|(role, report)| {
        report.cases.iter().filter_map(move |case| Some((share(case)?, role, case)))
    });
    let (share, role, case) = runs.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let percent = share * 100.0;
    Some((share, format!("{} uses {percent:.0}% of the time for `{}`", role.name(), case.name)))
}

fn summary(
    assignment: &Assignment,
    graded: &[(&Role, AssignmentReport)],
    closest: Option<(f64, String)>,
    notes: &[String],
) -> String {
    let mut lines = vec![assignment.name.clone()];
    let mut wrong = Vec::new();
    let (mut right, mut full, mut reviewed) = (0, 0, 0);
    for (role, report) in graded {
        let Role::Sample(sample) = role else {
            lines.push(format!("  {} gets {}", role.name(), report.total));
            let missed = report.cases.iter().find(|it| role.is_right() && it.is_missed_extra());
            lines.extend(missed.map(|it| format!("  note: it fails the extra case `{}`", it.name)));
            continue;
        };
        reviewed += usize::from(report.total.is_undecided);
        if role.is_right() {
            right += 1;
            full += usize::from(report.total.is_full());
        } else {
            wrong.push((sample.name.as_str(), report));
        }
    }
    if right + wrong.len() > 0 {
        let caught = wrong.iter().filter(|(_, report)| !report.total.is_full()).count();
        lines.push(format!("  right samples at full marks: {full} of {right}"));
        lines.push(format!("  wrong samples caught: {caught} of {}", wrong.len()));
        lines.push(format!("  samples in review: {reviewed} of {}", right + wrong.len()));
    }
    lines.extend(closest.map(|(_, description)| format!("  closest to a limit: {description}")));
    let by_hand = Some(Score::of(&assignment.manual_points())).filter(|it| !it.is_zero());
    lines.extend(by_hand.map(|points| format!("  {}", marked_by_hand(points))));
    if assignment.package.is_some() {
        let limit = crate::units::show_duration(assignment.limits.cpu);
        lines.push(format!("  the time limit is {limit}"));
    }
    lines.extend(notes.iter().map(|note| format!("  note: {note}")));
    if !wrong.is_empty() {
        lines.push(format!("\n{}", matrix::draw(&wrong)));
    }
    lines.join("\n") + "\n"
}
