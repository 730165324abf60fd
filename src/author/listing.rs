//! Lists the instructor's unit tests, by running them on the reference.

use crate::case::Case;
use crate::engine::CaseRunner;
use crate::error::{Result, bail};
use crate::framework::{Ended, Listing, MOST_TESTS, TestOutcome, TestRun};
use crate::text::{clip, short_list};

/// The listing as it is stored, and the names of the tests that it leaves out because the reference skips them.
pub fn list(runner: &mut CaseRunner, case: &Case, run: &TestRun) -> Result<(String, Vec<String>)> {
    let (skipped, ran): (Vec<Ended>, Vec<_>) = runner
        .list_tests(case, run)?
        .into_iter()
        .partition(|test| test.outcome == TestOutcome::Skipped);
    let failed = Vec::from_iter(ran.iter().filter(|test| test.outcome != TestOutcome::Passed));
    if let Some(first) = failed.first() {
        let names = short_list(failed.iter().map(|test| format!("`{}`", clip(&test.id, 1))), 5);
        bail!(Suite, "it fails {names}\n{}\n{}", clip(&first.message, 8), clip(&first.trace, 16));
    } else if ran.is_empty() {
        bail!(Suite, "{} ran no test in these files", run.tests.framework);
    } else if ran.len() > MOST_TESTS {
        bail!(Suite, "there are more than {MOST_TESTS} tests");
    }
    let skipped = skipped.iter().map(|test| clip(&test.id, 1)).collect();
    Ok((Listing::of_passed(&run.tests, &ran).write(), skipped))
}
