//! Tables of small programs, each with the finding that it must get. They are model-written and model-labelled.

mod backtracking;
mod constructs;
mod globals;
mod limits;
mod recursive;
mod search;

use super::{Finding, Rule, check};
use crate::syntax::{Grammar, Outline};

fn read(grammar: Grammar, source: &str) -> Outline {
    Outline::read(grammar, &[("solution", source)])
}

/// `kept`, the reason that a rule is broken, or `doubtful`.
fn outcome(finding: &Finding) -> String {
    match finding {
        Finding::Kept => "kept".into(),
        Finding::Broken(evidence) => evidence.reason.to_string(),
        Finding::Doubtful(_) => "doubtful".into(),
    }
}

/// Checks every case before failing. A program that has a function `start` is entered there.
fn expect(rule: &Rule, wanted: &str, cases: &[(Grammar, &str)]) {
    let mut misses = Vec::new();
    for (grammar, source) in cases {
        let finding =
            check(rule, &read(*grammar, source), source.contains(" start(").then_some("start"));
        if outcome(&finding) != wanted {
            misses.push(format!("{source}\n  => {finding:?}"));
        }
    }
    assert!(misses.is_empty(), "expected {wanted}:\n\n{}", misses.join("\n\n"));
}
