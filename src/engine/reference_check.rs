//! Before anyone is graded, the reference must pass on this machine. If it does not, a student's
//! failure would say nothing about the student.

use super::assignment::AssignmentRun;
use super::program::instructors_source;
use super::{Grader, Settings, Task, other_rules};
use crate::build::own_identity;
use crate::case::Case;
use crate::error::{Error, Result, error};
use crate::files;
use crate::hash::Fingerprint;
use crate::outcome::{Judgement, missing_dependency};
use crate::reason::Reason;
use crate::report::BuildStatus;
use crate::score::AssignmentRecord;
use crate::suite::{Assignment, Reference};
use crate::text::clip;
use crate::verdict::Verdict;

pub struct ReferenceFailure {
    /// Fit for students: it quotes no source and no hidden case.
    summary: String,
    /// What the machine lacks, if that is why. The name comes from the reference's source.
    lack: String,
    for_staff: String,
    /// It follows other rules than the judge, so the machine is not to blame.
    has_other_rules: bool,
}

impl ReferenceFailure {
    fn of_rules(for_staff: String) -> Self {
        let summary = "the reference solution and the judge follow different rules".into();
        Self { summary, lack: String::new(), for_staff, has_other_rules: true }
    }

    pub fn disagreement(&self) -> Option<String> {
        self.has_other_rules.then(|| format!("{}.\n    {}", self.summary, self.for_staff))
    }

    pub fn to_judgement(&self) -> Judgement {
        let command =
            if self.has_other_rules { "check" } else { "run --reference --audience staff" };
        let advice = format!("Staff can see why with `grader {command}`.");
        let Self { summary, lack, .. } = self;
        let mut judgement = Judgement::error(&format!("{summary}{lack}. {advice}"));
        // A tool is the machine's, where a header or a module may be the instructor's own.
        let lack = if lack.contains("the tool `") { lack.as_str() } else { "" };
        let told = Judgement::error(&format!("{summary}{lack}. {advice}"));
        judgement.evidence.for_student = Some(told.message);
        judgement.evidence.for_staff = Some(self.for_staff.clone());
        judgement
    }

    pub fn to_error(&self, assignment: &Assignment) -> Error {
        let detail = self.for_staff.replace('\n', "\n  ");
        let Self { summary, lack, .. } = self;
        let message =
            format!("nobody was graded for {}: {summary}{lack}.\n  {detail}", assignment.name);
        if self.has_other_rules { error!(Suite, "{message}") } else { error!(Host, "{message}") }
    }
}

/// A pass is kept beside the builds, so it is paid for once. A built-in reference needs nothing of the host.
pub fn check(grader: &Grader, assignment: &Assignment) -> Option<ReferenceFailure> {
    let Some(Reference::Path(path)) = &assignment.reference else { return None };
    let cases: Vec<&Case> =
        assignment.cases.iter().filter(|case| grader.settings.selects(case)).collect();
    let key = instructors_source(assignment, path)
        .map(|source| key(grader, assignment, &cases, &source.files));
    let mark = grader
        .settings
        .cache
        .as_ref()
        .zip(key.ok())
        .map(|(cache, key)| cache.join("references").join(key));
    if mark.as_ref().is_some_and(|mark| mark.exists()) {
        return None;
    }
    let task = Task::new(None, grader.settings.jobs).without_feedback();
    let record = AssignmentRun::new(grader, assignment, task).record();
    let outcomes =
        cases.iter().filter_map(|&case| Some((case, &record.cases.get(&case.name)?.judgement)));
    let is_extra = |case: &Case| assignment.criteria[case.criterion].extra;
    let failed = Vec::from_iter(outcomes.filter(|(case, it)| is_failure(it, is_extra(case))));
    let failure = other_rules::of_reference(grader, assignment, &failed)
        .map(ReferenceFailure::of_rules)
        .or_else(|| failure(&record, &failed, cases.len()));
    if let (None, Some(mark)) = (&failure, mark) {
        // A cache that cannot be written only costs time.
        let _: Result<()> = files::write(&mark, "");
    }
    failure
}

fn key(
    grader: &Grader,
    assignment: &Assignment,
    cases: &[&Case],
    source: &[files::File],
) -> String {
    let Settings { level, seed, time_factor, .. } = grader.settings;
    let run = format!("{:?}", (&assignment.name, assignment.limits, level, seed, time_factor));
    let environment = grader.builder.environment(assignment);
    let mut key = Fingerprint::of([own_identity(), &environment, &grader.suite.hash, &run]);
    cases.iter().for_each(|case| key.add(&case.name));
    key.add_files(source);
    key.to_hex()
}

fn failure(
    record: &AssignmentRecord,
    failed: &[(&Case, &Judgement)],
    count: usize,
) -> Option<ReferenceFailure> {
    // A case that was skipped says less than the one that caused it.
    let (case, judgement) =
        failed.iter().min_by_key(|(_, each)| each.verdict == Verdict::NotRun)?;
    let (what, detail) = if record.build.status == BuildStatus::Ok {
        let evidence = &judgement.evidence;
        let shown =
            [&evidence.difference, &evidence.stderr, &evidence.for_staff].into_iter().flatten();
        let lines = [format!("{}: case `{}`: {}", case.place, case.name, judgement.message)];
        let what = format!("fails {} of its {count} cases", failed.len());
        (what, Vec::from_iter(lines.into_iter().chain(shown.cloned())).join("\n"))
    } else {
        (
            "does not build".to_owned(),
            format!("{}\n{}", record.build.message, clip(record.build.full_log(), 20)),
        )
    };
    let lack =
        missing_dependency(&detail).map(|lack| format!(", which lacks {lack}")).unwrap_or_default();
    let summary = format!("the reference solution {what} on this machine");
    Some(ReferenceFailure {
        summary,
        lack,
        for_staff: detail.trim().to_owned(),
        has_other_rules: false,
    })
}

/// Part of a checker's credit will do, and so will a doubt that is about the program and not the machine.
/// The reference need not earn extra credit.
fn is_failure(judgement: &Judgement, is_extra: bool) -> bool {
    use Reason::{CannotStart, HarnessFailed, MissingDependency, NeedsNamespaces, RefusedCall};
    let blames_host = matches!(
        judgement.reason,
        Some(CannotStart | HarnessFailed | MissingDependency | NeedsNamespaces | RefusedCall)
    );
    blames_host
        || (judgement.has_earned_nothing() && !is_extra)
        || judgement.verdict == Verdict::GraderError
}
