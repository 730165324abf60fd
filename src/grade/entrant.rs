//! Finds the work for an assignment, and makes it ready to run.

use std::path::Path;
use std::sync::OnceLock;

use super::{Grader, builtin};
use crate::build::{self, Notes, Runnable};
use crate::error::Result;
use crate::judge::Judgement;
use crate::reason::Reason;
use crate::report::{BuildReport, BuildStatus};
use crate::rules::{self, SearchShape};
use crate::submission::{Submission, Work, find_work};
use crate::suite::{Assignment, Reference, files_of_program};
use crate::syntax::Outline;
use crate::verdict::Verdict;

/// A program that can be given cases.
pub struct Entrant {
    pub runnable: Runnable,
    /// `None` for an executable or a command.
    pub language: Option<String>,
    pub notes: Notes,
    /// `None` if there is no source, or no grammar for it.
    pub outline: Option<Outline>,
    search: OnceLock<SearchShape>,
}

impl Entrant {
    fn new(
        runnable: Runnable,
        language: Option<String>,
        notes: Notes,
        outline: Option<Outline>,
    ) -> Self {
        Self { runnable, language, notes, outline, search: OnceLock::new() }
    }

    pub fn search(&self) -> Option<&SearchShape> {
        self.outline
            .as_ref()
            .map(|outline| self.search.get_or_init(|| rules::search_shape(outline)))
    }
}

pub struct Prepared {
    pub build: BuildReport,
    /// Without one, every case and rule gets this judgement.
    pub entrant: Result<Entrant, Judgement>,
}

impl Prepared {
    fn stopped(status: BuildStatus, obstacle: Judgement) -> Self {
        Self { build: BuildReport::new(status, obstacle.message.clone()), entrant: Err(obstacle) }
    }

    fn error(cause: impl std::fmt::Display) -> Self {
        Self::stopped(BuildStatus::GraderError, Judgement::error(cause))
    }

    fn ready(entrant: Entrant) -> Self {
        Self { build: BuildReport::new(BuildStatus::Ok, String::new()), entrant: Ok(entrant) }
    }
}

pub fn prepare(
    grader: &Grader,
    assignment: &Assignment,
    submission: Option<&Submission>,
) -> Prepared {
    let prepared = match (submission, &assignment.reference) {
        (Some(submission), _) => build_work(grader, assignment, submission),
        (None, Some(Reference::Path(path))) => match instructors_source(path) {
            Ok(submission) => build_work(grader, assignment, &submission),
            Err(why) => Ok(Prepared::error(why)),
        },
        (None, Some(Reference::Builtin(name))) => {
            Runnable::own(&grader.builder, &builtin::arguments(*name)).map(|runnable| {
                Prepared::ready(Entrant::new(
                    runnable,
                    Some("rust".into()),
                    Notes::default(),
                    Some(builtin::outline(*name)),
                ))
            })
        }
        (None, None) => {
            Ok(Prepared::error(format!("{} names no `reference`", assignment.file.display())))
        }
    };
    prepared.unwrap_or_else(Prepared::error)
}

fn build_work(
    grader: &Grader,
    assignment: &Assignment,
    submission: &Submission,
) -> Result<Prepared> {
    let builder = &grader.builder;
    let without_source =
        |runnable| Prepared::ready(Entrant::new(runnable, None, Notes::default(), None));
    let program = match find_work(submission, assignment, grader.suite) {
        Work::Source(program) => program,
        Work::Executable(file) => {
            return builder.executable(file, &submission.files).map(without_source);
        }
        Work::Command(words) => return builder.command(words).map(without_source),
        Work::Missing(message) => {
            return Ok(Prepared::stopped(
                BuildStatus::Missing,
                Judgement::new(Verdict::NotRun, Reason::Missing, message),
            ));
        }
        Work::Unclear { reason, message } => {
            return Ok(Prepared::stopped(BuildStatus::Missing, Judgement::review(reason, message)));
        }
    };
    let build::Build { runnable, notes } = builder.source(&program, submission, assignment)?;
    let mut prepared = match runnable {
        Some(runnable) => Prepared::ready(Entrant::new(
            runnable,
            Some(program.language.clone()),
            notes.clone(),
            program.outline(),
        )),
        None => Prepared::stopped(
            BuildStatus::Failed,
            Judgement::new(Verdict::NotRun, Reason::BuildFailed, "The program does not build."),
        ),
    };
    prepared.build = BuildReport {
        log: notes.log,
        files: program.files.iter().map(|file| file.path.clone()).collect(),
        language: Some(program.language),
        accommodations: notes.accommodations,
        ..prepared.build
    };
    Ok(prepared)
}

/// A lone file comes with the headers and modules that it uses, such as `testlib.h`.
pub fn instructors_source(path: &Path) -> Result<Submission> {
    let mut source = Submission::read_for_one(path)?;
    for neighbour in files_of_program(path).iter().skip(1).filter(|_| path.is_file()) {
        source.files.extend(Submission::read_for_one(neighbour)?.files);
    }
    source.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(source)
}
