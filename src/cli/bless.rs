//! `grader bless`

use clap::Args;

use super::isolation::Runs;
use super::options::{MachineOptions, SuiteOptions};
use super::{Exit, console};
use crate::author::{self, Change};
use crate::engine::Grader;
use crate::error::{Fault, Result, bail};
use crate::suite::Expectations;
use crate::text::plural;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteOptions,
    /// Write nothing, and fail if an expected output is missing or stale
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::ToBeWritten)?;
    if suite.assignments.iter().all(|assignment| assignment.reference.is_none()) {
        bail!(Usage, "the suite names no `reference` to take outputs from");
    }
    let settings = arguments.machine.settings_for(&mut suite, Runs::NothingElse)?;
    let grader = Grader::new(&suite, settings);
    let mut exit = Exit::Success;
    for assignment in suite.assignments.iter().filter(|assignment| assignment.reference.is_some()) {
        let blessing =
            author::bless(&grader, assignment).map_err(|error| error.blame(Fault::Grader))?;
        for path in author::strays(assignment) {
            console::warn(&format!("{} belongs to no case", path.display()));
        }
        blessing.warnings.iter().for_each(|warning| console::warn(warning));
        let mut lines = blessing.problems.clone();
        if arguments.check {
            lines.extend(blessing.changes.iter().map(Change::as_problem));
        }
        if !lines.is_empty() {
            exit = Exit::Failed;
            let is_only_stale = blessing.problems.is_empty();
            let advice = if is_only_stale { "run `grader bless`" } else { "nothing was written" };
            let count = plural(lines.len(), "problem");
            lines.push(format!("{}: {count}; {advice}", assignment.name));
        } else {
            for change in &blessing.changes {
                lines.push(change.apply()?);
            }
            lines.push(format!("{}: the expected outputs are up to date", assignment.name));
        }
        console::say(&lines.join("\n"))?;
    }
    Ok(exit)
}
