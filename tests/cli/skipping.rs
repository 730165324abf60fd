//! Leaves out the tests that this machine cannot run, and says so. Unit tests use it too.

use std::io::Write;

/// Says why a test is left out. Where `GRADER_TEST_ALL` is set, as in CI, that is a failure.
pub fn skip(why: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    assert!(std::env::var_os("GRADER_TEST_ALL").is_none(), "{test} cannot run: {why}");
    // Not `eprintln!`, which the test harness would swallow.
    _ = writeln!(std::io::stderr(), "skipped {test}: {why}");
}

/// Whether all the tools are installed. If not, the test is reported as skipped.
pub fn has(tools: &[&str]) -> bool {
    let absent = tools.iter().find(|tool| which::which(tool).is_err());
    absent.inspect(|tool| skip(&format!("{tool} is not installed"))).is_none()
}
