//! A job array that grades a class in shards, and the merge that follows it.

use std::path::Path;

use super::{Export, Options, fill, suite_arguments};
use crate::error::{Error, Fault, Result};
use crate::runner::own_program;
use crate::suite::Suite;
use crate::text::shell_line;

pub fn export(suite: &Suite, options: &Options) -> Result<Export> {
    let absolute = |path: &Path| {
        std::path::absolute(path)
            .map(|path| path.to_string_lossy().into_owned())
            .map_err(|error| Error::wrap(Fault::Usage, error))
    };
    let grader = options.binary.map_or_else(own_program, |path| Ok(path.to_owned()))?;
    let arguments = shell_line(&suite_arguments(suite, &absolute(&suite.path)?));
    let values = [("GRADER", shell_line(&[absolute(&grader)?])), ("ARGUMENTS", arguments)];
    let values = values.each_ref().map(|(name, value)| (*name, value.as_str()));
    let mut export = Export::default();
    export.add("submit.sh", include_str!("files/submit.sh"));
    export.add("grade.sbatch", fill(include_str!("files/grade.sbatch"), &values));
    export.add("merge.sbatch", fill(include_str!("files/merge.sbatch"), &values));
    Ok(export)
}
