//! Writes what students, a CI service or a cluster needs in order to grade by a suite.

mod binary;
mod bundle;
mod by_hand;
mod checker;
mod ci;
mod harness;
mod hosted;
mod keys;
mod packages;
mod places;
mod public;
mod seal;
mod slurm;
mod student;
mod unit_tests;
mod update;

use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipError;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::engine::Grader;
use crate::error::{Error, Fault, Result, bail};
use crate::files::{self, File};
use crate::suite::Suite;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A starter repository, with the public cases and a GitHub workflow
    Student,
    /// A GitHub Actions workflow alone
    Github,
    /// A GitLab CI file alone
    Gitlab,
    /// An autograder zip for Gradescope
    Gradescope,
    /// An autograder bundle for Classroom 50, with the public cases
    Classroom50,
    /// A Slurm job array, and the merge that follows it
    Slurm,
}

impl Target {
    fn is_for_students(self) -> bool {
        matches!(self, Self::Student | Self::Classroom50)
    }
}

pub struct Options<'a> {
    /// The git URL from which CI builds the grader.
    pub source: Option<&'a str>,
    /// The grader to put in a bundle, in place of this one.
    pub binary: Option<&'a Path>,
}

#[derive(Default)]
pub struct Export {
    files: Vec<File>,
    pub warnings: Vec<String>,
}

pub fn export(target: Target, grader: &Grader, options: &Options) -> Result<Export> {
    let suite = grader.suite;
    let is_plain = |url: &str| {
        url.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "+-./:@_~%".contains(symbol))
    };
    if let Some(url) = options.source.filter(|url| !is_plain(url)) {
        bail!(Usage, "`{url}` is not a git URL");
    }
    if !target.is_for_students() {
        suite.check_secret()?;
    }
    match target {
        Target::Student => student::export(grader, options),
        Target::Github | Target::Gitlab => ci::export(target, suite, options),
        Target::Gradescope => hosted::gradescope(suite, options),
        Target::Classroom50 => hosted::classroom50(grader, options),
        Target::Slurm => slurm::export(suite, options),
    }
}

impl Export {
    fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let file = File::new(path, bytes);
        self.files.push(File { executable: file.looks_runnable(), ..file });
    }

    fn add_under(&mut self, folder: &str, files: Vec<File>) {
        let moved = |file: File| File { path: format!("{folder}{}", file.path), ..file };
        self.files.extend(files.into_iter().map(moved));
    }

    /// Writes a zip, a folder or one CI file, as `target` and the ending of `out` ask.
    pub fn write(&mut self, target: Target, out: &Path) -> Result<()> {
        let ending = out.extension().unwrap_or_default().to_ascii_lowercase();
        if target == Target::Student && ending != "zip" {
            self.warnings.extend(update::write(&self.files, out)?);
            return Ok(());
        }
        let zip = || self.zip().map_err(|error| Error::wrap(Fault::Usage, error));
        let sealed = |file: &File| match target.is_for_students() {
            true => file.bytes.to_vec(),
            false => seal::add(file.bytes.to_vec()),
        };
        let planned = match &self.files[..] {
            [only] if ending == "yml" || ending == "yaml" => {
                vec![(out.into(), sealed(only), false)]
            }
            _ if target == Target::Gradescope && out.is_dir() => {
                vec![(out.join("autograder.zip"), zip()?, false)]
            }
            _ if ending == "zip" || target == Target::Gradescope => {
                vec![(out.into(), zip()?, false)]
            }
            files => {
                if target.is_for_students() {
                    check_is_empty(out)?;
                }
                files.iter().map(|it| (out.join(&it.path), sealed(it), it.executable)).collect()
            }
        };
        planned.iter().try_for_each(|(path, ..)| seal::check_may_replace(path))?;
        let write = if target == Target::Gradescope { files::write_private } else { files::write };
        for (path, bytes, is_executable) in &planned {
            write(path, bytes)?;
            if *is_executable {
                files::set_mode(path, 0o755).map_err(|error| files::unwritable(path, error))?;
            }
        }
        Ok(())
    }

    fn zip(&self) -> Result<Vec<u8>, ZipError> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            let mode = if file.executable { 0o755 } else { 0o644 };
            zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&file.bytes)?;
        }
        // The comment is the last thing in a zip, so the seal can take its place.
        zip.set_comment(" ".repeat(seal::LENGTH))?;
        let mut bytes = zip.finish()?.into_inner();
        bytes.truncate(bytes.len() - seal::LENGTH);
        Ok(seal::add(bytes))
    }
}

/// A case that has since been hidden must not stay behind from an earlier export.
fn check_is_empty(out: &Path) -> Result<()> {
    if std::fs::read_dir(out).into_iter().flatten().flatten().any(|it| it.file_name() != ".git") {
        bail!(
            Usage,
            "{} is not empty, and students would get what is in it: choose another --out",
            out.display()
        );
    }
    Ok(())
}

/// Puts values in a template, for `@NAME@`.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |found: &regex::Captures| {
        let mut known = values.iter().chain(&[("VERSION", VERSION)]);
        known.find(|(name, _)| *name == &found[1]).map_or("", |(_, value)| value).to_owned()
    };
    crate::text::pattern!(r"@([A-Z_]+)@").replace_all(template, value).into_owned()
}

/// The arguments that name a suite, at `path`, and its selected assignments.
fn suite_arguments(suite: &Suite, path: &str) -> Vec<String> {
    let assignments = suite.assignments.iter().flat_map(|each| ["--assignment", &each.name]);
    ["--suite", path].into_iter().chain(assignments).map(String::from).collect()
}
