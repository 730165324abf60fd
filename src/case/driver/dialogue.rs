//! Stands in for the person at a terminal.

use crate::case::check::Pattern;
use crate::case::input::Input;
use crate::error::Result;
use crate::outcome::{Judgement, Observation, Session};
use crate::reason::Reason;
use crate::runner::{Answer, Ending, Heard, Partner, Streams};
use crate::text::{pattern, quoted};

/// A program that still waits after this many ends of input will wait for ever.
const MOST_ENDS: usize = 3;

#[derive(Clone, Debug)]
pub enum Step {
    /// The pattern's first group, if it is named `text`, is the part that counts as read.
    Expect {
        pattern: Pattern,
        is_literal: bool,
    },
    Send(String),
    End,
}

/// Output as the terminal shows it, less colours and carriage returns.
pub fn as_shown(output: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(output);
    pattern!(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b[=>c]|\r")
        .replace_all(&text, "")
        .into_owned()
        .into()
}

/// Types the lines of the input, and then ends it.
pub fn transcribe(input: &Input, session: &mut dyn Session) -> Result<Observation> {
    let lines = String::from_utf8_lossy(&input.stdin()?).into_owned();
    let steps: Vec<_> =
        lines.lines().map(|line| Step::Send(line.into())).chain([Step::End]).collect();
    let mut script = Script::new(&steps, input);
    let mut run = session.run(0, &[], Streams::Terminal(&mut script))?;
    run.stdout = as_shown(&script.output);
    if run.ending == Ending::Stopped {
        run.ending = Ending::WallLimit;
    }
    Ok(Observation::new(run, None))
}

pub fn follow(steps: &[Step], input: &Input, session: &mut dyn Session) -> Result<Observation> {
    let mut script = Script::new(steps, input);
    let mut run = session.run(0, &[], Streams::Terminal(&mut script))?;
    run.stdout = as_shown(&script.output);
    // A program may end without waiting to be told that its input has.
    let mut left = script.steps.to_vec();
    left.retain(|step| !matches!(step, Step::End));
    let verdict = Script { steps: &left, ..script }.judge(run.ending == Ending::Stopped);
    Ok(Observation::new(run, Some(verdict)))
}

/// Follows a case's steps.
struct Script<'a> {
    steps: &'a [Step],
    output: Vec<u8>,
    /// Where the output since the last answer starts.
    turn: usize,
    typed: Option<&'a str>,
    ends: usize,
    shows_stderr: bool,
}

impl<'a> Script<'a> {
    fn new(steps: &'a [Step], input: &Input) -> Self {
        let shows_stderr = input.expected.stderr.is_none();
        Self { steps, output: Vec::new(), turn: 0, typed: None, ends: 0, shows_stderr }
    }

    /// Passes the expectations that this turn's output meets. The echo of our own line meets none.
    fn read_turn(&mut self) {
        let shown = as_shown(&self.output[self.turn..]);
        self.turn = self.output.len();
        let echo = self.typed.take().and_then(|typed| shown.strip_prefix(typed.as_bytes()));
        let mut rest = echo.map_or(&shown[..], |rest| rest.strip_prefix(b"\n").unwrap_or(rest));
        while let [Step::Expect { pattern, .. }, later @ ..] = self.steps
            && let Some(found) = pattern.regex.captures(rest)
        {
            rest = &rest[found.name("text").or(found.get(0)).map_or(0, |found| found.end())..];
            self.steps = later;
        }
    }

    fn judge(mut self, was_waiting: bool) -> Judgement {
        self.read_turn();
        let event = if was_waiting { "waited for input" } else { "ended" };
        match self.steps.first() {
            Some(Step::Expect { pattern, is_literal }) => {
                let pattern = match (&pattern.description, quoted(&pattern.written)) {
                    (Some(description), _) => description.clone(),
                    (None, text) if *is_literal => text,
                    (None, expression) => format!("anything that matches {expression}"),
                };
                Judgement::wrong(
                    Reason::MissingText,
                    format!("The program {event} without printing {pattern}."),
                )
            }
            Some(Step::Send(line)) => Judgement::wrong(
                Reason::EndedEarly,
                format!("The program ended before {} could be typed.", quoted(line)),
            ),
            _ if was_waiting && self.ends > 0 => Judgement::wrong(
                Reason::StillWaiting,
                "The program went on waiting after the end of its input.",
            ),
            _ => Judgement::passed(),
        }
    }
}

impl Partner for Script<'_> {
    fn hear(&mut self, output: &[u8]) -> Heard {
        self.output.extend(output);
        Heard::Nothing
    }

    fn shows_stderr(&self) -> bool {
        self.shows_stderr
    }

    fn overhear(&mut self, output: &[u8]) {
        self.output.extend(output.iter().filter(|_| self.shows_stderr));
    }

    fn answer(&mut self) -> Answer {
        self.read_turn();
        match self.steps {
            [Step::Send(line), later @ ..] => {
                (self.typed, self.steps) = (Some(line.as_str()), later);
                Answer::Line(line.clone())
            }
            [Step::End, later @ ..] => {
                (self.ends, self.steps) = (1, later);
                Answer::EndOfInput
            }
            _ if (1..MOST_ENDS).contains(&self.ends) => {
                self.ends += 1;
                Answer::EndOfInput
            }
            _ => Answer::Stop,
        }
    }
}
