//! Runs the instructor's checker on a program's output.

use super::bench::{Bench, Trouble};
use super::stage::Setup;
use super::tools;
use crate::judge::checker::{FEEDBACK, read_verdict};
use crate::judge::{self, Judgement};
use crate::runner::{File, Limits};
use crate::suite::{Checker, Protocol};

/// What a checker or an interactor is started with.
pub struct Call {
    arguments: Vec<String>,
    files: Vec<File>,
    pub limits: Limits,
}

impl Call {
    pub fn new(
        bench: &Bench,
        checker: &Checker,
        input: &[u8],
        answer: Option<&[u8]>,
        printed: &[u8],
    ) -> Self {
        let file = |path: &str, bytes: &[u8]| File {
            path: path.into(),
            bytes: bytes.into(),
            executable: false,
        };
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
            limits: tools::limits(bench.grader, checker.cpu),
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
    bench: &mut Bench,
    checker: &Checker,
    input: &[u8],
    answer: Option<&[u8]>,
    printed: &[u8],
) -> Result<Judgement, Trouble> {
    let call = Call::new(bench, checker, input, answer, printed);
    let stdin = if checker.protocol == Protocol::Icpc { printed } else { b"" };
    let facts = bench.run_tool(&checker.program, &call.setup(), stdin)?;
    let mut judgement = read_verdict(checker, &facts, &call.limits);
    if !judgement.is_passed() {
        judgement.evidence.printed = judge::shown(printed);
    }
    Ok(judgement)
}
