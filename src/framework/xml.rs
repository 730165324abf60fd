//! Reads a report in JUnit XML.

use std::collections::HashMap;

use serde::Deserialize;

use super::{Ended, TestOutcome};
use crate::error::{Result, bail, error};
use crate::text::{self, pattern};
use crate::units::show_size;

const LARGEST_REPORT: usize = 16 << 20;
const DEEPEST_REPORT: usize = 64;

/// Stands for `testsuites` too.
#[derive(Deserialize)]
struct TestSuite {
    #[serde(default)]
    testsuite: Vec<TestSuite>,
    #[serde(default)]
    testcase: Vec<TestCase>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TestCase {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@classname")]
    class: String,
    /// GoogleTest says here that a test is disabled.
    #[serde(rename = "@status")]
    status: String,
    #[serde(rename = "@time")]
    seconds: String,
    failure: Vec<Fault>,
    error: Vec<Fault>,
    skipped: Vec<Fault>,
    #[serde(rename = "system-out")]
    output: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fault {
    #[serde(rename = "@message")]
    message: String,
    #[serde(rename = "$text")]
    text: String,
}

pub fn read_report(bytes: &[u8]) -> Result<Vec<Ended>> {
    if bytes.len() > LARGEST_REPORT {
        bail!(Suite, "it is over the limit of {}", show_size(LARGEST_REPORT as u64));
    }
    let text = text::decode(bytes);
    let mut depths = pattern!(r"</testsuite\s*>|<testsuite[\s>][^<]*").find_iter(&text).scan(
        0_usize,
        |depth, tag| {
            let opens = !tag.as_str().starts_with("</") && !tag.as_str().trim_end().ends_with("/>");
            *depth = if tag.as_str().starts_with("</") {
                depth.saturating_sub(1)
            } else {
                *depth + usize::from(opens)
            };
            Some(*depth)
        },
    );
    if depths.any(|depth| depth > DEEPEST_REPORT) {
        bail!(Suite, "its suites are nested more than {DEEPEST_REPORT} deep");
    } else if !text.contains("<testsuite") {
        bail!(Suite, "it has no `testsuite` element");
    }
    let root: TestSuite = quick_xml::de::from_str(&text).map_err(|why| error!(Suite, "{why}"))?;
    let (mut suites, mut tests, mut counts) = (vec![root], Vec::new(), HashMap::new());
    while let Some(TestSuite { testsuite, testcase }) = suites.pop() {
        suites.extend(testsuite.into_iter().rev());
        for mut test in testcase.into_iter().map(ended) {
            let count = counts.entry(test.id.clone()).and_modify(|count| *count += 1).or_insert(1);
            test.id.extend((*count > 1).then(|| format!(" ({count})")));
            tests.push(test);
        }
    }
    Ok(tests)
}

fn ended(mut case: TestCase) -> Ended {
    let (outcome, Fault { message, text }) =
        match (case.failure.pop(), case.error.pop(), case.skipped.pop()) {
            (Some(fault), ..) => (TestOutcome::Failed, fault),
            (_, Some(fault), _) => (TestOutcome::Error, fault),
            (.., Some(fault)) => (TestOutcome::Skipped, fault),
            _ if ["notrun", "disabled", "skipped"].contains(&&*case.status) => {
                (TestOutcome::Skipped, Fault::default())
            }
            _ => (TestOutcome::Passed, Fault::default()),
        };
    let long_name = format!("{}.{}", case.class, case.name).trim_start_matches('.').to_owned();
    let (message, trace) = if message.is_empty() { (text, String::new()) } else { (message, text) };
    Ended {
        id: long_name.clone(),
        outcome,
        // A command selects a test by this.
        title: case.name.clone(),
        name: case.name,
        long_name,
        message,
        trace,
        output: case.output.concat(),
        ms: case.seconds.parse::<f64>().ok().map(|seconds| seconds * 1000.0),
        ..Ended::default()
    }
}
