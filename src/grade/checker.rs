//! Runs the instructor's checker on a program's output.

use super::case_runner::{CaseRunner, Trouble};
use super::stage::Setup;
use super::tools;
use crate::files::File;
use crate::judge::checker::{FEEDBACK, read_verdict};
use crate::judge::{self, Judgement};
use crate::runner::Limits;
use crate::suite::{Checker, Protocol};

/// What a checker or an interactor is started with.
pub struct Call {
    arguments: Vec<String>,
    files: Vec<File>,
    pub limits: Limits,
}

impl Call {
    pub fn new(
        runner: &CaseRunner,
        checker: &Checker,
        input: &[u8],
        answer: Option<&[u8]>,
        printed: &[u8],
    ) -> Self {
        let file = |path: &str, bytes: &[u8]| File::new(path, bytes);
        let (arguments, third) = match checker.protocol {
            Protocol::Icpc => {
                (["input", "answer", FEEDBACK], file(&format!("{FEEDBACK}.keep"), b""))
            }
            Protocol::Testlib => (["input", "output", "answer"], file("output", printed)),
        };
        Self {
            arguments: arguments
                .map(String::from)
                .into_iter()
                .chain(checker.arguments.clone())
                .collect(),
            files: vec![file("input", input), file("answer", answer.unwrap_or_default()), third],
            limits: tools::limits(runner.grader, checker.cpu),
        }
    }

    pub fn setup(&self) -> Setup<'_> {
        Setup {
            files: &self.files,
            collect: Some(&|path| path.starts_with(FEEDBACK)),
            ..Setup::new(&self.arguments, self.limits)
        }
    }
}

pub fn judge(
    runner: &mut CaseRunner,
    checker: &Checker,
    input: &[u8],
    answer: Option<&[u8]>,
    printed: &[u8],
) -> Result<Judgement, Trouble> {
    let call = Call::new(runner, checker, input, answer, printed);
    let stdin = if checker.protocol == Protocol::Icpc { printed } else { b"" };
    let facts = runner.run_tool(&checker.program, &call.setup(), stdin)?;
    let mut judgement = read_verdict(checker, &facts, &call.limits);
    if !judgement.is_passed() {
        judgement.evidence.printed = judge::shown(printed);
    }
    Ok(judgement)
}
