//! ICPC and Kattis problem packages, in the legacy, 2023-07-draft and 2025-09 formats.

mod cases;
mod constants;
mod groups;
mod includes;
mod legacy_scoring;
mod requirements;
mod scoring;
mod settings;
mod submissions;
mod validator;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::document::Problem;
use super::limits::Allowance;
use super::{Assignment, Package, Reference, Samples};
use crate::case::StatedLimits;
use crate::hash::Fingerprint;
use crate::language::Languages;
use crate::runner::Limits;
pub use constants::Constants;
pub use requirements::{ContestVerdict, Expectation, Requirement};
use settings::Settings;
pub use submissions::samples;
use validator::Validator;

const PROBLEM_FILE: &str = "problem.yaml";
/// Marks a copy for students, in which passing the samples earns none of the secret data's points.
pub const WITHHELD: &str = "data/secret/.withheld";
const KNOWN_KEYS: &str = "problem_format_version name uuid type author source source_url license rights_owner limits \
    validation validator_flags keywords scoring grading credits embargo_until version languages \
    allow_file_writing constants";
/// What accepted solutions get while the time limit is being worked out from them.
const GENEROUS_SECONDS: f64 = 60.0;
/// The most that a package may ask for its builds and its validator, in seconds and MiB.
const GUARANTEES: [(&str, f64); 3] =
    [("compilation_time", 60.0), ("compilation_memory", 2048.0), ("validation_memory", 2048.0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// It changed for two years, so its packages have parts of both of the others.
    Draft,
    Of2025,
}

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
    let settings = Settings::read(&package.join(PROBLEM_FILE), &Constants::default(), hash)?;
    let version = match settings.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07-draft" | "2023-07") => Version::Draft,
        Some("2025-09" | "2025-09-draft") => Version::Of2025,
        Some(other) => return Err(settings.unsupported(&format!("problem_format_version {other}"))),
    };
    check_is_supported(package, &settings, version)?;
    let constants = Constants::read(&settings);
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
    let validator = Validator::read(package, &settings, version, warnings)?;
    let data = groups::read(package, version, &constants, warnings, hash)?;
    let is_scoring = settings.words("type").iter().any(|kind| kind == "scoring");
    let parts = match is_scoring {
        false => scoring::pass_fail(&data, package.join(WITHHELD).exists()),
        true if legacy_scoring::applies(&data, version)? => {
            legacy_scoring::parts(&data, &validator)?
        }
        true => scoring::parts(&data)?,
    };
    let (criteria, cases) = cases::read(package, parts, &validator, (limits, in_package))?;
    let languages = languages();
    let submissions = package.join("submissions");
    let unused =
        "input_validators input_format_validators generators input_visualizer output_visualizer";
    let unused = unused.split(' ').filter(|folder| package.join(folder).exists());
    let multiplier = match version {
        Version::Legacy => settings.amount("limits.time_multiplier")?.unwrap_or(5.0),
        _ => settings.amount("limits.time_multipliers.ac_to_time_limit")?.unwrap_or(2.0),
    };
    let own = Package {
        time_multiplier: stated.is_none().then_some(multiplier),
        time_resolution: settings.amount("limits.time_resolution")?.unwrap_or(1.0).max(0.001),
        largest_code: settings.amount("limits.code")?.map(|kibibytes| (kibibytes * 1024.0) as u64),
        includes: includes::read(package, &constants, hash)?,
        expectations: requirements::read(&submissions, version, &cases)?,
        constants,
        notes: unused.map(|folder| format!("the programs in {folder} are not run")).collect(),
    };
    let mut accepted = samples(&submissions, &own, &languages, &mut Vec::new());
    accepted.retain(|sample| sample.demand.is_right());
    let quickest = accepted.iter().find(|sample| {
        languages.of(&sample.name).is_some_and(|(_, language)| language.is_c_family())
    });
    if stated.is_none() && accepted.is_empty() {
        let message = "there is no time limit, and no accepted solution that can be run to work one out: put the seconds in a file `.timelimit`";
        return Err(Problem::new(package, message));
    }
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
        package: Some(own),
        accepted_languages: accepted_languages(&settings)?,
        languages,
        limits,
        criteria,
        cases,
        ..Assignment::default()
    })
}

fn check_is_supported(
    package: &Path,
    settings: &Settings,
    version: Version,
) -> Result<(), Problem> {
    let kinds = settings.words("type");
    let unknown =
        kinds.iter().find(|kind| !["pass-fail", "scoring", "interactive"].contains(&kind.as_str()));
    for (key, most) in GUARANTEES.iter().filter(|_| version != Version::Legacy) {
        if settings.amount(&format!("limits.{key}"))? > Some(*most) {
            return Err(settings.unsupported(&format!("a `{key}` over {most}")));
        }
    }
    let feature = match unknown {
        Some(kind) => format!("the type `{kind}`"),
        _ if ["pass-fail", "scoring"].iter().all(|kind| kinds.iter().any(|it| it == kind)) => {
            "a type that is both `pass-fail` and `scoring`".into()
        }
        _ if !entries(&package.join("static_validator")).is_empty() => "a static validator".into(),
        // Marks rise with the score, so the worst answer would earn most.
        _ if ["scoring.objective", "grading.objective"]
            .iter()
            .any(|key| settings.text(key).is_some_and(|aim| aim != "max")) =>
        {
            "an `objective` other than max".into()
        }
        _ if settings.text("libraries").is_some() => "`libraries`".into(),
        _ => return Ok(()),
    };
    Err(settings.unsupported(&feature))
}

/// In seconds. The legacy format has no place for one, so archives have made their own.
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

/// Our name for a language of the format's table.
fn language_named(code: &str) -> Option<&str> {
    match code {
        "python3" => Some("python"),
        "c" | "cpp" | "java" | "javascript" | "rust" => Some(code),
        _ => None,
    }
}

fn accepted_languages(settings: &Settings) -> Result<Vec<String>, Problem> {
    let codes = settings.words("languages");
    let known =
        Vec::from_iter(codes.iter().filter_map(|code| language_named(code)).map(String::from));
    match known.is_empty() && !codes.is_empty() && codes != ["all"] {
        true => Err(settings.unsupported(&format!("`languages: {}`", codes.join(" ")))),
        false => Ok(known),
    }
}
