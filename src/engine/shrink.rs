//! Looks for a smaller input on which a program fails in the same way. It never changes a score.

use super::case_runner::CaseRunner;
use crate::call::Call;
use crate::case::Case;
use crate::outcome::{Judgement, Smaller};
use crate::puzzles;
use crate::reason::Reason;
use crate::text::{self, clip};
use crate::verdict::Verdict;

/// The most runs that one search may take.
const MOST_RUNS: usize = 64;
const SEEDS_FOR_EACH_SIZE: u64 = 6;

/// Running out of time or memory is no smaller on a smaller input, and is slow to try.
pub fn is_worth_trying(case: &Case, failure: &Judgement) -> bool {
    let is_wrong = matches!(failure.verdict, Verdict::WrongAnswer | Verdict::Crashed);
    let has_run = !matches!(failure.reason, Some(Reason::BuildFailed | Reason::NoSuchFunction));
    is_wrong && has_run && !case.hidden && !case.driver.is_scripted()
}

pub fn search(runner: &mut CaseRunner, case: &Case, failure: &Judgement) -> Option<Smaller> {
    let input = runner.input(case).ok()?;
    let cases = runner.assignment.cases.iter();
    let hidden =
        cases.filter(|case| case.hidden && case.input.generated.is_none() && case.is_puzzle());
    let excluded = hidden
        .filter_map(|case| Some(case.input.stdin.read().ok()?.trim_ascii().to_vec()))
        .collect();
    let call = case.is_call().then(|| Call::parse(&text::decode(&input), None).ok()).flatten();
    let function = call.and_then(|call| call.function().map(String::from));
    let mut search =
        Search { runner, failure, function, excluded, runs_left: MOST_RUNS, best: None };
    match case.puzzle_check() {
        Some(puzzle) => search.descend(case, input, puzzle),
        None => search.by_generator(case, input.len()),
    }
    search.best
}

struct Search<'s, 'b> {
    runner: &'s mut CaseRunner<'b>,
    failure: &'s Judgement,
    /// That of the literal call which failed.
    function: Option<String>,
    /// Inputs not to try: those of hidden cases, and those tried already.
    excluded: Vec<Vec<u8>>,
    runs_left: usize,
    best: Option<Smaller>,
}

impl Search<'_, '_> {
    /// Moves to the first smaller input that fails, for as long as there is one.
    fn descend(&mut self, case: &Case, mut input: Vec<u8>, puzzle: puzzles::Check) {
        while let Some(smaller) = puzzle
            .smaller(&case.input.variant, &input)
            .into_iter()
            .find(|candidate| self.fails(case, candidate.as_bytes()))
        {
            input = smaller.into();
        }
    }

    /// Tries sizes from the smallest up, with seeds that owe nothing to any case.
    fn by_generator(&mut self, case: &Case, length: usize) {
        let cases = self.runner.assignment.cases.iter();
        let cases = cases.filter(|other| {
            !other.hidden
                && other.input.arguments == case.input.arguments
                && other.is_call() == case.is_call()
                && other.line().map(|it| &it.text) == case.line().map(|it| &it.text)
        });
        let sources = cases.filter_map(|other| Some((other, other.input.generated.as_ref()?)));
        let source = sources
            .filter(|(_, generated)| generated.generator.program().is_some())
            .min_by_key(|(other, _)| (other.name != case.name, other.criterion != case.criterion));
        let Some((source, generated)) = source else { return };
        let sizes = std::iter::successors(Some(1u32), |&size| {
            size.checked_add(1.max(size * 2 / 3)).filter(|&size| size < 1 << 30)
        });
        for size in sizes
            .take_while(|&size| size <= generated.size)
            .take(MOST_RUNS / SEEDS_FOR_EACH_SIZE as usize)
        {
            let inputs = (1..=SEEDS_FOR_EACH_SIZE)
                .map(|seed| self.runner.generate(generated, seed, size, true));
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
        let Ok(case) = self.runner.with_other_input(&case, input, true) else { return false };
        // A generator may call several functions, and a fault in another is no smaller case of this one.
        let function = case.input.call.as_ref().and_then(|call| call.function());
        if function.map(String::from) != self.function {
            return false;
        }
        let found = self.runner.run(&case).judgement;
        if found.verdict.is_timeout() {
            self.runs_left = 0;
        }
        let is_same =
            (found.verdict, &found.reason) == (self.failure.verdict, &self.failure.reason);
        if is_same {
            let input = found.evidence.call.unwrap_or_else(|| clip(input, 20));
            self.best = Some(Smaller { input, message: found.message });
        }
        is_same
    }
}
