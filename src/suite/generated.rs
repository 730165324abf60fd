//! Cases whose input is drawn from a seed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::MOST_CASES;
use super::data::existing;
use super::document::Document;
use super::schema::GenerateTable;
use super::{Assignment, Builtin, Case};
use crate::error::{Result, bail};
use crate::hash::Fingerprint;

#[derive(Debug)]
pub struct Generated {
    pub generator: Generator,
    pub size: u32,
    pub per_student: bool,
    /// Empty unless the cases are hidden.
    secret: String,
}

#[derive(Clone, Debug)]
pub enum Generator {
    Program(PathBuf),
    Cryptarithm { solvable: bool },
    Sudoku { solvable: bool },
}

impl Generator {
    pub fn program(&self) -> Option<&Path> {
        if let Self::Program(path) = self { Some(path) } else { None }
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

/// Each case is `pattern` with a number after its name.
pub fn expand(
    document: &Document,
    table: &GenerateTable,
    pattern: &Case,
    assignment: &Assignment,
) -> Result<Vec<Case>> {
    let solvable = table.solvable.unwrap_or(true);
    let (generator, usual_size, sizes) = match (&table.program, table.builtin) {
        (Some(_), None) if table.solvable.is_some() => {
            bail!(Suite, "`solvable` is for a `builtin`");
        }
        (Some(path), None) => {
            (Generator::Program(existing(document.resolve(path))?), 10, 0..=u32::MAX)
        }
        (None, Some(Builtin::Cryptarithm)) => (Generator::Cryptarithm { solvable }, 5, 2..=10),
        (None, Some(Builtin::SudokuSolve)) => {
            (Generator::Sudoku { solvable }, 30, if solvable { 0..=81 } else { 20..=50 })
        }
        _ => bail!(
            Suite,
            "`generate` takes a `program`, or a `builtin` of \"cryptarithm\" or \"sudoku-solve\""
        ),
    };
    let (size, count) = (table.size.unwrap_or(usual_size), table.count.unwrap_or(1) as usize);
    if !sizes.contains(&size) {
        bail!(Suite, "`size` is from {} to {} here", sizes.start(), sizes.end());
    } else if !(1..=MOST_CASES).contains(&count) {
        bail!(Suite, "`count` is from 1 to {MOST_CASES}");
    } else if pattern.name.is_empty() {
        bail!(Suite, "generated cases need a `name`");
    }
    let secret = match &assignment.secret {
        _ if !pattern.hidden => String::new(),
        Some(secret) => secret.clone(),
        None => bail!(
            Suite,
            "hidden generated cases need a `secret`: any long text, at the top of this file or of suite.toml"
        ),
    };
    let generated = Arc::new(Generated {
        generator,
        size,
        per_student: table.per_student.unwrap_or(true),
        secret,
    });
    let numbered = |number| Case {
        name: format!("{}-{number}", pattern.name),
        generated: Some(generated.clone()),
        ..pattern.clone()
    };
    Ok((1..=count).map(numbered).collect())
}
