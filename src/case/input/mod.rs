//! What a case is given, and what is expected of it.

mod data;
mod generated;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

pub use data::Data;
pub use generated::{Generated, Generator};

use crate::error::Result;
use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Input {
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
}

#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub stdout: ExpectedOutput,
    pub stderr: Option<Data>,
    pub files: Vec<(String, Data)>,
    /// Only if the suite writes it.
    pub exit_code: Option<i32>,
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
    pub fn status(&self) -> i32 {
        self.exit_code.unwrap_or(0)
    }

    /// Whether the program must be let run to its end.
    pub fn needs_exit(&self) -> bool {
        self.exit_code.is_some() || !self.files.is_empty()
    }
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

    pub fn stdin(&self) -> Result<Cow<'_, [u8]>> {
        self.read(&self.stdin)
    }

    /// Empty if there is none.
    pub fn expected_output(&self) -> Result<Cow<'_, [u8]>> {
        self.expected.stdout.data().map_or(Ok(Cow::default()), |data| self.read(data))
    }

    /// Every input and expectation, in a fixed order.
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        let Expected { stdout, stderr, files, exit_code: _ } = &self.expected;
        let files = self.files.iter().chain(files).map(|(_, data)| data);
        [&self.stdin].into_iter().chain(stdout.data()).chain(stderr).chain(files)
    }
}
