//! The part of a suite that students may have: no hidden case, secret, sample or reference.
//!
//! It is put together from the keys and the files that public cases are known to need. Settings
//! are written afresh, so no comment comes along.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use num_traits::Zero;
use toml::{Table, Value};
use yaml_rust2::{YamlEmitter, YamlLoader};

use super::bundle::{Bundle, plain, shared_file};
use super::places::Places;
use super::{checker, harness, keys, unit_tests};
use crate::case::{Case, Data, Input};
use crate::engine::{CaseRunner, Grader};
use crate::error::{Error, Result, bail, error};
use crate::paths::{as_file_name, extension};
use crate::points::{Points, Score, whole};
use crate::submission::Submission;
use crate::suite::{Assignment, Document, JudgeTable, Reference, Samples, Suite, files_of_program};
use crate::text::list;
use crate::{build, files, text};

#[derive(Default)]
pub struct Public {
    pub bundle: Bundle,
    /// What the public cases are worth, and what all the cases are.
    pub points: Points,
    pub all_points: Points,
    pub warnings: Vec<String>,
    /// The public cases, as `ASSIGNMENT/CASE`.
    pub cases: BTreeSet<String>,
    places: Places,
    /// The files that were taken as they are, by their real paths.
    copied: BTreeMap<PathBuf, Vec<u8>>,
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
        if cases.iter().all(|case| assignment.criteria[case.criterion].extra) {
            let name = &assignment.name;
            bail!(Usage, "every visible case of {name} is extra credit: show a required one too");
        }
        public.cases.extend(cases.iter().map(|case| format!("{}/{}", assignment.name, case.name)));
        public.all_points += assignment.maximum();
        public.warnings.extend(unit_tests::warnings(assignment));
        let private = harness::private_sources(assignment)?;
        let mut assignment = assignment.clone();
        assignment.harness_paths.retain(|path| !private.contains(&path));
        let assignment = &assignment;
        public.places.root = match assignment.package {
            Some(_) => plain(&assignment.file),
            None => plain(&assignment.file.join("..")),
        };
        public.add_what_runs(assignment, &cases, grader.suite)?;
        if !assignment.harness_paths.is_empty() && assignment.cases.iter().any(|case| case.hidden) {
            let paths = list(assignment.harness_paths.iter().map(|path| path.display()));
            public.warnings.push(format!(
                "students can read the harness, so it must hold no hidden test: {paths}"
            ));
        }
        match assignment.package {
            Some(_) => public.add_package(assignment)?,
            None => public.add_assignment(assignment, &cases)?,
        }
    }
    for assignment in &grader.suite.assignments {
        public.check_keeps_secrets(assignment, grader.suite)?;
    }
    Ok(public)
}

/// The visible cases, with the generated ones' inputs in them.
fn frozen_cases(grader: &Grader, assignment: &Assignment) -> Result<Vec<Case>> {
    // A package shows some secret cases to those who fail them, and gives out only its samples.
    let is_given_out =
        |case: &&Case| assignment.package.is_none() || case.name.starts_with("sample");
    let visible = assignment
        .cases
        .iter()
        .filter(|case| !case.hidden && !unit_tests::is_withheld(case))
        .filter(is_given_out);
    if assignment.reference.is_none() || visible.clone().all(|it| it.input.generated.is_none()) {
        return visible.map(|case| grader.with_input_alone(assignment, case)).collect();
    }
    let runner = CaseRunner::of_reference(grader, assignment);
    let mut runner = runner.map_err(|error| error.context("generated cases cannot be frozen"))?;
    visible.map(|case| Ok(runner.with_input(case)?.into_owned())).collect()
}

fn read_table(path: &Path) -> Result<Table> {
    let parsed = Document::read(path)?.text.parse::<Table>();
    parsed.map_err(|error| error!(Usage, "{}", path.display()).caused_by(error))
}

fn tables(table: &Table, key: &str) -> Vec<Table> {
    let values = table.get(key).and_then(Value::as_array).into_iter().flatten();
    values.filter_map(Value::as_table).cloned().collect()
}

/// The judge that a case has in the end, from the tables around it, the outermost first.
fn judge_under<'a>(tables: impl Iterator<Item = &'a Table>) -> Option<Table> {
    let judges = tables.filter_map(|table| table.get("judge")?.clone().try_into().ok());
    let judge = judges.fold(JudgeTable::default(), |base, judge: JudgeTable| judge.over(&base));
    Table::try_from(judge).ok().filter(|judge| !judge.is_empty())
}

impl Public {
    /// Copies `files`, which are `path` itself, or lie in it or beside it.
    fn copy(&mut self, path: &Path, files: &[PathBuf]) -> Result<()> {
        let place = self.places.of(path);
        let place = self.places.root.join(place).join("..");
        let folder = plain(&path.join(".."));
        for file in files {
            let (bytes, file_at) = (files::read(file)?, plain(file));
            self.bundle
                .put(&place.join(file_at.strip_prefix(&folder).unwrap_or(&file_at)), &*bytes);
            self.copied.insert(file.canonicalize().unwrap_or_default(), bytes);
        }
        Ok(())
    }

    fn add_what_runs(
        &mut self,
        assignment: &Assignment,
        cases: &[Case],
        suite: &Suite,
    ) -> Result<()> {
        let whole =
            |path: &Path| if path.is_dir() { files_of_program(path) } else { vec![path.into()] };
        for path in assignment.harness_paths.iter().chain(&assignment.public_paths) {
            self.copy(path, &whole(path))?;
        }
        if let Some(list) = assignment.requirements.as_ref().and(assignment.public_paths.last()) {
            build::local_packages(assignment)?
                .iter()
                .try_for_each(|it| self.copy(list, &whole(it)))?;
        }
        // By this copy an untouched starter is told from the student's work.
        if let Some(starter) = &assignment.starter {
            let mut files = whole(starter);
            if starter.is_dir() {
                let handed_out = Submission::read_for_one(starter)?.files;
                files.retain(|file| handed_out.iter().any(|it| starter.join(&it.path) == *file));
            }
            self.copy(starter, &files)?;
            if files.is_empty() {
                let place = self.places.of(starter);
                self.bundle.put(&self.places.root.join(place).join(".keep"), "");
            }
        }
        for path in BTreeSet::from_iter(cases.iter().flat_map(Case::tools)) {
            let files = checker::files(path, assignment, suite)?;
            self.copy(path, &files)?;
            let left = files_of_program(path).into_iter().filter(|file| !files.contains(file));
            self.warnings.extend(left.map(|file| {
                format!("{} is left out, since the checker does not name it", file.display())
            }));
            self.warnings.extend(files.iter().map(|path| {
                format!("students can read {}, since public cases need it", path.display())
            }));
        }
        Ok(())
    }

    fn settings(&mut self, written: &Table) -> Result<Table> {
        let mut table = keys::only(keys::OF_FILE, written);
        self.places.check_commands(&table)?;
        self.places.rewrite(&mut table, &["starter", "provide", "requirements"]);
        Ok(table)
    }

    fn rewrite_judge(&mut self, judge: &mut Table) {
        self.places.rewrite(judge, &["program"]);
        let inner = judge.get_mut("judges").and_then(Value::as_array_mut).into_iter().flatten();
        inner.filter_map(Value::as_table_mut).for_each(|judge| self.rewrite_judge(judge));
    }

    fn add_assignment(&mut self, assignment: &Assignment, cases: &[Case]) -> Result<()> {
        let mut shared = Table::new();
        if let Some(path) = shared_file(assignment) {
            shared =
                Some(read_table(&path)?).filter(|it| !it.contains_key("case")).unwrap_or_default();
            let settings = self.settings(&shared)?;
            self.bundle.put(&path, settings.to_string());
        }
        let written = read_table(&assignment.file)?;
        let mut file = self.settings(&written)?;
        let harnesses = file.get_mut("harness").and_then(Value::as_table_mut).into_iter().flatten();
        for table in harnesses.filter_map(|(_, table)| table.as_table_mut()) {
            *table = keys::only(keys::OF_HARNESS, table);
            let is_public = |source: &str| {
                assignment.harness_paths.iter().any(|it| plain(it) == self.places.resolve(source))
            };
            if let Some(Value::Array(sources)) = table.get_mut("sources") {
                sources.retain(|source| source.as_str().is_some_and(is_public));
            }
            self.places.rewrite(table, &["sources", "prelude", "epilogue"]);
        }
        let (case_tables, criteria) = (tables(&written, "case"), tables(&written, "criterion"));
        let mut frozen = Vec::new();
        for case in cases.iter().filter(|case| case.unit_test().is_none()) {
            let own = &case_tables[case.table];
            let mut table = self.case_table(assignment, case, own)?;
            // A judge that only hidden cases inherit may hold their answer.
            let around = [&shared, &written].into_iter().chain(criteria.get(case.criterion));
            if let Some(mut judge) = judge_under(around.chain([own])) {
                self.rewrite_judge(&mut judge);
                table.insert("judge".into(), judge.into());
            }
            frozen.push(table);
        }
        file.insert("case".into(), frozen.into());
        let tests =
            unit_tests::add(&mut self.bundle, assignment, cases, &tables(&written, "tests"));
        file.extend((!tests.is_empty()).then(|| ("tests".into(), tests.into())));
        file.insert("criterion".into(), self.criterion_tables(assignment, cases, criteria).into());
        self.bundle.put(&assignment.file, file.to_string());
        Ok(())
    }

    fn case_table(&mut self, assignment: &Assignment, case: &Case, own: &Table) -> Result<Table> {
        let mut table = keys::only(keys::OF_CASE, own);
        table.insert("name".into(), case.name.clone().into());
        let mut save = |ending: &str, data: &Data| {
            let path = format!("{}/cases/{}.{ending}", assignment.name, as_file_name(&case.name));
            self.bundle.put(&assignment.file.with_file_name(&path), data.read()?);
            Ok::<Value, Error>(path.into())
        };
        table.extend(case.input.call.iter().map(|call| ("call".into(), call.text.as_str().into())));
        table.extend(case.input.expected.result.iter().map(|result| result.as_key()));
        let has_no_input = case.is_call() && case.input.stdin.size() == 0;
        if !table.get("dialogue").is_some_and(Value::is_array) && !has_no_input {
            table.insert("stdin_file".into(), save("in", &case.input.stdin)?);
        }
        let Input { files, expected, .. } = &case.input;
        if let Some(data) = expected.stdout.data()
            && (case.keeps_reference_output() || case.checker().is_some() || case.is_call())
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
        for (index, table) in written
            .iter()
            .enumerate()
            .filter(|(at, _)| is_kept(at) || assignment.criteria[*at].manual)
        {
            let mut table = keys::only(keys::OF_CRITERION, table);
            let (criterion, all) = (&assignment.criteria[index], weight(&assignment.cases, index));
            let share = if criterion.manual {
                whole(1)
            } else if all.is_zero() {
                all
            } else {
                weight(cases, index) / all
            };
            let points = Score::new(&(&criterion.points * share), &criterion.points).to_f64();
            self.points += crate::points::exact(points)
                .filter(|_| !criterion.extra && !criterion.manual)
                .unwrap_or_default();
            let requires = criterion.requires.iter().copied().filter(is_kept);
            let requires = requires.map(|other| assignment.criteria[other].name.clone());
            table.insert("points".into(), points.into());
            table.insert("requires".into(), requires.collect::<Vec<_>>().into());
            kept.push(table);
        }
        kept
    }

    fn add_package(&mut self, assignment: &Assignment) -> Result<()> {
        let (root, constants) =
            (&assignment.file, assignment.package.as_ref().map(|it| &it.constants));
        let mut wanted = Vec::from(
            ["problem.yaml", "data/testdata.yaml", "data/test_group.yaml"].map(|it| root.join(it)),
        );
        wanted.extend(files_of_program(&root.join("data/sample")));
        let cases_files = assignment.cases.iter().flat_map(|case| &case.input.files);
        let cases_files = BTreeSet::from_iter(cases_files.filter_map(|(_, data)| data.path()));
        for path in wanted.iter().filter(|path| path.is_file()) {
            match extension(&path.to_string_lossy()) {
                _ if cases_files.contains(path.as_path()) => {
                    self.copy(path, std::slice::from_ref(path))?
                }
                Some("yaml") => {
                    let mut bytes = files::read(path)?;
                    if let Some(constants) = constants.filter(|_| !path.ends_with("problem.yaml")) {
                        bytes = constants.fill(&bytes);
                    }
                    self.bundle.put(path, yaml_afresh(path, &bytes)?);
                }
                Some("in" | "ans" | "interaction") => self.bundle.put(path, files::read(path)?),
                _ => {}
            }
        }
        let included = root.join("include");
        if included.is_dir() {
            self.copy(&included, &files_of_program(&included))?;
            let path = included.display();
            self.warnings.push(format!("students can read {path}, since their programs need it"));
        }
        let seconds = assignment.limits.cpu.as_secs_f64();
        self.bundle.put(&assignment.file.join(".timelimit"), format!("{seconds}\n"));
        self.bundle.put(&assignment.file.join(crate::suite::WITHHELD), "");
        let visible =
            assignment.criteria.iter().filter(|criterion| criterion.name.starts_with("sample"));
        self.points += visible.map(|criterion| &criterion.points).sum::<Points>();
        Ok(())
    }

    /// A folder that public cases need may hold more than they do, or a link to it.
    fn check_keeps_secrets(&self, assignment: &Assignment, suite: &Suite) -> Result<()> {
        let hidden = assignment.cases.iter().filter(|case| case.hidden);
        let data = hidden.flat_map(|case| case.input.data());
        let mut private: Vec<&Path> = data.filter_map(Data::path).collect();
        let checkers =
            suite.assignments.iter().flat_map(|each| &each.cases).filter(|it| !it.hidden);
        let checkers = BTreeSet::from_iter(checkers.filter_map(|it| Some(&*it.checker()?.program)));
        private.extend(assignment.tools().difference(&checkers));
        private.extend(harness::private_sources(assignment)?.into_iter().map(PathBuf::as_path));
        let shared = shared_file(assignment);
        private.extend(shared.as_deref());
        private.extend(assignment.package.is_none().then_some(&*assignment.file));
        if let Some(Samples::Declared(path) | Samples::Labelled(path)) = &assignment.samples {
            private.push(path);
        }
        let mut solution = None;
        if let Some(Reference::Path(path)) = &assignment.reference {
            private.push(path);
            solution = files::read(path).ok();
        }
        let private = private.iter().filter_map(|path| path.canonicalize().ok());
        let private = BTreeSet::from_iter(private);
        let hidden_tests = unit_tests::private_files(assignment);
        let is_private = |(path, bytes): &(&PathBuf, &Vec<u8>)| {
            solution.as_ref() == Some(bytes)
                || hidden_tests.contains(&bytes[..])
                || path.ancestors().any(|it| private.contains(it))
        };
        match self.copied.iter().find(is_private) {
            Some((path, _)) => bail!(
                Usage,
                "{} is private, but lies in the starter or among the files that public cases need",
                path.display()
            ),
            None => Ok(()),
        }
    }
}

/// Without its comments.
fn yaml_afresh(path: &Path, bytes: &[u8]) -> Result<String> {
    let wrong = |why: &dyn std::fmt::Display| error!(Suite, "{}: {why}", path.display());
    let documents = YamlLoader::load_from_str(&text::decode(bytes));
    let mut text = String::new();
    if let Some(document) = documents.map_err(|why| wrong(&why))?.first() {
        YamlEmitter::new(&mut text).dump(document).map_err(|why| wrong(&why))?;
    }
    Ok(text + "\n")
}
