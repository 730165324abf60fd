//! What a driver is given, and what it yields.

use super::Judgement;
use crate::call::Reply;
use crate::error::Result;
use crate::runner::{Limits, RunResult, Streams};
use crate::syntax::{Grammar, Outline};

/// One program, set up for one case. A driver may run it any number of times.
pub trait Session {
    fn limits(&self) -> Limits;
    /// On a virtual clock each `attempt` has its own time and random numbers.
    fn run(
        &mut self,
        attempt: u32,
        variables: &[(String, String)],
        streams: Streams,
    ) -> Result<RunResult>;
    /// A number that depends on `--seed`, the case and the attempt alone.
    fn seed(&self, attempt: u32) -> u64;
    fn has_harness(&self) -> bool;
    /// `None` if there is no source, or no grammar for it.
    fn source(&self) -> Option<&Outline>;
}

/// All that was seen of a program on one case, whatever the driver.
pub struct Observation {
    /// The run that counts. At a terminal, its `stdout` is what the terminal showed.
    pub run: RunResult,
    /// The driver's own verdict, if it gives one.
    pub verdict: Option<Judgement>,
    /// What a call came to, unless the program ended first.
    pub reply: Option<Reply>,
    /// The language in which a call was made.
    pub language: Option<Grammar>,
}

impl Observation {
    pub fn new(run: RunResult, verdict: Option<Judgement>) -> Self {
        Self { run, verdict, reply: None, language: None }
    }
}
