//! What `submissions.yaml`, and the folders that it knows by default, require of each submission.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::settings::Settings;
use super::{Constants, Version};
use crate::case::Case;
use crate::hash::Fingerprint;
use crate::suite::document::Problem;
use ContestVerdict::*;

pub const SUBMISSIONS_FILE: &str = "submissions.yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum ContestVerdict {
    Ac,
    Wa,
    Tle,
    Rte,
}

const ANY: &[ContestVerdict] = &[Ac, Wa, Tle, Rte];
/// Each with the verdicts that it permits, and those of which it requires one.
const FOLDERS: [(&str, &[ContestVerdict], &[ContestVerdict]); 6] = [
    ("accepted", &[Ac], ANY),
    ("rejected", ANY, &[Wa, Tle, Rte]),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Rte], &[Rte]),
    ("brute_force", &[Ac, Tle, Rte], &[Tle, Rte]),
];

/// What is said of the submissions that one pattern matches.
#[derive(Clone, Debug)]
pub struct Expectation {
    pattern: GlobMatcher,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// A pattern, and the names of the cases that it matches. `None` for every case.
    pub scope: Option<(String, Arc<BTreeSet<String>>)>,
    pub permitted: Vec<ContestVerdict>,
    pub required: Vec<ContestVerdict>,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
    /// Text that the validator must say to the judges.
    pub message: Option<String>,
    /// The time limit must leave room for these runs.
    pub bounds_time: bool,
}

impl Requirement {
    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|(_, cases)| cases.contains(case))
    }
}

impl Expectation {
    /// A pattern may name the submission, its folder, or a file in it.
    pub fn is_for(&self, name: &str, path: &Path) -> bool {
        let mut files = WalkDir::new(path).max_depth(8).into_iter().flatten();
        matches(&self.pattern, name)
            || files.any(|file| {
                let inner = file.path().strip_prefix(path);
                inner.is_ok_and(|it| {
                    file.depth() > 0 && self.pattern.is_match(Path::new(name).join(it))
                })
            })
    }
}

/// Empty for a package whose labels are the legacy ones.
pub fn read(folder: &Path, version: Version, cases: &[Case]) -> Result<Vec<Expectation>, Problem> {
    let path = folder.join(SUBMISSIONS_FILE);
    if version == Version::Legacy || (version == Version::Draft && !path.exists()) {
        return Ok(Vec::new());
    }
    let file = Settings::read(&path, &Constants::default(), &mut Fingerprint::default())?;
    let mut tables = file.tables();
    for (name, ..) in FOLDERS {
        if tables.iter().all(|table| table.0 != name) {
            tables.push((name.into(), Settings::default()));
        }
    }
    let expectation = |(pattern, table): &(String, Settings)| {
        let usual = FOLDERS.iter().find(|it| it.0 == pattern).map(|it| (it.1, it.2));
        let mut requirements = Vec::from_iter(requirement(table, usual)?);
        for (scope, inner) in table.tables().into_iter().filter(|it| it.0 != "authors") {
            let matcher = glob(&scope, &file)?;
            let names = cases.iter().map(|case| &case.name).filter(|it| matches(&matcher, it));
            let scope = Some((scope, Arc::new(names.cloned().collect())));
            requirements.extend(requirement(&inner, None)?.map(|it| Requirement { scope, ..it }));
        }
        let (language, entry) = (table.text("language"), table.text("entrypoint"));
        Ok(Expectation { pattern: glob(pattern, &file)?, language, entry, requirements })
    };
    tables.iter().map(expectation).collect()
}

fn requirement(
    table: &Settings,
    usual: Option<(&[ContestVerdict], &[ContestVerdict])>,
) -> Result<Option<Requirement>, Problem> {
    let keys = ["permitted", "required", "score", "message", "use_for_time_limit"];
    if usual.is_none() && !keys.iter().any(|key| table.has(key)) {
        return Ok(None);
    }
    let verdicts = |key, usual: &[ContestVerdict]| {
        let Some(words) = table.list(key) else { return Ok(usual.to_vec()) };
        let read = |word: &String| {
            word.parse().map_err(|_| {
                table.problem(format!("`{key}` takes AC, WA, TLE and RTE, not `{word}`"))
            })
        };
        words.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    let (permitted, required) = usual.unwrap_or((ANY, ANY));
    let (mut permitted, mut required) =
        (verdicts("permitted", permitted)?, verdicts("required", required)?);
    let timing = table.choice("use_for_time_limit", &["true", "false", "lower", "upper"])?;
    match timing {
        Some("lower") => permitted.retain(|verdict| *verdict != Tle),
        Some("upper") => required = vec![Tle],
        _ => {}
    }
    let score = match Vec::from_iter(table.words("score").iter().map(|it| it.parse().ok()))[..] {
        [] => None,
        [Some(score)] => Some((score, score)),
        [Some(least), Some(most)] => Some((least, most)),
        _ => return Err(table.problem("`score` must be a number, or a list of two".into())),
    };
    let bounds_time = timing != Some("false") && !permitted.contains(&Tle);
    let message = table.text("message");
    Ok(Some(Requirement { scope: None, permitted, required, score, message, bounds_time }))
}

fn glob(pattern: &str, file: &Settings) -> Result<GlobMatcher, Problem> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    Ok(glob.map_err(|why| file.problem(why.to_string()))?.compile_matcher())
}

/// Whether it matches the path or a folder above it.
fn matches(pattern: &GlobMatcher, path: &str) -> bool {
    Path::new(path).ancestors().any(|path| pattern.is_match(path))
}
