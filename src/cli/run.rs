//! `grader run`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::console::{self, Progress};
use super::isolation::Runs;
use super::options::{CaseOptions, MachineOptions, SuiteOptions};
use super::{Exit, actions};
use crate::engine::{Copies, Grader, Settings, Task};
use crate::error::{Result, bail, error};
use crate::report::{Audience, Format};
use crate::submission::{self, Submission};
use crate::suite::{Expectations, SAMPLES_FILE, Suite};
use crate::{files, paths, text};

/// In a folder that holds this file, `run` grades the reference unless it is told otherwise.
const AUTHOR_MARKER: &str = ".grader-author";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteOptions,
    /// An executable, a source file, a folder or a zip [default: the current folder]
    submission: Option<PathBuf>,
    /// A command line to grade
    #[arg(last = true, conflicts_with = "submission")]
    command: Vec<OsString>,
    /// Grade the suite's reference solution
    #[arg(long, conflicts_with_all = ["submission", "command"])]
    reference: bool,
    /// Whose work it is, for cases that are drawn for each student
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    #[command(flatten)]
    cases: CaseOptions,
    /// The format of the report on stdout
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write a report to a file (repeatable). staff:FORMAT=PATH gives it an audience of its own
    #[arg(long, value_name = "FORMAT=PATH", value_parser = destination)]
    report: Vec<Destination>,
    /// Who will read the reports
    #[arg(long, value_enum, default_value_t = Audience::Student)]
    audience: Audience,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Clone)]
struct Destination {
    audience: Option<Audience>,
    format: Format,
    path: PathBuf,
}

fn destination(text: &str) -> Result<Destination> {
    let (kind, path) = text
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .ok_or_else(|| error!(Usage, "write it like json=report.json"))?;
    let (audience, format) =
        kind.split_once(':').map_or((None, kind), |(audience, format)| (Some(audience), format));
    let audience = audience.map(choice).transpose()?;
    Ok(Destination { audience, format: choice(format)?, path: path.into() })
}

fn choice<T: ValueEnum>(name: &str) -> Result<T> {
    T::from_str(name, true).map_err(|_| {
        let known: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
        let suggestion = text::suggest(name, known.iter().map(|value| value.get_name()));
        error!(Usage, "`{name}` is unknown; {suggestion}")
    })
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    let (submission, named_by) = subject(&arguments, &suite)?;
    if let Some(submission) = &submission {
        submission.warnings.iter().for_each(|warning| console::warn(warning));
        if submission.is_lone && suite.assignments.len() > 1 {
            let assignment = vec![sole_assignment(submission, &suite)?];
            suite = SuiteOptions { assignment, ..arguments.suite.clone() }
                .load_quietly(Expectations::Required)?;
        }
    }
    let cases = arguments.cases.globs(&suite)?;
    for Destination { path, .. } in &arguments.report {
        let inputs = arguments.submission.iter().chain(&suite.own_paths);
        let mut inputs = inputs.flat_map(|input| input.canonicalize());
        if path.canonicalize().is_ok_and(|real| inputs.any(|input| input == real)) {
            bail!(Usage, "a report would replace {}", path.display());
        }
        files::check_writable(path)?;
    }

    let runs = if submission.is_some() { Runs::Submissions } else { Runs::NothingElse };
    let settings = Settings { cases, ..arguments.machine.settings_for(&mut suite, runs)? };
    let grader = Grader::new(&suite, settings);
    let progress = Progress::new(grader.case_count(), "cases");
    let is_sample = |path: &PathBuf| path.with_file_name(SAMPLES_FILE).is_file();
    let is_sample = arguments
        .submission
        .iter()
        .flat_map(|path| path.canonicalize())
        .any(|path| is_sample(&path));
    let report = grader.grade(Task {
        copies: if is_sample { Copies::Allowed } else { Copies::OfBundled },
        arguments: &named_by,
        student: arguments.student.as_deref(),
        progress: &|| progress.step(),
        ..Task::new(submission.as_ref(), grader.settings.jobs)
    });
    drop(progress);

    let printed = console::print_rendered(&report.render(arguments.format, arguments.audience));
    for Destination { audience, format, path } in &arguments.report {
        let audience = audience.unwrap_or(arguments.audience);
        let write = if audience == Audience::Staff { files::write_private } else { files::write };
        write(path, report.render_to_save(*format, audience))?;
    }
    let submission_path = arguments.submission.as_deref().unwrap_or(Path::new("."));
    let for_people = arguments.format == Format::Text;
    actions::publish(&report.seen_by(arguments.audience), submission_path, for_people)?;
    printed.map(|()| report.standing().into())
}

/// The submission, or `None` for the reference, and the arguments that name it.
fn subject(arguments: &Arguments, suite: &Suite) -> Result<(Option<Submission>, Vec<String>)> {
    if !arguments.command.is_empty() {
        let words = arguments.command.iter().map(|word| word.to_string_lossy().into_owned());
        let named_by = ["--".to_owned()].into_iter().chain(words).collect();
        return Ok((Some(Submission::from_command(arguments.command.clone())), named_by));
    }
    if arguments.reference || (arguments.submission.is_none() && Path::new(AUTHOR_MARKER).exists())
    {
        if let Some(assignment) = suite.assignments.iter().find(|each| each.reference.is_none()) {
            bail!(Usage, "{} names no `reference` to grade", assignment.file.display());
        }
        return Ok((None, vec!["--reference".into()]));
    }
    let path = arguments.submission.as_deref().unwrap_or(Path::new("."));
    let submission = Submission::read(path, &suite.own_paths)?;
    Ok((Some(submission), vec![paths::as_argument(path)]))
}

fn sole_assignment(submission: &Submission, suite: &Suite) -> Result<String> {
    let names = || suite.assignments.iter().map(|assignment| assignment.name.as_str());
    let claimant = submission::claimant(submission, suite)
        .filter(|claimant| names().any(|name| name == *claimant));
    claimant.map(String::from).ok_or_else(|| {
        let (work, names) = (&submission.name, text::list(names()));
        error!(
            Usage,
            "nothing shows which assignment {work} is for: choose among {names} with --assignment"
        )
    })
}
