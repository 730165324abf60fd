//! Sample submissions, each with the verdict that it must get.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::document::{At, Document, Problem, Problems};
use super::{Assignment, Demand, Sample, Samples, icpc};
use crate::verdict::Verdict;

pub const SAMPLES_FILE: &str = "samples.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table whose name is quoted, as in [\"slow.py\"]")]
struct Declaration {
    verdict: Verdict,
    reason: Option<String>,
    #[serde(rename = "about")]
    _about: Option<String>,
}

/// The samples that can be graded. `notes` takes what is passed over on purpose.
pub fn samples(
    assignment: &Assignment,
    problems: &mut Problems,
    notes: &mut Vec<String>,
) -> Vec<Sample> {
    match (&assignment.samples, &assignment.package) {
        (Some(Samples::Declared(folder)), _) => declared(folder, problems),
        (Some(Samples::Labelled(folder)), Some(package)) => {
            icpc::samples(folder, package, &assignment.languages, notes)
        }
        _ => Vec::new(),
    }
}

fn declared(folder: &Path, problems: &mut Problems) -> Vec<Sample> {
    let document = Document::read(&folder.join(SAMPLES_FILE)).map_err(|why| problems.add(why));
    let Ok(document) = document else { return Vec::new() };
    let Some(declared) = document.parse::<BTreeMap<String, At<Declaration>>>(problems) else {
        return Vec::new();
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_litter = name.starts_with('.') || name.ends_with(".md") || name == "__pycache__";
        if name != SAMPLES_FILE && !is_litter && !declared.contains_key(&name) {
            problems.add(Problem::new(&document.path, format!("sample `{name}` is not declared")));
        }
    }
    let samples = declared.into_iter().filter_map(|(name, declaration)| {
        let path = folder.join(&name);
        if !path.exists() {
            problems
                .add(document.place(&declaration).problem(format!("there is no sample `{name}`")));
            return None;
        }
        let demand = match declaration.verdict {
            Verdict::Passed => Demand::Passes,
            verdict => Demand::Gets(verdict, declaration.reason.clone()),
        };
        Some(Sample { name, path, demand, entry: None })
    });
    samples.collect()
}
