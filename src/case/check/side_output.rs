//! Checks what a program wrote besides its output: stderr, and files.

use super::compare::{self, Comparison};
use crate::case::input::{Input, is_named_binary};
use crate::error::Result;
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::runner::RunResult;

pub fn stderr(comparison: &Comparison, input: &Input, run: &RunResult) -> Result<Judgement> {
    let Some(expected) = &input.expected.stderr else { return Ok(Judgement::passed()) };
    let printed = [&run.stderr.head[..], &run.stderr.tail].concat();
    let judgement = compare::judge(comparison, b"", &input.read(expected)?, &printed);
    Ok(located(judgement, "stderr", Reason::WrongStderr))
}

pub fn files(comparison: &Comparison, input: &Input, run: &RunResult) -> Result<Judgement> {
    for (name, expected) in &input.expected.files {
        let Some(file) = run.files.iter().find(|file| file.path == *name) else {
            let message = format!("The program did not write the file {name}.");
            return Ok(Judgement::wrong(Reason::MissingFile, message));
        };
        let comparison = if is_named_binary(name) { &Comparison::EXACT } else { comparison };
        let judgement =
            compare::judge(comparison, b"", &input.read_file(name, expected)?, &file.bytes);
        if !judgement.is_passed() {
            return Ok(located(judgement, name, Reason::WrongFile));
        }
    }
    Ok(Judgement::passed())
}

fn located(mut judgement: Judgement, place: &str, reason: Reason) -> Judgement {
    if !judgement.is_passed() {
        judgement.reason = Some(reason);
        judgement.message = format!("In {place}: {}", judgement.message);
    }
    judgement
}
