//! Keeps from students the parts of a harness that only hidden cases use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::case::Case;
use crate::error::{Result, bail};
use crate::files;
use crate::suite::{Assignment, Harness, files_of_program};
use crate::{syntax, text};

/// The harness's sources that no student may have: each that a hidden case names and nothing public does.
pub fn private_sources(assignment: &Assignment) -> Result<Vec<&PathBuf>> {
    let (hidden, visible): (Vec<&Case>, Vec<&Case>) =
        assignment.cases.iter().partition(|case| case.hidden);
    let selectors = &words_given(&hidden) - &words_given(&visible);
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let starts = || assignment.harnesses.values().filter_map(|harness| harness.sources.first());
    let is_start = |path: &Path| starts().any(|start| path.ends_with(&start.path));
    let (private, public): (Vec<_>, Vec<_>) = assignment
        .harness_paths
        .iter()
        .partition(|path| selectors.contains(&stem(path)) && !is_start(path));
    for path in public.into_iter().flat_map(|path| files_of_program(path)) {
        let source = text::decode(&files::read(&path)?);
        let is_selector = |word: &&str| selectors.contains(*word) && looks_like_test(word);
        let names_private = |word: &&str| private.iter().any(|path| stem(path) == *word);
        if let Some(word) =
            syntax::words(&source).find(|word| is_selector(word) || names_private(word))
        {
            bail!(
                Suite,
                "students would read `{word}`, which only a hidden case runs, in the harness {}. Move hidden tests to a source of their own that no other file names, or give their values as the case's input",
                path.display()
            );
        }
    }
    Ok(private)
}

/// The harness without its private sources.
pub fn public_part(assignment: &Assignment, harness: &Harness) -> Result<Harness> {
    let private = private_sources(assignment)?;
    // A source's path starts with the name of the file or folder that the suite gave.
    let is_private = |source: &str| {
        private.iter().any(|path| path.file_name() == Path::new(source).iter().next())
    };
    let mut harness = harness.clone();
    harness.sources.retain(|source| !is_private(&source.path));
    harness.epilogue.take_if(|epilogue| is_private(&epilogue.path));
    Ok(harness)
}

/// The words by which a case can tell a harness what to run.
fn words_given(cases: &[&Case]) -> HashSet<String> {
    const LONGEST_SELECTOR: u64 = 200;
    let texts = cases.iter().flat_map(|Case { input, .. }| {
        let stdin = (input.stdin.size() <= LONGEST_SELECTOR).then(|| input.stdin().ok()).flatten();
        let stdin = stdin
            .map(|bytes| text::decode(&bytes))
            .filter(|text| text.split_whitespace().count() == 1);
        let values = input.environment.iter().map(|(_, value)| value.clone());
        input.arguments.iter().cloned().chain(values).chain(stdin)
    });
    texts.flat_map(|text| Vec::from_iter(syntax::words(&text).map(String::from))).collect()
}

/// Any other word, such as `pop`, is a command that the harness carries out.
fn looks_like_test(word: &str) -> bool {
    text::pattern!("(?i)test|check|hidden|secret|private|case").is_match(word)
}
