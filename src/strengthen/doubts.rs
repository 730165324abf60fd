//! Tells from how a class fares on an input that it may be no fair one.

use std::collections::BTreeMap;

use super::candidates::Candidate;
use super::programs::Program;
use super::shape::Beyond;

/// Fewer programs than this are no evidence.
const ENOUGH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    #[strum(
        to_string = "Nearly all the students' programs disagree with the reference, which may be what is wrong."
    )]
    Reference,
    #[strum(
        to_string = "Programs that agree elsewhere part ways here, so the task may not say what to do."
    )]
    Scatter,
    #[strum(
        to_string = "No case has a negative number here, and nothing shows that the task allows one."
    )]
    Unproven,
}

/// A doubt or none for each candidate. `minds_sign` says that the reference handles negative numbers.
pub fn doubts(
    candidates: &[Candidate],
    programs: &[Program],
    minds_sign: bool,
) -> Vec<Option<Doubt>> {
    let class = Vec::from_iter(programs.iter().filter(|it| it.is_students()));
    // How many of some programs fail an input, and in how many ways.
    let tally = |programs: &[&Program], at: usize| {
        let mut ways = BTreeMap::<&String, usize>::new();
        programs
            .iter()
            .filter_map(|it| it.failures.get(&at))
            .for_each(|way| *ways.entry(way).or_default() += 1);
        (ways.values().sum::<usize>(), ways.len())
    };
    let of_class = |at: usize| match tally(&class, at) {
        _ if class.len() < ENOUGH => None,
        (count, ways) if 10 * count >= 9 * class.len() && 2 * ways <= count => {
            Some(Doubt::Reference)
        }
        (count, ways) => (4 * count > 3 * class.len() && ways > 2).then_some(Doubt::Scatter),
    };
    let mut doubts = Vec::from_iter((0..candidates.len()).map(of_class));
    // A majority may well be wrong. Those who are right on all that is like the cases seldom are.
    let is_plain = |at: &usize| candidates[*at].input.beyond.is_empty() && doubts[*at].is_none();
    let steady =
        Vec::from_iter(class.iter().copied().filter(|it| !it.failures.keys().any(is_plain)));
    for (at, candidate) in candidates.iter().enumerate().filter(|it| !it.1.input.beyond.is_empty())
    {
        let (count, has_class) = (tally(&steady, at).0, steady.len() >= ENOUGH);
        let is_guess = candidate.input.beyond.contains(&Beyond::Negative) && !minds_sign;
        let own = match has_class && 3 * count > steady.len() {
            true => Some(Doubt::Scatter),
            // One student's own way with a negative number is no common mistake.
            false => (is_guess && (!has_class || count < 2)).then_some(Doubt::Unproven),
        };
        doubts[at] = doubts[at].or(own);
    }
    // If the task is silent on one negative number, it is on the others.
    for kind in [Beyond::Negative, Beyond::Zero] {
        let own = Vec::from_iter(
            (0..candidates.len()).filter(|&at| candidates[at].input.beyond.contains(&kind)),
        );
        if 4 * own.iter().filter(|&&at| doubts[at] == Some(Doubt::Scatter)).count() >= own.len() {
            own.into_iter().for_each(|at| doubts[at] = doubts[at].or(Some(Doubt::Scatter)));
        }
    }
    doubts
}
