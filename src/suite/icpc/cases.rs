//! Turns a package's tests into cases.

use std::path::Path;
use std::sync::Arc;

use super::groups::Test;
use super::scoring::Part;
use super::validator::Validator;
use crate::case::{Case, Check, Comparison, Data, Expected, ExpectedOutput, Input, StatedLimits};
use crate::error::Result;
use crate::points::whole;
use crate::runner::Limits;
use crate::suite::document::Problem;
use crate::suite::judge::Judge;
use crate::suite::{Criterion, files_of_program};

pub fn read(
    package: &Path,
    parts: Vec<Part>,
    validator: &Validator,
    (limits, stated): (Limits, StatedLimits),
) -> Result<(Vec<Criterion>, Vec<Case>), Problem> {
    let mut cases = Vec::new();
    for (criterion, part) in parts.iter().enumerate() {
        for test in &part.tests {
            let Judge { driver, checks } = validator
                .judge(&test.settings, part.scoring)
                .map_err(|why| Problem::new(package, why))?;
            let is_verbatim = Check::comparison(&checks).is_some_and(Comparison::counts_every_byte);
            let input = input(test, validator).map_err(|why| Problem::new(&test.input, why))?;
            let is_shared =
                test.settings.choice("full_feedback", &["true", "false"])? == Some("true");
            let mut case = Case {
                name: test.name.clone(),
                place: test.input.display().to_string(),
                table: 0,
                criterion,
                points: whole(1),
                hidden: test.name.starts_with("secret") && !is_shared,
                memcheck: false,
                input: Input { is_verbatim, ..input },
                checks: Check::all(&driver, &checks, &Expected::default()),
                driver,
                limits,
                stated,
                time_factors: Arc::default(),
                content: [0; 32],
            };
            case.make_room().map_err(|why| Problem::new(&test.input, why))?;
            cases.push(case);
        }
    }
    Ok((parts.into_iter().map(|part| part.criterion).collect(), cases))
}

fn input(test: &Test, validator: &Validator) -> Result<Input> {
    let answer = test.input.with_extension("ans");
    let has_answer = !validator.is_interactive || answer.exists();
    let answer = if has_answer { Data::file(answer)? } else { Data::default() };
    let (folder, mut files) = (test.input.with_extension("files"), Vec::new());
    for path in if folder.is_dir() { files_of_program(&folder) } else { Vec::new() } {
        let parts = path.strip_prefix(&folder).unwrap_or(&path).iter();
        let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        files.push((name, Data::file(path)?));
    }
    Ok(Input {
        arguments: test.settings.list("args").unwrap_or_default().to_vec(),
        stdin: Data::file(test.input.clone())?,
        files,
        expected: Expected {
            stdout: ExpectedOutput::Written(answer),
            counts_reserved_memory: true,
            ..Expected::default()
        },
        ..Input::default()
    })
}
