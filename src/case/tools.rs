//! How a case calls on the instructor's checkers, interactors and generators.

use std::path::Path;
use std::time::Duration;

use crate::error::Result;
use crate::files::File;
use crate::runner::{Limits, RunResult, Streams};

/// One run of one of the instructor's programs.
pub struct ToolCall<'a> {
    pub program: &'a Path,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub files: Vec<File>,
    /// The start of the paths of the files that are brought back.
    pub collect: Option<&'static str>,
    pub limits: Limits,
}

/// A program that has been built, and can run on another thread.
pub type Tool<'a> = Box<dyn FnOnce(&ToolCall, Streams) -> Result<RunResult> + Send + 'a>;

pub trait Tools {
    /// The limits of a tool that may use this much processor time.
    fn limits(&self, cpu: Duration) -> Limits;
    fn run(&self, call: &ToolCall, stdin: &[u8]) -> Result<RunResult>;
    /// For a tool that runs at the same time as the program.
    fn open(&self, program: &Path) -> Result<Tool<'_>>;
}
