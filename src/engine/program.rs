//! Finds the work for an assignment, and makes it ready to run.

mod failure;

use std::path::Path;
use std::sync::OnceLock;

use elsa::sync::FrozenMap;

use super::Grader;
use super::builds::{self, Builds};
use super::lines::{self, ForLines};
use super::test_runs::Outcomes;
use crate::build::{self, Notes, Purpose, Runnable};
use crate::error::{Error, Result, bail, error};
use crate::outcome::Judgement;
use crate::paths::file_name;
use crate::puzzles::Builtin;
use crate::reason::Reason;
use crate::report::{BuildReport, BuildStatus};
use crate::submission::{Program, Submission, Work, find_work};
use crate::suite::{Assignment, Reference, files_of_program};
use crate::syntax::Outline;
use crate::text::clip;
use crate::units::show_size;
use crate::verdict::Verdict;

/// One build of a program, which can be given cases.
pub struct BuiltProgram {
    pub runnable: Runnable,
    /// `None` for an executable or a command.
    pub language: Option<String>,
    pub notes: Notes,
    /// `None` if there is no source, or no grammar for it.
    pub outline: Option<Outline>,
    /// A reference of our own, which is told each case's rules.
    pub builtin: Option<Builtin>,
    /// Where cases are calls or tests, this is the build for most of them, and these make the others.
    pub others: Option<Box<Builds>>,
    /// Of each run of unit tests, by its table's name and whether it is sealed.
    pub test_outcomes: FrozenMap<(String, bool), Box<OnceLock<Result<Outcomes>>>>,
    /// Where some cases are shell lines.
    pub lines: Option<Box<ForLines>>,
}

pub struct Prepared {
    pub build: BuildReport,
    /// Without one, every case and rule gets this judgement.
    pub program: Result<BuiltProgram, Judgement>,
}

impl Prepared {
    fn stopped(status: BuildStatus, obstacle: Judgement) -> Self {
        Self { build: BuildReport::new(status, obstacle.message.clone()), program: Err(obstacle) }
    }

    pub fn error(error: &Error) -> Self {
        Self::stopped(BuildStatus::GraderError, Judgement::of_error(error))
    }

    /// `None` if there is work.
    pub fn without_work(work: &Work) -> Option<Self> {
        let obstacle = match work {
            Work::Missing(message) => Judgement::new(Verdict::NotRun, Reason::Missing, message),
            Work::Unclear { reason, message } => Judgement::review(reason.clone(), message),
            _ => return None,
        };
        Some(Self::stopped(BuildStatus::Missing, obstacle))
    }

    pub fn ready(
        runnable: Runnable,
        language: Option<&str>,
        notes: Notes,
        outline: Option<Outline>,
    ) -> Self {
        let program = BuiltProgram {
            runnable,
            language: language.map(String::from),
            notes,
            outline,
            builtin: None,
            others: None,
            test_outcomes: FrozenMap::new(),
            lines: None,
        };
        Self { build: BuildReport::new(BuildStatus::Ok, String::new()), program: Ok(program) }
    }

    /// The program, where it is one that we cannot do without, such as the instructor's.
    pub fn require(&self, name: &str) -> Result<&BuiltProgram> {
        let error = match (&self.program, self.build.status) {
            (Ok(program), _) => return Ok(program),
            (_, BuildStatus::Failed) => {
                error!(Suite, "{name} does not build:\n{}", clip(self.build.full_log(), 20))
            }
            (Err(obstacle), _) => error!(Suite, "{name} cannot be run: {}", obstacle.message),
        };
        Err(error.told_as(format!("{} does not build", file_name(name))))
    }
}

/// Without a submission, the reference.
pub fn prepare(
    grader: &Grader,
    assignment: &Assignment,
    submission: Option<&Submission>,
) -> Result<Prepared> {
    match (submission, &assignment.reference) {
        (Some(submission), _) => build_work(grader, assignment, submission),
        (None, Some(Reference::Path(path))) => {
            build_work(grader, assignment, &instructors_source(assignment, path)?)
        }
        (None, Some(Reference::Builtin(builtin))) => {
            let runnable = Runnable::own(&grader.builder, &builtin.command())?;
            let (language, outline) = (Some(Builtin::LANGUAGE), Some(builtin.outline()));
            let Prepared { build, program } =
                Prepared::ready(runnable, language, Notes::default(), outline);
            let program =
                program.map(|program| BuiltProgram { builtin: Some(*builtin), ..program });
            Ok(Prepared { build, program })
        }
        (None, None) => bail!(Suite, "{} names no `reference`", assignment.file.display()),
    }
}

pub fn build_work(
    grader: &Grader,
    assignment: &Assignment,
    submission: &Submission,
) -> Result<Prepared> {
    if let Some(needs) = &assignment.lines {
        return lines::prepare(grader, assignment, needs, submission);
    }
    let with_includes = with_includes(grader, assignment, submission);
    let assignment = with_includes.as_ref().unwrap_or(assignment);
    let builder = &grader.builder.for_assignment(assignment)?;
    let without_source = |runnable| Prepared::ready(runnable, None, Notes::default(), None);
    let (submission, renamed) = &submission.with_wanted_names(assignment);
    let program = match find_work(submission, assignment, grader.suite) {
        Work::Source(program) => program,
        Work::Executable(file) => {
            return Ok(without_source(builder.executable(file, submission, assignment)?));
        }
        Work::Command(words) => return Ok(without_source(builder.command(words)?)),
        none => return Prepared::without_work(&none).ok_or_else(|| error!(Host, "it has a bug")),
    };
    let is_own = |path: &str| assignment.provided.iter().all(|it| it.path != path);
    let size: usize =
        program.files.iter().filter(|it| is_own(&it.path)).map(|it| it.text.len()).sum();
    if let Some(most) = assignment.package.as_ref().and_then(|it| it.largest_code)
        && size as u64 > most
    {
        let message = format!("The source is over the problem's limit of {}.", show_size(most));
        let obstacle = Judgement::new(Verdict::NotRun, Reason::BuildFailed, message);
        let log = obstacle.message.clone();
        let stopped = Prepared::stopped(BuildStatus::Failed, obstacle);
        return Ok(Prepared { build: BuildReport { log, ..stopped.build }, ..stopped });
    }
    let mut prepared = match &assignment.calls {
        Some(calls) if program.entry().grammar.is_some() => {
            builds::prepare(grader, assignment, calls, program, submission)?
        }
        _ => build_source(grader, assignment, &program, submission, &Purpose::Whole)?,
    };
    prepared.build.accommodations.splice(..0, renamed.iter().cloned());
    Ok(prepared)
}

pub fn build_source(
    grader: &Grader,
    assignment: &Assignment,
    program: &Program,
    submission: &Submission,
    purpose: &Purpose,
) -> Result<Prepared> {
    let builder = &grader.builder.for_assignment(assignment)?;
    let build::Build { runnable, mut notes } =
        builder.source(program, submission, assignment, purpose)?;
    // A build that fails with calls or tests in it is tried again without them.
    if runnable.is_none() && [Purpose::Whole, Purpose::Calls(Vec::new())].contains(purpose) {
        failure::explain(
            builder,
            grader.suite,
            assignment,
            submission,
            program,
            purpose,
            &mut notes,
        )?;
    }
    notes.keep_harness_private(program, submission, assignment);
    let judged = build::judged(program, submission, assignment, &notes);
    let mut prepared = match runnable {
        Some(runnable) => {
            Prepared::ready(runnable, Some(&program.language), notes.clone(), judged.outline())
        }
        None => Prepared::stopped(
            BuildStatus::Failed,
            notes.review().unwrap_or_else(|| {
                Judgement::new(Verdict::NotRun, Reason::BuildFailed, "The program does not build.")
            }),
        ),
    };
    prepared.build = BuildReport {
        for_staff: Some(notes.full_log).filter(|log| !log.is_empty()),
        log: notes.log,
        files: judged.paths,
        language: Some(program.language.clone()),
        accommodations: notes.accommodations,
        ..prepared.build
    };
    Ok(prepared)
}

/// The assignment, providing what its package includes for the submission's language.
fn with_includes(
    grader: &Grader,
    assignment: &Assignment,
    submission: &Submission,
) -> Option<Assignment> {
    let package = assignment.package.as_ref().filter(|it| !it.includes.is_empty())?;
    let language = match find_work(submission, assignment, grader.suite) {
        Work::Source(program) => Some(program.language),
        // The work may be no program until the included driver is beside it.
        _ => {
            submission.files.iter().find_map(|it| Some(assignment.languages.of(&it.path)?.0.into()))
        }
    };
    Some(Assignment { provided: package.includes_for(language.as_deref()), ..assignment.clone() })
}

/// A lone file comes with the headers and modules that it uses, such as `testlib.h`.
pub fn instructors_source(assignment: &Assignment, path: &Path) -> Result<Submission> {
    let mut source = Submission::read_for_one(path)?;
    for neighbour in files_of_program(path).iter().skip(1).filter(|_| path.is_file()) {
        source.files.extend(Submission::read_for_one(neighbour)?.files);
    }
    assignment.package.iter().for_each(|it| it.constants.fill_files(&mut source.files));
    source.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Submission { is_instructors: true, ..source })
}
