//! Cases whose input comes from a seed.

use std::sync::Arc;

use super::Assignment;
use super::MOST_CASES;
use super::document::Document;
use super::schema::GenerateTable;
use crate::case::{Case, Generated, Generator, Input};
use crate::error::{Result, bail};
use crate::files::existing;
use crate::puzzles::{self, Solutions};

/// Each case is `pattern` with a number after its name.
pub fn expand(
    document: &Document,
    table: &GenerateTable,
    pattern: &Case,
    assignment: &Assignment,
) -> Result<Vec<Case>> {
    let solutions = match (table.solvable, table.one_solution) {
        (Some(false), Some(true)) => {
            bail!(Suite, "`one_solution` cannot be joined with `solvable = false`")
        }
        (Some(false), _) => Solutions::None,
        (_, Some(true)) => Solutions::One,
        _ => Solutions::Some,
    };
    let (generator, usual_size, sizes) = match (&table.program, table.builtin) {
        (Some(_), None) if table.solvable.is_some() => {
            bail!(Suite, "`solvable` is for a `builtin`");
        }
        (Some(_), None) if table.one_solution.is_some() => {
            bail!(Suite, "`one_solution` is for a `builtin`");
        }
        (Some(path), None) => {
            (Generator::Program(existing(document.resolve(path))?), 10, 0..=u32::MAX)
        }
        (program, builtin) => {
            let name = builtin.filter(|_| program.is_none());
            let (generator, usual_size, sizes) =
                puzzles::Generator::named(name, &pattern.input.variant, solutions)?;
            (Generator::Puzzle(generator), usual_size, sizes)
        }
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
        input: Input { generated: Some(generated.clone()), ..pattern.input.clone() },
        ..pattern.clone()
    };
    Ok((1..=count).map(numbered).collect())
}
