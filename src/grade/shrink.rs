//! Looks for a smaller input on which a program fails in the same way. It never changes a score.

use super::case_runner::{CaseRunner, read};
use super::generate;
use crate::judge::{Judgement, Smaller};
use crate::puzzles::smaller;
use crate::suite::{Case, Generator, Judge};
use crate::text::clip;
use crate::verdict::Verdict;

/// The most runs that one search may take.
const MOST_RUNS: usize = 64;
const SEEDS_FOR_EACH_SIZE: u64 = 6;

/// Running out of time or memory is no smaller on a smaller input, and is slow to try.
pub fn is_worth_trying(case: &Case, failure: &Judgement) -> bool {
    let is_plain = !matches!(*case.judge, Judge::Sudoku(_) | Judge::Steps(_));
    !case.hidden && is_plain && matches!(failure.verdict, Verdict::WrongAnswer | Verdict::Crashed)
}

pub fn search(runner: &mut CaseRunner, case: &Case, failure: &Judgement) -> Option<Smaller> {
    let input = runner
        .drawn(case)
        .ok()
        .and_then(|case| Some(read(&case, &case.stdin).ok()?.into_owned()))?;
    let hidden = runner
        .assignment
        .cases
        .iter()
        .filter(|case| case.hidden && case.generated.is_none() && case.judge.is_puzzle());
    let excluded =
        hidden.filter_map(|case| Some(case.stdin.read().ok()?.trim_ascii().to_vec())).collect();
    let mut search = Search { runner, failure, excluded, runs_left: MOST_RUNS, best: None };
    match &*case.judge {
        Judge::Cryptarithm => search.descend(case, input, smaller::cryptarithms),
        Judge::SudokuSolve => search.descend(case, input, smaller::sudokus),
        _ => search.by_generator(case, input.len()),
    }
    search.best
}

struct Search<'s, 'b> {
    runner: &'s mut CaseRunner<'b>,
    failure: &'s Judgement,
    /// Inputs not to try: those of hidden cases, and those tried already.
    excluded: Vec<Vec<u8>>,
    runs_left: usize,
    best: Option<Smaller>,
}

impl Search<'_, '_> {
    /// Moves to the first smaller input that fails, for as long as there is one.
    fn descend(&mut self, case: &Case, mut input: Vec<u8>, candidates: fn(&[u8]) -> Vec<String>) {
        while let Some(smaller) =
            candidates(&input).into_iter().find(|candidate| self.fails(case, candidate.as_bytes()))
        {
            input = smaller.into();
        }
    }

    /// Tries sizes from the smallest up, with seeds that owe nothing to any case.
    fn by_generator(&mut self, case: &Case, length: usize) {
        let cases = self
            .runner
            .assignment
            .cases
            .iter()
            .filter(|other| !other.hidden && other.arguments == case.arguments);
        let has_program = |other: &&Case| {
            other
                .generated
                .as_ref()
                .is_some_and(|made| matches!(made.generator, Generator::Program(_)))
        };
        let source = cases
            .filter(has_program)
            .min_by_key(|other| (other.name != case.name, other.criterion != case.criterion));
        let Some((source, generated)) =
            source.and_then(|source| Some((source, source.generated.as_ref()?)))
        else {
            return;
        };
        let sizes = std::iter::successors(Some(1u32), |&size| {
            size.checked_add(1.max(size * 2 / 3)).filter(|&size| size < 1 << 30)
        });
        for size in sizes
            .take_while(|&size| size <= generated.size)
            .take(MOST_RUNS / SEEDS_FOR_EACH_SIZE as usize)
        {
            let inputs = (1..=SEEDS_FOR_EACH_SIZE)
                .map(|seed| generate::input(self.runner, &generated.generator, seed, size));
            let mut inputs: Vec<Vec<u8>> =
                inputs.map_while(Result::ok).filter(|input| input.len() < length).collect();
            inputs.sort_by_key(Vec::len);
            if inputs.iter().any(|input| self.fails(source, input)) {
                return;
            }
        }
    }

    fn fails(&mut self, case: &Case, input: &[u8]) -> bool {
        if self.runs_left == 0 || self.excluded.iter().any(|known| known == input.trim_ascii()) {
            return false;
        }
        self.runs_left -= 1;
        self.excluded.push(input.trim_ascii().to_vec());
        let case = Case { limits: self.runner.assignment.limits, ..case.clone() };
        let Ok(case) = generate::with_input(self.runner, &case, input) else { return false };
        let found = self.runner.settle(&case).judgement;
        if found.verdict.is_timeout() {
            self.runs_left = 0;
        }
        let is_same =
            (found.verdict, &found.reason) == (self.failure.verdict, &self.failure.reason);
        if is_same {
            self.best = Some(Smaller { input: clip(input, 20), message: found.message });
        }
        is_same
    }
}
