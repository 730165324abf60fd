//! `grader strengthen`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::Exit;
use super::class_output::Summary;
use super::console::{self, Progress};
use super::isolation::Runs;
use super::options::{MachineOptions, SuiteOptions};
use crate::class::Folder;
use crate::engine::{Grader, Settings};
use crate::error::{Result, bail};
use crate::suite::Expectations;
use crate::text::plural;
use crate::{report, strengthen, units};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteOptions,
    /// A results folder, whose students with full marks are tried on the new inputs too
    #[arg(long, value_name = "RESULTS")]
    class: Option<PathBuf>,
    /// Add the proposed cases to the suite, as hidden ones
    #[arg(long)]
    write: bool,
    /// About the most time to spend on each assignment
    #[arg(long, default_value = "3min", value_parser = units::parse_duration)]
    time: Duration,
    #[arg(long, value_enum, default_value_t = Summary::Text)]
    format: Summary,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    if suite.assignments.iter().all(|assignment| assignment.reference.is_none()) {
        bail!(
            Usage,
            "the suite has no `reference`. Add a right program, as in `reference = \"solution.py\"`"
        );
    }
    let class =
        arguments.class.as_deref().map(Folder::open_finished).transpose()?.map(|(_, class)| class);
    let is_graded = |name: &String| {
        class.iter().all(|it| !it.partial && it.assignments.iter().any(|own| own.0 == *name))
    };
    if let Some(assignment) = suite.assignments.iter().find(|it| !is_graded(&it.name)) {
        bail!(
            Usage,
            "--class has no full results for {}: grade it, or leave it out with --assignment",
            assignment.name
        );
    }
    let runs = if class.is_some() { Runs::Submissions } else { Runs::NothingElse };
    let settings = arguments.machine.settings_for(&mut suite, runs)?;
    let grader = Grader::new(
        &suite,
        Settings { private: Vec::from_iter(arguments.class.clone()), ..settings },
    );
    grader.check_references()?;
    let progress = |steps, noun| -> Box<dyn Fn() + Sync> {
        let bar = Progress::new(steps, noun);
        Box::new(move || bar.step())
    };
    let mut all = Vec::new();
    for assignment in &suite.assignments {
        if assignment.reference.is_none() {
            console::warn(&format!("{} has no `reference`, and is left out", assignment.name));
            continue;
        }
        let class = arguments.class.as_deref().zip(class.as_ref());
        let findings =
            strengthen::strengthen(&grader, assignment, class, arguments.time, &progress)?;
        if let Summary::Text = arguments.format {
            console::say(&findings.in_words())?;
        }
        all.push((assignment, findings));
    }
    if let Summary::Json = arguments.format {
        let assignments = Vec::from_iter(all.iter().map(|(_, findings)| findings));
        console::print_rendered(&report::json(
            &json!({ "format": report::FORMAT, "assignments": assignments }),
        ))?;
    }
    let mut exit = Exit::Success;
    for (assignment, findings) in all.iter().filter(|(_, findings)| !findings.proposed.is_empty()) {
        let (cases, file) = (plural(findings.proposed.len(), "case"), assignment.file.display());
        if arguments.write
            && let Err(why) = strengthen::write(&suite, assignment, &findings.proposed)
        {
            console::error(&why.to_string());
            exit = why.fault.into();
            continue;
        }
        match (arguments.format, arguments.write) {
            (Summary::Json, _) => {}
            (_, true) => console::say(&format!(
                "Added {cases} to {file}. Read each against the task. Partial scores may go up as well as down."
            ))?,
            (_, false) => console::say(&format!("--write adds {cases} to {file}."))?,
        }
    }
    Ok(exit)
}
