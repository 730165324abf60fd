//! A job array that grades a class in shards, and the merge that follows it.

use std::path::Path;

use super::{Export, Options, fill, suite_arguments};
use crate::runner::own_program;
use crate::suite::Suite;
use crate::text::shell_line;

pub fn export(suite: &Suite, options: &Options) -> Result<Export, String> {
    let absolute = |path: &Path| {
        std::path::absolute(path)
            .map(|path| path.to_string_lossy().into_owned())
            .map_err(|error| error.to_string())
    };
    let grader = options
        .binary
        .map_or_else(own_program, |path| Ok(path.to_owned()))
        .map_err(|fault| fault.to_string())?;
    let arguments = shell_line(&suite_arguments(suite, &absolute(&suite.path)?));
    let values = [("GRADER", shell_line(&[absolute(&grader)?])), ("ARGUMENTS", arguments)];
    let values = values.each_ref().map(|(name, value)| (*name, value.as_str()));
    let mut export = Export::default();
    export.add("submit.sh", include_str!("files/submit.sh"));
    export.add("grade.sbatch", fill(include_str!("files/grade.sbatch"), &values));
    export.add("merge.sbatch", fill(include_str!("files/merge.sbatch"), &values));
    Ok(export)
}
