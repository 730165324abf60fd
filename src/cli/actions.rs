//! Hands a report to GitHub Actions, when that is where the grader runs.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::console;
use crate::error::Result;
use crate::files::unwritable;
use crate::report::{Report, github};

/// Annotations go to stderr unless stdout is `for_people`. The runner reads both.
pub fn publish(report: &Report, submission: &Path, for_people: bool) -> Result<()> {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return Ok(());
    }
    let workspace = env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let locate = |file: &str| {
        let path = if submission.is_dir() { submission.join(file) } else { submission.to_owned() };
        let real = path.canonicalize().ok()?;
        let inner = real.strip_prefix(workspace.canonicalize().ok()?).ok()?;
        Some(inner.to_string_lossy().replace('\\', "/"))
    };
    let annotations = github::annotations(report, locate);
    if for_people {
        console::print_rendered(&annotations)?;
    } else {
        _ = std::io::stderr().write_all(annotations.as_bytes());
    }
    append("GITHUB_STEP_SUMMARY", |used| github::summary(report, used));
    append("GITHUB_OUTPUT", |_| github::outputs(report));
    Ok(())
}

fn append(variable: &str, text: impl Fn(usize) -> String) {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else { return };
    let file = OpenOptions::new().append(true).create(true).open(&path);
    if let Err(error) =
        file.and_then(|mut file| file.write_all(text(file.metadata()?.len() as usize).as_bytes()))
    {
        console::warn(&unwritable(Path::new(&path), error).to_string());
    }
}
