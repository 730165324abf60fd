//! `grader export`

use std::path::PathBuf;

use clap::Args;

use super::isolation::Runs;
use super::options::{MachineOptions, SuiteOptions};
use super::{Exit, console};
use crate::engine::Grader;
use crate::error::{Fault, Result};
use crate::export::{self, Options, Target};
use crate::suite::Expectations;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum)]
    target: Target,
    #[command(flatten)]
    suite: SuiteOptions,
    /// A folder, or a file that ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The git URL from which CI builds the grader
    #[arg(long, value_name = "URL")]
    grader_source: Option<String>,
    /// The grader to use on Gradescope, Classroom 50 or Slurm, where this one will not do
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    let settings = arguments.machine.settings_for(&mut suite, Runs::NothingElse)?;
    let options =
        Options { source: arguments.grader_source.as_deref(), binary: arguments.binary.as_deref() };
    let export = export::export(arguments.target, &Grader::new(&suite, settings), &options)
        .and_then(|mut export| export.write(arguments.target, &arguments.out).map(|()| export));
    let export = export.map_err(|error| error.blame(Fault::Usage))?;
    export.warnings.iter().for_each(|warning| console::warn(warning));
    console::say(&format!("Wrote {}", arguments.out.display())).map(|()| Exit::Success)
}
