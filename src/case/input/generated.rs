//! Inputs that come from a seed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::case::tools::{ToolCall, Tools};
use crate::error::{Result, error};
use crate::hash::Fingerprint;
use crate::outcome::failure;
use crate::puzzles;
use crate::text::clip_ends;

const GENERATOR_CPU: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Generated {
    pub generator: Generator,
    pub size: u32,
    pub per_student: bool,
    /// Empty unless the cases are hidden.
    pub secret: String,
}

#[derive(Clone, Debug)]
pub enum Generator {
    Program(PathBuf),
    Puzzle(puzzles::Generator),
}

impl Generator {
    pub fn program(&self) -> Option<&Path> {
        if let Self::Program(path) = self { Some(path) } else { None }
    }

    pub fn generate(&self, seed: u64, size: u32, tools: &dyn Tools) -> Result<Vec<u8>> {
        let program = match self {
            Self::Puzzle(generator) => return Ok(generator.generate(seed, size as usize).into()),
            Self::Program(program) => program,
        };
        let call = ToolCall {
            program,
            arguments: vec![seed.to_string(), size.to_string()],
            // Python's order of a set of strings would otherwise change from run to run.
            variables: vec![("PYTHONHASHSEED".into(), "0".into())],
            files: Vec::new(),
            collect: None,
            limits: tools.limits(GENERATOR_CPU),
        };
        let run = tools.run(&call, b"")?;
        let Some(failure) = failure(&run, &call.limits, 0) else { return Ok(run.stdout) };
        let (stderr, path) = (clip_ends(&run.stderr.head, 0, 1), program.display());
        let why = format!("{} {}", failure.message, stderr.lines().last().unwrap_or_default());
        let error =
            error!(Suite, "the generator {path} failed on a generated case. {}", why.trim_end());
        Err(error.told_as("the generator failed on a generated case"))
    }
}

impl Generated {
    /// Below 2³¹, so that it fits an `int` in any generator's language.
    pub fn seed(&self, seed: u64, assignment: &str, case: &str, student: Option<&str>) -> u64 {
        let student = student.filter(|_| self.per_student).unwrap_or_default();
        Fingerprint::of([&seed.to_string(), assignment, case, student, &self.secret]).to_seed()
            >> 33
    }
}
