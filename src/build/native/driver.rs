//! Joins a driver of our own, which makes calls or runs tests, where a harness of the instructor's would be.

use super::super::Product;
use super::edits::Edits;
use super::fixes::Fixes;
use super::units::Units;
use super::{Native, OWN_FOLDER};
use crate::error::{Result, error};
use crate::files::File;
use crate::paths::file_name;
use crate::submission::SourceFile;

/// On the include path, within our own folder.
pub const DRIVER_FOLDER: &str = "grader-calls";

pub trait Driver {
    /// The files that are the same for everyone, by their paths in the build's folder.
    fn runtime(&self) -> Vec<File>;

    /// Those of them to compile, each with the flags that it needs.
    fn units(&self) -> Vec<(String, Vec<&'static str>)>;

    /// The libraries that they need.
    fn link_words(&self) -> Vec<String> {
        Vec::new()
    }

    /// Changes the sources for one try at building. It must take out any `main`.
    fn join(&self, edits: &mut Edits, units: &Units, provided: &[&SourceFile]) -> Joined;
}

#[derive(Default)]
pub struct Joined {
    /// The lines to force in before every source.
    pub forced: String,
    /// Each takes the place of any file that has its path.
    pub files: Vec<File>,
    pub had_main: bool,
}

pub fn driver_path(name: &str) -> String {
    format!("{OWN_FOLDER}/{DRIVER_FOLDER}/{name}")
}

impl Native<'_, '_, '_> {
    /// Adds the runtime's objects, which are compiled once for everyone.
    pub(super) fn add_runtime(&mut self, driver: &dyn Driver, objects: &mut Product) -> Result<()> {
        for (source, flags) in driver.units() {
            let object = format!("{source}.o");
            let language = if source.ends_with(".c") { "-xc" } else { "-xc++" };
            let inputs = ["-c", language, &source, "-xnone"].map(String::from);
            let mut command = self.job.command(&Fixes::default(), Vec::new(), &inputs, &object);
            let mut is_included = false;
            command.retain(|word| {
                let was_included = std::mem::replace(&mut is_included, word == "-include");
                !was_included && !is_for_students(word)
            });
            command.extend(flags.into_iter().chain(["-w"]).map(String::from));
            // The suite's flags may name a provided file. Any other would only spoil the key.
            let is_named =
                |file: &&File| command.iter().any(|it| it.contains(file_name(&file.path)));
            let named = self.supplied.files.iter().filter(is_named).cloned();
            let files = Vec::from_iter(named.chain(driver.runtime()));

            let compiler = &mut *self.job.compiler;
            let mut key = compiler.key();
            key.add(command.join("\0"));
            key.add_files(&files);
            let builder = compiler.builder;
            let product = builder.cache.share(key, || {
                let attempt = compiler.run(&command, &[], &files, &|path| path == object)?;
                if attempt.is_built {
                    return Ok(attempt);
                }
                let name = file_name(&source);
                let error = error!(
                    Host,
                    "the grader's own {name} does not build with this compiler and these flags"
                );
                Err(error.public_before(crate::text::clip(&attempt.notes.log, 20)))
            })?;
            objects.files.extend(product.files);
        }
        Ok(())
    }
}

/// Whether a flag sets rules for the student's code, and does not bear on linking with it.
fn is_for_students(flag: &str) -> bool {
    let starts =
        "-std= -ansi -Werror -pedantic -D -include -fno-exceptions -fno-rtti -ffast-math -Ofast";
    let is_for_all = flag.starts_with("-D_GLIBCXX") || flag.starts_with("-DGRADER_");
    starts.split(' ').any(|start| flag.starts_with(start)) && !is_for_all
}
