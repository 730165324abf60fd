//! Sample submissions, each with the verdict that it must get.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::Assignment;
use super::document::{At, Document, Problem, Problems};
use crate::verdict::Verdict;

const DECLARATIONS: &str = "samples.toml";

pub struct Sample {
    pub name: String,
    pub path: PathBuf,
    pub verdict: Verdict,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table whose name is quoted, as in [\"slow.py\"]")]
struct Declaration {
    verdict: Verdict,
    reason: Option<String>,
    #[serde(rename = "about")]
    _about: Option<String>,
}

/// The samples that are declared and present, and what is wrong with the others.
pub fn samples(assignment: &Assignment, problems: &mut Problems) -> Vec<Sample> {
    let Some(folder) = &assignment.samples else { return Vec::new() };
    let document = Document::read(&folder.join(DECLARATIONS)).map_err(|why| problems.add(why));
    let Ok(document) = document else { return Vec::new() };
    let Some(declared) = document.parse::<BTreeMap<String, At<Declaration>>>(problems) else {
        return Vec::new();
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_litter = name.starts_with('.') || name.ends_with(".md") || name == "__pycache__";
        if name != DECLARATIONS && !is_litter && !declared.contains_key(&name) {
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
        Some(Sample {
            name,
            path,
            verdict: declaration.verdict,
            reason: declaration.reason.clone(),
        })
    });
    samples.collect()
}
