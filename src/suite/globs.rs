//! Makes a case of each input file that a glob matches.

use globset::GlobBuilder;
use walkdir::WalkDir;

use super::document::Document;
use crate::case::{Case, Data, ExpectedOutput};
use crate::error::{Error, Fault, Result, bail};

const DEEPEST_FOLDER: usize = 16;

/// Each case is `pattern` with its own name, input and expected output.
pub fn expand(document: &Document, glob: &str, pattern: &Case) -> Result<Vec<Case>> {
    let glob = glob.replace('\\', "/");
    let first_wildcard = glob.find(['*', '?', '[', '{']).unwrap_or(glob.len());
    let (start, rest) = glob.split_at(glob[..first_wildcard].rfind('/').map_or(0, |at| at + 1));
    let matcher = GlobBuilder::new(rest).literal_separator(true).build();
    let matcher = matcher.map_err(|error| Error::wrap(Fault::Suite, error))?.compile_matcher();
    let depth = if rest.contains("**") { DEEPEST_FOLDER } else { rest.split('/').count() };
    let root = document.resolve(if start.is_empty() { "." } else { start });

    let mut cases = Vec::new();
    let walk = WalkDir::new(&root).min_depth(1).max_depth(depth).into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.map_err(|error| Error::wrap(Fault::Suite, error))?.into_path();
        let relative = path.strip_prefix(&root).unwrap_or(&path);
        let is_answer = path.extension().is_some_and(|ending| ending == "out" || ending == "ans");
        if !matcher.is_match(relative) || is_answer || path.is_dir() {
            continue;
        }
        let mut case = pattern.clone();
        let stem = relative.with_extension("").to_string_lossy().replace('\\', "/");
        case.name = if pattern.name.is_empty() { stem } else { format!("{}-{stem}", pattern.name) };
        let answers = ["out", "ans"].map(|ending| path.with_extension(ending));
        if let Some(answer) = answers.into_iter().find(|answer| answer.exists()) {
            case.input.expected.stdout = ExpectedOutput::Written(Data::file(answer)?);
        }
        case.input.stdin = Data::file(path)?;
        cases.push(case);
    }
    if cases.is_empty() {
        bail!(Suite, "no file matches `{glob}`");
    }
    cases.sort_by_cached_key(|case| natural_order(&case.name));
    Ok(cases)
}

/// Puts 2 before 10. The crates for this would also put `test-big` before `test1`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
        .collect()
}
