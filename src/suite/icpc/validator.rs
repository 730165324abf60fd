//! How a package's output is judged.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::entries;
use super::settings::Settings;
use crate::case::{Check, Checker, Comparison, Driver, Layout, Protocol, Scoring};
use crate::error::{Result, bail, error};
use crate::suite::document::Problem;
use crate::suite::judge::Judge;

pub struct Validator {
    /// `None` for the default validator.
    program: Option<PathBuf>,
    pub is_interactive: bool,
    pub gives_scores: bool,
    flags: Vec<String>,
    cpu: Duration,
}

impl Validator {
    pub fn read(
        package: &Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Problem> {
        let words = settings.words("validation");
        if let Some(word) = words
            .iter()
            .find(|word| !["default", "custom", "interactive", "score"].contains(&word.as_str()))
        {
            return Err(settings.unsupported(&format!("`validation: {word}`")));
        }
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        if !has("custom")
            && !has("interactive")
            && !entries(&package.join("output_validators")).is_empty()
        {
            warnings.push(
                settings
                    .problem(
                        "output_validators is not used, since `validation` is not custom".into(),
                    )
                    .to_string(),
            );
        }
        Ok(Self {
            program: (has("custom") || has("interactive"))
                .then(|| program(package, settings))
                .transpose()?,
            is_interactive: has("interactive"),
            gives_scores: has("score"),
            flags: settings.words("validator_flags"),
            cpu: Duration::from_secs_f64(
                settings.amount("limits.validation_time")?.unwrap_or(60.0),
            ),
        })
    }

    /// The judge of a group whose cases are each worth `out_of`.
    pub fn judge(&self, group: &Settings, out_of: f64) -> Result<Judge> {
        let arguments = [self.flags.clone(), group.words("output_validator_flags")].concat();
        let Some(program) = self.program.clone() else {
            let checks = vec![Check::Compare(comparison(&arguments)?)];
            return Ok(Judge { driver: Driver::Pipes, checks });
        };
        let scoring = if self.gives_scores && out_of > 0.0 {
            Scoring::OutOf(out_of)
        } else {
            Scoring::Ignored
        };
        let checker =
            Checker { program, protocol: Protocol::Icpc, arguments, scoring, cpu: self.cpu };
        Ok(match self.is_interactive {
            true => Judge { driver: Driver::Interactor(checker), checks: Vec::new() },
            false => Judge { driver: Driver::Pipes, checks: vec![Check::Checker(checker)] },
        })
    }
}

fn program(package: &Path, settings: &Settings) -> Result<PathBuf, Problem> {
    let folder = package.join("output_validators");
    let mut found = entries(&folder);
    let is_source = |path: &PathBuf| super::languages().of(&super::file_name(path)).is_some();
    found.retain(|path| if path.is_dir() { !entries(path).is_empty() } else { is_source(path) });
    match found.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(settings.problem(
            "`validation` is custom, but output_validators has no program in a known language"
                .into(),
        )),
        _ => Err(settings.unsupported("more than one output validator")),
    }
}

fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        layout: Layout::Tokens,
        ignore_case: true,
        numbers_stand_alone: true,
        ..Comparison::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|number| number.parse::<f64>().ok());
            number
                .filter(|number| *number >= 0.0)
                .map(Some)
                .ok_or_else(|| error!(Suite, "the validator flag {flag} needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.layout = Layout::SpacedTokens,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                comparison.absolute_tolerance = tolerance()?;
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => bail!(Suite, "the default validator has no flag `{flag}`"),
        }
    }
    Ok(comparison)
}
