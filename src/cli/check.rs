//! `grader check`

use clap::Args;

use super::Exit;
use super::console::{self, Progress};
use super::isolation::Runs;
use super::options::{MachineOptions, SuiteOptions};
use crate::author::Check;
use crate::engine::Grader;
use crate::error::Result;
use crate::suite::Expectations;
use crate::text::plural;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let mut suite = arguments.suite.load(Expectations::Required)?;
    let settings = arguments.machine.settings_for(&mut suite, Runs::Samples)?;
    let grader = Grader::new(&suite, settings);
    let (mut problems, mut has_error) = (Vec::new(), false);
    for assignment in &suite.assignments {
        let check = Check::plan(assignment);
        let progress = Progress::new(check.program_count(), "programs");
        let result = check.run(&grader, &|| progress.step());
        drop(progress);
        console::say(&result.summary)?;
        let name = &assignment.name;
        problems.extend(result.problems.iter().map(|problem| format!("  {name}: {problem}")));
        has_error |= result.has_grader_error;
    }
    if problems.is_empty() {
        return console::say("The suite passed.").map(|()| Exit::Success);
    }
    let count = plural(problems.len(), "problem");
    console::say(&format!("The suite has {count}:\n{}", problems.join("\n")))?;
    Ok(if has_error { Exit::GraderError } else { Exit::Failed })
}
