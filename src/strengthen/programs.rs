//! The programs that pass the suite as it is, and how they fare on new inputs.

use std::collections::BTreeMap;
use std::path::Path;

use super::candidates::Candidate;
use super::{Search, Until};
use crate::case::Case;
use crate::class::{Class, Row};
use crate::engine::{CaseRunner, Prepared};
use crate::outcome::Judgement;
use crate::submission::Submission;

/// Each takes long, so after this many a program is tried no further.
const MOST_TIMEOUTS: usize = 3;

#[derive(Clone)]
pub enum Author {
    /// Its place and its diff.
    Mutant((String, usize), String),
    /// All who handed in these very files.
    Students(Vec<String>),
}

pub struct Program {
    pub author: Author,
    built: Prepared,
    /// By the index of each candidate that it fails, how it does.
    pub failures: BTreeMap<usize, String>,
}

pub enum Trial {
    /// It does not build, or the time is up.
    Untried,
    Caught,
    Survived(Box<Program>),
}

/// The work of each student who passes every case of an assignment.
pub fn passing(results: &Path, class: &Class, assignment: &str) -> Vec<(Author, Submission)> {
    let passes = |row: &&Row| {
        let mut own =
            class.columns.iter().zip(&row.criteria).filter(|it| it.0.assignment == assignment);
        own.all(|(column, score)| column.extra || column.manual || *score >= Some(column.max_score))
    };
    let mut by_work = BTreeMap::<_, Vec<&Row>>::new();
    class
        .rows
        .iter()
        .filter(passes)
        .for_each(|row| by_work.entry(&row.work).or_default().push(row));
    let read = |rows: Vec<&Row>| {
        let mut paths = rows.iter().map(|row| results.join("submissions").join(&row.folder));
        let submission = paths.find_map(|path| Submission::read(&path, &[]).ok())?;
        Some((Author::Students(rows.iter().map(|row| row.id.clone()).collect()), submission))
    };
    by_work.into_values().filter_map(read).collect()
}

impl Program {
    pub fn is_students(&self) -> bool {
        matches!(self.author, Author::Students(_))
    }
}

impl<'a> Search<'a> {
    fn runner<'r>(&'r self, built: &'r Prepared) -> Option<CaseRunner<'r>> {
        let mut runner =
            CaseRunner::new(self.grader, self.assignment, built.program.as_ref().ok()?, None);
        (runner.is_host_proven, runner.is_reference) = (true, false);
        Some(runner)
    }

    /// Builds a program, and tries it on `cases`. If it passes those, it is tried on the candidates.
    pub(super) fn try_program(
        &self,
        (author, work): (Author, &Submission),
        cases: &[Case],
        candidates: &[Candidate],
        until: &Until,
    ) -> Trial {
        let built = (!until.is_over()).then(|| self.grader.build(self.assignment, work)).flatten();
        let Some(built) = built else { return Trial::Untried };
        let Some(mut runner) = self.runner(&built) else { return Trial::Untried };
        for case in cases {
            if until.is_over() {
                return Trial::Untried;
            } else if !runner.run(case).judgement.is_passed() {
                return Trial::Caught;
            }
        }
        let (mut failures, mut timeouts) = (BTreeMap::new(), 0);
        for (at, candidate) in candidates.iter().enumerate().take_while(|_| !until.is_over()) {
            let Judgement { verdict, evidence, .. } = runner.run(&candidate.brief).judgement;
            let way = evidence.returned.or(evidence.difference).unwrap_or(verdict.name().into());
            failures.extend(verdict.is_failure().then_some((at, way)));
            timeouts += usize::from(verdict.is_timeout());
            if timeouts == MOST_TIMEOUTS {
                break;
            }
        }
        drop(runner);
        Trial::Survived(Program { author, built, failures }.into())
    }

    pub(super) fn fails(&self, program: &Program, case: &Case) -> bool {
        self.runner(&program.built)
            .is_some_and(|mut it| it.run(case).judgement.verdict.is_failure())
    }
}
