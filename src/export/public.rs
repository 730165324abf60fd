//! The part of a suite that students may have: no hidden case, secret, sample or reference.
//!
//! Files are written afresh from their keys, so no comment comes along either.

use std::collections::BTreeSet;
use std::path::Path;

use num_traits::Zero;
use toml::{Table, Value};

use super::bundle::{Bundle, shared_file};
use super::harness;
use crate::case::{Case, Data, Input};
use crate::engine::{CaseRunner, Grader};
use crate::error::{Error, Result, bail, error};
use crate::paths::as_file_name;
use crate::points::{Points, Score};
use crate::suite::{Assignment, Document, Reference, Samples};
use crate::text::list;

const PRIVATE_KEYS: [&str; 5] = ["secret", "reference", "samples", "statement", "late"];

#[derive(Default)]
pub struct Public {
    pub bundle: Bundle,
    /// What the public cases are worth, and what all the cases are.
    pub points: Points,
    pub all_points: Points,
    pub warnings: Vec<String>,
}

pub fn part(grader: &Grader) -> Result<Public> {
    let mut public = Public::default();
    for assignment in &grader.suite.assignments {
        let cases = frozen_cases(grader, assignment)?;
        if cases.is_empty() {
            bail!(
                Usage,
                "every case of {} is hidden, so students would have none to run",
                assignment.name
            );
        }
        public.all_points +=
            assignment.criteria.iter().map(|criterion| &criterion.points).sum::<Points>();
        let private = harness::private_sources(assignment)?;
        let mut assignment = assignment.clone();
        assignment.harness_paths.retain(|path| !private.contains(&path));
        let assignment = &assignment;
        public.bundle.copy_what_runs(assignment, cases.iter())?;
        if !assignment.harness_paths.is_empty() && assignment.cases.iter().any(|case| case.hidden) {
            let paths = list(assignment.harness_paths.iter().map(|path| path.display()));
            public.warnings.push(format!(
                "students can read the harness, so it must hold no hidden test: {paths}"
            ));
        }
        let checkers: BTreeSet<&Path> = cases.iter().flat_map(Case::tools).collect();
        let checkers = checkers.into_iter().flat_map(crate::suite::files_of_program);
        public.warnings.extend(checkers.map(|path| {
            format!("students can read {}, since public cases need it", path.display())
        }));
        match assignment.package {
            Some(_) => public.add_package(assignment)?,
            None => public.add_assignment(assignment, &cases)?,
        }
    }
    for assignment in &grader.suite.assignments {
        public.check_keeps_secrets(assignment)?;
    }
    Ok(public)
}

/// The visible cases, with the generated ones' inputs in them.
fn frozen_cases(grader: &Grader, assignment: &Assignment) -> Result<Vec<Case>> {
    let visible = assignment.cases.iter().filter(|case| !case.hidden);
    if visible.clone().all(|case| case.input.generated.is_none()) {
        return Ok(visible.cloned().collect());
    }
    let runner = CaseRunner::of_reference(grader, assignment);
    let mut runner = runner.map_err(|error| error.context("generated cases cannot be frozen"))?;
    visible.map(|case| Ok(runner.with_input(case)?.into_owned())).collect()
}

fn read_table(path: &Path) -> Result<Table> {
    let parsed = Document::read(path)?.text.parse::<Table>();
    let mut table = parsed.map_err(|error| error!(Usage, "{}", path.display()).caused_by(error))?;
    table.retain(|key, _| !PRIVATE_KEYS.contains(&key));
    Ok(table)
}

fn tables(table: &Table, key: &str) -> Vec<Table> {
    let values = table.get(key).and_then(Value::as_array).into_iter().flatten();
    values.filter_map(Value::as_table).cloned().collect()
}

impl Public {
    fn add_assignment(&mut self, assignment: &Assignment, cases: &[Case]) -> Result<()> {
        if let Some(path) = shared_file(assignment) {
            let shared = read_table(&path)?;
            if !shared.contains_key("case") {
                self.bundle.put(&path, shared.to_string());
            }
        }
        // By this copy an untouched starter is told from the student's work.
        assignment.starter.iter().try_for_each(|starter| self.bundle.copy(starter))?;
        let mut file = read_table(&assignment.file)?;
        let harnesses = file.get_mut("harness").and_then(Value::as_table_mut).into_iter().flatten();
        for sources in harnesses.filter_map(|(_, table)| table.get_mut("sources")?.as_array_mut()) {
            let place = |source: &str| assignment.file.with_file_name(source.replace('\\', "/"));
            sources.retain(|source| {
                source
                    .as_str()
                    .is_some_and(|source| assignment.harness_paths.contains(&place(source)))
            });
        }
        let written = tables(&file, "case");
        let frozen =
            cases.iter().map(|case| self.case_table(assignment, case, written[case.table].clone()));
        file.insert("case".into(), frozen.collect::<Result<Vec<_>, _>>()?.into());
        let criteria = self.criterion_tables(assignment, cases, tables(&file, "criterion"));
        file.insert("criterion".into(), criteria.into());
        self.bundle.put(&assignment.file, file.to_string());
        Ok(())
    }

    fn case_table(
        &mut self,
        assignment: &Assignment,
        case: &Case,
        mut table: Table,
    ) -> Result<Table> {
        table.retain(|key, _| {
            !["glob", "generate", "stdin", "stdin_file", "stdout", "stdout_file"].contains(&key)
        });
        table.insert("name".into(), case.name.clone().into());
        let mut save = |ending: &str, data: &Data| {
            let path = format!("{}/cases/{}.{ending}", assignment.name, as_file_name(&case.name));
            self.bundle.put(&assignment.file.with_file_name(&path), data.read()?);
            Ok::<Value, Error>(path.into())
        };
        if !table.get("dialogue").is_some_and(Value::is_array) {
            table.insert("stdin_file".into(), save("in", &case.input.stdin)?);
        }
        let Input { files, expected, .. } = &case.input;
        if let Some(data) = expected.stdout.data()
            && (case.keeps_reference_output() || case.checker().is_some())
        {
            table.insert("stdout_file".into(), save("out", data)?);
        }
        for (key, files) in [("files", files), ("expected_files", &expected.files)] {
            let mut saved = Table::new();
            for ((name, data), number) in files.iter().zip(1..) {
                let path = save(&format!("{key}.{number}"), data)?;
                saved.insert(name.clone(), Table::from_iter([("file".into(), path)]).into());
            }
            if !saved.is_empty() {
                table.insert(key.into(), saved.into());
            }
        }
        Ok(table)
    }

    /// Each keeps the points of its visible cases.
    fn criterion_tables(
        &mut self,
        assignment: &Assignment,
        cases: &[Case],
        written: Vec<Table>,
    ) -> Vec<Table> {
        let weight = |cases: &[Case], index: usize| -> Points {
            cases.iter().filter(|case| case.criterion == index).map(|case| &case.points).sum()
        };
        let is_kept = |index: &usize| cases.iter().any(|case| case.criterion == *index);
        let implied = cases.iter().filter(|case| case.criterion >= written.len());
        self.points += implied.map(|case| &case.points).sum::<Points>();
        let mut kept = Vec::new();
        for (index, mut table) in written.into_iter().enumerate().filter(|(at, _)| is_kept(at)) {
            let (criterion, all) = (&assignment.criteria[index], weight(&assignment.cases, index));
            let share = if all.is_zero() { all } else { weight(cases, index) / all };
            let points = Score::new(&(&criterion.points * share), &criterion.points).to_f64();
            self.points += crate::points::exact(points).unwrap_or_default();
            let requires = criterion.requires.iter().copied().filter(is_kept);
            let requires = requires.map(|other| assignment.criteria[other].name.clone());
            table.insert("points".into(), points.into());
            table.insert("requires".into(), requires.collect::<Vec<_>>().into());
            kept.push(table);
        }
        kept
    }

    fn add_package(&mut self, assignment: &Assignment) -> Result<()> {
        let wanted = ["problem.yaml", "data/testdata.yaml", "data/sample"]
            .map(|part| assignment.file.join(part));
        wanted.iter().filter(|path| path.exists()).try_for_each(|path| self.bundle.copy(path))?;
        let seconds = assignment.limits.cpu.as_secs_f64();
        self.bundle.put(&assignment.file.join(".timelimit"), format!("{seconds}\n"));
        self.bundle.put(&assignment.file.join(crate::suite::WITHHELD), "");
        let visible =
            assignment.criteria.iter().filter(|criterion| criterion.name.starts_with("sample"));
        self.points += visible.map(|criterion| &criterion.points).sum::<Points>();
        Ok(())
    }

    /// A checker's folder, copied whole, may hold more than the checker.
    fn check_keeps_secrets(&self, assignment: &Assignment) -> Result<()> {
        let hidden = assignment.cases.iter().filter(|case| case.hidden);
        let data = hidden.flat_map(|case| case.input.data());
        let mut private: Vec<&Path> = data.filter_map(Data::path).collect();
        if let Some(Reference::Path(path)) = &assignment.reference {
            private.push(path);
        }
        if let Some(Samples::Declared(path) | Samples::Labelled(path)) = &assignment.samples {
            private.push(path);
        }
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let is_in_starter = |path: &Path| {
            assignment.starter.as_ref().is_some_and(|starter| real(path).starts_with(real(starter)))
        };
        let leak = private.into_iter().find(|path| self.bundle.has(path) || is_in_starter(path));
        match leak.or(Some(&*assignment.file).filter(|path| is_in_starter(path))) {
            Some(path) => Err(error!(
                Usage,
                "{} is private, but lies in the starter or among the files that public cases need",
                path.display()
            )),
            None => Ok(()),
        }
    }
}
