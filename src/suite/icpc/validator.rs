//! How a package's output is judged.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::settings::Settings;
use super::{Version, entries};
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
        version: Version,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Problem> {
        let mut words = settings.words("validation");
        if let Some(word) = words
            .iter()
            .find(|word| !["default", "custom", "interactive", "score"].contains(&word.as_str()))
        {
            return Err(settings.unsupported(&format!("`validation: {word}`")));
        }
        if let Some((key, _)) = settings.under("validation").find(|(key, _)| !key.is_empty()) {
            return Err(settings.unsupported(&format!("`validation.{key}`")));
        }
        words.extend(settings.words("type"));
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let folders = ["output_validator", "output_validators"].map(|name| package.join(name));
        let folders = if version == Version::Legacy { &folders[1..] } else { &folders[..] };
        let folder = folders.iter().find(|folder| !entries(folder).is_empty());
        let is_custom =
            has("custom") || has("interactive") || (version != Version::Legacy && folder.is_some());
        if !is_custom && folder.is_some() {
            let message = "output_validators is not used, since `validation` is not custom";
            warnings.push(settings.problem(message.into()).to_string());
        }
        let folder = folder.unwrap_or(&folders[0]);
        Ok(Self {
            program: is_custom.then(|| program(folder, settings)).transpose()?,
            is_interactive: has("interactive"),
            gives_scores: has("score")
                || (version != Version::Legacy && is_custom && has("scoring")),
            flags: settings.words("validator_flags"),
            cpu: Duration::from_secs_f64(
                settings.amount("limits.validation_time")?.unwrap_or(60.0),
            ),
        })
    }

    /// The judge of a case with these settings.
    pub fn judge(&self, case: &Settings, scoring: Scoring) -> Result<Judge> {
        let own = match case.list("output_validator_args") {
            // Drafts of the format allow one string of words.
            Some([words]) if self.program.is_none() => {
                words.split_whitespace().map(String::from).collect()
            }
            Some(arguments) => arguments.to_vec(),
            None => {
                [case.words("output_validator_flags"), case.words("output_validator_flags.flags")]
                    .concat()
            }
        };
        let arguments = [self.flags.clone(), own].concat();
        let Some(program) = self.program.clone() else {
            let checks = vec![Check::Compare(comparison(&arguments)?)];
            return Ok(Judge { driver: Driver::Pipes, checks });
        };
        let scoring = if self.gives_scores { scoring } else { Scoring::Ignored };
        let checker =
            Checker { program, protocol: Protocol::Icpc, arguments, scoring, cpu: self.cpu };
        Ok(match self.is_interactive {
            true => Judge { driver: Driver::Interactor(checker), checks: Vec::new() },
            false => Judge { driver: Driver::Pipes, checks: vec![Check::Checker(checker)] },
        })
    }
}

/// `output_validator` is itself the program, or holds it as `output_validators` does.
fn program(folder: &Path, settings: &Settings) -> Result<PathBuf, Problem> {
    let mut found = entries(folder);
    let languages = super::languages();
    let is_source = |path: &PathBuf| languages.of(&super::file_name(path)).is_some();
    let starts = |path: &PathBuf| {
        path.is_file() && (is_source(path) || path.ends_with("build") || path.ends_with("run"))
    };
    if folder.ends_with("output_validator") && found.iter().any(starts) {
        return Ok(folder.to_owned());
    }
    found.retain(|path| if path.is_dir() { !entries(path).is_empty() } else { is_source(path) });
    match found.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(settings.problem(format!(
            "the problem needs its own validator, but {} has no program in a known language",
            super::file_name(folder)
        ))),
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
