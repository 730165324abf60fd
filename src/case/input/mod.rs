//! What a case is given, and what is expected of it.

mod answer;
mod data;
mod generated;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

pub use data::Data;
pub use generated::{Generated, Generator};

use crate::call::{Call, Expectation};
use crate::error::Result;
use crate::outcome::{self, Judgement};
use crate::paths::extension;
use crate::puzzles::Variant;
use crate::reason::Reason;
use crate::runner::{Ending, Limits, RunResult};
use crate::text;
use crate::units::show_size;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// `None` for a whole program, and for a call that is still to be generated.
    pub call: Option<Arc<Call>>,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub stdin: Data,
    /// What the scratch folder holds at the start.
    pub files: Vec<(String, Data)>,
    /// Where `stdin` and the expected output come from, if they are still to be generated.
    pub generated: Option<Arc<Generated>>,
    pub expected: Expected,
    /// Every byte of its data counts, so none of it is read as text.
    pub is_verbatim: bool,
    /// The rules that it follows, if it is a puzzle.
    pub variant: Variant,
}

#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// Of a call. Without it, any value will do.
    pub result: Option<Arc<Expectation>>,
    /// The file in which `bless` keeps what the reference makes of the call.
    pub blessed_answer: Option<Data>,
    pub stdout: ExpectedOutput,
    pub stderr: Option<Data>,
    pub files: Vec<(String, Data)>,
    /// Only if the suite writes it.
    pub exit_code: Option<i32>,
    pub takes_any_exit_code: bool,
    /// As at a contest, a program that fails after asking for too much memory has failed for that.
    pub counts_reserved_memory: bool,
}

#[derive(Clone, Debug, Default)]
pub enum ExpectedOutput {
    #[default]
    None,
    /// Given by the suite's author.
    Written(Data),
    /// Written by `bless`, to this path, if it has been run.
    Blessed(PathBuf, Option<Data>),
}

impl ExpectedOutput {
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::None => None,
            Self::Written(data) => Some(data),
            Self::Blessed(_, data) => data.as_ref(),
        }
    }
}

impl Expected {
    /// What is wrong with how a run ended.
    pub fn failure(&self, run: &RunResult, limits: &Limits) -> Option<Judgement> {
        if self.counts_reserved_memory
            && run.ending == Ending::CpuLimit
            && run.reserved > limits.memory
        {
            let (asked, limit) = (show_size(run.reserved), show_size(limits.memory));
            let message = format!(
                "The program asked for {asked} of memory, where the limit is {limit}, and then ran out of time."
            );
            return Some(Judgement::new(Verdict::MemoryLimit, Reason::HugeAllocation, message));
        }
        let is_taken = self.takes_any_exit_code && matches!(run.ending, Ending::Exited(_));
        outcome::failure(run, limits, self.exit_code.unwrap_or(0)).filter(|_| !is_taken)
    }

    /// Whether the program must be let run to its end.
    pub fn needs_exit(&self) -> bool {
        self.exit_code.is_some() || !self.files.is_empty()
    }
}

/// A few bytes of such a file may well pass for text.
pub fn is_named_binary(name: &str) -> bool {
    let endings = ["bin", "raw", "bmp", "png", "jpg", "gif", "wav", "zip", "gz", "huf"];
    extension(name).is_some_and(|ending| endings.contains(&&*ending.to_lowercase()))
}

impl Input {
    /// Some of its data, as if saved as plain UTF-8 unless every byte counts.
    pub fn read<'a>(&self, data: &'a Data) -> Result<Cow<'a, [u8]>> {
        let bytes = data.read()?;
        if !self.is_verbatim
            && let Cow::Owned(text) = text::normalise(&bytes)
        {
            return Ok(Cow::Owned(text));
        }
        Ok(bytes)
    }

    /// The same for a file of the program's folder.
    pub fn read_file<'a>(&self, name: &str, data: &'a Data) -> Result<Cow<'a, [u8]>> {
        if is_named_binary(name) { data.read() } else { self.read(data) }
    }

    pub fn stdin(&self) -> Result<Cow<'_, [u8]>> {
        self.read(&self.stdin)
    }

    /// What a generator would have printed for it.
    pub fn as_generated(&self) -> Result<Cow<'_, [u8]>> {
        self.call.as_ref().map_or_else(|| self.stdin(), |call| Ok(call.text.as_bytes().into()))
    }

    /// Empty if there is none.
    pub fn expected_output(&self) -> Result<Cow<'_, [u8]>> {
        self.expected.stdout.data().map_or(Ok(Cow::default()), |data| self.read(data))
    }

    /// Every input and expectation, in a fixed order.
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        let Expected { stdout, stderr, files, blessed_answer, .. } = &self.expected;
        let files = self.files.iter().chain(files).map(|(_, data)| data);
        [&self.stdin]
            .into_iter()
            .chain(stdout.data())
            .chain(stderr)
            .chain(files)
            .chain(blessed_answer)
    }
}
