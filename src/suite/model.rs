//! A suite once it has been checked.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Builtin, Credit, Data, Judge, Source};
use crate::language::Languages;
use crate::points::Points;
use crate::rules::Rule;
use crate::runner::{File, Limits};

#[derive(Debug)]
pub struct Suite {
    /// As it was given.
    pub path: PathBuf,
    /// Those selected.
    pub assignments: Vec<Assignment>,
    /// How to know the work for every assignment, selected or not.
    pub signs: Vec<Signs>,
    /// Covers the selected assignments and every file that decides their marks.
    pub hash: String,
    /// The suite's own files and folders, by their real paths. They are nobody's submission.
    pub own_paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    /// Its TOML file.
    pub file: PathBuf,
    /// The folder beside that file, which holds `expected`.
    pub folder: PathBuf,
    pub statement: Option<PathBuf>,
    pub reference: Option<Reference>,
    pub starter: Option<PathBuf>,
    pub samples: Option<PathBuf>,
    pub source: Source,
    /// The names of the files to hand in. Empty if any will do.
    pub files: Vec<String>,
    pub languages: Languages,
    /// The languages that students may use. Empty if any will do.
    pub accepted_languages: Vec<String>,
    pub project: Option<Project>,
    /// By language.
    pub harnesses: BTreeMap<String, Harness>,
    pub skip_sleeps: bool,
    pub limits: Limits,
    pub rules: Vec<PenalisedRule>,
    /// Every criterion's requirements are free of cycles.
    pub criteria: Vec<Criterion>,
    pub cases: Vec<Case>,
}

/// What shows that a program is meant for an assignment.
#[derive(Clone, Debug)]
pub struct Signs {
    pub assignment: String,
    /// In lower case, the assignment's name among them.
    pub keywords: Vec<String>,
    pub files: Vec<String>,
    /// The functions that its harnesses join to.
    pub functions: Vec<String>,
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

#[derive(Debug)]
pub struct PenalisedRule {
    pub name: &'static str,
    pub rule: Rule,
    pub penalty: Points,
}

#[derive(Debug)]
pub struct Criterion {
    pub name: String,
    pub title: String,
    pub points: Points,
    pub credit: Credit,
    /// Indices of criteria that must earn something first.
    pub requires: Vec<usize>,
    pub hint: Option<String>,
    /// It stands for one case that named no criterion, and has that case's name.
    pub implied: bool,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// Where the suite defines it, as `file:line`.
    pub place: String,
    /// An index into the assignment's criteria.
    pub criterion: usize,
    /// Its weight within the criterion.
    pub points: Points,
    pub hidden: bool,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub stdin: Data,
    /// What the scratch folder holds at the start.
    pub files: Vec<(String, Data)>,
    pub stdout: Expected,
    pub stderr: Option<Data>,
    pub expected_files: Vec<(String, Data)>,
    pub exit_code: i32,
    pub judge: Arc<Judge>,
    pub limits: Limits,
    /// By language.
    pub time_factors: Arc<BTreeMap<String, f64>>,
}

/// A case's expected output.
#[derive(Clone, Debug)]
pub enum Expected {
    /// Given by the suite's author.
    Written(Data),
    /// Written by `bless`, to this path, if it has been run.
    Blessed(PathBuf, Option<Data>),
}

impl Expected {
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Written(data) => Some(data),
            Self::Blessed(_, data) => data.as_ref(),
        }
    }
}

impl Case {
    /// Every input and expectation, in a fixed order.
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        let files = self.files.iter().chain(&self.expected_files).map(|(_, data)| data);
        [&self.stdin].into_iter().chain(self.stdout.data()).chain(&self.stderr).chain(files)
    }
}

impl Criterion {
    /// The indices of the criteria, each after those it requires. Those in a cycle are left out.
    pub fn in_order_of_need(criteria: &[Self]) -> Vec<usize> {
        let mut unmet: Vec<usize> = criteria.iter().map(|each| each.requires.len()).collect();
        let mut dependants = vec![Vec::new(); criteria.len()];
        for (index, criterion) in criteria.iter().enumerate() {
            criterion.requires.iter().for_each(|&required| dependants[required].push(index));
        }
        let mut order: Vec<usize> =
            (0..criteria.len()).filter(|&index| unmet[index] == 0).collect();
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
}
