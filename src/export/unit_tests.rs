//! The instructor's unit tests that students may have: the files in which no test is hidden.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml::Table;

use super::bundle::Bundle;
use super::keys;
use crate::case::Case;
use crate::framework::{Listing, TestRun};
use crate::paths::as_file_name;
use crate::points::{Points, Score};
use crate::suite::Assignment;

/// Whether it is a unit test that shares a file with a hidden one.
pub fn is_withheld(case: &Case) -> bool {
    case.unit_test().is_some_and(|(run, _)| run.is_sealed)
}

/// Adds the files and the list of each table that has public `cases`, and returns those tables.
pub fn add(
    bundle: &mut Bundle,
    assignment: &Assignment,
    cases: &[Case],
    written: &[Table],
) -> Vec<Table> {
    let tests = Vec::from_iter(cases.iter().filter_map(|case| Some((case, case.unit_test()?.0))));
    let runs = tests.chunk_by(|a, b| Arc::ptr_eq(a.1, b.1));
    let tables = runs.map(|run| {
        let (case, TestRun { table, tests, listed, .. }) = (run[0].0, &**run[0].1);
        let name = as_file_name(&table.name);
        let folder = format!("{}/tests/{name}", assignment.name);
        let mut put =
            |path: String, bytes: &[u8]| bundle.put(&assignment.file.with_file_name(path), bytes);
        tests.files.iter().for_each(|file| put(format!("{folder}/{}", file.path), &file.bytes));
        put(
            format!("{}/expected/{name}.tests", assignment.name),
            Listing::new(tests, listed.clone()).write().as_bytes(),
        );

        let tops =
            BTreeSet::from_iter(tests.files.iter().filter_map(|file| file.path.split('/').next()));
        let points: Points = run.iter().map(|(case, _)| &case.points).sum();
        let mut public = keys::only(keys::OF_TESTS, &written[case.table]);
        public.insert(
            "files".into(),
            Vec::from_iter(tops.iter().map(|top| format!("{folder}/{top}"))).into(),
        );
        public.insert("points".into(), Score::new(&points, &points).to_f64().into());
        public
    });
    tables.collect()
}

/// Says which visible tests stay behind.
pub fn warnings(assignment: &Assignment) -> Vec<String> {
    let withheld = assignment.cases.iter().filter(|case| !case.hidden && is_withheld(case));
    let files = BTreeSet::from_iter(withheld.filter_map(|case| {
        let (run, index) = case.unit_test()?;
        Some(&run.listed.get(index)?.file)
    }));
    let advice = "mixes visible and hidden tests, so it is left out. Give the hidden ones a file of their own";
    files.into_iter().map(|file| format!("{file} {advice}")).collect()
}

/// The contents of each file that holds a hidden test.
pub fn private_files(assignment: &Assignment) -> BTreeSet<&[u8]> {
    let hidden = assignment.cases.iter().filter(|case| case.hidden).filter_map(Case::unit_test);
    let files = hidden.flat_map(|(run, index)| {
        let own = run.listed.get(index).map(|test| &test.file);
        run.tests.files.iter().filter(move |file| Some(&file.path) == own)
    });
    files.map(|file| &*file.bytes).collect()
}
