//! Reads the verdict of an instructor's checker or interactor.

use super::{Judgement, failure};
use crate::reason::Reason;
use crate::runner::{Ending, Limits, RunResult};
use crate::suite::{Checker, Protocol, Scoring};
use crate::text::{self, pattern};

/// The folder in which an ICPC validator leaves its messages.
pub const FEEDBACK: &str = "feedback/";

pub fn read_verdict(checker: &Checker, facts: &RunResult, limits: &Limits) -> Judgement {
    let read = match (facts.ending, checker.protocol) {
        (Ending::Exited(status), Protocol::Icpc) => icpc(checker, status, facts),
        (Ending::Exited(status), Protocol::Testlib) => testlib(checker, status, facts),
        _ => Err(failure(facts, limits, 0).map(|failure| failure.message).unwrap_or_default()),
    };
    read.unwrap_or_else(|why| {
        let name = checker.program.file_name().unwrap_or_default().display();
        let mut error = Judgement::error(format!(
            "the checker {name} did not give a verdict. {why} The report for staff has its stderr."
        ));
        error.evidence.for_staff = super::shown(&facts.stderr.head);
        error
    })
}

fn icpc(checker: &Checker, status: i32, facts: &RunResult) -> Result<Judgement, String> {
    let file = |name: &str| {
        let found =
            facts.files.iter().find(|file| file.path.strip_prefix(FEEDBACK) == Some(name))?;
        Some(text::decode(&found.bytes).trim().to_owned()).filter(|text| !text.is_empty())
    };
    let share = match (status, file("score_multiplier.txt"), file("score.txt")) {
        (42, Some(multiplier), _) => share(&multiplier, Scoring::Usual, 1.0)?,
        (42, _, Some(score)) => share(&score, checker.scoring, 1.0)?,
        (42, ..) => 1.0,
        (43, ..) => 0.0,
        _ => {
            return Err(format!(
                "It exited with status {status}, and the ICPC convention has only 42 and 43."
            ));
        }
    };
    let mut judgement = with_share(share, &file("teammessage.txt").unwrap_or_default());
    judgement.evidence.for_staff = file("judgemessage.txt")
        .filter(|_| share < 1.0)
        .and_then(|message| super::shown(message.as_bytes()));
    Ok(judgement)
}

fn testlib(checker: &Checker, status: i32, facts: &RunResult) -> Result<Judgement, String> {
    let said = text::decode(&facts.stderr.head);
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
        (7, Some(points), _) => Ok(with_share(share(points, checker.scoring, 1.0)?, message)),
        (1 | 2 | 4 | 8, ..) if part(3).is_some() || !crash.is_match(&said) => {
            Ok(with_share(0.0, message))
        }
        (1 | 2, ..) => Err("It crashed.".into()),
        _ => Err(format!("It exited with status {status}.")),
    }
}

fn share(score: &str, scoring: Scoring, usual: f64) -> Result<f64, String> {
    let out_of = match scoring {
        Scoring::Ignored => return Ok(1.0),
        Scoring::Usual => usual,
        Scoring::OutOf(score) => score,
    };
    let number = score.parse::<f64>().ok().filter(|number| (0.0..=out_of).contains(number));
    number
        .map(|number| number / out_of)
        .ok_or_else(|| format!("Its score is not a number from 0 to {out_of} (`out_of`)."))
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
