//! A Sudoku case, which may take several runs because the program draws its own puzzles.

use std::thread;
use std::time::Duration;

use super::case_runner::{CaseRunner, Trouble};
use crate::judge::Judgement;
use crate::judge::sudoku::{self, Dialogue, Run};
use crate::puzzles::Order;
use crate::reason::Reason;
use crate::runner::{RunResult, Streams};
use crate::suite::{Case, SudokuCheck, SudokuJudge};

/// Further puzzles that a program gets when the one it drew may be to blame.
const RETRIES: u32 = 2;
/// Long enough for a program that escapes the virtual clock to see another second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

pub fn try_case(
    runner: &mut CaseRunner,
    case: &Case,
    judge: &SudokuJudge,
    input: &[u8],
) -> Result<(Judgement, RunResult), Trouble> {
    let order = Order::read(input)?;
    let mut player = Player { runner, case, judge, attempts: 0 };
    let (mut judgement, mut run) = player.play(order)?;
    let is_chance = |judgement: &Judgement, run: &Run| {
        !judgement.is_passed()
            && (sudoku::was_unlucky(run)
                || judgement.has_reason(Reason::NoProgress)
                || judgement.has_reason(Reason::UnclearSearch))
    };
    while player.attempts <= RETRIES && is_chance(&judgement, &run) {
        (judgement, run) = player.play(order)?;
    }
    // A program that shows one step in hundreds has nothing to show of a short search.
    if judgement.has_reason(Reason::NoProgress) && order.size <= 9 {
        let longest = player.play(Order { empty: order.size * order.size, ..order })?;
        if longest.0.is_passed() {
            (judgement, run) = longest;
        }
    }
    if judge.check == Some(SudokuCheck::Varies) && judgement.is_passed() && player.repeats(&run)? {
        judgement = sudoku::same_puzzle(&run);
    }
    Ok((judgement, run.facts))
}

struct Player<'a, 'b> {
    runner: &'a mut CaseRunner<'b>,
    case: &'a Case,
    judge: &'a SudokuJudge,
    attempts: u32,
}

impl Player<'_, '_> {
    fn play(&mut self, order: Order) -> Result<(Judgement, Run), Trouble> {
        self.attempts += 1;
        let mut dialogue = Dialogue::new(order);
        let variables = self.harness_variables(order);
        let facts = self.runner.run(
            self.case,
            &variables,
            self.attempts,
            Streams::Terminal(&mut dialogue),
        )?;
        let run = Run {
            order,
            transcript: dialogue.finish(),
            facts,
            limits: self.runner.limits(self.case),
        };
        let needs_source = matches!(self.judge.check, None | Some(SudokuCheck::DepthFirst));
        let source = needs_source.then(|| self.runner.entrant.search()).flatten();
        Ok((sudoku::judge(self.judge, &run, source), run))
    }

    /// Whether two more runs both have the puzzle of the first.
    fn repeats(&mut self, first: &Run) -> Result<bool, Trouble> {
        if !sudoku::is_same_puzzle(first, &self.play(first.order)?.1) {
            return Ok(false);
        }
        thread::sleep(CLOCK_TICK);
        Ok(sudoku::is_same_puzzle(first, &self.play(first.order)?.1))
    }

    fn harness_variables(&self, order: Order) -> Vec<(String, String)> {
        let Some((size, empty)) = order.valid().filter(|_| self.runner.entrant.notes.has_harness)
        else {
            return Vec::new();
        };
        let mut variables = vec![
            ("GRADER_SIZE".into(), size.to_string()),
            ("GRADER_EMPTY".into(), empty.to_string()),
        ];
        if self.judge.plant
            && let Some(cells) =
                sudoku::puzzle_to_plant(size, empty, self.runner.draw(self.case, self.attempts))
        {
            variables.push((
                "GRADER_PLANT".into(),
                cells.iter().map(u8::to_string).collect::<Vec<_>>().join(" "),
            ));
        }
        variables
    }
}
