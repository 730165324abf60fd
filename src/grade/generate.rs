//! Draws a case's input, and has the reference answer it.

use std::time::Duration;

use super::case_runner::{CaseRunner, Trouble};
use super::stage::Setup;
use super::tools;
use crate::error::{Error, error};
use crate::judge;
use crate::puzzles::random;
use crate::runner::RunResult;
use crate::suite::{Case, Data, Expected, Generator};
use crate::text::{self, clip_ends};

const GENERATOR_CPU: Duration = Duration::from_secs(10);

pub fn input(
    runner: &mut CaseRunner,
    generator: &Generator,
    seed: u64,
    size: u32,
) -> Result<Vec<u8>, Trouble> {
    let path = match generator {
        Generator::Cryptarithm { solvable } => {
            return Ok(random::cryptarithm(seed, size as usize, *solvable).into());
        }
        Generator::Sudoku { solvable } => {
            return Ok(random::sudoku(seed, 9, size as usize, *solvable).into());
        }
        Generator::Program(path) => path,
    };
    let limits = tools::limits(runner.grader, GENERATOR_CPU);
    // Python's order of a set of strings would otherwise change from run to run.
    let variables = [("PYTHONHASHSEED".to_owned(), "0".to_owned())];
    let arguments = [seed.to_string(), size.to_string()];
    let facts = runner.run_tool(
        path,
        &Setup { variables: &variables, ..Setup::new(&arguments, limits) },
        b"",
    )?;
    match judge::failure(&facts, &limits, 0) {
        Some(failure) => Err(Trouble::Suite(complaint(
            &format!("the generator {}", path.display()),
            &failure.message,
            &facts,
            true,
        ))),
        None => Ok(facts.stdout),
    }
}

/// The case with another input, and the reference's output for it where that is of use.
pub fn with_input(runner: &mut CaseRunner, case: &Case, input: &[u8]) -> Result<Case, Trouble> {
    crate::suite::check_input(&case.judge, input)?;
    let mut case = Case {
        stdin: Data::inline(input),
        generated: None,
        stdout: Expected::Blessed(Default::default(), None),
        ..case.clone()
    };
    if case.judge.reads_expected_output() && runner.assignment.reference.is_some() {
        let reference = runner.reference()?;
        let facts = reference
            .feed(&case, &text::normalise(input))
            .map_err(|trouble| error!(Suite, "the reference: {trouble}"))?;
        let failure = judge::failure(&facts, &reference.limits(&case), case.exit_code);
        runner.note_disturbance(&facts);
        if let Some(failure) = failure {
            return Err(Trouble::Suite(complaint(
                "the reference",
                &failure.message,
                &facts,
                false,
            )));
        }
        case.stdout = Expected::Written(Data::inline(facts.stdout));
    }
    Ok(case)
}

/// A traceback quotes source, and the reference's is not for students to see.
fn complaint(who: &str, failure: &str, facts: &RunResult, may_quote: bool) -> Error {
    let stderr = if may_quote { clip_ends(&facts.stderr.head, 0, 1) } else { String::new() };
    let message = format!(
        "{who} failed on a generated case. {failure} {}",
        stderr.lines().last().unwrap_or_default()
    );
    error!(Suite, "{}", message.trim_end())
}
