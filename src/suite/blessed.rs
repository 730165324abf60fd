//! Remembers which input each blessed output answers, so that a stale one never grades anyone.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::Assignment;
use crate::case::{Case, Expected, ExpectedOutput};
use crate::error::Result;
use crate::hash::Fingerprint;
use crate::text;

pub fn record_path(assignment: &Assignment) -> PathBuf {
    assignment.folder.join("expected/.inputs")
}

/// A line for each case that is compared with the reference's output: a hash of its input, and its name.
pub fn record(assignment: &Assignment) -> Result<String> {
    let lines = assignment
        .cases
        .iter()
        .filter(|case| is_blessed(case))
        .map(|case| Ok(format!("{} {}\n", input_hash(case)?, case.name)));
    lines.collect()
}

/// The cases whose input is not the one that was blessed.
pub fn stale_cases(assignment: &Assignment) -> Vec<&Case> {
    let text = text::decode(&fs::read(record_path(assignment)).unwrap_or_default());
    let hashes: BTreeMap<&str, &str> = text
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(hash, name)| (name, hash))
        .collect();
    let is_stale = |case: &&Case| {
        hashes
            .get(case.name.as_str())
            .is_some_and(|hash| input_hash(case).is_ok_and(|now| now != *hash))
    };
    assignment.cases.iter().filter(|case| is_blessed(case)).filter(is_stale).collect()
}

fn is_blessed(case: &Case) -> bool {
    let Expected { stdout, blessed_answer, .. } = &case.input.expected;
    blessed_answer.is_some()
        || (matches!(stdout, ExpectedOutput::Blessed(..)) && case.reads_expected_output())
}

fn input_hash(case @ Case { input, .. }: &Case) -> Result<String> {
    let mut hash = Fingerprint::of(&input.arguments);
    input.call.iter().for_each(|call| hash.add(&call.text));
    case.line().iter().for_each(|line| hash.add(&line.text));
    input.environment.iter().for_each(|(name, value)| hash.add(format!("{name}={value}")));
    for data in [&input.stdin].into_iter().chain(input.files.iter().map(|(_, data)| data)) {
        hash.add(text::normalise(&data.read()?).trim_ascii_end());
    }
    Ok(hash.to_hex())
}
