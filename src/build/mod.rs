//! Turns a student's work into something that can be run.

mod cache;
mod command;
mod compiler;
mod environment;
mod java;
mod judged;
mod native;
mod packages;
mod plain;
mod project;
mod provide;
mod runnable;
mod toolchain;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use cache::default_cache_folder;
pub use environment::instructors_files;
pub use judged::judged;
pub use packages::{Installer, local_packages};
pub use runnable::Runnable;
pub use toolchain::{locate, own_identity};

use crate::error::{Error, Result, error};
use crate::files::File;
use crate::language::Language;
use crate::paths::folder_of;
use crate::runner::Level;
use crate::submission::{Program, Submission};
use crate::suite::{Assignment, Harness};
use cache::Cache;
use compiler::Compiler;
use provide::Laid;

/// What came of building.
pub struct Build {
    /// `None` if the source does not build.
    pub runnable: Option<Runnable>,
    pub notes: Notes,
}

/// What is known of a build, apart from its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    /// The compiler's errors, or its warnings.
    pub log: String,
    /// What had to be supplied or forgiven, each as a phrase.
    pub accommodations: Vec<String>,
    /// The function at which a harness starts the student's code.
    pub entry_function: Option<String>,
    /// A harness is part of the program, and may report on its channel.
    pub has_harness: bool,
    /// The student's files that went into the program, where the build can tell.
    pub compiled: Option<Vec<String>>,
    /// The student's objects and libraries that went into it, and that have no source.
    pub objects: Vec<String>,
    pub suspicion: Option<Suspicion>,
}

/// A build failed in the instructor's files, which a student's code may or may not have caused.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspicion {
    pub place: String,
    /// The error is of a kind that a student's code seldom causes there.
    pub is_strong: bool,
}

/// One try at building, or a whole build as it is cached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Product {
    is_built: bool,
    notes: Notes,
    /// The values of `{entry}` and `{class}` in the command that runs it.
    entry: String,
    class: String,
    /// A limit stopped the build, so another try might end otherwise.
    #[serde(skip)]
    was_cut_short: bool,
    #[serde(skip)]
    files: Vec<File>,
}

impl Product {
    fn failed(log: String) -> Self {
        Self { notes: Notes { log, ..Notes::default() }, ..Self::default() }
    }
}

/// What the build of one program works from.
struct Job<'a, 'b> {
    compiler: &'a mut Compiler<'b>,
    language: &'a Language,
    program: &'a Program,
    /// With the provided files in it.
    submission: &'a Submission,
    /// The paths of those.
    provided: &'a [String],
    harness: Option<&'a Harness>,
}

/// Builds programs, each in isolation. It may be shared between threads.
#[derive(Clone)]
pub struct Builder {
    level: Level,
    /// The host's files that no build and no program may read.
    masked: Vec<PathBuf>,
    time_factor: f64,
    cache: Cache,
    host: environment::Host,
}

impl Builder {
    pub fn new(
        level: Level,
        masked: Vec<PathBuf>,
        time_factor: f64,
        cache: Option<PathBuf>,
    ) -> Self {
        Self { level, masked, time_factor, cache: Cache::new(cache), host: Default::default() }
    }

    pub fn source(
        &self,
        program: &Program,
        submission: &Submission,
        assignment: &Assignment,
    ) -> Result<Build> {
        let root = match assignment.project {
            Some(_) => project::root_of(program, submission, &assignment.provided),
            None => folder_of(&program.entry().path),
        };
        let whole = assignment.project.as_ref().map(|_| submission.with_support());
        let laid = provide::lay(&assignment.provided, root, whole.as_ref().unwrap_or(submission));
        let mut build = match &assignment.project {
            Some(project) => project::build(self, project, root, program, &laid)?,
            None => self.by_language(program, &laid, assignment)?,
        };
        build.notes.accommodations.extend(laid.replaced);
        Ok(build)
    }

    fn by_language(
        &self,
        program: &Program,
        laid: &Laid,
        assignment: &Assignment,
    ) -> Result<Build> {
        let (submission, provided) = (&laid.submission, &laid.paths[..]);
        let language = &assignment.languages.0[&program.language];
        let harness = assignment.harnesses.get(&program.language);
        let [build, run, flags, tools] =
            [&language.build, &language.run, &language.flags, &language.tools]
                .map(|words| words.as_deref().unwrap_or_default());
        let mut compiler = Compiler::new(self, build, tools)?;

        let mut key = compiler.key();
        key.add(serde_json::json!(language).to_string());
        key.add(format!(
            "{:?}",
            (&program.entry().path, harness, assignment.harnesses.len(), provided)
        ));
        key.add_files(&submission.files);
        let job = Job { compiler: &mut compiler, language, program, submission, provided, harness };
        let product = self.cache.remember(key, || {
            if let Some(complaint) = lacks_function(program, assignment) {
                Ok(Product::failed(complaint))
            } else if language.is_c_family() {
                native::build(job)
            } else {
                plain::build(job)
            }
        })?;
        self.finish(product, run, flags, tools)
    }

    fn finish(
        &self,
        product: Product,
        run: &[String],
        flags: &[String],
        tools: &[String],
    ) -> Result<Build> {
        let runnable = product.is_built.then(|| {
            let values = [("{entry}", product.entry.as_str()), ("{class}", &product.class)];
            let command = compiler::fill(run, &values, &[("{flags}", flags)]);
            Runnable::stage(self, &product.files, command, tools)
        });
        Ok(Build { runnable: runnable.transpose()?, notes: product.notes })
    }
}

fn cannot_write(cause: std::io::Error) -> Error {
    error!(Host, "cannot write a temporary file").caused_by(cause)
}

/// The complaint about a program that a harness must be joined to, and cannot be.
fn lacks_function(program: &Program, assignment: &Assignment) -> Option<String> {
    let Some(harness) = assignment.harnesses.get(&program.language) else {
        let harness = assignment.harnesses.values().find(|harness| !harness.optional)?;
        let languages = crate::text::list(assignment.harnesses.keys());
        let function = &harness.function;
        return Some(format!("This assignment takes the function {function}, in {languages}."));
    };
    let is_defined = program.defines(&harness.function);
    let is_whole = program.entry().declares_start()
        || program.entry().grammar.is_none_or(|grammar| grammar.is_script());
    // Where the syntax is broken the function may be there after all, and the compiler says more.
    let is_mentioned = program.mentions(&harness.function);
    (!(is_defined || is_mentioned || harness.wrap || (harness.optional && is_whole)))
        .then(|| format!("{} has no function named {}.", program.entry().path, harness.function))
}
