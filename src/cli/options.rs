//! The flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use globset::{Glob, GlobMatcher};

use super::console;
use super::isolation::{Isolation, Runs};
use crate::engine::Settings;
use crate::error::{Error, Fault, Result, error};
use crate::suite::{self, Expectations, Suite};
use crate::{author, build, parallel, text};

#[derive(Args, Clone)]
pub struct SuiteOptions {
    /// An assignment's TOML file, a folder of them, or an ICPC package
    #[arg(long)]
    pub suite: PathBuf,
    /// Take this assignment only (repeatable)
    #[arg(long, value_name = "NAME")]
    pub assignment: Vec<String>,
}

impl SuiteOptions {
    pub fn load(&self, expectations: Expectations) -> Result<Suite> {
        let suite = self.load_quietly(expectations)?;
        suite.warnings.iter().for_each(|warning| console::warn(warning));
        Ok(suite)
    }

    pub fn load_quietly(&self, expectations: Expectations) -> Result<Suite> {
        suite::load(&self.suite, &self.assignment, expectations)
            .map_err(|problems| Error::wrap(Fault::Suite, problems))
    }
}

#[derive(Args)]
pub struct MachineOptions {
    /// How many programs run at once [default: the number of cores, and one more for a class]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = time_factor)]
    time_factor: f64,
    /// The seed of generated cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Build and run everything afresh
    #[arg(long)]
    pub no_cache: bool,
    /// How programs are kept apart from this machine
    #[arg(long, value_enum, default_value_t = Isolation::Auto, overrides_with = "isolation")]
    isolation: Isolation,
}

impl MachineOptions {
    /// Also settles what a suite leaves to be measured on this machine.
    pub fn settings_for(&self, suite: &mut Suite, runs: Runs) -> Result<Settings> {
        let settings = Settings {
            level: self.isolation.level(runs, suite)?,
            jobs: self.jobs.map_or_else(parallel::cores, usize::from),
            seed: self.seed,
            time_factor: self.time_factor,
            cases: Vec::new(),
            cache: build::default_cache_folder().filter(|_| !self.no_cache),
            private: Vec::new(),
        };
        author::derive_time_limits(suite, &settings)?;
        Ok(settings)
    }
}

fn time_factor(text: &str) -> Result<f64> {
    let factor = text.parse().ok().filter(|factor| (0.01..=1000.0).contains(factor));
    factor.ok_or_else(|| error!(Usage, "a time factor is a number from 0.01 to 1000"))
}

#[derive(Args)]
pub struct CaseOptions {
    /// Run only the cases whose names match (repeatable)
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
}

impl CaseOptions {
    /// Refuses a pattern that selects nothing.
    pub fn globs(&self, suite: &Suite) -> Result<Vec<GlobMatcher>> {
        let cases = || suite.assignments.iter().flat_map(|assignment| &assignment.cases);
        let globs = self.case.iter().map(|pattern| {
            let is_name = cases().any(|case| case.name == *pattern);
            let escaped = globset::escape(pattern).replace('\\', "\\\\");
            let glob = Glob::new(if is_name { &escaped } else { pattern });
            let glob = glob.map_err(|error| Error::wrap(Fault::Usage, error))?.compile_matcher();
            if cases().any(|case| glob.is_match(&case.name)) {
                return Ok(glob);
            }
            let visible = cases().filter(|case| !case.hidden).map(|case| case.name.as_str());
            Err(error!(Usage, "no case matches `{pattern}`; {}", text::suggest(pattern, visible)))
        });
        globs.collect()
    }
}
