//! A suite once it has been checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::icpc::{Constants, ContestVerdict, Expectation, Requirement};
use super::{Credit, LatePolicy, Lines, Source};
use crate::call::Calls;
use crate::case::Case;
use crate::files::File;
use crate::framework::TestRun;
use crate::language::Languages;
use crate::points::Points;
use crate::puzzles::Builtin;
use crate::rules::Rule;
use crate::runner::Limits;
use crate::syntax::Grammar;
use crate::verdict::Verdict;

pub const MOST_CASES: usize = 100_000;

/// Whether every case must have its expected output already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expectations {
    Required,
    ToBeWritten,
}

#[derive(Debug, Default)]
pub struct Suite {
    /// As it was given.
    pub path: PathBuf,
    /// Those selected.
    pub assignments: Vec<Assignment>,
    /// How to know the work for every assignment, selected or not.
    pub signs: Vec<AssignmentSigns>,
    /// Covers the selected assignments and every file that decides their marks.
    pub hash: String,
    /// The suite's own files and folders, by their real paths. They are nobody's submission.
    pub own_paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Suite {
    /// Whether a hidden case has data in files of its own, or a checker for which some are written.
    pub fn has_hidden_files(&self) -> bool {
        let cases = self.assignments.iter().flat_map(|assignment| &assignment.cases);
        cases.filter(|case| case.hidden).any(|case| {
            case.checker().is_some() || case.input.data().any(|data| data.path().is_some())
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// Its TOML file.
    pub file: PathBuf,
    /// The folder beside that file, which holds `expected`.
    pub folder: PathBuf,
    pub statement: Option<PathBuf>,
    pub reference: Option<Reference>,
    pub validator: Option<PathBuf>,
    pub starter: Option<PathBuf>,
    pub samples: Option<Samples>,
    pub secret: Option<String>,
    pub late: Option<LatePolicy>,
    /// It is an ICPC package.
    pub package: Option<Package>,
    pub source: Source,
    /// The names of the files to hand in. Empty if any will do.
    pub files: Vec<String>,
    pub languages: Languages,
    /// The languages that students may use. Empty if any will do.
    pub accepted_languages: Vec<String>,
    pub project: Option<Project>,
    /// `None` if no case is a call, or a unit test that we build.
    pub calls: Option<Calls>,
    /// `None` if no case is a shell line.
    pub lines: Option<Lines>,
    /// By language.
    pub harnesses: BTreeMap<String, Harness>,
    /// Where their files were read from.
    pub harness_paths: Vec<PathBuf>,
    /// What is laid beside the student's files.
    pub provided: Vec<File>,
    pub requirements: Option<File>,
    /// Where those two were read from.
    pub public_paths: Vec<PathBuf>,
    /// A hash of those two and of the starter.
    pub content: [u8; 32],
    pub skip_sleeps: bool,
    pub limits: Limits,
    pub rules: Vec<PenalisedRule>,
    /// Every criterion's requirements are free of cycles.
    pub criteria: Vec<Criterion>,
    pub cases: Vec<Case>,
}

/// A folder of sample submissions.
#[derive(Clone, Debug)]
pub enum Samples {
    /// Its `samples.toml` gives their verdicts.
    Declared(PathBuf),
    /// They lie in folders that are named for their verdicts.
    Labelled(PathBuf),
}

pub struct Sample {
    pub name: String,
    pub path: PathBuf,
    pub demand: Demand,
    /// The file at which it starts, where a package says so.
    pub entry: Option<String>,
}

pub enum Demand {
    Passes,
    /// Some case or rule has this verdict, and this reason if one is given.
    Gets(Verdict, Option<String>),
    /// An ICPC label: some case has a verdict that it needs, and those before only what it allows.
    Label {
        needs: &'static [Verdict],
        allows: &'static [Verdict],
    },
    /// It earns some of the points.
    Partly,
    /// All that a package's `submissions.yaml` and its defaults require.
    Meets(Vec<Requirement>),
}

impl Demand {
    /// Whether it must be accepted on every case.
    pub fn is_right(&self) -> bool {
        let accepts = |it: &Requirement| it.scope.is_none() && it.permitted == [ContestVerdict::Ac];
        match self {
            Self::Meets(requirements) => requirements.iter().any(accepts),
            _ => matches!(self, Self::Passes),
        }
    }
}

/// What an ICPC package has and a TOML suite has not.
#[derive(Clone, Debug)]
pub struct Package {
    /// Set while the time limit is still to be worked out, as this multiple of the slowest solution.
    pub time_multiplier: Option<f64>,
    /// A limit that is worked out is a multiple of this many seconds.
    pub time_resolution: f64,
    /// The most bytes of source that a submission may have.
    pub largest_code: Option<u64>,
    /// By language, or as `default`: what is laid beside a submission's files.
    pub includes: BTreeMap<String, Vec<File>>,
    pub constants: Constants,
    pub expectations: Vec<Expectation>,
    /// What is in the package and is not used.
    pub notes: Vec<String>,
}

impl Assignment {
    pub fn test_runs(&self) -> impl Iterator<Item = &TestRun> {
        let firsts = self.cases.iter().filter_map(Case::unit_test).filter(|(_, index)| *index == 0);
        firsts.map(|(run, _)| &**run)
    }

    /// That of the one language which students may use.
    pub fn sole_grammar(&self) -> Option<Grammar> {
        let [only] = &self.accepted_languages[..] else { return None };
        self.languages.0.get(only)?.grammar
    }

    /// Whether the student's functions are called in this language, so that they need no `main`.
    pub fn is_called_in(&self, language: &str) -> bool {
        self.calls.is_some() || self.harnesses.contains_key(language)
    }

    pub fn checks_memory(&self) -> bool {
        self.cases.iter().any(|case| case.memcheck)
    }

    /// What full marks are without a person: the points of the criteria that are not extra credit or manual.
    pub fn maximum(&self) -> Points {
        self.criteria
            .iter()
            .filter(|each| !each.extra && !each.manual)
            .map(|each| &each.points)
            .sum()
    }

    pub fn manual_points(&self) -> Points {
        self.criteria.iter().filter(|each| each.manual).map(|each| &each.points).sum()
    }

    /// The instructor's checkers, interactors, generators and validator.
    pub fn tools(&self) -> BTreeSet<&Path> {
        self.cases.iter().flat_map(Case::tools).chain(self.validator.as_deref()).collect()
    }
}

/// What shows that a program is meant for an assignment.
#[derive(Clone, Debug, Default)]
pub struct AssignmentSigns {
    pub assignment: String,
    /// In lower case, the assignment's name among them.
    pub keywords: Vec<String>,
    pub files: Vec<String>,
    /// The functions that its harnesses join to, and those of its calls.
    pub functions: Vec<String>,
    /// The languages that it takes. Empty if any will do.
    pub languages: Vec<String>,
}

/// Whether a list of accepted languages has this one, or is empty and so takes any.
pub fn accepts(accepted: &[String], language: &str) -> bool {
    accepted.is_empty() || accepted.iter().any(|name| name == language)
}

#[derive(Clone, Debug)]
pub enum Reference {
    Builtin(Builtin),
    Path(PathBuf),
}

/// A submission that is built by its own build system.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Project {
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub tools: Vec<String>,
}

/// The instructor's code that joins a student's function.
#[derive(Clone, Debug)]
pub struct Harness {
    pub function: String,
    pub parameters: Option<Vec<String>>,
    pub returns: Option<String>,
    /// The student's `main` stays, and the harness stands between it and the function.
    pub wrap: bool,
    /// A whole program without the function is graded as it is.
    pub optional: bool,
    pub prelude: Option<File>,
    pub epilogue: Option<File>,
    pub sources: Vec<File>,
    pub supplies: Vec<String>,
    pub save_as: Option<String>,
}

impl Harness {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.prelude.iter().chain(&self.epilogue).chain(&self.sources)
    }
}

#[derive(Clone, Debug)]
pub struct PenalisedRule {
    pub name: &'static str,
    pub rule: Rule,
    pub penalty: Penalty,
}

#[derive(Clone, Debug)]
pub enum Penalty {
    Points(Points),
    /// A part of the assignment's maximum, from 0 to 1.
    Share(Points),
}

impl Penalty {
    pub fn points(&self, maximum: &Points) -> Points {
        match self {
            Self::Points(points) => points.clone(),
            Self::Share(share) => share * maximum,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Criterion {
    pub name: String,
    pub title: String,
    pub points: Points,
    pub credit: Credit,
    /// Indices of criteria that must earn something first.
    pub requires: Vec<usize>,
    pub hint: Option<String>,
    /// It adds to the score, and not to the maximum.
    pub extra: bool,
    /// A person marks it, and it has no cases.
    pub manual: bool,
    /// It stands for one case that named no criterion, and has that case's name.
    pub implied: bool,
    pub group: GroupScoring,
}

/// What a group of an ICPC package may add to a criterion.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupScoring {
    /// It earns the share of its worst case.
    pub takes_least: bool,
    /// The cases after the first that is rejected earn nothing.
    pub stops_at_rejection: bool,
    /// It earns nothing unless every case of these criteria is accepted. It may be among them.
    pub needs_accepted: BTreeSet<String>,
}

impl GroupScoring {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// The indices of criteria, each after those that it requires. Those in a cycle are left out.
pub fn in_order_of_need(requires: &[Vec<usize>]) -> Vec<usize> {
    let mut unmet: Vec<usize> = requires.iter().map(Vec::len).collect();
    let mut dependants = vec![Vec::new(); requires.len()];
    for (index, required) in requires.iter().enumerate() {
        required.iter().for_each(|&required| dependants[required].push(index));
    }
    let mut order: Vec<usize> = (0..requires.len()).filter(|&index| unmet[index] == 0).collect();
    let mut next = 0;
    while let Some(&met) = order.get(next) {
        for &dependant in &dependants[met] {
            unmet[dependant] -= 1;
            if unmet[dependant] == 0 {
                order.push(dependant);
            }
        }
        next += 1;
    }
    order
}
