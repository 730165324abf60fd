//! Grades one submission: builds it, runs its cases, and scores what came of them.

mod attempt;
mod builtin;
mod case_runner;
mod checker;
mod entrant;
mod findings;
mod generate;
mod interactor;
mod memory;
mod replay;
mod ruling;
mod schedule;
mod score;
mod shrink;
mod stage;
mod sudoku;
mod tools;

use std::path::PathBuf;
use std::sync::RwLock;

use globset::GlobMatcher;

pub use case_runner::{CaseRunner, read as read_data};
pub use entrant::Entrant;
pub use memory::{Memory, Results};
pub use ruling::{Ruling, Target};

use crate::judge::Judgement;
use attempt::Attempt;
use tools::Tools;

use crate::build::Builder;
use crate::report::{self, AssignmentReport, Report};
use crate::runner::Level;
use crate::submission::{Submission, Work, find_work};
use crate::suite::{Assignment, Case, Suite};

/// What is the same for every submission.
#[derive(Clone)]
pub struct Settings {
    pub level: Level,
    pub jobs: usize,
    pub seed: u64,
    pub time_factor: f64,
    /// Selects some cases only.
    pub cases: Vec<GlobMatcher>,
    /// Where builds are kept.
    pub cache: Option<PathBuf>,
    /// What no program may read, besides the suite.
    pub private: Vec<PathBuf>,
}

impl Settings {
    pub fn selects(&self, case: &Case) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|glob| glob.is_match(&case.name))
    }
}

/// One piece of grading.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// `None` for the reference.
    pub submission: Option<&'a Submission>,
    /// The arguments that name the submission in a command that replays a case.
    pub arguments: &'a [String],
    pub student: Option<&'a str>,
    /// How many of its cases may run at once.
    pub jobs: usize,
    /// Whether to look for smaller failing inputs.
    pub shrinks: bool,
    pub memory: Option<&'a Memory>,
    pub rulings: &'a [Ruling],
    /// Called as each case is settled.
    pub progress: &'a (dyn Fn() + Sync),
}

impl<'a> Task<'a> {
    pub fn new(submission: Option<&'a Submission>, jobs: usize) -> Self {
        Self {
            submission,
            arguments: &[],
            student: None,
            jobs,
            shrinks: true,
            memory: None,
            rulings: &[],
            progress: &|| (),
        }
    }
}

/// Grades by one suite. It may be shared between threads.
pub struct Grader<'a> {
    pub suite: &'a Suite,
    pub settings: Settings,
    builder: Builder,
    tools: Tools,
    /// Every build and run shares this. A run that is tried again alone has it to itself.
    machine: RwLock<()>,
}

impl<'a> Grader<'a> {
    pub fn new(suite: &'a Suite, settings: Settings) -> Self {
        let private = settings.private.iter().chain(&settings.cache);
        let private = private.filter_map(|path| path.canonicalize().ok());
        let masked = suite.own_paths.iter().cloned().chain(private).collect();
        let builder =
            Builder::new(settings.level, masked, settings.time_factor, settings.cache.clone());
        Self { suite, settings, builder, tools: Tools::new(suite), machine: RwLock::new(()) }
    }

    /// The assignments that have a selected case.
    pub fn assignments(&self) -> impl Iterator<Item = &'a Assignment> {
        let has_case = |assignment: &&Assignment| {
            assignment.cases.iter().any(|case| self.settings.selects(case))
        };
        self.suite.assignments.iter().filter(has_case)
    }

    /// Whether a submission has anything that may be meant for an assignment.
    pub fn finds_work(&self, submission: &Submission, assignment: &Assignment) -> bool {
        !matches!(find_work(submission, assignment, self.suite), Work::Missing(_))
    }

    pub fn case_count(&self) -> usize {
        let cases = self.suite.assignments.iter().flat_map(|assignment| &assignment.cases);
        cases.filter(|case| self.settings.selects(case)).count()
    }

    pub fn grade(&self, task: Task) -> Report {
        let assignments =
            self.assignments().map(|assignment| self.grade_assignment(assignment, task));
        self.report(task, assignments.collect())
    }

    fn report(&self, task: Task, assignments: Vec<AssignmentReport>) -> Report {
        let subject = if task.submission.is_some() {
            report::Subject::Submission
        } else {
            report::Subject::Reference
        };
        Report {
            format: report::FORMAT,
            grader_version: env!("CARGO_PKG_VERSION").into(),
            suite_hash: self.suite.hash.clone(),
            subject,
            submission: task
                .student
                .or(task.submission.map(|work| work.name.as_str()))
                .unwrap_or("reference")
                .into(),
            isolation: self.settings.level,
            seed: self.settings.seed,
            partial: !self.settings.cases.is_empty(),
            total: assignments.iter().map(|assignment| &assignment.total).sum(),
            warnings: task.submission.map(|work| work.warnings.clone()).unwrap_or_default(),
            adjustments: Vec::new(),
            assignments,
        }
    }

    pub fn grade_assignment(&self, assignment: &Assignment, task: Task) -> AssignmentReport {
        Attempt::new(self, assignment, task).grade()
    }

    /// The reference, or why it cannot be run.
    pub fn reference(&self, assignment: &Assignment) -> Result<&Entrant, &Judgement> {
        self.tools.reference(self, assignment)
    }
}
