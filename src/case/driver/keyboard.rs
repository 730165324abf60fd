//! Types a case's input a line at a time, for a program that was written for a keyboard.
//!
//! Such a program may read ahead and lose what it has read, as a second `Scanner` does, or wait for
//! Enter before it ends. Under pipes both end in a crash or an endless loop.

use std::str::Lines;

use super::Driver;
use super::dialogue::as_shown;
use crate::case::Case;
use crate::case::input::Input;
use crate::error::Result;
use crate::outcome::{Judgement, Observation, Session};
use crate::reason::Reason;
use crate::runner::{Answer, Ending, Heard, Partner, RunResult, Streams};
use crate::syntax::Outline;
use crate::syntax::facts::Term;
use crate::text::pattern;

const MOST_LINES: usize = 5000;
/// A terminal drops what is typed beyond 4095 bytes.
const LONGEST_LINE: usize = 4000;
const MOST_ENDS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Keyboard {
    /// Enter is pressed once more after the input.
    presses_enter: bool,
}

impl Keyboard {
    /// None, unless a run under pipes shows that the program came to the end of its input too soon.
    pub fn worth_trying(case: &Case, piped: &RunResult, source: Option<&Outline>) -> Vec<Self> {
        let ran_dry = pattern!(
            r"EOFError|NoSuchElementException|NullPointerException|NumberFormatException|UnexpectedEof|kind: Empty|ERR_USE_AFTER_CLOSE|unsettled top-level await"
        );
        let complaint = [&piped.stderr.head[..], &piped.stderr.tail].concat();
        let uses = |is_sign: fn(&Term) -> bool| {
            source.is_some_and(|source| source.uses.iter().any(|each| is_sign(&each.term)))
        };
        let is_suspect = match piped.ending {
            // Node drops the lines that come while no question is asked, and ends without a word.
            Ending::Exited(0 | 13) => uses(|term| term.last() == "question"),
            // A loop that reads up to the next newline never ends if there is none.
            Ending::CpuLimit => uses(reads_one_key),
            Ending::Exited(_) => ran_dry.is_match(&String::from_utf8_lossy(&complaint)),
            _ => false,
        };
        if !is_suspect || !matches!(case.driver, Driver::Pipes) {
            return Vec::new();
        }
        let stdin = case.input.stdin().ok();
        let Some(stdin) = stdin.filter(|it| str::from_utf8(it).is_ok_and(is_typable)) else {
            return Vec::new();
        };
        let [as_given, with_enter] = [false, true].map(|presses_enter| Self { presses_enter });
        // Each try of an endless loop takes the whole limit.
        if piped.ending == Ending::CpuLimit && stdin.last().is_none_or(|&end| end == b'\n') {
            vec![with_enter]
        } else {
            vec![as_given, with_enter]
        }
    }

    /// What it means that a program passed in this way.
    pub fn verdict(self) -> Judgement {
        // A program that must read to the end of its input, and stops at a blank line, passes too.
        let message = "The output is right, but the program then waits for Enter, and fails because its \
            input has ended. A person must decide whether that wait is allowed.";
        if self.presses_enter {
            Judgement::review(Reason::WaitsForEnter, message)
        } else {
            Judgement::passed()
        }
    }

    pub fn observe(self, input: &Input, session: &mut dyn Session) -> Result<Observation> {
        let text = String::from_utf8_lossy(&input.stdin()?).into_owned();
        let mut typist = Typist {
            keyboard: self,
            lines: text.lines(),
            typed: None,
            turn: Vec::new(),
            printed: Vec::new(),
            extra_answers: 0,
        };
        let mut run = session.run(0, &[], Streams::Terminal(&mut typist))?;
        typist.end_turn();
        run.stdout = typist.printed;
        if run.ending == Ending::Stopped {
            run.ending = Ending::WallLimit;
        }
        Ok(Observation::new(run, None))
    }
}

fn reads_one_key(term: &Term) -> bool {
    match term.last() {
        "getchar" | "getc" | "fgetc" => true,
        "get" => term.has_step("cin"),
        "read" => term.has_step("in"),
        _ => false,
    }
}

fn is_typable(text: &str) -> bool {
    text.lines().count() <= MOST_LINES
        && text.lines().all(|line| {
            line.len() <= LONGEST_LINE
                && !line.contains(|key: char| key.is_control() && key != '\t')
        })
}

struct Typist<'a> {
    keyboard: Keyboard,
    lines: Lines<'a>,
    typed: Option<&'a str>,
    /// What the terminal has shown since the last answer.
    turn: Vec<u8>,
    /// All before that, less the echo: what pipes would have carried.
    printed: Vec<u8>,
    extra_answers: usize,
}

impl Typist<'_> {
    fn end_turn(&mut self) {
        let shown = as_shown(&std::mem::take(&mut self.turn));
        let echo = self.typed.take().map(|typed| format!("{typed}\n")).unwrap_or_default();
        self.printed.extend(shown.strip_prefix(echo.as_bytes()).unwrap_or(&shown));
    }

    fn drop_closing_prompt(&mut self) {
        let text = String::from_utf8_lossy(&self.printed);
        let prompt =
            pattern!(r"(?i)(?:^|\n).*\b(enter|return|key|exit|quit|close|continue)\b.*\s*$");
        self.printed = prompt.replace(&text, "\n").as_bytes().into();
    }
}

impl Partner for Typist<'_> {
    fn hear(&mut self, output: &[u8]) -> Heard {
        self.turn.extend(output);
        Heard::Nothing
    }

    fn shows_stderr(&self) -> bool {
        false
    }

    fn overhear(&mut self, _: &[u8]) {}

    fn answer(&mut self) -> Answer {
        self.end_turn();
        self.typed = self.lines.next();
        self.extra_answers += usize::from(self.typed.is_none());
        if self.extra_answers == 1 && self.keyboard.presses_enter {
            self.drop_closing_prompt();
            self.typed = Some("");
        }
        match self.typed {
            Some(line) => Answer::Line(line.into()),
            None if self.extra_answers <= MOST_ENDS => Answer::EndOfInput,
            None => Answer::Stop,
        }
    }
}
