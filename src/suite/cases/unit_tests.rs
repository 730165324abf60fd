//! Makes a case of each of the instructor's unit tests.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_traits::Zero;

use super::checks::check_name;
use super::{Defaults, Reader};
use crate::case::{Case, Driver, Input, Line};
use crate::error::{Result, bail};
use crate::files;
use crate::framework::{Framework, Listed, Listing, TestFiles, TestRun, TestTable};
use crate::points::{Points, whole};
use crate::suite::Expectations;
use crate::suite::document::At;
use crate::suite::layer::to_points;
use crate::suite::schema::TestsTable;

impl Reader<'_> {
    pub(super) fn tests_table(
        &mut self,
        index: usize,
        written: &At<TestsTable>,
        criterion: Option<usize>,
        defaults: &Defaults,
    ) {
        let place = self.place(written);
        let Defaults { allowance, .. } = self.inherit(defaults, &written.limits, &None);
        let points = self.points(&written.points);
        let criterion = criterion.unwrap_or_else(|| {
            let clash = "these tests name no criterion, and a criterion has";
            let criterion = self.add_criterion(&written.name, &place, clash);
            self.criteria[criterion].implied = false;
            criterion
        });
        let files = Vec::from_iter(
            written.files.iter().flat_map(|it| self.layer.supplied(it, self.problems)),
        );
        let table = Arc::new(TestTable {
            name: written.name.to_string(),
            is_hidden: written.hidden,
            tests: TestFiles { framework: written.framework, files },
            paths: written.files.iter().map(|path| self.layer.document.resolve(path)).collect(),
            command: written.command.clone().zip(written.report.clone()),
            listing: self.blessed_path(&written.name).with_extension("tests"),
        });
        let whole_table = TestRun {
            table: table.clone(),
            tests: table.tests.clone(),
            listed: Vec::new(),
            is_sealed: false,
        };
        let command = written
            .command
            .as_ref()
            .and_then(|it| self.problems.take(&place, Line::parse(it)))
            .map(Arc::new);
        // It stands for them all until they are listed.
        let pattern = Case {
            name: written.name.to_string(),
            place: place.to_string(),
            table: index,
            criterion,
            points: whole(1),
            hidden: written.hidden,
            input: Input {
                environment: written.env.clone().into_iter().collect(),
                is_verbatim: true,
                ..Input::default()
            },
            driver: Driver::Test { run: Arc::new(whole_table), index: 0, command },
            checks: Arc::new([]),
            limits: allowance.limits,
            stated: allowance.stated,
            time_factors: allowance.time_factors,
            content: [0; 32],
        };
        let is_read = table.paths.iter().all(|path| path.exists());
        let cases = self.check_tests(written, &table).and_then(|()| match self.expectations {
            Expectations::Required if is_read => self.listed_cases(&pattern, &table, points),
            _ => Ok(vec![pattern.clone()]),
        });
        for case in self.problems.take(&place, cases).unwrap_or(vec![pattern]) {
            if !self.case_names.insert(case.name.to_lowercase()) {
                self.problems
                    .add(place.problem(format!("another case has the name `{}`", case.name)));
            }
            self.cases.push(case);
        }
    }

    fn check_tests(&self, written: &TestsTable, table: &TestTable) -> Result<()> {
        let TestFiles { framework, files } = &table.tests;
        let mut paths = BTreeSet::new();
        check_name(&table.name)?;
        if *framework == Framework::JunitXml {
            if table.command.is_none() {
                bail!(Suite, "`junit-xml` needs a `command`, and the `report` that it writes");
            }
        } else if written.command.is_some() || written.report.is_some() {
            bail!(Suite, "`command` and `report` are for `junit-xml`");
        } else if written.files.is_empty() {
            bail!(Suite, "these tests need `files`");
        } else if self.assignment.project.is_some() {
            bail!(
                Suite,
                "`{framework}` tests are built by the grader, so their assignment cannot have `[build]`: use `junit-xml`"
            );
        }
        match files.iter().find(|file| !paths.insert(&file.path)) {
            Some(file) => bail!(Suite, "two of these files have the name {}", file.path),
            None if self.assignment.reference.is_none() && !table.listing.exists() => {
                bail!(
                    Suite,
                    "the list of tests comes from the reference: name a `reference`, and run `grader bless`"
                )
            }
            None => Ok(()),
        }
    }

    fn listed_cases(
        &self,
        pattern: &Case,
        table: &Arc<TestTable>,
        points: Option<Points>,
    ) -> Result<Vec<Case>> {
        let (name, path) = (&table.name, table.listing.display());
        if !table.listing.exists() {
            bail!(
                Suite,
                "the tests `{name}` are not listed yet: run `grader bless` to write {path}"
            );
        }
        let listing = Listing::read(&files::read(&table.listing)?);
        let listing =
            listing.map_err(|why| why.context(format!("{path} must be blessed again")))?;
        if !listing.is_for(&table.tests) {
            bail!(Suite, "the files of the tests `{name}` have changed: run `grader bless`");
        }
        let weights = listing.tests.iter().map(|test| to_points(test.weight));
        let total = weights.sum::<Result<Points>>()?;
        let scale = match points {
            Some(points) if total.is_zero() && !points.is_zero() => {
                bail!(Suite, "`points` cannot be shared among tests of weight 0")
            }
            Some(points) if !total.is_zero() => points / total,
            _ => whole(1),
        };
        let (mut cases, command) = (Vec::new(), pattern.line().cloned().map(Arc::new));
        for run in runs(table, listing.tests) {
            for (index, test) in run.listed.iter().enumerate() {
                cases.push(Case {
                    name: format!("{name}/{}", test.name),
                    points: to_points(test.weight)? * &scale,
                    hidden: pattern.hidden || test.hidden,
                    driver: Driver::Test { run: run.clone(), index, command: command.clone() },
                    ..pattern.clone()
                });
            }
        }
        Ok(cases)
    }
}

/// The files that have only visible tests run apart from those that have a hidden one.
fn runs(table: &Arc<TestTable>, listed: Vec<Listed>) -> Vec<Arc<TestRun>> {
    let all = BTreeSet::from_iter(listed.iter().map(|test| test.file.as_str()));
    let hidden = listed.iter().filter(|test| table.is_hidden || test.hidden);
    let sealed = BTreeSet::from_iter(hidden.map(|test| test.file.as_str()));
    // A test whose file is not known may be in any.
    let open =
        if all.contains("") && !sealed.is_empty() { BTreeSet::new() } else { &all - &sealed };
    let (open_tests, sealed_tests) =
        listed.iter().cloned().partition(|test| open.contains(&*test.file));
    let open_files =
        if sealed.is_empty() { table.tests.clone() } else { table.tests.least_part(&open, &all) };
    let both: [(_, Vec<Listed>, _); 2] =
        [(open_files, open_tests, false), (table.tests.clone(), sealed_tests, true)];
    let runs = both.into_iter().filter(|(_, listed, _)| !listed.is_empty());
    runs.map(|(tests, listed, is_sealed)| {
        Arc::new(TestRun { table: table.clone(), tests, listed, is_sealed })
    })
    .collect()
}
