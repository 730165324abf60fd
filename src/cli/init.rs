//! `grader init`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, console};
use crate::author::{self, Template};
use crate::error::{Fault, Result};
use crate::paths::as_argument;
use crate::text::{plural, shell_line};

#[derive(Args)]
pub struct Arguments {
    /// Where to write the suite. No file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[arg(long, value_enum, value_name = "NAME", default_value_t = Template::Bundled)]
    template: Template,
}

pub fn execute(Arguments { folder, template }: Arguments) -> Result<Exit> {
    let count = author::init(&folder, template).map_err(|error| error.blame(Fault::Usage))?;
    let suite = shell_line(&[as_argument(&folder)]);
    console::say(&format!(
        "Wrote {} to {suite}. Next:\n  grader run --suite {suite} --reference\n  grader bless --suite {suite}\n  grader check --suite {suite}",
        plural(count, "file")
    ))?;
    Ok(Exit::Success)
}
