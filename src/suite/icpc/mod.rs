//! ICPC and Kattis problem packages, in the legacy format.

mod groups;
mod settings;
mod submissions;
mod validator;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::document::Problem;
use super::limits::Allowance;
use super::{Assignment, Demand, Package, Reference, Samples};
use crate::case::StatedLimits;
use crate::hash::Fingerprint;
use crate::language::Languages;
use crate::runner::Limits;
use settings::Settings;
pub use submissions::samples;
use validator::Validator;

const PROBLEM_FILE: &str = "problem.yaml";
/// Marks a copy for students, in which passing the samples earns none of the secret data's points.
pub const WITHHELD: &str = "data/secret/.withheld";
const KNOWN_KEYS: &str = "problem_format_version name uuid type author source source_url license rights_owner limits \
    validation validator_flags keywords scoring grading credits embargo_until";
/// What accepted solutions get while the time limit is being worked out from them.
const GENEROUS_SECONDS: f64 = 60.0;

/// The package at `path`, or those in it if it is a contest's folder.
pub fn packages_in(path: &Path) -> Vec<PathBuf> {
    let is_package =
        |folder: &Path| folder.join(PROBLEM_FILE).exists() || folder.join("data/secret").is_dir();
    if path.ends_with(PROBLEM_FILE) {
        return vec![path.with_file_name(".")];
    }
    let inside = entries(path);
    let has_toml = inside
        .iter()
        .any(|file| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")));
    match is_package(path) {
        true if !has_toml || path.join(PROBLEM_FILE).exists() => vec![path.to_owned()],
        _ if has_toml => Vec::new(),
        _ => inside.into_iter().filter(|folder| is_package(folder)).collect(),
    }
}

pub fn name_of(package: &Path) -> String {
    file_name(&package.canonicalize().unwrap_or_else(|_| package.to_owned()))
}

/// What a folder holds, in order, less the names that the format ignores.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !file_name(path).starts_with(['.', '-']) && !path.ends_with("__pycache__"));
    paths.sort_by_cached_key(
        |path| if path.is_dir() { path.clone() } else { path.with_extension("") },
    );
    paths
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn load(
    package: &Path,
    name: &str,
    warnings: &mut Vec<String>,
    hash: &mut Fingerprint,
) -> Result<Assignment, Problem> {
    let settings = Settings::read(&package.join(PROBLEM_FILE), hash)?;
    check_is_supported(package, &settings)?;
    warnings.extend(settings.unknown_keys(KNOWN_KEYS));
    let stated = stated_time_limit(package, &settings)?;
    hash.add(format!("{stated:?}"));
    let cpu = Duration::from_secs_f64(stated.unwrap_or(GENEROUS_SECONDS));
    let mebibytes = |key, usual| {
        Ok::<_, Problem>((settings.amount(key)?.unwrap_or(usual) * 1024.0 * 1024.0) as u64)
    };
    let (memory, output) = (mebibytes("limits.memory", 2048.0)?, mebibytes("limits.output", 8.0)?);
    let limits = Limits {
        cpu,
        wall: cpu * 2 + Duration::from_secs(2),
        memory,
        output,
        ..Allowance::default().limits
    };

    let in_package = StatedLimits { output: settings.text("limits.output").is_some(), disk: false };
    let validator = Validator::read(package, &settings, warnings)?;
    let is_scoring = settings.text("type").is_some_and(|kind| kind == "scoring");
    let (criteria, cases) =
        groups::read(package, &validator, is_scoring, (limits, in_package), warnings, hash)?;
    let languages = languages();
    let submissions = package.join("submissions");
    let mut accepted = samples(&submissions, &languages, &mut Vec::new());
    accepted.retain(|sample| matches!(sample.demand, Demand::Passes));
    let quickest = accepted.iter().find(|sample| {
        languages.of(&sample.name).is_some_and(|(_, language)| language.is_c_family())
    });
    if stated.is_none() && accepted.is_empty() {
        let message = "there is no time limit, and no accepted solution that can be run to work one out: put the seconds in a file `.timelimit`";
        return Err(Problem::new(package, message));
    }
    let unused = ["input_validators", "input_format_validators", "generators"]
        .into_iter()
        .filter(|folder| package.join(folder).exists());
    Ok(Assignment {
        name: name.to_owned(),
        title: settings
            .text("name")
            .or(settings.text("name.en"))
            .unwrap_or_else(|| name.to_owned()),
        file: package.to_owned(),
        folder: package.to_owned(),
        reference: quickest.or(accepted.first()).map(|sample| Reference::Path(sample.path.clone())),
        samples: Some(Samples::Labelled(submissions)),
        package: Some(Package {
            time_multiplier: stated
                .is_none()
                .then_some(settings.amount("limits.time_multiplier")?.unwrap_or(5.0)),
            notes: unused.map(|folder| format!("the programs in {folder} are not run")).collect(),
        }),
        languages,
        limits,
        criteria,
        cases,
        ..Assignment::default()
    })
}

fn check_is_supported(package: &Path, settings: &Settings) -> Result<(), Problem> {
    let version =
        settings.text("problem_format_version").filter(|version| !version.starts_with("legacy"));
    let kind =
        settings.text("type").filter(|kind| !["pass-fail", "scoring"].contains(&kind.as_str()));
    let feature = match (version, kind) {
        (Some(version), _) => format!("problem_format_version {version}"),
        (_, Some(kind)) => format!("the type `{kind}`"),
        _ if !entries(&package.join("include")).is_empty() => {
            "code in include/ that is joined to submissions".into()
        }
        // Marks rise with the score, so the worst answer would earn most.
        _ if ["scoring.objective", "grading.objective"]
            .iter()
            .any(|key| settings.text(key).is_some_and(|aim| aim != "max")) =>
        {
            "an `objective` other than max".into()
        }
        _ if settings.text("libraries").is_some() => "`libraries`".into(),
        _ if settings.text("languages").is_some_and(|languages| languages != "all") => {
            "a limit on `languages`".into()
        }
        _ => return Ok(()),
    };
    Err(settings.unsupported(&feature))
}

/// In seconds. The format has no place for one, so archives have made their own.
fn stated_time_limit(package: &Path, settings: &Settings) -> Result<Option<f64>, Problem> {
    for (file, before) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = package.join(file);
        let text = crate::files::read_at_most(&path, 1 << 20)
            .map(|bytes| crate::text::decode(&bytes))
            .unwrap_or_default();
        if let Some(rest) = text
            .lines()
            .find_map(|line| line.trim().strip_prefix(before).filter(|rest| !rest.is_empty()))
        {
            let seconds = rest
                .trim_matches([' ', '=', ':', '\'', '"'])
                .parse()
                .ok()
                .filter(|seconds| (0.001..=1e5).contains(seconds));
            return seconds
                .map(Some)
                .ok_or(Problem::new(&path, "the time limit is not a number of seconds"));
        }
    }
    settings.amount("limits.time_limit")
}

fn languages() -> Languages {
    let mut languages = Languages::built_in().clone();
    if let Some(python) = languages.0.get_mut("python") {
        python.extensions.get_or_insert_default().push("py3".into());
        // Contests time Python under PyPy.
        if let Some(program) =
            python.run.iter_mut().flatten().next().filter(|_| which::which("pypy3").is_ok())
        {
            *program = "pypy3".into();
        }
    }
    languages
}
