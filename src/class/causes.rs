//! Groups a class's failures, so that many submissions read as a few problems.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::summary::{Class, Finding, Row};

pub struct Cause<'a> {
    pub example: &'a Finding,
    pub rows: Vec<&'a Row>,
}

/// Commonest first. For each assignment a student counts once, under the reason that they met most.
pub fn causes(class: &Class) -> Vec<Cause<'_>> {
    let mut causes: BTreeMap<(&str, String), Cause> = BTreeMap::new();
    for row in &class.rows {
        for own in row.findings.chunk_by(|a, b| a.assignment == b.assignment) {
            let failures = || own.iter().filter(|finding| finding.verdict.is_failure());
            let count = |finding: &&Finding| {
                failures().filter(|other| other.reason == finding.reason).count()
            };
            if let Some(example) = failures().rev().max_by_key(count) {
                causes
                    .entry((&example.assignment, example.reason.to_string()))
                    .or_insert(Cause { example, rows: Vec::new() })
                    .rows
                    .push(row);
            }
        }
    }
    let mut causes: Vec<Cause> = causes.into_values().collect();
    causes.sort_by_key(|cause| Reverse(cause.rows.len()));
    causes
}
