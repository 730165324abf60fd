//! The instructor's checker or interactor: how it is called, and how its verdict is read.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::Input;
use super::tools::{ToolCall, Tools};
use crate::error::{Result, bail, error};
use crate::files::File;
use crate::outcome::{Judgement, failure, shown};
use crate::reason::Reason;
use crate::runner::{Ending, Limits, RunResult};
use crate::text::{self, pattern};

/// The folder in which an ICPC validator leaves its messages.
const FEEDBACK: &str = "feedback/";
/// The file in which a testlib checker finds the output, and in which an interactor leaves its own.
const OUTPUT: &str = "output";
/// A validator can print a case's share of its group, such as a third, only roughly.
const ROUNDING: f64 = 1e-5;

#[derive(Clone, Debug)]
pub struct Checker {
    pub program: PathBuf,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
    pub scoring: Scoring,
    pub cpu: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Icpc,
    Testlib,
}

/// How to read a score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    Ignored,
    /// Out of 1, or of 100 for testlib's "partially correct".
    Usual,
    OutOf(f64),
    /// Out of this many in a package, where even an answer that scores 0 is accepted.
    Accepted(f64),
    /// The package's group is pass-fail, so a score is a fault of the validator's.
    Forbidden,
}

impl Checker {
    pub fn call(&self, input: &Input, printed: &[u8], tools: &dyn Tools) -> Result<ToolCall<'_>> {
        let (arguments, third) = match self.protocol {
            Protocol::Icpc => {
                (["input", "answer", FEEDBACK], File::new(format!("{FEEDBACK}.keep"), ""))
            }
            Protocol::Testlib => (["input", OUTPUT, "answer"], File::new(OUTPUT, printed)),
        };
        let answer = File::new("answer", input.expected_output()?);
        Ok(ToolCall {
            program: &self.program,
            arguments: [&arguments.map(String::from), &self.arguments[..]].concat(),
            variables: Vec::new(),
            files: vec![File::new("input", input.stdin()?), answer, third],
            collect: Some(if self.protocol == Protocol::Icpc { FEEDBACK } else { OUTPUT }),
            limits: tools.limits(self.cpu),
        })
    }

    pub fn judge(&self, input: &Input, printed: &[u8], tools: &dyn Tools) -> Result<Judgement> {
        let mut call = self.call(input, printed, tools)?;
        call.collect.take_if(|_| self.protocol == Protocol::Testlib);
        let stdin = if self.protocol == Protocol::Icpc { printed } else { b"" };
        Ok(read_verdict(self, &tools.run(&call, stdin)?, &call.limits))
    }
}

/// A testlib interactor that writes to its output file leaves the verdict to a checker, and there is none.
pub fn read_interactors_verdict(
    interactor: &Checker,
    run: &RunResult,
    limits: &Limits,
) -> Judgement {
    let verdict = read_verdict(interactor, run, limits);
    let left = run.files.iter().find(|file| file.path == OUTPUT && !text::is_blank(&file.bytes));
    let Some(left) = left.filter(|_| verdict.is_passed()) else { return verdict };
    let message = "The interactor wrote a result for a checker to judge, and the suite has no checker. \
        It must give the verdict itself, and write nothing to its output file.";
    let mut review = Judgement::review(Reason::NeedsChecker, message);
    review.evidence.for_staff = shown(&left.bytes);
    review
}

fn read_verdict(checker: &Checker, run: &RunResult, limits: &Limits) -> Judgement {
    let read = match (run.ending, checker.protocol) {
        (Ending::Exited(status), Protocol::Icpc) => icpc(checker, status, run),
        (Ending::Exited(status), Protocol::Testlib) => testlib(checker, status, run),
        _ => Err(error!(
            Suite,
            "{}",
            failure(run, limits, 0).unwrap_or_else(Judgement::passed).message
        )),
    };
    read.unwrap_or_else(|why| {
        let name = checker.program.file_name().unwrap_or_default().display();
        let mut error = Judgement::error(&format!(
            "the checker {name} did not give a verdict. {why} The report for staff has its stderr."
        ));
        error.evidence.for_staff = shown(&run.stderr.head);
        error
    })
}

fn icpc(checker: &Checker, status: i32, run: &RunResult) -> Result<Judgement> {
    let file = |name: &str| {
        let found = run.files.iter().find(|file| file.path.strip_prefix(FEEDBACK) == Some(name))?;
        Some(text::decode(&found.bytes).trim().to_owned()).filter(|text| !text.is_empty())
    };
    let is_package = matches!(checker.scoring, Scoring::Accepted(_));
    let share = match (status, file("score_multiplier.txt"), file("score.txt")) {
        (42, ..) if checker.scoring == Scoring::Ignored => 1.0,
        (42, Some(_), Some(_)) if is_package => {
            bail!(Suite, "It wrote both score.txt and score_multiplier.txt.")
        }
        (42, Some(multiplier), _) if checker.scoring != Scoring::Forbidden => {
            share(&multiplier, Scoring::Usual, 1.0)?
        }
        (42, Some(score), _) | (42, _, Some(score)) => share(&score, checker.scoring, 1.0)?,
        (42, ..) => 1.0,
        (43, ..) => 0.0,
        _ => {
            bail!(
                Suite,
                "It exited with status {status}, and the ICPC convention has only 42 and 43."
            )
        }
    };
    let mut judgement = with_share(share, &file("teammessage.txt").unwrap_or_default());
    if is_package && status == 42 && share == 0.0 {
        let message =
            file("teammessage.txt").unwrap_or("The answer is valid, and scores 0.".into());
        let wrong = Judgement::wrong(Reason::PartialCredit, text::clip(message, 6));
        judgement = Judgement { credit: Some(0.0), ..wrong };
    }
    judgement.evidence.for_staff = file("judgemessage.txt")
        .filter(|_| share < 1.0)
        .and_then(|message| shown(message.as_bytes()));
    Ok(judgement)
}

fn testlib(checker: &Checker, status: i32, run: &RunResult) -> Result<Judgement> {
    let said = text::decode(&run.stderr.head);
    let parts = pattern!(
        r"(?s)^\s*(?:points (\S+)|partially correct \((\S+)\)|(wrong answer|wrong output format|unexpected eof))?\s*(.*)$"
    );
    let parts = parts.captures(&said);
    let part =
        |index| parts.as_ref().and_then(|parts| parts.get(index)).map(|found| found.as_str());
    let message = part(4).unwrap_or_default();
    // A script that crashes exits with 1, just as one that rejects.
    let crash = pattern!(
        r"Traceback \(most recent|(?i:^usage: )|Exception in thread|(?m)^\s+at .*:\d+|(?m)^\w*Error: |: line \d+: |^\S+: \d+: "
    );
    match (status, part(1), part(2)) {
        (_, _, Some(percent)) => Ok(with_share(share(percent, checker.scoring, 100.0)?, message)),
        (0, ..) => Ok(Judgement::passed()),
        (7, Some(points), _) => match points.strip_prefix("points_info=") {
            // `quitpi` gives any word, which a contest's own scorer would read.
            Some(info) if info.parse::<f64>().is_err() => {
                let message = "The checker described the answer, and gave it no score.";
                let mut review = Judgement::review(Reason::NoScore, message);
                review.evidence.for_staff = shown(&run.stderr.head);
                Ok(review)
            }
            info => Ok(with_share(share(info.unwrap_or(points), checker.scoring, 1.0)?, message)),
        },
        (1 | 2 | 4 | 8, ..) if part(3).is_some() || !crash.is_match(&said) => {
            Ok(with_share(0.0, message))
        }
        (1 | 2, ..) => bail!(Suite, "It crashed."),
        _ => bail!(Suite, "It exited with status {status}."),
    }
}

fn share(score: &str, scoring: Scoring, usual: f64) -> Result<f64> {
    let out_of = match scoring {
        Scoring::Ignored => return Ok(1.0),
        Scoring::Usual => usual,
        Scoring::OutOf(score) => score,
        Scoring::Accepted(most)
            if score.parse().is_ok_and(|it: f64| (it / most - 1.0).abs() < ROUNDING) =>
        {
            return Ok(1.0);
        }
        Scoring::Accepted(most) => most,
        Scoring::Forbidden => bail!(Suite, "It gave a score in a group that is pass-fail."),
    };
    let number = score.parse::<f64>().ok().filter(|number| (0.0..=out_of).contains(number));
    number
        .map(|number| number / out_of)
        .ok_or_else(|| error!(Suite, "Its score is not a number from 0 to {out_of} (`out_of`)."))
}

fn with_share(share: f64, message: &str) -> Judgement {
    let said = |usual: &str| {
        if message.trim().is_empty() { usual.to_owned() } else { text::clip(message.trim(), 6) }
    };
    if share >= 1.0 {
        Judgement::passed()
    } else if share > 0.0 {
        Judgement {
            credit: Some(share),
            ..Judgement::wrong(Reason::PartialCredit, said("The checker gave part of the credit."))
        }
    } else {
        Judgement::wrong(Reason::RejectedByChecker, said("The checker rejected the output."))
    }
}
