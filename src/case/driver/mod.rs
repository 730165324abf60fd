//! The ways in which a program is run and spoken to.

mod call;
mod dialogue;
mod interactor;
mod keyboard;
mod shell;
pub mod unit_test;

pub use dialogue::Step;
pub use keyboard::Keyboard;
pub use shell::{LINE_CHANNEL, Line, WATCH, is_utility};

use std::sync::Arc;

use super::checker::Checker;
use super::input::Input;
use super::tools::Tools;
use crate::error::{Result, bail};
use crate::files::File;
use crate::framework::TestRun;
use crate::outcome::{Observation, Session};
use crate::puzzles;
use crate::runner::Streams;

#[derive(Clone, Debug)]
pub enum Driver {
    /// All of `stdin` at once.
    Pipes,
    /// The lines of `stdin` are typed at a terminal, and are part of what it shows.
    Transcript,
    /// They are typed, and left out of what it shows. No suite asks for this: it is a second try.
    Keyboard(Keyboard),
    Dialogue(Vec<Step>),
    Interactor(Checker),
    Puzzle(puzzles::Driver),
    /// One of the student's functions is called, by a build that is made for that.
    Call,
    /// A shell line is run beside the student's files, and gets all of `stdin` at once.
    Shell(Arc<Line>),
    /// One of the instructor's unit tests. The engine makes its run once for all the tests in it.
    Test {
        run: Arc<TestRun>,
        index: usize,
        /// What runs the tests, if we do not build them.
        command: Option<Arc<Line>>,
    },
}

impl Driver {
    pub fn observe(
        &self,
        input: &Input,
        session: &mut dyn Session,
        tools: &dyn Tools,
    ) -> Result<Observation> {
        match self {
            Self::Pipes => {
                let run = session.run(0, &[], Streams::Batch(&input.stdin()?))?;
                Ok(Observation::new(run, None))
            }
            Self::Test { .. } => bail!(Grader, "a unit test cannot be run alone"),
            Self::Call => call::observe(input, session),
            Self::Shell(line) => line.observe(input, session),
            Self::Transcript => dialogue::transcribe(input, session),
            Self::Keyboard(keyboard) => keyboard.observe(input, session),
            Self::Dialogue(steps) => dialogue::follow(steps, input, session),
            Self::Interactor(interactor) => interactor::observe(interactor, input, session, tools),
            Self::Puzzle(driver) => driver.observe(
                &input.variant,
                &input.stdin()?,
                input.expected.needs_exit(),
                session,
            ),
        }
    }

    /// The file and the variable that keep a program's prompts out of its stderr, where that matters.
    pub fn prompt_hook(&self, input: &Input) -> Option<(File, (String, String))> {
        let is_needed = input.expected.stderr.is_some() || matches!(self, Self::Keyboard(_));
        (self.has_terminal() && is_needed).then(|| {
            let hook = File::new(".grader/sitecustomize.py", include_str!("prompts.py"));
            (hook, ("PYTHONPATH".into(), ".grader".into()))
        })
    }

    pub fn has_terminal(&self) -> bool {
        matches!(self, Self::Transcript | Self::Keyboard(_) | Self::Dialogue(_) | Self::Puzzle(_))
    }

    pub fn gives_verdict(&self) -> bool {
        !matches!(
            self,
            Self::Pipes | Self::Call | Self::Shell(_) | Self::Transcript | Self::Keyboard(_)
        )
    }

    /// Whether its verdict covers how the run ended, since right programs end in many ways.
    pub fn judges_ending(&self) -> bool {
        matches!(self, Self::Puzzle(_))
    }

    /// Whether it types answers to what the program prints, so that no other input can be tried.
    pub fn is_scripted(&self) -> bool {
        matches!(self, Self::Dialogue(_) | Self::Puzzle(_) | Self::Test { .. })
    }
}
