//! Chooses the level of isolation. One that is too weak for the work must be asked for by name.

use clap::ValueEnum;

use super::console;
use crate::error::{Result, bail, error};
use crate::runner::Level;
use crate::suite::Suite;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Isolation {
    /// The strongest level that works, if it is enough
    Auto,
    Namespaces,
    Landlock,
    None,
}

/// What a command runs, besides the suite's reference and tools.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    NothingElse,
    /// The suite's samples, which are often students' work, but earn nobody marks.
    Samples,
    Submissions,
}

impl Isolation {
    pub fn level(self, runs: Runs, suite: &Suite) -> Result<Level> {
        let level = match self {
            Self::Auto => return strongest_level(runs, suite),
            Self::Namespaces => Level::Namespaces,
            Self::Landlock => Level::Landlock,
            Self::None => Level::None,
        };
        level
            .probe()
            .map_err(|why| error!(Host, "isolation `{}` is not available: {why}", level.name()))?;
        Ok(level)
    }
}

fn strongest_level(runs: Runs, suite: &Suite) -> Result<Level> {
    let level = Level::ALL.into_iter().find(|level| level.probe().is_ok()).unwrap_or(Level::None);
    let runs_others = runs == Runs::Submissions
        || suite.assignments.iter().any(|assignment| {
            // A package with no time limit gets one from its accepted submissions.
            let is_timed = assignment.package.as_ref().and_then(|it| it.time_multiplier).is_some();
            is_timed || (runs == Runs::Samples && assignment.samples.is_some())
        });
    match level {
        Level::Namespaces => {}
        Level::Landlock if runs == Runs::Submissions && suite.has_hidden_files() => bail!(
            Usage,
            "this machine offers only `landlock` isolation, at which a program can learn the names \
             and sizes of the hidden cases' files. `grader doctor` says how to get `namespaces`. To \
             grade all the same, say --isolation landlock"
        ),
        Level::Landlock => console::warn(
            "isolation is `landlock`, as this machine refuses namespaces; see `grader doctor`",
        ),
        Level::None if runs_others => bail!(
            Usage,
            "this machine offers no isolation, so a program could reach your files and the \
             network; see `grader doctor`. If the work is your own, or you trust it, say \
             --isolation none"
        ),
        Level::None => console::warn(
            "isolation is `none`: programs can reach your files and the network; see `grader doctor`",
        ),
    }
    Ok(level)
}
